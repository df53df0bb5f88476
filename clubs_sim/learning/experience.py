"""Experience: the decisions that a learner makes as it plays, with all that its networks read."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from clubs_sim.cards.bits import where
from clubs_sim.cards.seats import left_of
from clubs_sim.engine.batch import Batch, copy_lane
from clubs_sim.engine.memory import loaded_like, memory_at, onward, store_spaced
from clubs_sim.engine.routines import Routine, block_routine
from clubs_sim.engine.vectors import prefer_wide_vectors
from clubs_sim.learning.network import Inputs
from clubs_sim.model.arrays import Ints
from clubs_sim.model.blocks import Block, block_at, block_like, call
from clubs_sim.model.chance import below, deal_bits
from clubs_sim.model.game import Game
from clubs_sim.model.layout import LANES, ROW_LENGTH, Layout, whole_strips
from clubs_sim.model.options import Rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Player, Policy
from clubs_sim.model.state import MAX_SEATS, HandState
from clubs_sim.players.layers import MOST_PAIRS, Offsets
from clubs_sim.players.network_stage import (
    FEATURES,
    INDEX,
    LINE,
    LOGIT,
    MOVE,
    NETWORK_WORDS,
    listener_kinds,
)
from clubs_sim.players.trained import NetworkPlayer, heard_by
from clubs_sim.players.weights import sizes_of

_COLUMNS = 96  # room for a decision's features
_SEAT_COLUMNS = 8  # the critic's features of a seat, which fill a word
_DECISIONS = 2  # the room, in times those of a usual hand; any that do not fit are left out
_MOVES = 16  # and for each of them
_LONGEST = 400  # moves, after which a hand that drags on has nothing more to teach
_EXPLORING = 1 << 22  # numbers its random bits, beyond those of any deal
_LOW_DIGITS = 0x0F0F_0F0F_0F0F_0F0F
_FACTS = PHASE, HAND, SEAT, START, CHOICES, MADE, EXPLORED = range(7)


class Experience:
    """Room for the decisions of so many hands, which compiled code fills. It is used again."""

    def __init__(self, game: Game, rules: Rules, hands: int) -> None:
        room = _DECISIONS * hands * rules.players * game.advice.moves_per_seat
        self._counts = np.array([0, 0, room, _MOVES * room])  # of decisions and moves; their limits
        self._facts = np.empty((len(_FACTS), room), np.int64)
        self._table = np.empty((room, _COLUMNS), np.uint8)  # the critic's own features come last
        self._move_features = np.empty((_MOVES * room, 2 * MOST_PAIRS), np.uint8)
        self._moves, self._logits = np.empty((2, _MOVES * room), np.int64)
        # Without a critic, other moves are played out from the hands as they stood.
        kept = 0 if game.learning.critic_features else room
        self.hands = Batch(game.layout, kept, rules.players)
        self.seats = np.empty((MAX_SEATS + 1, LANES), np.int64)  # of the block that is deciding
        arrays = (
            self._counts,
            self._facts,
            self._table,
            self._move_features,
            self._moves,
            self._logits,
        )
        self.addresses = [*(each.ctypes.data for each in (*arrays, self.seats)), self.hands.address]

    def clear(self, dealt: Batch) -> None:
        self._counts[:2], self.hands.words[0, 0] = 0, dealt.words[0, 0]

    def __getitem__(self, fact: int) -> Ints:
        """For each decision, in the order of play within any hand. Seats count from 0."""
        return self._facts[fact, : self._counts[0]]

    @property
    def moves(self) -> Ints:
        """All candidates, one decision's after another's. `START` and `MADE` are places in it."""
        return self._moves[: self._counts[1]]

    @property
    def logits(self) -> Ints:
        return self._logits[: self._counts[1]]

    def for_policy(self) -> Inputs:
        return Inputs(self._table, self._move_features, self[START], self[CHOICES])

    def for_critic(self) -> Inputs:
        """A critic values the position itself, as if it were the only move."""
        ones = np.ones_like(self[CHOICES])
        return Inputs(self._table, self._move_features, np.arange(len(ones)), ones)


@dataclass(frozen=True, eq=False)
class Recorded(Player):
    """A learner that explores, and whose decisions go into its `experience`."""

    name: str
    learner: NetworkPlayer
    game: Game
    experience: Experience

    @property
    def version(self) -> str:
        return self.learner.version

    def expect(self, layout: Layout, rules: Rules, phase: Phase) -> None:
        self.learner.expect(layout, rules, phase)
        _recorder(layout, _rows_kept(self.game)).expect(layout)

    def policy(self, layout: Layout, rules: Rules, phase: Phase) -> Policy:
        learning, weights = self.game.learning, self.learner.weights
        feature_set = learning.editions[weights.edition][phase.flag]
        of_rules, columns = (
            learning.rule_features(rules),
            sizes_of(feature_set, layout).table_features,
        )
        assert len(of_rules) + columns + critic_columns(self.game, rules) <= _COLUMNS
        usual, row_bits = self.learner.policy(layout, rules, phase), weights.width.bit_length()
        settings = int(feature_set.exploration * 2**32), row_bits, columns, len(of_rules)
        words = *self.experience.addresses, *settings, *of_rules
        network = heard_by(_recorder(layout, _rows_kept(self.game)), usual, words)
        stage = _after_critic(self.game).address if learning.critic_features else usual.function
        return Policy(stage, network.ctypes.data, usual.function, keeps=(usual, network))


def critic_columns(game: Game, rules: Rules) -> int:
    return rules.players * _SEAT_COLUMNS if game.learning.critic_features else 0


def _rows_kept(game: Game) -> int:
    return 0 if game.learning.critic_features else game.layout.playing_rows


class _Words(NamedTuple):
    """The recorder's own words in a network. The features of the rules follow."""

    # The addresses of an `Experience`:
    counts: int
    facts: int
    table: int
    move_features: int
    moves: int
    logits: int
    seats: int
    hands: int
    exploration: int  # in 2**32
    row_bits: int  # of the bytes in a row of weights
    columns: int  # of the table's features
    rule_columns: int


_BLANK = (0,) * len(_Words._fields)


@cache
def _after_critic(game: Game) -> Routine:
    seat_features = game.learning.critic_features
    assert seat_features

    def describe_seats(block: Block[HandState], lanes: int, address: int, stage: int) -> int:
        """Find the critic's features for the whole block, and then call a network's stage."""
        prefer_wide_vectors()
        words = _Words(*loaded_like(_BLANK, memory_at(address, np.int64), NETWORK_WORDS, 1))
        for seat in range(1, block[0].players + 1):
            row = onward(memory_at(words.seats, np.int64), LANES * seat)
            for lane in range(whole_strips(lanes)):
                a, b, c, d, e, f, g, h = seat_features(block[lane], seat)
                row[lane] = (
                    a | b << 8 | c << 16 | d << 24 | e << 32 | f << 40 | g << 48 | h << 56
                ) & _LOW_DIGITS
        return call(stage, block, lanes, address, 0)

    return block_routine(describe_seats, game.layout)


@cache
def _recorder(layout: Layout, rows_kept: int) -> Routine:
    def record(
        block: Block[HandState],
        lane: int,
        network: Ints,
        lines: Ints,
        listed: int,
        picked: int,
        offsets: Offsets,
    ) -> int:
        state, words = block[lane], _Words(*loaded_like(_BLANK, network, NETWORK_WORDS, 1))
        counts = memory_at(words.counts, np.int64)
        decision, start, room, move_room = loaded_like((0, 0, 0, 0), counts, 0, 1)
        is_full = decision == room or start + listed > move_room
        if listed == 1 or is_full or state.moves_made > _LONGEST:
            return picked
        explores = False
        if words.exploration:
            bits = deal_bits(state, _EXPLORING + state.moves_made)
            explores = bits[0] < words.exploration
            picked = lines[LINE * below(bits[1], listed) + INDEX] if explores else picked
        made = _add_moves(words, start, lines, listed, picked)
        row = words.table + _COLUMNS * decision
        row = _add_table(words, row, onward(network, NETWORK_WORDS + len(_BLANK)), offsets)
        if rows_kept:
            hands: Block[HandState] = block_at(block_like(block, words.hands), decision // LANES)
            copy_lane(block, lane, hands, decision, rows_kept)
        else:
            _add_seats(words, row, state, lane)
        facts = state.phase, state.index_low, state.seat - 1, start, listed, made, explores
        store_spaced(memory_at(words.facts, np.int64), decision, room, facts)
        counts[0], counts[1] = decision + 1, start + listed
        return picked

    return Routine(record, listener_kinds(layout))


def _add_moves(words: _Words, start: int, lines: Ints, listed: int, picked: int) -> int:
    """Gives the place of the one that was picked."""
    made = 0
    for move in range(start, start + listed):
        line = onward(lines, LINE * (move - start))
        made = where(line[INDEX] == picked, move, made)
        memory_at(words.moves, np.int64)[move] = line[MOVE]
        memory_at(words.logits, np.int64)[move] = line[LOGIT]
        memory_at(words.move_features, np.int64)[move] = line[FEATURES]
    return made


def _add_table(words: _Words, address: int, of_rules: Ints, offsets: Offsets) -> int:
    """Gives the address after it."""
    row = memory_at(address, np.uint8)
    for column in range(words.rule_columns):
        row[column] = of_rules[column]
    for column in range(words.columns):
        row[words.rule_columns + column] = offsets[ROW_LENGTH * column] >> words.row_bits
    return address + words.rule_columns + words.columns


def _add_seats(words: _Words, address: int, state: HandState, lane: int) -> None:
    """From the mover round to its right."""
    seat = state.seat
    for place in range(state.players):
        memory_at(address, np.int64)[place] = memory_at(words.seats, np.int64)[LANES * seat + lane]
        seat = left_of(seat, state.players)
