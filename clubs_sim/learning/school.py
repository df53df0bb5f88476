"""The networks in training, and one update of them: practise, and then learn."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Protocol, TypeVar

import numpy as np

from clubs_sim.engine.engine import Engine
from clubs_sim.learning.gradients import FIT, IMPROVE
from clubs_sim.learning.lessons import Decisions, Describer, Lesson
from clubs_sim.learning.network import Network
from clubs_sim.learning.practice import Practice, pads_of_games
from clubs_sim.matches.win_chances import WinChances
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player
from clubs_sim.players.trained import NetworkPlayer
from clubs_sim.players.weights import Shape, Weights, shape_of

Task = TypeVar("Task")
Answer = TypeVar("Answer")

UPDATE_HANDS = 4096
_SITTINGS = 2  # in one update; each may have its own rules, and its own thread

# The step size and the reward for mixing both fade. A trained start needs less of either.
_FIRST_RATE, _LAST_RATE = 3.5e-3, 1e-4
_FIRST_MIXING, _FIRST_MIXING_FROM_NOTHING = 3, 10  # times the last
_CRITIC_RATE, _CRITIC_WIDTH = 2e-3, 64
_CRITIC_FIRST = 6  # updates in which only the critics learn, if that is under a quarter of all

_SURVEYS, _LONGEST_GAME = 6, 40  # of the score pads that come up, which change as the play does
_GLANCED_GAMES, _LONGEST_GLANCED_GAME = 128, 16  # for the score pads under other options
_AMONG_OTHERS = 0.25  # of the varied practice, so that it also knows players unlike itself


class Mapper(Protocol):
    def __call__(
        self, work: Callable[[Task], Answer], tasks: Iterable[Task], /
    ) -> list[Answer]: ...


class School:
    def __init__(
        self, win_chances: WinChances, seed: int, width: int, start: Weights | None
    ) -> None:
        game, rules = win_chances.game, win_chances.rules
        self._game, self._rules, self._seed, self._win_chances = game, rules, seed, win_chances
        self._first_mixing = _FIRST_MIXING if start else _FIRST_MIXING_FROM_NOTHING
        self._updates = self._surveys = 0
        self._policies: dict[int, Network] = {}
        self._critics: dict[int, Network] = {}
        chance, learning = np.random.default_rng(seed), game.learning
        for phase, senses in learning.senses.items():
            shape = shape_of(senses, game.layout, learning.rule_facts(rules), width)
            known = start.matrices[senses.name] if start else None
            self._policies[phase] = Network(shape, chance, known)
            if learning.open_facts:
                facts = shape.table_facts + Describer(game, rules).open_width
                self._critics[phase] = Network(Shape(facts, 0, _CRITIC_WIDTH), chance, None)

    def weights(self, sharpness: int = 1) -> Weights:
        senses = self._game.learning.senses
        return Weights({senses[p].name: n.rounded() for p, n in self._policies.items()}, sharpness)

    def update(
        self, hands: int, done: float, against: Player | None, variety: float, each: Mapper
    ) -> None:
        """`done` is the share of the course that has passed."""
        pupil = NetworkPlayer("pupil", self._game.learning, self.weights())
        *sittings, survey = np.random.default_rng([self._seed, self._updates]).spawn(_SITTINGS + 1)
        [engine] = each(partial(self._engine, self._rules, pupil), [against])
        if done >= (self._surveys / _SURVEYS) ** 1.5:  # more often at first
            games = partial(pads_of_games, engine, games=hands, most_hands=_LONGEST_GAME)
            [self._pads] = each(games, [_seed_from(survey)])
            self._surveys += 1
        usual = Practice(
            engine, pupil, self._pads, self._win_chances, self._policies, self._critics
        )
        lessons = each(
            partial(self._sitting, usual, -(-hands // _SITTINGS), against, variety), sittings
        )
        each(partial(self._learn, lessons, 1 - done), self._policies)
        self._updates += 1

    def _engine(self, rules: Rules, pupil: Player, others: Player | None) -> Engine:
        return Engine(self._game, rules, self._game.one_side(rules, pupil, others or pupil))

    def _sitting(
        self,
        usual: Practice,
        hands: int,
        others: Player | None,
        variety: float,
        chance: np.random.Generator,
    ) -> dict[int, Lesson]:
        if chance.random() >= variety:
            return usual.lessons(hands, chance)
        game, rules = self._game, self._game.learning.other_rules(self._rules, chance)
        if others is None and chance.random() < _AMONG_OTHERS:
            others = game.players[chance.choice(["basic", "casual"])]
        engine = self._engine(rules, usual.pupil, others)
        pads = pads_of_games(engine, _seed_from(chance), _GLANCED_GAMES, _LONGEST_GLANCED_GAME)
        fit = usual.win_chances.rescaled(rules, pads.points)
        return replace(usual, engine=engine, pads=pads, win_chances=fit).lessons(hands, chance)

    def _learn(self, lessons: list[dict[int, Lesson]], left: float, phase: int) -> None:
        own = [sitting[phase] for sitting in lessons if phase in sitting]
        if not own:
            return
        decisions = Decisions.joined([lesson.decisions for lesson in own])
        chance = np.random.default_rng([self._seed, self._updates, phase])
        order = chance.permutation(len(decisions.table))
        if critic := self._critics.get(phase):
            outcomes = np.concatenate([lesson.outcomes for lesson in own])
            critic.learn(
                FIT, decisions.for_critic(), outcomes, order[::2], _CRITIC_RATE * (0.2 + left)
            )
        if not critic or self._updates >= _CRITIC_FIRST or left <= 0.75:
            worth = np.concatenate([lesson.worth for lesson in own])
            rate = _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * left
            mixing = self._game.learning.senses[phase].mixing * self._first_mixing**left
            self._policies[phase].learn(IMPROVE, decisions, worth, order, rate, mixing)


def _seed_from(chance: np.random.Generator) -> int:
    return int(chance.integers(2**63))
