"""Rollouts: play hands from real score pads, and estimate the advantages of the learner's moves."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clubs_sim.engine.batch import Batch, batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.routines import kernel
from clubs_sim.learning.experience import (
    CHOICES,
    EXPLORED,
    HAND,
    MADE,
    PHASE,
    SEAT,
    START,
    Experience,
    Recorded,
)
from clubs_sim.learning.network import ADVANTAGE, SAMPLED, Network, Objective
from clubs_sim.matches.win_chances import WinChances
from clubs_sim.model.arrays import Ints
from clubs_sim.players.trained import NetworkPlayer
from clubs_sim.players.weights import OUTPUT_BITS, UNIT_BITS, Floats
from clubs_sim.simulation.games import deal_round, play_round, random_pads, seating
from clubs_sim.stats.intervals import Doubles

_GAE_LAMBDA = 0.9
_RANDOM_PADS = 0.15  # the share of hands that start from one, where real games seldom get
_LEAST_TRIED, _SURELY_TRIED = 0.08, 0.15  # a move's chance of being played out; its own for surely
_TRIED_AT_ONCE = 4096


class TrainingBatch(NamedTuple):
    experience: Experience
    objective: Objective  # of the policies, as yet with no entropy bonus
    returns: Floats | None = None  # [decision], for the critics


class Pads(NamedTuple):
    """The score pads that some games went through. Players are in their own order, not by seat."""

    progress: Ints  # [pad, player]: the points made so far
    player_at: Ints  # [pad, seat]
    points: Ints  # [pad, player]: what the next hand brought


def pads_of_games(engine: Engine, seed: int, games: int, most_hands: int) -> Pads:
    game, rules = engine.game, engine.rules
    dealer, going, rounds = Dealer.fresh(game, rules, seed), np.arange(games), []
    progress = np.zeros((games, rules.players), np.int64)
    for number in range(most_hands):
        player_at = seating(rules.players, going - number)
        points = play_round(engine, dealer, going, number, player_at, progress[going])
        rounds.append((progress[going], player_at, points))
        progress[going] += points
        going = going[~game.winners(rules, progress[going]).any(axis=1)]
        if not len(going):
            break
    return Pads(*map(np.concatenate, zip(*rounds, strict=True)))


@dataclass(frozen=True)
class Rollouts:
    engine: Engine
    learner: NetworkPlayer
    pads: Pads
    win_chances: WinChances
    critics: Mapping[int, Network]  # by phase

    def collect(
        self, hands: int, experience: Experience, rng: np.random.Generator
    ) -> TrainingBatch:
        game, rules = self.engine.game, self.engine.rules
        batch, recorded = (
            self._dealt(hands, rng),
            Recorded("learner", self.learner, game, experience),
        )
        experience.clear(batch)
        players = [recorded if each is self.learner else each for each in self.engine.players]
        Engine(game, rules, players).finish(batch)
        before = self.win_chances.before_hand(game.progress_at(rules, batch["totals"]))
        after = self.win_chances.after(batch)
        # In standard deviations, so that all rules teach alike.
        scale = max(float((after - before).std()), 1e-3)
        results = (after + self.win_chances.for_points(batch, scale)) / scale
        if self.critics:
            return self._by_critic(experience, results - before / scale)
        return self._by_playing_out(experience, results, scale, rng)

    def _dealt(self, hands: int, rng: np.random.Generator) -> Batch:
        game, rules = self.engine.game, self.engine.rules
        pads, rare = rng.integers(len(self.pads.progress), size=hands), int(_RANDOM_PADS * hands)
        progress, dealer = (
            self.pads.progress[pads],
            Dealer.fresh(game, rules, int(rng.integers(2**63))),
        )
        progress[:rare] = random_pads(game, rules, rare, rng)
        return deal_round(
            self.engine, dealer, np.arange(hands), 0, self.pads.player_at[pads], progress
        )

    def _by_playing_out(
        self, experience: Experience, results: Doubles, scale: float, rng: np.random.Generator
    ) -> TrainingBatch:
        """Compare the move made with others on the same cards, the unlikely ones seldom."""
        starts, choices, seats = experience[START], experience[CHOICES], experience[SEAT]
        logits = experience.logits.astype(np.float32) / 2 ** (UNIT_BITS + OUTPUT_BITS)
        odds = np.exp(logits - np.maximum.reduceat(logits, starts).repeat(choices))
        probabilities = odds / np.add.reduceat(odds, starts).repeat(choices)
        chances = np.minimum(_LEAST_TRIED + probabilities / _SURELY_TRIED, 1)
        chances[experience[MADE]] = 0
        tried = np.flatnonzero(rng.random(len(chances), np.float32) < chances)
        decisions = np.arange(len(starts)).repeat(choices)[tried]
        advantages, returns = np.zeros(len(chances), np.float32), results[experience[HAND], seats]
        for first, size in batches(0, len(tried), _TRIED_AT_ONCE):
            moves, own = tried[first : first + size], decisions[first : first + size]
            hands = experience.hands.take(own)
            hands["move"] = experience.moves[moves]
            self.engine.finish(hands)
            found = self.win_chances.worth(hands, scale)[np.arange(size), seats[own]] / scale
            advantages[moves] = (found - returns[own]) / chances[moves]
        return TrainingBatch(experience, Objective(ADVANTAGE, advantages))

    def _by_critic(self, experience: Experience, results: Doubles) -> TrainingBatch:
        inputs = experience.for_critic()
        values, returns = np.empty((2, len(inputs.starts)), np.float32)
        for phase, critic in self.critics.items():
            critic.write_logits(inputs, np.flatnonzero(experience[PHASE] == phase), values)
        movers = experience[HAND] * results.shape[1] + experience[SEAT]
        _write_returns(movers, values, results.flatten(), returns)
        advantages = np.zeros(len(experience.moves), np.float32)
        advantages[experience[MADE]] = (returns - values) * (experience[EXPLORED] == 0)
        return TrainingBatch(experience, Objective(SAMPLED, advantages), returns)


@kernel
def _write_returns(movers: Ints, values: Floats, ahead: Doubles, returns: Floats) -> None:
    """For generalized advantage estimation (Schulman and others, 2016), from the end backward."""
    for decision in range(len(movers) - 1, -1, -1):
        mover, value = movers[decision], values[decision]
        returns[decision] = ahead[mover]
        ahead[mover] = value + _GAE_LAMBDA * (ahead[mover] - value)
