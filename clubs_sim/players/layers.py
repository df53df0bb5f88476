"""A network's forward pass in play, in fixed point. `players.weights` describes the layers.

Features come as the offsets of their rows of weights, in a matrix of [feature, lane]. A move's
features go in pairs, with one row for each two values. Nothing here depends on the game or the
phase, so it is compiled once for all networks of a width.
"""

from functools import cache

import numpy as np

from clubs_sim.engine.memory import Memory, onward
from clubs_sim.engine.routines import Routine
from clubs_sim.engine.vectors import (
    GROUP,
    Vector,
    dot_in_parts,
    if_positive,
    loaded_vector,
    prefer_wide_vectors,
    shortened,
    times_pair,
    totals,
    vectors_at,
    zeros_like,
)
from clubs_sim.model.layout import ROW_LENGTH
from clubs_sim.model.learning import LEVELS, Features
from clubs_sim.players.weights import MIX_BITS, Shape, Shorts, aligned_zeros

Offsets = Memory[np.uint16]
Units = Memory[np.int32]  # [lane, two units of 16 bits]
Logits = Memory[np.int32]

MOST_PAIRS = 4
PAIR_LEVELS = LEVELS * LEVELS


def packed(weights: Shorts, shape: Shape, rule_features: Features) -> Shorts:
    """The rows as the layers read them: the output, the mix, a move's features, the table's.

    The mix's rows are interleaved in twos. The rows for the rules are added to those of the table's
    first feature.
    """
    width, ruled = shape.width, LEVELS * len(rule_features)
    table = weights[ruled : shape.first_move_row].copy()
    table[:LEVELS] += weights[LEVELS * np.arange(len(rule_features)) + rule_features].sum(
        0, np.int16
    )
    singles = weights[shape.first_move_row : shape.first_mix_row].reshape(-1, LEVELS, width)
    singles = np.pad(singles, [(0, shape.move_features % 2), (0, 0), (0, 0)])
    pairs = singles[0::2, :, None] + singles[1::2, None, :]
    mix = weights[shape.first_mix_row : -1].reshape(-1, 2, width).swapaxes(1, 2)
    parts = [part.reshape(-1, width) for part in (weights[-1], mix, pairs, table)]
    return np.concatenate(parts, out=aligned_zeros((sum(map(len, parts)), width), np.int16))


def _row(table: int, offsets: Offsets, lane: int, like: Vector) -> Vector:
    return loaded_vector(table + offsets[lane], like)


@cache
def first_layer(width: int) -> Routine:
    row_bytes, halves = 2 * width, width // 2

    def first(
        weights: int, columns: int, pairs: int, offsets: Offsets, lanes: int, units: Units
    ) -> int:
        """Leave in `units` what each lane's table adds to the second layer."""
        prefer_wide_vectors()
        layer = vectors_at(units, np.int16, width)
        mix = vectors_at(weights + row_bytes, np.int16, row_bytes)
        for lane in range(0, lanes, 4):  # four sums at once, so that none waits for its last step
            a = b = c = d = zeros_like(layer[0])
            for column in range(columns):
                rows = weights + row_bytes * (1 + width + pairs * PAIR_LEVELS + column * LEVELS)
                own = onward(offsets, ROW_LENGTH * column + lane)
                a, b = a + _row(rows, own, 0, a), b + _row(rows, own, 1, a)
                c, d = c + _row(rows, own, 2, a), d + _row(rows, own, 3, a)
            layer[lane], layer[lane + 1] = if_positive(a, a), if_positive(b, b)
            layer[lane + 2], layer[lane + 3] = if_positive(c, c), if_positive(d, d)
        for lane in range(lanes):
            mixed = times_pair(mix[0], units[halves * lane])
            for half in range(1, halves):
                mixed += times_pair(mix[half], units[halves * lane + half])
            layer[lane] = shortened(mixed, MIX_BITS)
        return 0

    return Routine(first, (int, int, int, np.uint16, int, np.int32))


@cache
def second_layer(width: int) -> Routine:
    row_bytes = 2 * width

    def parts(weights: int, pairs: int, offsets: Offsets, units: Units, lane: int) -> Vector:
        second = vectors_at(units, np.int16, width)[lane]
        for pair in range(pairs):
            rows = weights + row_bytes * (1 + width + pair * PAIR_LEVELS)
            second += _row(rows, offsets, ROW_LENGTH * pair + lane, second)
        return dot_in_parts(if_positive(second, second), vectors_at(weights, np.int16, width)[0])

    def with_pairs(
        weights: int, pairs: int, offsets: Offsets, lanes: int, units: Units, logits: Logits
    ) -> None:
        for first in range(0, lanes, GROUP):
            group = (
                parts(weights, pairs, offsets, units, first),
                parts(weights, pairs, offsets, units, first + 1),
                parts(weights, pairs, offsets, units, first + 2),
                parts(weights, pairs, offsets, units, first + 3),
                parts(weights, pairs, offsets, units, first + 4),
                parts(weights, pairs, offsets, units, first + 5),
                parts(weights, pairs, offsets, units, first + 6),
                parts(weights, pairs, offsets, units, first + 7),
            )
            vectors_at(onward(logits, first), np.int32, GROUP)[0] = totals(group)

    def second(
        weights: int, pairs: int, offsets: Offsets, lanes: int, units: Units, logits: Logits
    ) -> int:
        """The logit of one move in each lane. Each number of pairs has a loop of its own."""
        prefer_wide_vectors()
        if pairs == 1:
            with_pairs(weights, 1, offsets, lanes, units, logits)
        elif pairs == 2:
            with_pairs(weights, 2, offsets, lanes, units, logits)
        elif pairs == 3:
            with_pairs(weights, 3, offsets, lanes, units, logits)
        else:
            with_pairs(weights, MOST_PAIRS, offsets, lanes, units, logits)
        return 0

    return Routine(second, (int, int, np.uint16, int, np.int32, np.int32))
