"""Practice: play some hands from real score pads, and judge the pupil's moves in them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clubs_sim.engine.batch import Batch
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.learning.lessons import Decisions, Describer, Lesson
from clubs_sim.learning.network import Network
from clubs_sim.matches.win_chances import WinChances
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.player import Player
from clubs_sim.model.state import OVER, UNDECIDED
from clubs_sim.simulation.games import deal_round, play_round, seating
from clubs_sim.stats.intervals import Doubles

_TRACE = 0.7  # how much of its later surprises a move is blamed for
_STRAGGLERS = 0.03  # the share of hands, the longest, whose last moves are not studied
_LEAST_TRIED, _SURELY_TRIED = 0.08, 0.15  # a move's chance of being played out; its own for surely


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


class _Turn(NamedTuple):
    """The pupil's real choices in one turn of a batch, or in all the turns of a phase."""

    numbers: Ints  # of the turn
    lanes: Ints
    seats: Ints  # counted from 0
    moves: Ints  # [move]: all that it could have made
    made: Flags  # [move]
    decisions: Decisions
    hands: Batch | None  # as they stood, if other moves are to be played out

    @classmethod
    def joined(cls, turns: "list[_Turn]") -> "_Turn":
        *arrays, decisions, hands = zip(*turns, strict=True)
        numbers, lanes, seats, moves, made = map(np.concatenate, arrays)
        batch = Batch.joined(list(hands)) if hands[0] else None
        return cls(numbers, lanes, seats, moves, made, Decisions.joined(decisions), batch)


@dataclass(frozen=True)
class Practice:
    engine: Engine
    pupil: Player
    pads: Pads
    win_chances: WinChances
    policies: Mapping[int, Network]  # by phase: those of the pupil, in floating point
    critics: Mapping[int, Network]

    def lessons(self, hands: int, chance: np.random.Generator) -> dict[int, Lesson]:
        """By phase."""
        game, rules = self.engine.game, self.engine.rules
        pads = chance.integers(len(self.pads.progress), size=hands)
        dealer = Dealer.fresh(game, rules, int(chance.integers(2**63)))
        start = self.pads.player_at[pads], self.pads.progress[pads]
        batch = deal_round(self.engine, dealer, np.arange(hands), 0, *start)
        phases = self._played(batch)
        before = self.win_chances.before_hand(game.progress_at(rules, batch["totals"]))
        # In standard deviations, so that all rules teach alike.
        scale = max(float((self.win_chances.worth(batch, 0) - before).std()), 1e-4)
        results = (self.win_chances.worth(batch, scale) - before) / scale
        if not self.critics:
            results += before / scale
            return {
                phase: self._by_playing_out(phase, turns, results, scale, chance)
                for phase, turns in phases.items()
            }
        return self._by_critic(phases, results)

    def _played(self, batch: Batch) -> dict[int, _Turn]:
        engine, describe = self.engine, Describer(self.engine.game, self.engine.rules)
        pupils = np.array([player is self.pupil for player in engine.players])
        is_pupil = pupils[batch["player_at"] - 1]
        turns: dict[int, list[_Turn]] = {}
        for number, phase in enumerate(engine.turns(batch)):
            phases, seats = batch["phase"], batch["seat"] - 1
            if np.count_nonzero(phases != OVER) < _STRAGGLERS * batch.size:
                break
            lanes = np.flatnonzero((phases == phase.flag) & (batch["move"] == UNDECIDED))
            lanes = lanes[is_pupil[lanes, seats[lanes]]]
            lanes, decisions, moves = describe(phase.flag, batch, lanes)
            hands = None if self.critics else batch.take(lanes)
            engine.ask(batch, phase)
            if len(lanes):
                made = moves == batch["move"][lanes].repeat(decisions.choices)
                numbers = np.full(len(lanes), number)
                turn = _Turn(numbers, lanes, seats[lanes], moves, made, decisions, hands)
                turns.setdefault(phase.flag, []).append(turn)
        engine.finish(batch)
        return {phase: _Turn.joined(each) for phase, each in turns.items()}

    def _by_playing_out(
        self, phase: int, turns: _Turn, results: Doubles, scale: float, chance: np.random.Generator
    ) -> Lesson:
        """Compare the move made with others on the same cards, the unlikely ones seldom."""
        liking = self.policies[phase].chances(turns.decisions)
        odds = np.minimum(_LEAST_TRIED + liking / _SURELY_TRIED, 1) * ~turns.made
        tried = np.flatnonzero(chance.random(len(odds), np.float32) < odds)
        decisions = np.arange(len(turns.lanes)).repeat(turns.decisions.choices)[tried]
        assert turns.hands is not None
        hands = turns.hands.take(decisions)
        hands["move"] = turns.moves[tried]
        self.engine.finish(hands)
        movers = np.arange(hands.size), turns.seats[decisions]
        found = self.win_chances.worth(hands, scale)[movers] / scale
        outcomes, worth = results[turns.lanes, turns.seats], np.zeros(len(odds), np.float32)
        worth[tried] = (found - outcomes[decisions]) / odds[tried]
        return Lesson(turns.decisions, worth, outcomes.astype(np.float32))

    def _by_critic(self, phases: dict[int, _Turn], results: Doubles) -> dict[int, Lesson]:
        """Generalized advantage estimation (Schulman and others, 2016), from the end backward."""
        expected = {p: self.critics[p].ratings(t.decisions.for_critic()) for p, t in phases.items()}
        outcomes = {phase: np.empty_like(values) for phase, values in expected.items()}
        order = {(number, p) for p, turns in phases.items() for number in np.unique(turns.numbers)}
        ahead = results.astype(np.float32)
        for number, phase in sorted(order, reverse=True):
            turns = phases[phase]
            part = slice(*np.searchsorted(turns.numbers, [number, number + 1]))
            movers, guess = (turns.lanes[part], turns.seats[part]), expected[phase][part]
            outcomes[phase][part] = ahead[movers]
            ahead[movers] = guess + _TRACE * (ahead[movers] - guess)
        lessons = {}
        for phase, turns in phases.items():
            liking = self.policies[phase].chances(turns.decisions)[turns.made]
            worth = np.zeros(len(turns.moves), np.float32)
            worth[turns.made] = (outcomes[phase] - expected[phase]) / np.maximum(liking, 1e-3)
            lessons[phase] = Lesson(turns.decisions, worth, outcomes[phase])
        return lessons
