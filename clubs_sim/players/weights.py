"""The weights of a network, and where each lies in its matrix.

A network has two layers of `width` units. The first adds up one row of weights for each fact about
the table. The second adds a mix of those units to one row for each fact about a move, and a
weighted sum of it is the move's rating. Each unit is cut off at zero.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clubs_sim.engine.memory import Number
from clubs_sim.model.arrays import Ints
from clubs_sim.model.layout import Layout
from clubs_sim.model.learning import LEVELS, Facts, Senses
from clubs_sim.model.options import Rules

Shorts = NDArray[np.int16]
Floats = NDArray[np.float32]

_CACHE_LINE = 64
WIDTHS = (32, 64, 128)
UNIT_BITS, MIX_BITS, OUTPUT_BITS = 7, 10, 8  # binary places, in fixed point


def aligned_zeros(shape: tuple[int, ...], kind: type[Number]) -> NDArray[Number]:
    """An array whose rows do not straddle cache lines."""
    length = math.prod(shape) * np.dtype(kind).itemsize
    memory = np.zeros(length + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + length].view(kind).reshape(shape)


class Shape(NamedTuple):
    """The rows are those for the table's facts, for a move's facts, the mix, and the output."""

    table_facts: int
    move_facts: int
    width: int

    @property
    def first_move_row(self) -> int:
        return LEVELS * self.table_facts

    @property
    def first_mix_row(self) -> int:
        return LEVELS * (self.table_facts + self.move_facts)

    @property
    def rows(self) -> int:
        return self.first_mix_row + self.width + 1

    def _scales(self) -> Floats:
        bits = np.repeat([UNIT_BITS, MIX_BITS, OUTPUT_BITS], [self.first_mix_row, self.width, 1])
        return np.asarray(2.0 ** bits[:, None], np.float32)

    def rounded(self, weights: Floats) -> Shorts:
        return np.asarray(np.rint(weights * self._scales()).clip(-32767, 32767), np.int16)

    def unrounded(self, weights: Shorts) -> Floats:
        return weights.astype(np.float32) / self._scales()


def plain_ratings(shape: Shape, weights: Shorts, table: Facts, moves: list[Facts]) -> Ints:
    """The ratings in one decision, which `players.layers` works out for many at once."""

    def summed(first_row: int, facts: Ints) -> Ints:
        rows = first_row + LEVELS * np.arange(facts.shape[-1]) + facts
        return np.asarray(weights[rows].sum(axis=-2, dtype=np.int64))

    mixed = summed(0, np.array(table)).clip(0) @ weights[shape.first_mix_row : -1] >> MIX_BITS
    return np.asarray((mixed + summed(shape.first_move_row, np.array(moves))).clip(0) @ weights[-1])


@cache
def sizes_of(senses: Senses, layout: Layout) -> tuple[int, int, int]:
    """How many facts there are about the table and about a move, and how many notes."""
    state = layout.state()
    state.players = state.seat = state.leader = 1
    notes = senses.notes(state)
    return len(senses.table_facts(state)), len(senses.move_facts(notes, 1)), len(notes)


def shape_of(senses: Senses, layout: Layout, rule_facts: Facts, width: int) -> Shape:
    """The facts about the rules come first among those about the table."""
    about_table, about_move, _ = sizes_of(senses, layout)
    return Shape(len(rule_facts) + about_table, about_move, width)


@dataclass(frozen=True, eq=False)
class Weights:
    """All that a trained player knows."""

    matrices: Mapping[str, Shorts]  # by the name of each phase's senses
    sharpness: int = 1  # multiplies the ratings: the higher, the less it mixes its moves
    rules: Rules | None = None  # those that it was trained for, if its file says
    is_partial: bool = False  # its training was stopped

    @property
    def width(self) -> int:
        return int(next(iter(self.matrices.values())).shape[1])
