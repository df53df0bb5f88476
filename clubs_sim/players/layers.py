"""A network's forward pass in play, for many decisions at once, in fixed point.

Features come in columns: one feature of each lane of a block, or of each move of a run. Nothing
here depends on the game or the phase, so it is compiled once for all networks of a width.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from clubs_sim.engine.memory import Memory, onward, scratch
from clubs_sim.engine.routines import Routine
from clubs_sim.engine.vectors import (
    GROUP,
    Vector,
    Vectors,
    dot_in_parts,
    if_positive,
    part_totals,
    prefer_wide_vectors,
    shortened,
    times_pair,
    totals,
    vectors_at,
    zeros_like,
)
from clubs_sim.model.layout import LANES, ROW_LENGTH
from clubs_sim.model.learning import LEVELS, Features
from clubs_sim.players.weights import MIX_BITS, Shape, Shorts, aligned_zeros

Bytes = Memory[np.uint8]
Small = Memory[np.uint16]
Longs = Memory[np.int32]
Piece = tuple[Bytes, Bytes, int]  # some moves' features, the decision that owns each, and how many

RUN = 4032  # the room for the moves whose logits are found together
PIECE = 128  # of a run, which passes through all steps while it is in the nearest cache
MOST_PAIRS = 4  # of features of a move

_SCALE = 8  # a row's offset counts in the largest unit that an address can be scaled by
_PAIR_ROWS = LEVELS * LEVELS
_OFFSETS = (1 + MOST_PAIRS) * PIECE
_PARTS = PIECE // 4 * GROUP


def packed(weights: Shorts, shape: Shape, rule_features: Features) -> Shorts:
    """The rows as the layers read them: the output, the mix, a move's features, the table's.

    The mix's rows are interleaved in twos. A move's features go in pairs, with one row for each
    two values. The rows for the rules are added to those of the table's first feature.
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


@cache
def forward_pass(width: int) -> Routine:
    first_layer, second_layer = _first_layer(width), _second_layer(width)
    unit_cells = width // 2 * LANES

    def forward(
        weights: int,
        columns: int,  # the table's features
        pairs: int,  # of a move's features
        # The decisions:
        tables: Bytes,
        lanes: Bytes,
        decisions: int,
        # Their moves:
        features: Bytes,
        owners: Bytes,
        logits: Longs,
        moves: int,
    ) -> int:
        """Write the logit of each move in a run."""
        prefer_wide_vectors()
        units = scratch(unit_cells, np.int32)
        first_layer(weights, pairs, tables, columns, lanes, decisions, units)
        for start in range(0, moves, PIECE):
            piece = onward(features, start), onward(owners, start), min(PIECE, moves - start)
            second_layer(weights, pairs, piece, units, onward(logits, start))
        return 0

    of_decisions, of_moves = (np.uint8, np.uint8, int), (np.uint8, np.uint8, np.int32, int)
    return Routine(forward, (int, int, int, *of_decisions, *of_moves))


def _first_layer(width: int) -> Callable[[int, int, Bytes, int, Bytes, int, Longs], None]:
    """For the decision in each of `lanes`: what its table adds to the second layer."""
    row_bytes, halves = 2 * width, width // 2
    first_pair_row = 1 + width

    def row(rows: int, features: Bytes, place: int) -> Vector:
        return vectors_at(rows + row_bytes * features[place], np.int16, width)[0]

    def first_layer(
        weights: int,
        pairs: int,
        features: Bytes,
        columns: int,
        lanes: Bytes,
        decisions: int,
        units: Longs,
    ) -> None:
        layer = vectors_at(units, np.int16, width)
        for cell in range(columns * ROW_LENGTH):
            features[cell] &= LEVELS - 1
        for at in range(0, decisions, 4):  # four sums at once, so that none waits for its last step
            rows = weights + row_bytes * (first_pair_row + pairs * _PAIR_ROWS)
            a = b = c = d = zeros_like(layer[0])
            for column in range(0, columns * ROW_LENGTH, ROW_LENGTH):
                a += row(rows, features, column + lanes[at])
                b += row(rows, features, column + lanes[at + 1])
                c += row(rows, features, column + lanes[at + 2])
                d += row(rows, features, column + lanes[at + 3])
                rows += LEVELS * row_bytes
            layer[at], layer[at + 1] = if_positive(a, a), if_positive(b, b)
            layer[at + 2], layer[at + 3] = if_positive(c, c), if_positive(d, d)
        mix = vectors_at(weights + row_bytes, np.int16, row_bytes)
        for decision in range(0, decisions, 2):  # two at a time share each load of the mix
            at = halves * decision
            one, other = times_pair(mix[0], units[at]), times_pair(mix[0], units[at + halves])
            for half in range(1, halves):
                one += times_pair(mix[half], units[at + half])
                other += times_pair(mix[half], units[at + halves + half])
            layer[decision] = shortened(one, MIX_BITS)
            layer[decision + 1] = shortened(other, MIX_BITS)

    return first_layer


def _second_layer(width: int) -> Callable[[int, int, Piece, Longs, Longs], None]:
    """The logit of each move in a piece of a run."""
    row_bytes = 2 * width
    step, pair_bytes, first_pair = row_bytes // _SCALE, _PAIR_ROWS * row_bytes, 1 + width

    def logit(weights: int, pairs: int, offsets: Small, move: int, units: Longs) -> Vector:
        second = vectors_at(onward(units, 2 * offsets[move]), np.int16, width)[0]
        for pair in range(pairs):
            rows = weights + first_pair * row_bytes + pair * pair_bytes
            row = rows + _SCALE * offsets[PIECE * (1 + pair) + move]
            second += vectors_at(row, np.int16, width)[0]
        return dot_in_parts(if_positive(second, second), vectors_at(weights, np.int16, width)[0])

    def sum_parts(
        weights: int, pairs: int, offsets: Small, moves: int, units: Longs, parts: Vectors
    ) -> None:
        for four in range((moves + 3) // 4):
            parts[four] = part_totals(
                logit(weights, pairs, offsets, 4 * four, units),
                logit(weights, pairs, offsets, 4 * four + 1, units),
                logit(weights, pairs, offsets, 4 * four + 2, units),
                logit(weights, pairs, offsets, 4 * four + 3, units),
            )

    def second_layer(weights: int, pairs: int, piece: Piece, units: Longs, logits: Longs) -> None:
        features, owners, moves = piece
        offsets = scratch(_OFFSETS, np.uint16)
        parts = vectors_at(scratch(_PARTS, np.int32), np.int32, GROUP)
        for move in range(PIECE):
            offsets[move] = owners[move] * step
        for pair in range(pairs):
            for move in range(PIECE):
                first = features[RUN * 2 * pair + move]
                second = features[RUN * (2 * pair + 1) + move]
                row = (first & LEVELS - 1) * LEVELS + (second & LEVELS - 1)
                offsets[PIECE * (1 + pair) + move] = row * step
        # A loop for each number of pairs, in which they are written out.
        if pairs == 1:
            sum_parts(weights, 1, offsets, moves, units, parts)
        elif pairs == 2:
            sum_parts(weights, 2, offsets, moves, units, parts)
        elif pairs == 3:
            sum_parts(weights, 3, offsets, moves, units, parts)
        else:
            sum_parts(weights, MOST_PAIRS, offsets, moves, units, parts)
        for at in range(0, (moves + 3) // 4, 4):
            sums = totals(parts[at], parts[at + 1], parts[at + 2], parts[at + 3])
            vectors_at(logits, np.int32, GROUP)[at >> 2] = sums

    return second_layer
