"""The part of a network player that all phases share: rate a run of moves, and draw among them."""

from collections.abc import Callable

import numpy as np

from clubs_sim.cards.bits import narrow
from clubs_sim.engine.memory import Memory, onward, scratch
from clubs_sim.engine.vectors import prefer_wide_vectors
from clubs_sim.model.arrays import Ints
from clubs_sim.model.layout import LANES
from clubs_sim.players.layers import PIECE, Bytes, Longs, move_layer, table_layer
from clubs_sim.players.weights import OUTPUT_BITS, UNIT_BITS

Seeds = Memory[np.uint32]

PLACE_BITS, _OWNER_SHIFT = 12, 52  # a move's key is its decision, its rating and its place
STEP = 0x9E3779B9  # from one move's seed to the next: the golden ratio
_STIRS = 0x7FEB352D, 0x846CA68B  # the multipliers of Wellons's hash, lowbias32

# A rating is the logarithm of a move's odds, so the best of ratings plus Gumbel noise is a fair
# draw. The noise is rounded so coarsely that no machine's `log` gives other numbers.
_NOISE = np.rint(-16 * np.log(-np.log((np.arange(256) + 0.5) / 256))).astype(np.int64)
_NOISE <<= UNIT_BITS + OUTPUT_BITS - 4 + PLACE_BITS

# The kinds of the arguments that `drawer`'s function takes: numbers, and memory of these types.
ARGUMENTS = (
    int,
    int,
    int,
    int,
    np.uint8,
    np.uint8,
    int,
    np.uint8,
    np.uint8,
    np.uint32,
    int,
    np.int64,
    np.int32,
)


def drawer(width: int) -> Callable[..., int]:
    work_out_tables, rate_moves, unit_cells = (
        table_layer(width),
        move_layer(width),
        width // 2 * LANES,
    )

    def draw_moves(
        weights: int,
        sharpness: int,
        about_table: int,
        pairs: int,
        tables: Bytes,
        lanes: Bytes,
        decisions: int,
        facts: Bytes,
        owners: Bytes,
        seeds: Seeds,
        moves: int,
        drawn: Ints,
        all_ratings: Longs,
    ) -> int:
        """Give each decision its highest key. A later decision's keys exceed all before them."""
        prefer_wide_vectors()
        units = scratch(unit_cells, np.int32)
        keys, noises = scratch(PIECE, np.int64), scratch(PIECE, np.uint32)
        work_out_tables(weights, pairs, tables, about_table, lanes, decisions, units)
        highest, factor = -(1 << _OWNER_SHIFT), (sharpness & 31) << PLACE_BITS
        for start in range(0, moves, PIECE):
            size, theirs = min(PIECE, moves - start), onward(owners, start)
            ratings = onward(all_ratings, start)
            rate_moves(weights, pairs, onward(facts, start), theirs, size, units, ratings)
            for move in range(PIECE):
                noises[move] = _stirred(seeds[start + move] + (start + move) * STEP)
            for move in range(PIECE):
                keys[move] = (theirs[move] << _OWNER_SHIFT) + ratings[move] * factor + start + move
            for move in range(size):
                drawn[theirs[move]] = highest = max(highest, keys[move] + _NOISE[noises[move]])
        return 0

    return draw_moves


def _stirred(seed: int) -> int:
    """Eight bits that are unlike those of any other seed."""
    bits = narrow(seed)
    bits = narrow((bits ^ narrow(bits >> 16)) * _STIRS[0])
    return narrow((bits ^ narrow(bits >> 15)) * _STIRS[1]) >> 24
