"""A network's forward pass in play, in fixed point. `players.weights` describes the layers.

Features come as the offsets of their rows of weights, in a matrix of [feature, lane]. A move's
features go in pairs, with one row for each two values.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clubs_sim.engine.memory import Memory, loaded_like, onward
from clubs_sim.engine.vectors import (
    GROUP,
    Vector,
    dot_in_parts,
    if_positive,
    shortened,
    sum_of_rows,
    times_pair,
    totals,
    vectors_at,
)
from clubs_sim.model.layout import ROW_LENGTH
from clubs_sim.model.learning import LEVELS, Features
from clubs_sim.players.weights import MIX_BITS, Shape, Shorts, Sizes, aligned_zeros

Offsets = Memory[np.uint16]
Units = Memory[np.int32]  # [lane, two units of 16 bits]
Logits = Memory[np.int32]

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


class Layers(NamedTuple):
    """The first argument of each is the address of the `packed` weights."""

    first: Callable[[int, Offsets, Units], None]
    second: Callable[[int, Offsets, Units, int, Logits], None]


def layers(sizes: Sizes, width: int) -> Layers:
    row_bytes, halves = 2 * width, width // 2
    table, pairs = (0,) * sizes.table_features, (0,) * sizes.move_pairs
    move_rows = row_bytes * (1 + width)
    table_rows = move_rows + row_bytes * PAIR_LEVELS * sizes.move_pairs

    def first_layer(weights: int, offsets: Offsets, units: Units) -> None:
        """For one lane: leave in `units` what its table adds to the second layer."""
        rows = vectors_at(weights + table_rows, np.int16, width)
        first = sum_of_rows(rows, LEVELS, loaded_like(table, offsets, 0, ROW_LENGTH))
        vectors_at(units, np.int16, width)[0] = if_positive(first, first)
        mix = vectors_at(weights + row_bytes, np.int16, row_bytes)
        mixed = times_pair(mix[0], units[0])
        for half in range(1, halves):
            mixed += times_pair(mix[half], units[half])
        vectors_at(units, np.int16, width)[0] = shortened(mixed, MIX_BITS)

    def parts(weights: int, offsets: Offsets, units: Units, lane: int) -> Vector:
        rows = vectors_at(weights + move_rows, np.int16, width)
        second = vectors_at(units, np.int16, width)[lane]
        second += sum_of_rows(rows, PAIR_LEVELS, loaded_like(pairs, offsets, lane, ROW_LENGTH))
        return dot_in_parts(if_positive(second, second), vectors_at(weights, np.int16, width)[0])

    def second_layer(
        weights: int, offsets: Offsets, units: Units, lanes: int, logits: Logits
    ) -> None:
        """The logit of one move in each of so many lanes."""
        for first in range(0, lanes, GROUP):
            group = (
                parts(weights, offsets, units, first),
                parts(weights, offsets, units, first + 1),
                parts(weights, offsets, units, first + 2),
                parts(weights, offsets, units, first + 3),
                parts(weights, offsets, units, first + 4),
                parts(weights, offsets, units, first + 5),
                parts(weights, offsets, units, first + 6),
                parts(weights, offsets, units, first + 7),
            )
            vectors_at(onward(logits, first), np.int32, GROUP)[0] = totals(group)

    return Layers(first_layer, second_layer)
