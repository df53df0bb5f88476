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
from clubs_sim.learning.experience import PHASE, Experience, critic_columns
from clubs_sim.learning.network import RETURN, Network, Objective
from clubs_sim.learning.rollouts import Rollouts, TrainingBatch, pads_of_games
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
_FIRST_RATE, _LAST_RATE = 5e-3, 1e-4
_FIRST_BONUS, _FIRST_BONUS_FROM_NOTHING = 3, 4  # times the last
_CRITIC_RATE, _CRITIC_WIDTH = 2e-3, 32
_CRITIC_STRIDE = 3  # it learns from one decision in so many
_CRITIC_WARMUP = 6  # updates in which only the critics learn, if that is under a quarter of all

_SURVEYS, _LONGEST_GAME = 6, 40  # of the score pads that come up, which change as the play does
_GLANCED_GAMES, _LONGEST_GLANCED_GAME = 128, 16  # for the score pads under other options
_AMONG_OTHERS = 0.25  # of the varied rollouts, so that it also knows players unlike itself

# Training keeps every move in play, to go on learning about it. The finished player need not.
_SHARPNESS_OF_RESPONSE = 8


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
    sharpness = _SHARPNESS_OF_RESPONSE if config.against else config.game.learning.sharpness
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
        self._edition = config.start.edition if config.start else max(game.learning.editions)
        self._feature_sets = game.learning.editions[self._edition]
        hands = -(-min(_UPDATE_HANDS, config.hands or _UPDATE_HANDS) // _ACTORS)
        self._experiences = [Experience(game, rules, hands) for _ in range(_ACTORS)]
        for phase, feature_set in self._feature_sets.items():
            shape = shape_of(feature_set, game.layout, rule_features, config.width)
            start = config.start.matrices[feature_set.name] if config.start else None
            self._policies[phase] = Network(shape, rng, start)
            if game.learning.critic_features:
                features = shape.table_features + critic_columns(game, rules)
                self._critics[phase] = Network(Shape(features, 0, _CRITIC_WIDTH), rng, None)

    def weights(self, sharpness: int = 1) -> Weights:
        sets = self._feature_sets
        matrices = {sets[phase].name: policy.rounded() for phase, policy in self._policies.items()}
        return Weights(matrices, self._edition, sharpness)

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
        usual = Rollouts(engine, learner, self._pads, self._win_chances, self._critics)
        collect = partial(self._collect, usual, -(-hands // _ACTORS))
        batches = self._each(collect, zip(self._experiences, actors, strict=True))
        self._each(partial(self._optimize, batches, 1 - done), self._policies)
        self._updates += 1

    def _collect(
        self, usual: Rollouts, hands: int, actor: tuple[Experience, np.random.Generator]
    ) -> TrainingBatch:
        experience, rng = actor
        game, others = self._config.game, self._config.against
        if rng.random() >= self._config.variety:
            return usual.collect(hands, experience, rng)
        rules = game.learning.other_rules(self._config.rules, rng)
        if others is None and rng.random() < _AMONG_OTHERS:
            others = game.players[rng.choice(["basic", "casual"])]
        engine = self._engine(rules, usual.learner, others)
        pads = pads_of_games(engine, _seed_from(rng), _GLANCED_GAMES, _LONGEST_GLANCED_GAME)
        fit = usual.win_chances.rescaled(rules, pads.points)
        return replace(usual, engine=engine, pads=pads, win_chances=fit).collect(
            hands, experience, rng
        )

    def _optimize(self, batches: list[TrainingBatch], left: float, phase: int) -> None:
        critic, policy = self._critics.get(phase), self._policies[phase]
        first_bonus = _FIRST_BONUS if self._config.start else _FIRST_BONUS_FROM_NOTHING
        bonus = self._feature_sets[phase].entropy_bonus * first_bonus**left
        rate = _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * left
        for experience, objective, returns in batches:
            if not len(order := np.flatnonzero(experience[PHASE] == phase)):
                continue
            if critic and returns is not None:
                inputs, some = experience.for_critic(), order[::_CRITIC_STRIDE]
                critic.learn(inputs, Objective(RETURN, returns), some, _CRITIC_RATE * (0.2 + left))
            if not critic or self._updates >= _CRITIC_WARMUP or left <= 0.75:
                objective = objective._replace(entropy_bonus=bonus)
                policy.learn(experience.for_policy(), objective, order, rate)

    def _engine(self, rules: Rules, learner: Player, others: Player | None) -> Engine:
        game = self._config.game
        return Engine(game, rules, game.one_side(rules, learner, others or learner))

    def _each(self, work: Callable[[Task], Answer], tasks: Iterable[Task]) -> list[Answer]:
        """On the pool even if there is one task, so that Ctrl-C can leave it behind."""
        futures = [self._pool.submit(partial(work, task)) for task in tasks]
        return list(map(awaited, futures))


def _seed_from(rng: np.random.Generator) -> int:
    return int(rng.integers(2**63))
