"""Training by policy gradient: collect rollouts, estimate advantages, update, and so on."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from clubs_sim.engine.engine import Engine
from clubs_sim.engine.stopping import Threads, awaited, ctrl_c_held_back
from clubs_sim.inputs.errors import Interrupted
from clubs_sim.jobs.chunks import Workers
from clubs_sim.jobs.progress import Progress
from clubs_sim.learning.network import Network, Objective
from clubs_sim.learning.rollouts import Describer, Rollouts, TrainingBatch, pads_of_games
from clubs_sim.matches.win_chances import WinChances, win_chances
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player
from clubs_sim.players.trained import NetworkPlayer
from clubs_sim.players.weights import Shape, Weights, shape_of

Task = TypeVar("Task")
Answer = TypeVar("Answer")

USUAL_SECONDS = 270
_UPDATE_HANDS = 4096
_ACTORS = 2  # share an update's hands; each may have its own rules, and its own thread

# The learning rate and the entropy bonus are both annealed. A trained start needs less of either.
_FIRST_RATE, _LAST_RATE = 3.5e-3, 1e-4
_FIRST_BONUS, _FIRST_BONUS_FROM_NOTHING = 3, 10  # times the last
_CRITIC_RATE, _CRITIC_WIDTH = 2e-3, 64
_CRITIC_WARMUP = 6  # updates in which only the critics learn, if that is under a quarter of all

_SURVEYS, _LONGEST_GAME = 6, 40  # of the score pads that come up, which change as the play does
_GLANCED_GAMES, _LONGEST_GLANCED_GAME = 128, 16  # for the score pads under other options
_AMONG_OTHERS = 0.25  # of the varied rollouts, so that it also knows players unlike itself

# Training keeps every move in play, to go on learning about it. The finished player need not.
_SHARPNESS_OF_SELF_PLAY, _SHARPNESS_OF_RESPONSE = 3, 8


@dataclass(frozen=True, kw_only=True)
class TrainingConfig:
    game: Game
    rules: Rules
    seed: int
    width: int
    start: Weights | None  # None: from nothing
    against: Player | None  # None: itself
    variety: float  # the share of rollouts under other options
    hands: int | None  # None: as many as fit in the usual time


class Trained(NamedTuple):
    weights: Weights
    hands: int


def run_training(
    config: TrainingConfig, threads: int, progress: Progress, keep: Callable[[Trained], None]
) -> Trained:
    """Ctrl-C ends it with the player as it was after the last whole update, which `keep` gets."""
    pool = Threads(threads)
    trainer = Trainer(config, win_chances(config.game, config.rules, Workers(threads)), pool)
    sharpness = _SHARPNESS_OF_RESPONSE if config.against else _SHARPNESS_OF_SELF_PLAY
    latest: Trained | None = None
    hands, done, began = 0, 0.0, None
    try:
        with ctrl_c_held_back(), pool:
            while done < 1:
                size = min(_UPDATE_HANDS, config.hands - hands) if config.hands else _UPDATE_HANDS
                trainer.update(size, done)
                hands, began = hands + size, began or time.monotonic()  # not counting the compiling
                if config.hands:
                    done, total = hands / config.hands, config.hands
                else:
                    done = (time.monotonic() - began) / USUAL_SECONDS
                    total = int(hands / min(done, 1)) if done else 100 * hands
                weights = trainer.weights(sharpness)
                latest = Trained(replace(weights, rules=config.rules, is_partial=done < 1), hands)
                keep(latest)
                progress(hands, total)
    except KeyboardInterrupt:
        if latest is None:
            raise Interrupted from None
    assert latest is not None
    return latest


class Trainer:
    """A policy network for each phase, and its critic if the game has them."""

    def __init__(self, config: TrainingConfig, win_chances: WinChances, pool: Threads) -> None:
        self._config, self._win_chances, self._pool = config, win_chances, pool
        self._updates = self._surveys = 0
        self._policies: dict[int, Network] = {}
        self._critics: dict[int, Network] = {}
        game, rules, rng = config.game, config.rules, np.random.default_rng(config.seed)
        rule_features = game.learning.rule_features(rules)
        for phase, feature_set in game.learning.feature_sets.items():
            shape = shape_of(feature_set, game.layout, rule_features, config.width)
            start = config.start.matrices[feature_set.name] if config.start else None
            self._policies[phase] = Network(shape, rng, start)
            if game.learning.critic_features:
                features = shape.table_features + Describer(game, rules).critic_columns
                self._critics[phase] = Network(Shape(features, 0, _CRITIC_WIDTH), rng, None)

    def weights(self, sharpness: int = 1) -> Weights:
        sets = self._config.game.learning.feature_sets
        matrices = {sets[phase].name: policy.rounded() for phase, policy in self._policies.items()}
        return Weights(matrices, sharpness)

    def update(self, hands: int, done: float) -> None:
        """Play so many hands, and learn from them. `done` is the share of training that is past."""
        config = self._config
        learner = NetworkPlayer("learner", config.game.learning, self.weights())
        *actors, survey = np.random.default_rng([config.seed, self._updates]).spawn(_ACTORS + 1)
        [engine] = self._each(partial(self._engine, config.rules, learner), [config.against])
        if done >= (self._surveys / _SURVEYS) ** 1.5:  # more often at first
            games = partial(pads_of_games, engine, games=hands, most_hands=_LONGEST_GAME)
            [self._pads] = self._each(games, [_seed_from(survey)])
            self._surveys += 1
        usual = Rollouts(
            engine, learner, self._pads, self._win_chances, self._policies, self._critics
        )
        batches = self._each(partial(self._collect, usual, -(-hands // _ACTORS)), actors)
        self._each(partial(self._optimize, batches, 1 - done), self._policies)
        self._updates += 1

    def _collect(
        self, usual: Rollouts, hands: int, rng: np.random.Generator
    ) -> dict[int, TrainingBatch]:
        """One actor's batch for each phase."""
        game, others = self._config.game, self._config.against
        if rng.random() >= self._config.variety:
            return usual.collect(hands, rng)
        rules = game.learning.other_rules(self._config.rules, rng)
        if others is None and rng.random() < _AMONG_OTHERS:
            others = game.players[rng.choice(["basic", "casual"])]
        engine = self._engine(rules, usual.learner, others)
        pads = pads_of_games(engine, _seed_from(rng), _GLANCED_GAMES, _LONGEST_GLANCED_GAME)
        fit = usual.win_chances.rescaled(rules, pads.points)
        return replace(usual, engine=engine, pads=pads, win_chances=fit).collect(hands, rng)

    def _optimize(self, batches: list[dict[int, TrainingBatch]], left: float, phase: int) -> None:
        own = [by_phase[phase] for by_phase in batches if phase in by_phase]
        if not own:
            return
        config, (decisions, advantages, returns) = self._config, TrainingBatch.joined(own)
        order = np.random.default_rng([config.seed, self._updates, phase]).permutation(len(returns))
        if critic := self._critics.get(phase):
            objective, rate = Objective(returns, is_critic=True), _CRITIC_RATE * (0.2 + left)
            critic.learn(decisions.for_critic(), objective, order[::2], rate)
        if not critic or self._updates >= _CRITIC_WARMUP or left <= 0.75:
            rate = _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * left
            first_bonus = _FIRST_BONUS if config.start else _FIRST_BONUS_FROM_NOTHING
            bonus = config.game.learning.feature_sets[phase].entropy_bonus * first_bonus**left
            objective = Objective(advantages, bonus)
            self._policies[phase].learn(decisions.for_policy(), objective, order, rate)

    def _engine(self, rules: Rules, learner: Player, others: Player | None) -> Engine:
        game = self._config.game
        return Engine(game, rules, game.one_side(rules, learner, others or learner))

    def _each(self, work: Callable[[Task], Answer], tasks: Iterable[Task]) -> list[Answer]:
        """On the pool even if there is one task, so that Ctrl-C can leave it behind."""
        futures = [self._pool.submit(partial(work, task)) for task in tasks]
        return list(map(awaited, futures))


def _seed_from(rng: np.random.Generator) -> int:
    return int(rng.integers(2**63))
