"""The compiled heart of a network player: rate each move, and draw one by its rating.

The moves of several lanes are laid end to end in a *run*. Each step is then one loop over the run
with no branch in it, for hands differ too much for a processor to guess at them.
"""

from collections.abc import Callable
from typing import cast

import numpy as np
from numpy.typing import NDArray

from clubs_sim.cards.bits import bit_count, bottom_bit, narrow, where
from clubs_sim.engine.stages import BlockFunction
from clubs_sim.engine.vectors import (
    GROUP,
    REPEATS,
    loaded_like,
    prefer_wide_vectors,
    store_repeated,
    store_spaced,
)
from clubs_sim.model.arrays import Ints
from clubs_sim.model.blocks import Block, scratch, view_of
from clubs_sim.model.chance import decision_bits
from clubs_sim.model.layout import STRIP, Layout, whole_strips
from clubs_sim.model.learning import MOST_MOVES, Senses
from clubs_sim.model.state import ASKED, HandState
from clubs_sim.players.layers import (
    RUN,
    Longs,
    Small,
    move_layer,
    row_offset,
    table_layer,
    whole_groups,
)
from clubs_sim.players.weights import OUTPUT_BITS, UNIT_BITS, Shape, sizes_of

Seeds = NDArray[np.uint32]

_ENOUGH = RUN - MOST_MOVES - 2 * GROUP  # moves in a run, after which no further lane joins it
_PLACE_BITS, _OWNER_SHIFT = 9, 52  # a move's key is its decision, its rating and its place

# A rating is the logarithm of a move's odds, so the best of ratings plus Gumbel noise is a fair
# draw. The noise is rounded so coarsely that no machine's `log` gives other numbers.
_NOISE = np.rint(-16 * np.log(-np.log((np.arange(256) + 0.5) / 256))).astype(np.int64)
_NOISE <<= UNIT_BITS + OUTPUT_BITS - 4 + _PLACE_BITS
_STEP = 0x9E3779B9  # from one move's seed to the next: the golden ratio
_STIRS = 0x7FEB352D, 0x846CA68B  # the multipliers of Wellons's hash, lowbias32


def chooser(senses: Senses, layout: Layout, width: int) -> BlockFunction:
    """The block function, which takes the address of the packed weights and their sharpness."""
    list_moves, table_facts, take_notes = senses.list_moves, senses.table_facts, senses.notes
    about_table, about_move, noted = sizes_of(senses, layout)
    shape = Shape(about_table, about_move, width)
    word = cast(type[np.int64], np.uint32 if layout.word_bits == 32 else np.int64)
    work_out_tables, rate_moves = table_layer(shape), move_layer(shape)
    describe_moves = _describing(senses, noted, word)
    table_cells, note_cells, fact_cells = about_table * STRIP, noted * STRIP, about_move * RUN
    unit_cells = width // 2 * STRIP

    def choose(block: Block[HandState], lanes: int, address: int, sharpness: int) -> int:
        prefer_wide_vectors()
        tables, notes = scratch(table_cells, np.uint16), scratch(note_cells, word)
        chances, units = scratch(STRIP, np.uint32), scratch(unit_cells, np.int32)
        kept, ends = scratch(STRIP, np.uint16), scratch(STRIP, np.uint16)
        moves, facts = scratch(RUN, word), scratch(fact_cells, np.uint16)
        owners, seeds = scratch(RUN, np.uint16), scratch(RUN, np.uint32)
        ratings, drawn = scratch(RUN, np.int32), scratch(STRIP, np.int64)
        for start in range(0, whole_strips(lanes), STRIP):
            asked = _asked_in(block, start)
            if not asked:
                continue
            for lane in range(STRIP):
                store_spaced(tables, lane, STRIP, table_facts(view_of(block[start + lane])))
                store_spaced(notes, lane, STRIP, take_notes(view_of(block[start + lane])))
            for lane in range(STRIP):  # apart, because its 64 bits would halve the lanes above
                chances[lane] = decision_bits(block[start + lane])
            for cell in range(table_cells):
                tables[cell] = row_offset(tables[cell], width)
            while asked:
                decisions = listed = 0
                while asked and listed < _ENOUGH:
                    lane, asked = bit_count(bottom_bit(asked) - 1) % STRIP, asked & asked - 1
                    free = moves[listed % MOST_MOVES :]
                    own = list_moves(view_of(block[start + lane]), free)
                    block[start + lane].move = free[0]  # it stands if there is no other
                    listed += where(own > 1, own, 0)
                    kept[decisions % STRIP], ends[decisions % STRIP] = lane, listed
                    decisions += own > 1
                work_out_tables(address, tables, kept, decisions, units)
                describe_moves(kept[:decisions], ends, notes, chances, moves, owners, seeds, facts)
                for move in range(whole_groups(listed)):
                    for fact in range(about_move):
                        facts[RUN * fact + move] = row_offset(facts[RUN * fact + move], width)
                rate_moves(address, facts, owners, listed, units, ratings)
                _draw(ratings, sharpness, owners, seeds, listed, drawn)
                for decision in range(decisions):
                    place = drawn[decision] % (1 << _PLACE_BITS)
                    block[start + kept[decision]].move = moves[place]
        return 0

    choose.__name__ = f"rate_{senses.name}"
    return choose


def _asked_in(block: Block[HandState], start: int) -> int:
    """A bit for each lane of a strip that waits for a move."""
    asked = 0
    for lane in range(STRIP + (block[0].zero & STRIP)):  # or LLVM would unroll it into scalar code
        asked |= int(block[start + lane].move == ASKED) << lane
    return asked


def _describing(
    senses: Senses, noted: int, word: type[np.int64]
) -> Callable[[Small, Small, Ints, Seeds, Ints, Small, Seeds, Small], None]:
    move_facts, blank, cells = senses.move_facts, (0,) * noted, noted * RUN

    def describe_moves(
        lanes: Small,
        ends: Small,
        notes: Ints,
        chances: Seeds,
        moves: Ints,
        owners: Small,
        seeds: Seeds,
        facts: Small,
    ) -> None:
        """Give each move a copy of what its lane knows, and then find the facts about them all."""
        copies, place = scratch(cells, word), 0
        for decision in range(len(lanes)):
            lane = lanes[decision]
            seed = chances[lane] - place * _STEP  # so that its place in the run makes no difference
            while place < ends[decision]:
                store_repeated(owners, place, decision)
                store_repeated(seeds, place, seed)
                for note in range(noted):
                    store_repeated(copies, RUN * note + place, notes[STRIP * note + lane])
                place += REPEATS
            place = ends[decision]
        for each in range(whole_groups(place)):
            [move] = loaded_like((0,), moves, each, 0)
            store_spaced(facts, each, RUN, move_facts(loaded_like(blank, copies, each, RUN), move))

    return describe_moves


def _draw(
    ratings: Longs, sharpness: int, owners: Small, seeds: Seeds, moves: int, drawn: Ints
) -> None:
    """The highest key of each decision. A later decision's keys exceed all before them."""
    keys, factor = scratch(RUN, np.int64), (sharpness & 31) << _PLACE_BITS
    for move in range(whole_groups(moves)):
        seeds[move] = _stirred(seeds[move] + move * _STEP)
    for move in range(whole_groups(moves)):
        keys[move] = (owners[move] << _OWNER_SHIFT) + ratings[move] * factor + move
    highest = -(1 << _OWNER_SHIFT)
    for move in range(moves):
        drawn[owners[move]] = highest = max(highest, keys[move] + _NOISE[seeds[move]])


def _stirred(seed: int) -> int:
    """Eight bits that are unlike those of any other seed."""
    bits = narrow(seed)
    bits = narrow((bits ^ narrow(bits >> 16)) * _STIRS[0])
    return narrow((bits ^ narrow(bits >> 15)) * _STIRS[1]) >> 24
