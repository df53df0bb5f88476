"""A network player's stage for one phase: list the moves, find their features, and pick one.

The moves of many lanes are laid end to end in a *run*. Each step is then one loop over the run
with no branch in it, for hands differ too much for a processor to guess at them.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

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
from clubs_sim.model.learning import MOST_MOVES, FeatureSet
from clubs_sim.model.state import ASKED, HandState
from clubs_sim.players.layers import MOST_PAIRS, PIECE, RUN, Bytes, Longs, Small
from clubs_sim.players.sampling import STEP, Seeds, place_in
from clubs_sim.players.weights import Sizes, sizes_of

_SPAN = 448  # the room for the moves whose features are found together
_ENOUGH = _SPAN - MOST_MOVES - 2 * GROUP  # of those, after which no further lane joins them
_FULL = RUN - _SPAN - PIECE


class _Strip(NamedTuple):
    """What the moves of one strip's lanes inherit from them."""

    start: int  # its first lane
    contexts: Ints  # [word, lane of the strip]
    seeds: Seeds  # [lane of the strip]


class _Run(NamedTuple):
    """Some decisions, and their moves end to end."""

    columns: int  # how many features a table has
    pairs: int  # and how many pairs of them a move has
    tables: Bytes  # [feature, lane]
    lanes: Bytes  # [decision]
    ends: Small  # [decision]: where its moves end, counted from the start of their span
    moves: Ints  # [move]
    owners: Bytes  # [move]: its decision
    seeds: Seeds  # [move]
    features: Bytes  # [feature, move]
    logits: Longs  # [move]


class _Count(NamedTuple):
    """How far a run is filled."""

    decisions: int
    moves: int


def network_stage(feature_set: FeatureSet, layout: Layout) -> BlockFunction:
    """The block function. Its two integers are the addresses of two short arrays.

    `routines` has the addresses of `layers.forward_pass` and `sampling.sample`. `network` has the
    address of the packed weights, their sharpness, and the address of a listener or 0.
    """
    sizes = sizes_of(feature_set, layout)
    columns, pairs = sizes.table_features, (sizes.move_features + 1) // 2
    assert pairs <= MOST_PAIRS, f"{feature_set.name} has too many features of a move"
    word = cast(type[np.int64], np.uint32 if layout.word_bits == 32 else np.int64)
    describe_tables, list_moves = _table_describer(feature_set), _move_lister(feature_set)
    describe_moves = _move_describer(feature_set, sizes, word)
    table_cells, move_cells = columns * ROW_LENGTH, 2 * pairs * RUN
    context_cells = sizes.context * STRIP

    def choose(block: Block[HandState], lanes: int, routines: int, network: int) -> int:
        prefer_wide_vectors()
        contexts, seeds = scratch(context_cells, word), scratch(STRIP, np.uint32)
        run = _Run(
            columns=columns,
            pairs=pairs,
            tables=scratch(table_cells, np.uint8),
            lanes=scratch(ROW_LENGTH, np.uint8),
            ends=scratch(ROW_LENGTH, np.uint16),
            moves=scratch(RUN, word),
            owners=scratch(RUN, np.uint8),
            seeds=scratch(RUN, np.uint32),
            features=scratch(move_cells, np.uint8),
            logits=scratch(RUN, np.int32),
        )
        filled = _Count(0, 0)
        for start in range(0, whole_strips(lanes), STRIP):
            asked, strip = _asked_in(block, start), _Strip(start, contexts, seeds)
            if asked:
                describe_tables(block, strip, run)
            while asked:
                if filled.moves > _FULL:
                    _pick_moves(block, run, filled, routines, network)
                    filled = _Count(0, 0)
                before = filled
                asked, filled = list_moves(block, strip, asked, run, before)
                describe_moves(strip, run, before, filled)
        _pick_moves(block, run, filled, routines, network)
        return 0

    choose.__name__ = f"choose_{feature_set.name}"
    return choose


def _asked_in(block: Block[HandState], start: int) -> int:
    """A bit for each lane of a strip that waits for a move."""
    asked = 0
    for lane in range(STRIP + (block[0].zero & STRIP)):  # or LLVM would unroll it into scalar code
        asked |= int(block[start + lane].move == ASKED) << lane
    return asked


def _table_describer(feature_set: FeatureSet) -> Callable[[Block[HandState], _Strip, _Run], None]:
    table_features, context = feature_set.table_features, feature_set.context

    def describe_tables(block: Block[HandState], strip: _Strip, run: _Run) -> None:
        """For all lanes of the strip, asked or not."""
        for lane in range(STRIP):
            view = view_of(block[strip.start + lane])
            store_spaced(run.tables, strip.start + lane, ROW_LENGTH, table_features(view))
            store_spaced(strip.contexts, lane, STRIP, context(view))
        for lane in range(STRIP):  # apart, because its 64 bits would halve the lanes
            strip.seeds[lane] = decision_bits(block[strip.start + lane])

    return describe_tables


def _move_lister(
    feature_set: FeatureSet,
) -> Callable[[Block[HandState], _Strip, int, _Run, _Count], tuple[int, _Count]]:
    list_own = feature_set.list_moves

    def list_moves(
        block: Block[HandState], strip: _Strip, asked: int, run: _Run, before: _Count
    ) -> tuple[int, _Count]:
        """Add a span of moves to the run. Gives the lanes that are left, and the new count."""
        decisions, listed = before
        while asked and listed - before.moves < _ENOUGH:
            lane, asked = strip.start + bit_count(bottom_bit(asked) - 1), asked & asked - 1
            own = list_own(view_of(block[lane]), onward(run.moves, listed))
            block[lane].move = run.moves[listed]  # it stands if there is no other
            listed += where(own > 1, own, 0)
            run.lanes[decisions], run.ends[decisions] = lane, listed - before.moves
            decisions += own > 1
        return asked, _Count(decisions, listed)

    return list_moves


def _move_describer(
    feature_set: FeatureSet, sizes: Sizes, word: type[np.int64]
) -> Callable[[_Strip, _Run, _Count, _Count], None]:
    move_features, words = feature_set.move_features, sizes.context
    blank, cells = (0,) * words, words * _SPAN
    to_pairs = (0,) if sizes.move_features % 2 else ()

    def describe_moves(strip: _Strip, run: _Run, before: _Count, after: _Count) -> None:
        """Give each move of a span a copy of its lane's context, and then find all features."""
        contexts, begun, place = scratch(cells, word), before.moves, 0
        for decision in range(before.decisions, after.decisions):
            lane = run.lanes[decision] % STRIP
            seed = strip.seeds[lane] - (begun + place) * STEP  # so its place makes no difference
            while place < run.ends[decision]:
                store_repeated(run.owners, begun + place, decision)
                store_repeated(run.seeds, begun + place, seed)
                for row in range(words):
                    value = strip.contexts[STRIP * row + lane]
                    store_repeated(contexts, _SPAN * row + place, value)
                place += REPEATS
            place = run.ends[decision]
        for each in range(place + GROUP - 1 & 512 - GROUP):
            [move] = loaded_like((0,), run.moves, begun + each, 0)
            found = move_features(loaded_like(blank, contexts, each, _SPAN), move)
            store_spaced(run.features, begun + each, RUN, found + to_pairs)

    return describe_moves


def _pick_moves(
    block: Block[HandState], run: _Run, filled: _Count, routines: int, network: int
) -> None:
    """Find the run's logits, and set the `move` of each decision's lane to a sample."""
    forward, sample = loaded_like((0, 0), memory_at(routines, np.int64), 0, 1)
    weights, sharpness, listener = loaded_like((0, 0, 0), memory_at(network, np.int64), 0, 1)
    keys = scratch(LANES, np.int64)
    decisions = run.tables, run.lanes, filled.decisions
    moves = run.features, run.owners, run.logits, filled.moves
    call(forward, weights, run.columns, run.pairs, *(decisions + moves))
    call(sample, sharpness, run.seeds, run.owners, run.logits, filled.moves, keys)
    if listener:
        heard = run.lanes, run.owners, run.moves, run.logits, filled.moves
        call(listener, block, network, *heard)
    for decision in range(filled.decisions):
        block[run.lanes[decision]].move = run.moves[place_in(keys[decision])]
