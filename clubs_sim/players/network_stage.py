"""A network player's stage for one phase: list the moves, give each a logit, and sample one.

The lanes that have a choice are put in a *queue*, those with most candidates first. Round `n` then
weighs the `n`th candidate of each lane that has one, and those are the front of the queue. So each
step is a long loop with no branch, for hands differ too much for a processor to guess at them.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np

from clubs_sim.cards.bits import bit_count, bottom_bit, first_nonempty, narrow, up_to, where
from clubs_sim.engine.memory import Memory, loaded_like, memory_at, onward, scratch, store_spaced
from clubs_sim.engine.stages import BlockFunction
from clubs_sim.engine.vectors import paired, prefer_wide_vectors, row_offsets
from clubs_sim.model.arrays import Ints
from clubs_sim.model.blocks import Block, call, only_if, view_of
from clubs_sim.model.chance import decision_bits
from clubs_sim.model.layout import LANES, ROW_LENGTH, Layout, whole_strips
from clubs_sim.model.learning import LEVELS, MOST_MOVES, WORD_BITS, Candidates, FeatureSet
from clubs_sim.model.state import ASKED, HandState
from clubs_sim.players.layers import PAIR_LEVELS, Logits, Offsets, Units, layers
from clubs_sim.players.sampling import next_bits, noise_scale, noisy
from clubs_sim.players.weights import Sizes, sizes_of

# A network is a few words in memory. A listener's own words follow.
WEIGHTS, SHARPNESS, LISTENER, LINES, NETWORK_WORDS = range(5)

# A listener is a routine that hears each decision, and gives the index of the move to make:
#     listener(block, lane, network, lines, listed, picked, offsets)
# There is a line for each of the `listed` candidates, and `picked` is the index that was sampled.
# `offsets[ROW_LENGTH * n]` is the table's feature `n`, times the bytes in a row of weights.
INDEX, MOVE, LOGIT, FEATURES, LINE = range(5)  # the move's features are a byte each
MOST_MOVE_FEATURES = 8
LINE_WORDS = LINE * MOST_MOVES * LANES

_PROVABLE = 2 * MOST_MOVES  # marks a count
_COUNTS = MOST_MOVES + 1
_AT_ONCE = 16  # a round's loops go over whole groups of so many
_LOWEST = np.float32(-np.inf)


def listener_kinds(layout: Layout) -> tuple[Layout | type, ...]:
    return layout, int, np.int64, np.int64, int, int, np.uint16


class _Lanes(NamedTuple):
    """The candidates of a block's lanes. Each array is of [lane] or [row, lane]."""

    block: Block[HandState]
    size: int
    candidates: Ints
    counts: Memory[np.uint32]  # 0 where there is nothing to weigh
    picks: Ints  # the index of its move


class _Queue(NamedTuple):
    """Each array is of [place] or [row, place]."""

    lanes: Memory[np.uint8]
    longer: Memory[np.int32]  # [n]: how many places have more than `n` candidates
    counts: Memory[np.uint32]
    candidates: Ints  # those that are still to be weighed
    contexts: Ints
    table: Offsets
    units: Units
    seeds: Memory[np.uint32]
    # Of the candidate in this round:
    indexes: Memory[np.uint32]
    features: Offsets
    logits: Logits
    # And of the best so far:
    noisy_logits: Memory[np.float32]
    picks: Memory[np.uint32]


def network_stage(feature_set: FeatureSet, layout: Layout, width: int) -> BlockFunction:
    """The block function. Its first integer is the address of a network."""
    sizes, move_at = sizes_of(feature_set, layout), feature_set.move_at
    assert sizes.move_features <= MOST_MOVE_FEATURES, f"{feature_set.name} has too many features"
    word = cast(type[np.int64], np.uint32 if layout.word_bits == 32 else np.int64)
    list_moves, describe = _lister(feature_set, sizes), _describer(feature_set, sizes, width)
    weigh = _weigher(feature_set, sizes, width)
    write_lines, tell = _line_writer(sizes, width), _teller(feature_set)
    candidate_cells, context_cells = ROW_LENGTH * 2, ROW_LENGTH * sizes.context
    table_cells, pair_cells = ROW_LENGTH * sizes.table_features, ROW_LENGTH * sizes.move_pairs
    unit_cells = LANES * width // 2

    def choose(block: Block[HandState], size: int, address: int, _unused: int) -> int:
        prefer_wide_vectors()
        network = memory_at(address, np.int64)
        weights, sharpness, listener = loaded_like((0, 0, 0), network, WEIGHTS, 1)
        lanes = _Lanes(
            block=block,
            size=size,
            candidates=scratch(candidate_cells, word),
            counts=scratch(LANES, np.uint32),
            picks=scratch(LANES, word),
        )
        queue = _Queue(
            lanes=scratch(LANES, np.uint8),
            longer=scratch(_COUNTS, np.int32),
            counts=scratch(LANES, np.uint32),
            candidates=scratch(candidate_cells, word),
            contexts=scratch(context_cells, word),
            table=scratch(table_cells, np.uint16),
            units=scratch(unit_cells, np.int32),
            seeds=scratch(LANES, np.uint32),
            indexes=scratch(LANES, np.uint32),
            features=scratch(pair_cells, np.uint16),
            logits=scratch(LANES, np.int32),
            noisy_logits=scratch(LANES, np.float32),
            picks=scratch(LANES, np.uint32),
        )
        rounds = list_moves(lanes, 1 if listener else 2)
        if rounds:
            _sort(lanes, rounds, queue)
            describe(lanes, queue, weights)
            for number in range(rounds):
                weigh(queue, number, weights, sharpness)
                if listener:
                    write_lines(queue, number, network)
            for place in range(queue.longer[0]):
                lanes.picks[queue.lanes[place]] = queue.picks[place]
            if listener:
                tell(lanes, queue, network)
        for lane in range(whole_strips(size)):
            state = block[lane]
            only_if(state, state.move == ASKED).move = move_at(view_of(state), lanes.picks[lane])
        return 0

    choose.__name__ = f"choose_{feature_set.name}"
    return choose


def _first_index(first: int, second: int) -> int:
    """Of the candidates in two words."""
    in_second = (first == 0) & (second != 0)
    return bit_count(bottom_bit(first_nonempty(first, second)) - 1) + where(in_second, WORD_BITS, 0)


def _lister(feature_set: FeatureSet, sizes: Sizes) -> Callable[[_Lanes, int], int]:
    candidates_of, is_provable = feature_set.candidates, feature_set.is_provable
    best_of, words, has_second = feature_set.best_of, (0,) * sizes.candidates, sizes.candidates - 1

    def note(lanes: _Lanes, lane: int, candidates: Candidates, fewest: int) -> int:
        first, second = candidates[0], candidates[-1] * has_second
        store_spaced(lanes.candidates, lane, ROW_LENGTH, candidates)
        lanes.picks[lane], count = _first_index(first, second), bit_count(first) + bit_count(second)
        return narrow(where((lanes.block[lane].move == ASKED) & (count >= fewest), count, 0))

    def list_moves(lanes: _Lanes, fewest: int) -> int:
        """Pick each lane's first candidate, and count them if it has `fewest`. Gives the most."""
        marks = narrow(0)
        for lane in range(whole_strips(lanes.size)):
            view = view_of(lanes.block[lane])
            count = note(lanes, lane, candidates_of(view), fewest)
            mark = where((count > 1) & is_provable(view), narrow(_PROVABLE), 0)
            lanes.counts[lane], marks = count | mark, marks | mark
        for lane in range(lanes.size if marks else 0):
            if lanes.counts[lane] & _PROVABLE:
                candidates = loaded_like(words, lanes.candidates, lane, ROW_LENGTH)
                best = best_of(view_of(lanes.block[lane]), candidates)
                lanes.counts[lane] = note(lanes, lane, best, fewest)
        most = narrow(0)
        for lane in range(whole_strips(lanes.size)):
            most = max(most, narrow(lanes.counts[lane]))
        return most

    return list_moves


def _sort(lanes: _Lanes, most: int, queue: _Queue) -> None:
    """A counting sort."""
    for place in range(LANES):  # or the loops that round up would read lanes that are not there
        queue.lanes[place] = 0
    places = scratch(_COUNTS, np.int32)
    for count in range(most + 1):
        places[count] = 0
    for lane in range(lanes.size):
        places[lanes.counts[lane]] += 1
    longer = 0
    for count in range(most, -1, -1):
        queue.longer[count], places[count], longer = longer, longer, longer + places[count]
    for lane in range(lanes.size):
        place = places[lanes.counts[lane]]
        queue.lanes[place], places[lanes.counts[lane]] = lane, place + 1


def _describer(
    feature_set: FeatureSet, sizes: Sizes, width: int
) -> Callable[[_Lanes, _Queue, int], None]:
    table_features, context, row_bytes = feature_set.table_features, feature_set.context, 2 * width
    first_layer, halves, words = layers(sizes, width).first, width // 2, (0,) * sizes.candidates

    def describe(lanes: _Lanes, queue: _Queue, weights: int) -> None:
        """Fill in all that does not depend on the move."""
        places = queue.longer[0]
        for start in range(0, places, _AT_ONCE):  # LLVM must see that the rows cannot overlap
            for step in range(_AT_ONCE):
                place = start + step
                view = view_of(lanes.block[queue.lanes[place]])
                offsets = row_offsets(table_features(view), LEVELS, row_bytes)
                store_spaced(queue.table, place, ROW_LENGTH, offsets)
                store_spaced(queue.contexts, place, ROW_LENGTH, context(view))
        for place in range(_rounded(places)):  # apart, or its 64 bits would halve the lanes
            queue.seeds[place] = decision_bits(lanes.block[queue.lanes[place]])
        for place in range(places):
            lane = queue.lanes[place]
            candidates = loaded_like(words, lanes.candidates, lane, ROW_LENGTH)
            store_spaced(queue.candidates, place, ROW_LENGTH, candidates)
            queue.counts[place], queue.noisy_logits[place] = lanes.counts[lane], _LOWEST
            first_layer(weights, onward(queue.table, place), onward(queue.units, halves * place))

    return describe


def _rounded(places: int) -> int:
    """Up, in a form that tells the compiler how large it can be."""
    return places + _AT_ONCE - 1 & 2 * LANES - _AT_ONCE


def _weigher(
    feature_set: FeatureSet, sizes: Sizes, width: int
) -> Callable[[_Queue, int, int, int], None]:
    move_features, second_layer = feature_set.move_features, layers(sizes, width).second
    context, row_bytes, has_second = (0,) * sizes.context, 2 * width, sizes.candidates - 1

    def weigh(queue: _Queue, number: int, weights: int, sharpness: int) -> None:
        """One round. What it works out past the lanes that are still in is ignored."""
        places = queue.longer[number]
        rounded, scale = _rounded(places), noise_scale(sharpness)
        for place in range(rounded):
            first, second = loaded_like((0, 0), queue.candidates, place, ROW_LENGTH)
            index = _first_index(first, second * has_second)
            queue.candidates[place], queue.indexes[place] = first & first - 1, index
            if has_second:
                queue.candidates[ROW_LENGTH + place] = where(first, second, second & second - 1)
            own = loaded_like(context, queue.contexts, place, ROW_LENGTH)
            pairs = paired(move_features(own, index), LEVELS)
            offsets = row_offsets(pairs, PAIR_LEVELS, row_bytes)
            store_spaced(queue.features, place, ROW_LENGTH, offsets)
        second_layer(weights, queue.features, queue.units, places, queue.logits)
        for place in range(rounded):
            queue.seeds[place] = bits = next_bits(queue.seeds[place])
            value, best = noisy(queue.logits[place], bits, scale), queue.noisy_logits[place]
            is_best = (value > best) & (up_to(queue.counts[place] - number, 1) != 0)
            queue.noisy_logits[place] = value if is_best else best
            queue.picks[place] = where(is_best, queue.indexes[place], queue.picks[place])

    return weigh


def _line_writer(sizes: Sizes, width: int) -> Callable[[_Queue, int, Ints], None]:
    pairs, row_bytes = sizes.move_pairs, 2 * width

    def write_lines(queue: _Queue, number: int, network: Ints) -> None:
        """For a listener, about the moves of one round."""
        lines, start = memory_at(network[LINES], np.int64), 0
        for place in range(queue.longer[number]):
            line, features = onward(lines, LINE * (start + number)), 0
            for pair in range(pairs):
                both = queue.features[ROW_LENGTH * pair + place] // row_bytes
                features |= (both >> 4 | (both & 15) << 8) << 16 * pair
            line[INDEX], line[LOGIT] = queue.indexes[place], queue.logits[place]
            line[FEATURES] = features
            start += queue.counts[place]

    return write_lines


def _teller(feature_set: FeatureSet) -> Callable[[_Lanes, _Queue, Ints], None]:
    move_at = feature_set.move_at

    def tell(lanes: _Lanes, queue: _Queue, network: Ints) -> None:
        lines = memory_at(network[LINES], np.int64)
        for place in range(queue.longer[0]):
            lane = int(queue.lanes[place])
            listed, view = lanes.counts[lane], view_of(lanes.block[lane])
            for line in range(0, LINE * listed, LINE):
                lines[line + MOVE] = move_at(view, lines[line + INDEX])
            heard = lines, listed, lanes.picks[lane], onward(queue.table, place)
            lanes.picks[lane] = call(network[LISTENER], lanes.block, lane, network, *heard)
            lines = onward(lines, LINE * listed)

    return tell
