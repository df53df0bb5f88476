"""Policy iteration: practise, learn, and go on until a round gains nothing on fresh deals."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from clubs_sim.engine.engine import Engine
from clubs_sim.fitting.learner import Learner
from clubs_sim.fitting.practice import Lesson, practise
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player
from clubs_sim.players.fitted import FittedPlayer
from clubs_sim.runs.chunks import Workers
from clubs_sim.runs.duels import gain
from clubs_sim.stats.intervals import Estimate

_HANDS = 2048  # under one set of rules
_SITTINGS = 8  # sets of rules in one update
_MIXED = 0.2  # the share of sittings with `basic` in some seats
_FIRST_RATE, _SLOWING, _LEAST_ROUNDS = 3e-3, 0.55, 6
_TEST_HANDS = 131_072


class Round(NamedTuple):
    player: FittedPlayer
    over_last: Estimate
    over_basic: Estimate


class School:
    """The learners of one game. Each table starts from what the last one learnt."""

    def __init__(self, game: Game, seed: int) -> None:
        self._game, self._chance = game, np.random.default_rng(seed)
        strong = game.players["strong"]
        assert isinstance(strong, FittedPlayer)
        self.strong: FittedPlayer = strong
        self.learners: dict[str, Learner] = {}

    def rounds(self, table: Rules, updates: int) -> Iterator[Round]:
        last = basic = self._game.players["basic"]
        for number in count():
            for _ in range(updates):
                self._update(table, _FIRST_RATE * _SLOWING**number)
            player, seed = self._pupil(), int(self._chance.integers(2**63))
            gains = (self._gain(table, player, field, seed) for field in (last, basic))
            yield (result := Round(player, *gains))
            if number + 1 >= _LEAST_ROUNDS and result.over_last.low <= 0:
                return
            last = player

    def _gain(self, table: Rules, player: Player, field: Player, seed: int) -> Estimate:
        others = [field] * (table.players - 1)
        return gain(self._game, table, player, field, others, _TEST_HANDS, seed, Workers(1))

    def _pupil(self) -> FittedPlayer:
        weights = {name: learner.rounded() for name, learner in self.learners.items()}
        pupil: FittedPlayer = replace(self.strong, trial_weights=weights)
        return pupil

    def _lessons(self, table: Rules) -> Iterator[Lesson]:
        pupil, basic = self._pupil(), self._game.players["basic"]
        model = pupil if len(self.learners) == len(pupil.menus) else basic
        for _ in range(_SITTINGS):
            rules = self.strong.practice_rules(table, self._chance)
            seats = list(range(1, rules.players + 1))
            if self._chance.random() < _MIXED:
                seats = self._chance.permutation(seats)[
                    : self._chance.integers(1, len(seats))
                ].tolist()
            players = [model if seat in seats else basic for seat in range(1, rules.players + 1)]
            yield from practise(
                Engine(self._game, rules, players), pupil, seats, _HANDS, self._chance
            )

    def _update(self, table: Rules, rate: float) -> None:
        lessons = list(self._lessons(table))
        for menu in dict.fromkeys(lesson.menu for lesson in lessons):
            inputs = np.vstack([lesson.inputs for lesson in lessons if lesson.menu is menu])
            rewards = np.vstack([lesson.rewards for lesson in lessons if lesson.menu is menu])
            if menu.name not in self.learners:
                choices = rewards.shape[1]
                self.learners[menu.name] = Learner(inputs, menu.hidden, choices, self._chance)
            self.learners[menu.name].learn(inputs, rewards, rate, self._chance)
