"""The weights of a network, and where each lies in its matrix.

A network has two layers of `width` ReLU units. The first adds up one row of weights for each
feature of the table. The second adds a linear *mix* of those units to one row for each feature of a
move, and a weighted sum of it is the move's logit.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clubs_sim.engine.memory import Number
from clubs_sim.model.layout import Layout
from clubs_sim.model.learning import LEVELS, Features, FeatureSet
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
    """The rows are those for the table's features, for a move's, the mix, and the output."""

    table_features: int
    move_features: int
    width: int

    @property
    def first_move_row(self) -> int:
        return LEVELS * self.table_features

    @property
    def first_mix_row(self) -> int:
        return LEVELS * (self.table_features + self.move_features)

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


class Sizes(NamedTuple):
    table_features: int
    move_features: int
    context: int


@cache
def sizes_of(feature_set: FeatureSet, layout: Layout) -> Sizes:
    state = layout.state()
    state.players = state.seat = state.leader = 1
    context = feature_set.context(state)
    table, move = feature_set.table_features(state), feature_set.move_features(context, 1)
    return Sizes(len(table), len(move), len(context))


def shape_of(feature_set: FeatureSet, layout: Layout, rule_features: Features, width: int) -> Shape:
    """The features of the rules come first among those of the table."""
    sizes = sizes_of(feature_set, layout)
    return Shape(len(rule_features) + sizes.table_features, sizes.move_features, width)


@dataclass(frozen=True, eq=False)
class Weights:
    """All that a trained player knows."""

    matrices: Mapping[str, Shorts]  # by the name of each phase's feature set
    sharpness: int = 1  # multiplies the logits, as an inverse temperature
    rules: Rules | None = None  # those that it was trained for, if its file says
    is_partial: bool = False  # its training was stopped

    @property
    def width(self) -> int:
        return int(next(iter(self.matrices.values())).shape[1])
