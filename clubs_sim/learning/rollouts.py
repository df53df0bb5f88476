"""Rollouts: play hands from real score pads, and estimate the advantages of the learner's moves."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from clubs_sim.engine.batch import Batch
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.memory import store_spaced
from clubs_sim.engine.routines import kernel
from clubs_sim.learning.network import Bytes, Inputs, Network
from clubs_sim.matches.win_chances import WinChances
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.blocks import Block, block_at, view_of
from clubs_sim.model.game import Game
from clubs_sim.model.layout import LANES
from clubs_sim.model.learning import LEVELS, MOST_MOVES, Features, FeatureSet
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player
from clubs_sim.model.state import OVER, UNDECIDED, HandState
from clubs_sim.players.weights import Floats, sizes_of
from clubs_sim.simulation.games import deal_round, play_round, seating
from clubs_sim.stats.intervals import Doubles

_GAE_LAMBDA = 0.7
_STRAGGLERS = 0.03  # the share of hands, the longest, whose last moves are not studied
_LEAST_TRIED, _SURELY_TRIED = 0.08, 0.15  # a move's chance of being played out; its own for surely
_MOVES_ON_AVERAGE = 48  # more than a batch's decisions have; any that do not fit are left out


class Decisions(NamedTuple):
    table: Bytes  # [decision, feature]
    critic_features: Bytes  # [decision, feature]
    choices: Ints  # [decision]: how many moves it has
    move_features: Bytes  # [move, feature], one decision's after another's

    @classmethod
    def joined(cls, parts: "Sequence[Decisions]") -> "Decisions":
        return cls(
            *(np.ascontiguousarray(np.concatenate(each)) for each in zip(*parts, strict=True))
        )

    def for_policy(self) -> Inputs:
        return Inputs.of(self.table, self.move_features, self.choices)

    def for_critic(self) -> Inputs:
        """A critic values the position itself, as if it were the only move."""
        table = np.hstack([self.table, self.critic_features])
        return Inputs.of(table, np.zeros((len(table), 0), np.uint8), np.ones_like(self.choices))


class TrainingBatch(NamedTuple):
    decisions: Decisions
    advantages: Floats  # [move]: an unbiased estimate, up to a constant for each decision
    returns: Floats  # [decision]

    @classmethod
    def joined(cls, parts: "Sequence[TrainingBatch]") -> "TrainingBatch":
        decisions, advantages, returns = zip(*parts, strict=True)
        return cls(Decisions.joined(decisions), np.concatenate(advantages), np.concatenate(returns))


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
    """The learner's real choices in one turn of a batch, or in all the turns of a phase."""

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
class Rollouts:
    engine: Engine
    learner: Player
    pads: Pads
    win_chances: WinChances
    policies: Mapping[int, Network]  # by phase: those of the learner, in floating point
    critics: Mapping[int, Network]

    def collect(self, hands: int, rng: np.random.Generator) -> dict[int, TrainingBatch]:
        """By phase."""
        game, rules = self.engine.game, self.engine.rules
        pads = rng.integers(len(self.pads.progress), size=hands)
        dealer = Dealer.fresh(game, rules, int(rng.integers(2**63)))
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
                phase: self._by_playing_out(phase, turns, results, scale, rng)
                for phase, turns in phases.items()
            }
        return self._by_critic(phases, results)

    def _played(self, batch: Batch) -> dict[int, _Turn]:
        engine, describe = self.engine, Describer(self.engine.game, self.engine.rules)
        learners = np.array([player is self.learner for player in engine.players])
        is_learner = learners[batch["player_at"] - 1]
        turns: dict[int, list[_Turn]] = {}
        for number, phase in enumerate(engine.turns(batch)):
            phases, seats = batch["phase"], batch["seat"] - 1
            if np.count_nonzero(phases != OVER) < _STRAGGLERS * batch.size:
                break
            lanes = np.flatnonzero((phases == phase.flag) & (batch["move"] == UNDECIDED))
            lanes = lanes[is_learner[lanes, seats[lanes]]]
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
        self, phase: int, turns: _Turn, results: Doubles, scale: float, rng: np.random.Generator
    ) -> TrainingBatch:
        """Compare the move made with others on the same cards, the unlikely ones seldom."""
        probabilities = self.policies[phase].probabilities(turns.decisions.for_policy())
        chances = np.minimum(_LEAST_TRIED + probabilities / _SURELY_TRIED, 1) * ~turns.made
        tried = np.flatnonzero(rng.random(len(chances), np.float32) < chances)
        decisions = np.arange(len(turns.lanes)).repeat(turns.decisions.choices)[tried]
        assert turns.hands is not None
        hands = turns.hands.take(decisions)
        hands["move"] = turns.moves[tried]
        self.engine.finish(hands)
        movers = np.arange(hands.size), turns.seats[decisions]
        found = self.win_chances.worth(hands, scale)[movers] / scale
        returns, advantages = results[turns.lanes, turns.seats], np.zeros(len(chances), np.float32)
        advantages[tried] = (found - returns[decisions]) / chances[tried]
        return TrainingBatch(turns.decisions, advantages, returns.astype(np.float32))

    def _by_critic(self, phases: dict[int, _Turn], results: Doubles) -> dict[int, TrainingBatch]:
        """Generalized advantage estimation (Schulman and others, 2016), from the end backward."""
        values = {p: self.critics[p].logits(t.decisions.for_critic()) for p, t in phases.items()}
        returns = {phase: np.empty_like(each) for phase, each in values.items()}
        order = {(number, p) for p, turns in phases.items() for number in np.unique(turns.numbers)}
        ahead = results.astype(np.float32)
        for number, phase in sorted(order, reverse=True):
            turns = phases[phase]
            part = slice(*np.searchsorted(turns.numbers, [number, number + 1]))
            movers, value = (turns.lanes[part], turns.seats[part]), values[phase][part]
            returns[phase][part] = ahead[movers]
            ahead[movers] = value + _GAE_LAMBDA * (ahead[movers] - value)
        batches = {}
        for phase, turns in phases.items():
            probabilities = self.policies[phase].probabilities(turns.decisions.for_policy())
            made = np.maximum(probabilities[turns.made], 1e-3)
            advantages = np.zeros(len(turns.moves), np.float32)
            advantages[turns.made] = (returns[phase] - values[phase]) / made
            batches[phase] = TrainingBatch(turns.decisions, advantages, returns[phase])
        return batches


class Describer:
    """Finds the decisions in the batches of one game under one set of rules."""

    def __init__(self, game: Game, rules: Rules) -> None:
        self._game = game
        self._rule_features = np.array(game.learning.rule_features(rules), np.uint8)
        self._critic_features = game.learning.critic_features or _no_features
        self.critic_columns = len(self._critic_features(game.fresh_state(rules)))

    def __call__(self, phase: int, batch: Batch, lanes: Ints) -> tuple[Ints, Decisions, Ints]:
        """Those of `lanes` that have a real choice, their decisions, and all their moves."""
        feature_set, of_rules = self._game.learning.feature_sets[phase], len(self._rule_features)
        about_table, about_move, _ = sizes_of(feature_set, batch.layout)
        table = np.empty((len(lanes), of_rules + about_table + self.critic_columns), np.uint8)
        table[:, :of_rules] = self._rule_features
        room = len(lanes) * _MOVES_ON_AVERAGE + 2 * MOST_MOVES
        moves, features = np.empty(room, np.int64), np.empty((room, about_move), np.uint8)
        kept, choices = lanes.copy(), np.empty(len(lanes), np.int64)
        describe = _describing(feature_set, self._critic_features)
        found, listed = describe(batch, kept, of_rules, table, choices, moves, features)
        seen, hidden = np.hsplit(table[:found] & LEVELS - 1, [of_rules + about_table])
        of_moves = features[:listed] & np.uint8(LEVELS - 1)
        decisions = Decisions(seen, hidden, choices[:found], of_moves)
        return kept[:found], decisions, moves[:listed].copy()


def _no_features(_state: HandState) -> Features:
    return (0,)


@cache
def _describing(
    feature_set: FeatureSet, critic_features: Callable[[HandState], Features]
) -> Callable[[Batch, Ints, int, Bytes, Ints, Ints, Bytes], tuple[int, int]]:
    list_moves, table_features = feature_set.list_moves, feature_set.table_features
    context_of, move_features = feature_set.context, feature_set.move_features

    def describe(
        batch: Batch,
        lanes: Ints,
        skipped: int,
        table: Bytes,
        choices: Ints,
        moves: Ints,
        features: Bytes,
    ) -> tuple[int, int]:
        found = listed = 0
        for lane in lanes:
            block: Block[HandState] = block_at(batch, lane // LANES)
            state = block[lane % LANES]
            view = view_of(state)
            own = list_moves(view, moves[listed:])
            if own > 1 and listed + own + MOST_MOVES <= len(moves):
                start = found * table.shape[1] + skipped
                store_spaced(table, start, 1, table_features(view) + critic_features(state))
                context = context_of(view)
                for move in range(listed, listed + own):
                    of_move = move_features(context, moves[move])
                    store_spaced(features, move * features.shape[1], 1, of_move)
                lanes[found], choices[found] = lane, own
                found, listed = found + 1, listed + own
        return found, listed

    describe.__name__ = f"describe_{feature_set.name}"
    return kernel(describe)
