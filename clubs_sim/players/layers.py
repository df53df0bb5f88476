"""A network's arithmetic in play, for many decisions at once, in fixed point.

Facts come in columns: one fact about each lane of a strip, or about each move of a run.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from clubs_sim.engine.vectors import (
    GROUP,
    dot_in_parts,
    if_positive,
    shortened,
    times_pair,
    totals,
    vectors_at,
)
from clubs_sim.model.blocks import scratch
from clubs_sim.model.layout import STRIP
from clubs_sim.model.learning import LEVELS, Facts
from clubs_sim.players.weights import MIX_BITS, Shape, Shorts, aligned_zeros

Small = NDArray[np.uint16]
Longs = NDArray[np.int32]

RUN = 448  # the room for the moves that are rated together
_SCALE = 8  # a row's offset counts in the largest unit that an address can be scaled by
_PARTS = GROUP * GROUP


def packed(weights: Shorts, rule_facts: Facts) -> Shorts:
    """As the layers read them: the rules' rows added in, and the mix's interleaved in twos."""
    width, playing = weights.shape[1], weights[LEVELS * len(rule_facts) :]
    rows = aligned_zeros(playing.shape, np.int16)
    rows[:] = playing
    rows[:LEVELS] += weights[LEVELS * np.arange(len(rule_facts)) + rule_facts].sum(0, np.int16)
    mix = rows[-1 - width : -1]
    mix[:] = mix.reshape(-1, 2, width).swapaxes(1, 2).reshape(mix.shape)
    return rows


def whole_groups(moves: int) -> int:
    """`moves` rounded up, in a form that tells the compiler how large it can be."""
    return moves + GROUP - 1 & 512 - GROUP


def row_offset(fact: int, width: int) -> int:
    """Where the row for this value lies among its fact's. The layers take facts in this form."""
    return (fact & LEVELS - 1) * (2 * width // _SCALE)


def table_layer(shape: Shape) -> Callable[[int, Small, Small, int, Longs], None]:
    """For the decision in each of `lanes`: what its table adds to the second layer."""
    about_table, width, row_bytes = shape.table_facts, shape.width, 2 * shape.width
    fact_bytes, mix_start, pairs = LEVELS * row_bytes, shape.first_mix_row * row_bytes, width // 2

    def work_out(address: int, facts: Small, lanes: Small, decisions: int, units: Longs) -> None:
        layer = vectors_at(units, np.int16, width)
        for decision in range(decisions):
            lane = lanes[decision]
            first = vectors_at(address + _SCALE * facts[lane], np.int16, width)[0]
            for fact in range(1, about_table):
                row = address + fact * fact_bytes + _SCALE * facts[STRIP * fact + lane]
                first += vectors_at(row, np.int16, width)[0]
            layer[decision] = if_positive(first, first)
        mix = vectors_at(address + mix_start, np.int16, row_bytes)
        for couple in range((decisions + 1) // 2):  # two at a time share each load of the mix
            decision = 2 * couple % STRIP
            at = pairs * decision
            one, other = times_pair(mix[0], units[at]), times_pair(mix[0], units[at + pairs])
            for pair in range(1, pairs):
                one += times_pair(mix[pair], units[at + pair])
                other += times_pair(mix[pair], units[at + pairs + pair])
            layer[decision] = shortened(one, MIX_BITS)
            layer[decision + 1] = shortened(other, MIX_BITS)

    return work_out


def move_layer(shape: Shape) -> Callable[[int, Small, Small, int, Longs, Longs], None]:
    """Each move's rating. `owners` gives the decision that it belongs to."""
    about_move, width, output = shape.move_facts, shape.width, shape.rows - 1
    fact_bytes, move_start = LEVELS * 2 * width, shape.first_move_row * 2 * width

    def rate(
        address: int, facts: Small, owners: Small, moves: int, units: Longs, ratings: Longs
    ) -> None:
        tables = vectors_at(units, np.int16, width)
        weights = vectors_at(address, np.int16, width)[output]
        parts = vectors_at(scratch(_PARTS, np.int32), np.int32, GROUP)
        for group in range(whole_groups(moves) // GROUP):
            for member in range(GROUP):
                move = GROUP * group + member
                second = tables[owners[move] % STRIP]
                for fact in range(about_move):
                    row = move_start + fact * fact_bytes + _SCALE * facts[RUN * fact + move]
                    second += vectors_at(address + row, np.int16, width)[0]
                parts[member] = dot_in_parts(if_positive(second, second), weights)
            vectors_at(ratings, np.int32, GROUP)[group] = totals(parts)

    return rate
