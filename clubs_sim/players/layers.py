"""A network's arithmetic in play, for many decisions at once, in fixed point.

Facts come in columns: one fact about each lane of a block, or about each move of a run. Nothing
here depends on the game or the phase, so it is compiled once for all networks of a width.
"""

from collections.abc import Callable

import numpy as np

from clubs_sim.engine.memory import Memory, onward, scratch
from clubs_sim.engine.vectors import (
    GROUP,
    Vector,
    Vectors,
    dot_in_parts,
    if_positive,
    part_totals,
    shortened,
    times_pair,
    totals,
    vectors_at,
    zeros_like,
)
from clubs_sim.model.layout import ROW_LENGTH
from clubs_sim.model.learning import LEVELS, Facts
from clubs_sim.players.weights import MIX_BITS, Shape, Shorts, aligned_zeros

Bytes = Memory[np.uint8]
Small = Memory[np.uint16]
Longs = Memory[np.int32]

RUN = 4032  # the room for the moves that are rated together
PIECE = 128  # of a run, which passes through all steps while it is in the nearest cache
MOST_PAIRS = 4  # of facts about a move

_SCALE = 8  # a row's offset counts in the largest unit that an address can be scaled by
_PAIR_ROWS = LEVELS * LEVELS
_OFFSETS = (1 + MOST_PAIRS) * PIECE
_PARTS = PIECE // 4 * GROUP


def packed(weights: Shorts, shape: Shape, rule_facts: Facts) -> Shorts:
    """The rows as the layers read them: the output, the mix, a move's facts, the table's facts.

    The mix's rows are interleaved in twos. A move's facts go in pairs, with one row for each two
    values. The rows for the rules are added to those of the table's first fact.
    """
    width, ruled = shape.width, LEVELS * len(rule_facts)
    table = weights[ruled : shape.first_move_row].copy()
    table[:LEVELS] += weights[LEVELS * np.arange(len(rule_facts)) + rule_facts].sum(0, np.int16)
    singles = weights[shape.first_move_row : shape.first_mix_row].reshape(-1, LEVELS, width)
    singles = np.pad(singles, [(0, shape.move_facts % 2), (0, 0), (0, 0)])
    pairs = singles[0::2, :, None] + singles[1::2, None, :]
    mix = weights[shape.first_mix_row : -1].reshape(-1, 2, width).swapaxes(1, 2)
    parts = [part.reshape(-1, width) for part in (weights[-1], mix, pairs, table)]
    return np.concatenate(parts, out=aligned_zeros((sum(map(len, parts)), width), np.int16))


def table_layer(width: int) -> Callable[[int, int, Bytes, int, Bytes, int, Longs], None]:
    """For the decision in each of `lanes`: what its table adds to the second layer."""
    row_bytes, halves = 2 * width, width // 2
    first_pair_row = 1 + width

    def row(rows: int, facts: Bytes, place: int) -> Vector:
        return vectors_at(rows + row_bytes * facts[place], np.int16, width)[0]

    def work_out(
        weights: int,
        pairs: int,
        facts: Bytes,
        about_table: int,
        lanes: Bytes,
        decisions: int,
        units: Longs,
    ) -> None:
        layer = vectors_at(units, np.int16, width)
        for cell in range(about_table * ROW_LENGTH):
            facts[cell] &= LEVELS - 1
        for at in range(0, decisions, 4):  # four sums at once, so that none waits for its last step
            rows = weights + row_bytes * (first_pair_row + pairs * _PAIR_ROWS)
            a = b = c = d = zeros_like(layer[0])
            for column in range(0, about_table * ROW_LENGTH, ROW_LENGTH):
                a += row(rows, facts, column + lanes[at])
                b += row(rows, facts, column + lanes[at + 1])
                c += row(rows, facts, column + lanes[at + 2])
                d += row(rows, facts, column + lanes[at + 3])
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

    return work_out


def move_layer(width: int) -> Callable[[int, int, Bytes, Bytes, int, Longs, Longs], None]:
    """The rating of each move in a piece. `owners` gives the decision that it belongs to."""
    row_bytes = 2 * width
    step, pair_bytes, first_pair = row_bytes // _SCALE, _PAIR_ROWS * row_bytes, 1 + width

    def rating(weights: int, pairs: int, offsets: Small, move: int, units: Longs) -> Vector:
        second = vectors_at(onward(units, 2 * offsets[move]), np.int16, width)[0]
        for pair in range(pairs):
            rows = weights + first_pair * row_bytes + pair * pair_bytes
            row = rows + _SCALE * offsets[PIECE * (1 + pair) + move]
            second += vectors_at(row, np.int16, width)[0]
        return dot_in_parts(if_positive(second, second), vectors_at(weights, np.int16, width)[0])

    def rate_all(
        weights: int, pairs: int, offsets: Small, moves: int, units: Longs, parts: Vectors
    ) -> None:
        for four in range((moves + 3) // 4):
            parts[four] = part_totals(
                rating(weights, pairs, offsets, 4 * four, units),
                rating(weights, pairs, offsets, 4 * four + 1, units),
                rating(weights, pairs, offsets, 4 * four + 2, units),
                rating(weights, pairs, offsets, 4 * four + 3, units),
            )

    def rate(
        weights: int,
        pairs: int,
        facts: Bytes,
        owners: Bytes,
        moves: int,
        units: Longs,
        ratings: Longs,
    ) -> None:
        offsets = scratch(_OFFSETS, np.uint16)
        parts = vectors_at(scratch(_PARTS, np.int32), np.int32, GROUP)
        for move in range(PIECE):
            offsets[move] = owners[move] * step
        for pair in range(pairs):
            for move in range(PIECE):
                first, second = facts[RUN * 2 * pair + move], facts[RUN * (2 * pair + 1) + move]
                row = (first & LEVELS - 1) * LEVELS + (second & LEVELS - 1)
                offsets[PIECE * (1 + pair) + move] = row * step
        # A loop for each number of pairs, in which they are written out.
        if pairs == 1:
            rate_all(weights, 1, offsets, moves, units, parts)
        elif pairs == 2:
            rate_all(weights, 2, offsets, moves, units, parts)
        elif pairs == 3:
            rate_all(weights, 3, offsets, moves, units, parts)
        else:
            rate_all(weights, MOST_PAIRS, offsets, moves, units, parts)
        for at in range(0, (moves + 3) // 4, 4):
            rated = totals(parts[at], parts[at + 1], parts[at + 2], parts[at + 3])
            vectors_at(ratings, np.int32, GROUP)[at >> 2] = rated

    return rate
