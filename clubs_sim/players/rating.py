"""A network player's stage for one phase: list the moves, find the facts, and have a move drawn.

The moves of many lanes are laid end to end in a *run*. Each step is then one loop over the run
with no branch in it, for hands differ too much for a processor to guess at them.
"""

from collections.abc import Callable
from typing import cast

import numpy as np

from clubs_sim.cards.bits import bit_count, bottom_bit, where
from clubs_sim.engine.memory import (
    REPEATS,
    loaded_like,
    memory_at,
    onward,
    scratch,
    store_repeated,
    store_spaced,
)
from clubs_sim.engine.stages import BlockFunction
from clubs_sim.engine.vectors import GROUP, prefer_wide_vectors
from clubs_sim.model.arrays import Ints
from clubs_sim.model.blocks import Block, call, view_of
from clubs_sim.model.chance import decision_bits
from clubs_sim.model.layout import LANES, ROW_LENGTH, STRIP, Layout, whole_strips
from clubs_sim.model.learning import MOST_MOVES, Senses
from clubs_sim.model.state import ASKED, HandState
from clubs_sim.players.drawing import PLACE_BITS, STEP, Seeds
from clubs_sim.players.layers import MOST_PAIRS, PIECE, RUN, Bytes, Small
from clubs_sim.players.weights import sizes_of

_SPAN = 448  # the room for the moves whose facts are found together
_ENOUGH = _SPAN - MOST_MOVES - 2 * GROUP  # of those, after which no further lane joins them
_FULL = RUN - _SPAN - PIECE


def chooser(senses: Senses, layout: Layout) -> BlockFunction:
    """The block function. It takes the address of a `drawer`, and that of a *network*: the
    address of the packed weights, their sharpness, and the address of a listener or 0."""
    list_moves, table_facts, take_notes = senses.list_moves, senses.table_facts, senses.notes
    about_table, about_move, noted = sizes_of(senses, layout)
    pairs = (about_move + 1) // 2
    assert pairs <= MOST_PAIRS, f"{senses.name} has too many facts about a move"
    word = cast(type[np.int64], np.uint32 if layout.word_bits == 32 else np.int64)
    describe_moves = _describing(senses, noted, about_move, word)
    table_cells, note_cells, fact_cells = about_table * ROW_LENGTH, noted * STRIP, 2 * pairs * RUN

    def choose(block: Block[HandState], lanes: int, draw_moves: int, network: int) -> int:
        prefer_wide_vectors()
        weights, sharpness, listener = loaded_like((0, 0, 0), memory_at(network, np.int64), 0, 1)
        tables, notes = scratch(table_cells, np.uint8), scratch(note_cells, word)
        chances, drawn = scratch(STRIP, np.uint32), scratch(LANES, np.int64)
        kept, ends = scratch(ROW_LENGTH, np.uint8), scratch(ROW_LENGTH, np.uint16)
        moves, facts = scratch(RUN, word), scratch(fact_cells, np.uint8)
        owners, seeds = scratch(RUN, np.uint8), scratch(RUN, np.uint32)
        ratings = scratch(RUN, np.int32)
        start, asked, decisions, listed = -STRIP, 0, 0, 0
        while True:
            while not asked and start + STRIP < whole_strips(lanes):
                start += STRIP
                asked = _asked_in(block, start)
                if asked:
                    for lane in range(STRIP):
                        view = view_of(block[start + lane])
                        store_spaced(tables, start + lane, ROW_LENGTH, table_facts(view))
                        store_spaced(notes, lane, STRIP, take_notes(view))
                    for lane in range(STRIP):  # apart, because its 64 bits would halve the lanes
                        chances[lane] = decision_bits(block[start + lane])
            if not asked or listed > _FULL:
                run = facts, owners, seeds, listed, drawn, ratings
                call(
                    draw_moves,
                    weights,
                    sharpness,
                    about_table,
                    pairs,
                    tables,
                    kept,
                    decisions,
                    *run,
                )
                if listener:
                    call(listener, block, network, kept, owners, moves, ratings, listed)
                for decision in range(decisions):
                    block[kept[decision]].move = moves[drawn[decision] % (1 << PLACE_BITS)]
                decisions = listed = 0
            if not asked:
                return 0
            first, begun = decisions, listed
            while asked and listed - begun < _ENOUGH:
                lane, asked = start + bit_count(bottom_bit(asked) - 1), asked & asked - 1
                own = list_moves(view_of(block[lane]), onward(moves, listed))
                block[lane].move = moves[listed]  # it stands if there is no other
                listed += where(own > 1, own, 0)
                kept[decisions], ends[decisions] = lane, listed - begun
                decisions += own > 1
            found = moves, owners, seeds, facts, begun
            describe_moves(first, decisions, kept, ends, notes, chances, *found)

    choose.__name__ = f"rate_{senses.name}"
    return choose


def _asked_in(block: Block[HandState], start: int) -> int:
    """A bit for each lane of a strip that waits for a move."""
    asked = 0
    for lane in range(STRIP + (block[0].zero & STRIP)):  # or LLVM would unroll it into scalar code
        asked |= int(block[start + lane].move == ASKED) << lane
    return asked


def _describing(
    senses: Senses, noted: int, about_move: int, word: type[np.int64]
) -> Callable[[int, int, Bytes, Small, Ints, Seeds, Ints, Bytes, Seeds, Bytes, int], None]:
    move_facts, blank, cells = senses.move_facts, (0,) * noted, noted * _SPAN
    to_pairs = (0,) * (about_move % 2)

    def describe_moves(
        first: int,
        stop: int,
        lanes: Bytes,
        ends: Small,
        notes: Ints,
        chances: Seeds,
        moves: Ints,
        owners: Bytes,
        seeds: Seeds,
        facts: Bytes,
        begun: int,
    ) -> None:
        """Give each move a copy of what its lane knows, and then find the facts about them all."""
        copies, place = scratch(cells, word), 0
        for decision in range(first, stop):
            lane = lanes[decision] % STRIP
            seed = chances[lane] - (begun + place) * STEP  # so that its place makes no difference
            while place < ends[decision]:
                store_repeated(owners, begun + place, decision)
                store_repeated(seeds, begun + place, seed)
                for note in range(noted):
                    store_repeated(copies, _SPAN * note + place, notes[STRIP * note + lane])
                place += REPEATS
            place = ends[decision]
        for each in range(place + GROUP - 1 & 512 - GROUP):
            [move] = loaded_like((0,), moves, begun + each, 0)
            found = move_facts(loaded_like(blank, copies, each, _SPAN), move)
            store_spaced(facts, begun + each, RUN, found + to_pairs)

    return describe_moves
