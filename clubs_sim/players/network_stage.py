"""A network player's stage for one phase: list the moves, give each a logit, and sample one.

The lanes that have a choice are put in a *queue*, those with most candidates first. Round `n` then
weighs the `n`th candidate of each lane that has one, and those are the front of the queue. So each
step is a long loop with no branch, for hands differ too much for a processor to guess at them.
The steps that do not depend on the phase are routines of their own, which all networks share.
"""

from collections.abc import Callable
from functools import cache
from typing import cast

import numpy as np

from clubs_sim.cards.bits import bit_count, bottom_bit, first_nonempty, narrow, where
from clubs_sim.engine.memory import Memory, loaded_like, memory_at, onward, scratch, store_spaced
from clubs_sim.engine.routines import Routine
from clubs_sim.engine.stages import BlockFunction
from clubs_sim.engine.vectors import paired, prefer_wide_vectors, row_offsets
from clubs_sim.model.arrays import Ints
from clubs_sim.model.blocks import Block, call, only_if, view_of
from clubs_sim.model.chance import decision_bits
from clubs_sim.model.layout import LANES, ROW_LENGTH, Layout, whole_strips
from clubs_sim.model.learning import LEVELS, MOST_MOVES, WORD_BITS, Candidates, FeatureSet
from clubs_sim.model.state import ASKED, HandState
from clubs_sim.players.layers import (
    MOST_PAIRS,
    PAIR_LEVELS,
    Logits,
    Offsets,
    first_layer,
    second_layer,
)
from clubs_sim.players.sampling import AT_ONCE, Numbers, keep_best
from clubs_sim.players.weights import Sizes, sizes_of

# A network is a few words in memory. The last are the addresses of its `shared_routines`, and a
# listener's own words follow.
WEIGHTS, SHARPNESS, LISTENER, LINES = range(4)
_SORT, _SEED, _FIRST, _SECOND, _KEEP, _WRITE, NETWORK_WORDS = range(4, 11)

# A listener is a routine that hears each decision, and gives the index of the move to make:
#     listener(block, lane, network, lines, listed, picked, offsets)
# There is a line for each of the `listed` candidates, and `picked` is the index that was sampled.
# `offsets[ROW_LENGTH * n]` is the table's feature `n`, times the bytes in a row of weights.
INDEX, MOVE, LOGIT, FEATURES, LINE = range(5)  # the move's features are a byte each
LINE_WORDS = LINE * MOST_MOVES * LANES

_PROVABLE = 2 * MOST_MOVES  # marks a count
_COUNTS, _CANDIDATE_CELLS = MOST_MOVES + 1, 2 * ROW_LENGTH

Queue = Memory[np.uint8]  # the lane at each place
Longer = Memory[np.int32]  # [n]: how many places have more than `n` candidates


def listener_kinds(layout: Layout) -> tuple[Layout | type, ...]:
    return layout, int, np.int64, np.int64, int, int, np.uint16


@cache
def shared_routines(layout: Layout, width: int) -> tuple[Routine, ...]:
    seeding = Routine(_draw_seeds, (layout, np.uint8, int, np.uint32))
    return _sorting, seeding, first_layer(width), second_layer(width), keep_best, _line_writing


def network_stage(feature_set: FeatureSet, layout: Layout, width: int) -> BlockFunction:
    """The block function. Its first integer is the address of a network."""
    sizes, move_at = sizes_of(feature_set, layout), feature_set.move_at
    columns, pairs, row_bytes = sizes.table_features, sizes.move_pairs, 2 * width
    assert pairs <= MOST_PAIRS, f"{feature_set.name} has too many features of a move"
    word = cast(type[np.int64], np.uint32 if layout.word_bits == 32 else np.int64)
    list_moves, tell = _lister(feature_set, sizes), _teller(feature_set)
    describe_tables = _table_describer(feature_set, width)
    describe_moves, words = _move_describer(feature_set, sizes, width), (0,) * sizes.candidates
    context_cells, unit_cells = ROW_LENGTH * sizes.context, LANES * width // 2
    table_cells, pair_cells = ROW_LENGTH * columns, ROW_LENGTH * pairs

    def choose(block: Block[HandState], size: int, address: int, _unused: int) -> int:
        prefer_wide_vectors()
        network = memory_at(address, np.int64)
        weights, sharpness, listener = loaded_like((0, 0, 0), network, WEIGHTS, 1)
        # For each lane:
        listed, moves = scratch(_CANDIDATE_CELLS, word), scratch(LANES, word)
        lane_counts = scratch(LANES, np.uint32)
        rounds = list_moves(block, size, 1 if listener else 2, listed, lane_counts, moves)
        if rounds:
            # For each place in the queue:
            queue, counts = scratch(LANES, np.uint8), scratch(LANES, np.uint32)
            left, contexts = scratch(_CANDIDATE_CELLS, word), scratch(context_cells, word)
            table, units = scratch(table_cells, np.uint16), scratch(unit_cells, np.int32)
            features, logits = scratch(pair_cells, np.uint16), scratch(LANES, np.int32)
            indexes, picks = scratch(LANES, np.uint32), scratch(LANES, np.uint32)
            seeds, best = scratch(LANES, np.uint32), scratch(LANES, np.float32)
            longer = scratch(_COUNTS, np.int32)
            places = call(network[_SORT], lane_counts, size, rounds, queue, counts, longer)
            for place in range(places):
                own = loaded_like(words, listed, queue[place], ROW_LENGTH)
                store_spaced(left, place, ROW_LENGTH, own)
            describe_tables(block, queue, places, table, contexts)
            call(network[_SEED], block, queue, places, seeds)
            call(network[_FIRST], weights, columns, pairs, table, places, units)
            for number in range(rounds):
                still_in, rounded = longer[number], _rounded(longer[number])
                describe_moves(rounded, left, contexts, indexes, features)
                call(network[_SECOND], weights, pairs, features, still_in, units, logits)
                weighed = counts, indexes, logits, seeds, best, picks
                call(network[_KEEP], sharpness, number, rounded, *weighed)
                if listener:
                    heard = number, still_in, pairs, row_bytes, counts, indexes, logits, features
                    call(network[_WRITE], network[LINES], *heard)
            for place in range(places):
                moves[queue[place]] = picks[place]
            if listener:
                tell(block, queue, places, counts, table, network, moves)
        for lane in range(whole_strips(size)):
            state = block[lane]
            only_if(state, state.move == ASKED).move = move_at(view_of(state), moves[lane])
        return 0

    choose.__name__ = f"choose_{feature_set.name}"
    return choose


def _rounded(places: int) -> int:
    """Up, in a form that tells the compiler how large it can be."""
    return places + AT_ONCE - 1 & 2 * LANES - AT_ONCE


def _first_index(first: int, second: int) -> int:
    """Of the candidates in two words."""
    in_second = (first == 0) & (second != 0)
    return bit_count(bottom_bit(first_nonempty(first, second)) - 1) + where(in_second, WORD_BITS, 0)


def _lister(
    feature_set: FeatureSet, sizes: Sizes
) -> Callable[[Block[HandState], int, int, Ints, Numbers, Ints], int]:
    candidates_of, is_provable = feature_set.candidates, feature_set.is_provable
    best_of, words, has_second = feature_set.best_of, (0,) * sizes.candidates, sizes.candidates - 1

    def noted(lane: int, candidates: Candidates, fewest: int, listed: Ints, moves: Ints) -> int:
        first, second = candidates[0], candidates[-1] * has_second
        store_spaced(listed, lane, ROW_LENGTH, candidates)
        moves[lane], count = _first_index(first, second), bit_count(first) + bit_count(second)
        return narrow(where(count >= fewest, count, 0))

    def list_moves(
        block: Block[HandState], size: int, fewest: int, listed: Ints, counts: Numbers, moves: Ints
    ) -> int:
        """Pick each lane's first candidate, and count them if it has `fewest`. Gives the most."""
        marks = most = narrow(0)
        for lane in range(whole_strips(size)):
            view = view_of(block[lane])
            count = noted(lane, candidates_of(view), fewest, listed, moves)
            count = where(block[lane].move == ASKED, count, 0)
            mark = where((count > 1) & is_provable(view), narrow(_PROVABLE), 0)
            counts[lane], marks, most = count | mark, marks | mark, max(most, count)
        for lane in range(size if marks else 0):
            if counts[lane] & _PROVABLE:
                best = best_of(view_of(block[lane]), loaded_like(words, listed, lane, ROW_LENGTH))
                counts[lane] = noted(lane, best, fewest, listed, moves)
        return most

    return list_moves


def _sort(
    lane_counts: Numbers, size: int, most: int, queue: Queue, counts: Numbers, longer: Longer
) -> int:
    """A counting sort. Gives how many lanes have a count."""
    for place in range(LANES):  # or the loops that round up would read lanes that are not there
        queue[place] = 0
    places = scratch(_COUNTS, np.int32)
    for count in range(most + 1):
        places[count] = 0
    for lane in range(size):
        places[lane_counts[lane]] += 1
    ahead = 0
    for count in range(most, -1, -1):
        longer[count], places[count], ahead = ahead, ahead, ahead + places[count]
    for lane in range(size):
        own = lane_counts[lane]
        place = places[own]
        queue[place], counts[place], places[own] = lane, own, place + 1
    return int(longer[0])


_sorting = Routine(_sort, (np.uint32, int, int, np.uint8, np.uint32, np.int32))


def _table_describer(
    feature_set: FeatureSet, width: int
) -> Callable[[Block[HandState], Queue, int, Offsets, Ints], None]:
    table_features, context, row_bytes = feature_set.table_features, feature_set.context, 2 * width

    def describe_tables(
        block: Block[HandState], queue: Queue, places: int, table: Offsets, contexts: Ints
    ) -> None:
        for start in range(0, places, AT_ONCE):  # LLVM must see that the rows cannot overlap
            for step in range(AT_ONCE):
                place = start + step
                view = view_of(block[queue[place]])
                offsets = row_offsets(table_features(view), LEVELS, row_bytes)
                store_spaced(table, place, ROW_LENGTH, offsets)
                store_spaced(contexts, place, ROW_LENGTH, context(view))

    return describe_tables


def _draw_seeds(block: Block[HandState], queue: Queue, places: int, seeds: Numbers) -> int:
    prefer_wide_vectors()
    for place in range(_rounded(places)):
        seeds[place] = decision_bits(block[queue[place]])
    return 0


def _move_describer(
    feature_set: FeatureSet, sizes: Sizes, width: int
) -> Callable[[int, Ints, Ints, Numbers, Offsets], None]:
    move_features, context = feature_set.move_features, (0,) * sizes.context
    row_bytes, has_second = 2 * width, sizes.candidates - 1

    def describe_moves(
        places: int, left: Ints, contexts: Ints, indexes: Numbers, features: Offsets
    ) -> None:
        """Take each place's next candidate. What it finds where none is `left` is ignored."""
        for place in range(places):
            first, second = loaded_like((0, 0), left, place, ROW_LENGTH)
            index = _first_index(first, second * has_second)
            left[place], indexes[place] = first & first - 1, index
            if has_second:
                left[ROW_LENGTH + place] = where(first, second, second & second - 1)
            found = move_features(loaded_like(context, contexts, place, ROW_LENGTH), index)
            offsets = row_offsets(paired(found, LEVELS), PAIR_LEVELS, row_bytes)
            store_spaced(features, place, ROW_LENGTH, offsets)

    return describe_moves


def _write_lines(
    address: int,
    number: int,
    places: int,
    pairs: int,
    row_bytes: int,
    counts: Numbers,
    indexes: Numbers,
    logits: Logits,
    features: Offsets,
) -> int:
    """For a listener, about the moves of one round."""
    start, row_bits = number, bit_count(row_bytes - 1)
    for place in range(places):
        line, packed = onward(memory_at(address, np.int64), LINE * start), 0
        for pair in range(pairs):
            both = features[ROW_LENGTH * pair + place] >> row_bits
            packed |= (both >> 4 | (both & 15) << 8) << 16 * pair
        line[INDEX], line[LOGIT], line[FEATURES] = indexes[place], logits[place], packed
        start += counts[place]
    return 0


_line_writing = Routine(_write_lines, (*[int] * 5, np.uint32, np.uint32, np.int32, np.uint16))


def _teller(
    feature_set: FeatureSet,
) -> Callable[[Block[HandState], Queue, int, Numbers, Offsets, Ints, Ints], None]:
    move_at = feature_set.move_at

    def tell(
        block: Block[HandState],
        queue: Queue,
        places: int,
        counts: Numbers,
        table: Offsets,
        network: Ints,
        moves: Ints,
    ) -> None:
        lines = memory_at(network[LINES], np.int64)
        for place in range(places):
            lane, listed = int(queue[place]), counts[place]
            for line in range(0, LINE * listed, LINE):
                lines[line + MOVE] = move_at(view_of(block[lane]), lines[line + INDEX])
            heard = lines, listed, moves[lane], onward(table, place)
            moves[lane] = call(network[LISTENER], block, lane, network, *heard)
            lines = onward(lines, LINE * listed)

    return tell
