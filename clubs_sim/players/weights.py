"""A network's weights, and the file that holds them.

A network has two layers of `width` ReLU units. The first adds up one row of weights for each
feature of the table. The second adds a linear *mix* of those units to one row for each feature of a
move, and a weighted sum of it is the move's logit.
"""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clubs_sim.engine.memory import Number
from clubs_sim.inputs.errors import InputError, quoted, require
from clubs_sim.inputs.files import PathLike, explained, parse_path
from clubs_sim.model.layout import Layout
from clubs_sim.model.learning import LEVELS, Features, FeatureSet, Learning
from clubs_sim.model.options import Rules, changed_options, plain_rules

Shorts = NDArray[np.int16]
Floats = NDArray[np.float32]

_CACHE_LINE = 64
WIDTHS = (16, 32, 64, 128)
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
    candidates: int  # words
    context: int  # words

    @property
    def move_pairs(self) -> int:
        return (self.move_features + 1) // 2


@cache
def sizes_of(feature_set: FeatureSet, layout: Layout) -> Sizes:
    state = layout.state()
    state.players, state.seat, state.leader = layout.seats, 1, 1
    table, candidates = feature_set.table_features(state), feature_set.candidates(state)
    context = feature_set.context(state)
    move = feature_set.move_features(context, 0)
    return Sizes(len(table), len(move), len(candidates), len(context))


def shape_of(feature_set: FeatureSet, layout: Layout, rule_features: Features, width: int) -> Shape:
    """The features of the rules come first among those of the table."""
    sizes = sizes_of(feature_set, layout)
    return Shape(len(rule_features) + sizes.table_features, sizes.move_features, width)


@dataclass(frozen=True, eq=False)
class Weights:
    """All that a trained player knows."""

    matrices: Mapping[str, Shorts]  # by the name of each phase's feature set
    edition: int  # of those feature sets
    sharpness: int = 1  # multiplies the logits, as an inverse temperature
    rules: Rules | None = None  # those that it was trained for, if its file says
    is_partial: bool = False  # its training was stopped

    @property
    def width(self) -> int:
        return int(next(iter(self.matrices.values())).shape[1])


WEIGHTS_FORMAT = 1
MAX_WEIGHTS_BYTES = 20_000_000  # unpacked; the widest player takes a twentieth of that
_MOST_SHARPNESS = 16

Arrays = Mapping[str, NDArray[np.generic]]


def weights_content(weights: Weights) -> bytes:
    assert weights.rules
    heading = {
        "format": WEIGHTS_FORMAT,
        "game": weights.rules.game,
        "rules": json.dumps(changed_options(weights.rules)),
        "partial": weights.is_partial,
        "edition": weights.edition,
        "sharpness": weights.sharpness,
    }
    arrays = {name: np.array(value) for name, value in heading.items()} | {**weights.matrices}
    content = io.BytesIO()
    np.savez_compressed(content, allow_pickle=False, **arrays)
    return content.getvalue()


def load_weights(path: PathLike, learning: Learning, layout: Layout, rules: Rules) -> Weights:
    """Checked in full, because compiled code reads the matrices without looking at their ends."""
    try:
        with explained("read", path):
            arrays = _arrays_in(path)
        _check_heading(arrays, path, learning, rules)
        return _weights_in(arrays, learning, layout, rules)
    except InputError:
        raise
    except (
        ValueError,
        EOFError,
        MemoryError,
        RuntimeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(f"{path} is not a trained player, or is damaged: {error}") from None


def _arrays_in(path: PathLike) -> Arrays:
    with zipfile.ZipFile(parse_path(path)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    require(size <= MAX_WEIGHTS_BYTES, f"it is over the limit of {MAX_WEIGHTS_BYTES:,} bytes")
    with np.load(parse_path(path), allow_pickle=False) as stored:
        return {name: np.asarray(stored[name]) for name in stored.files}


def _single(arrays: Arrays, name: str) -> object:
    require(name in arrays and arrays[name].shape == (), f"it does not give its {name}")
    return arrays[name].item()


def _check_heading(arrays: Arrays, path: PathLike, learning: Learning, rules: Rules) -> None:
    if (number := _single(arrays, "format")) != WEIGHTS_FORMAT:
        raise InputError(f"{path} has format {quoted(number)}, which is unknown; upgrade clubs-sim")
    if (name := _single(arrays, "game")) != rules.game:
        raise InputError(f"{path} was trained for {quoted(name)}, not for {rules.title}")
    if (edition := _single(arrays, "edition")) not in learning.editions:
        raise InputError(
            f"{path} is of edition {quoted(edition)}, which is unknown; upgrade clubs-sim"
        )


def _weights_in(arrays: Arrays, learning: Learning, layout: Layout, rules: Rules) -> Weights:
    sharpness, matrices = _single(arrays, "sharpness"), {}
    require(sharpness in range(1, _MOST_SHARPNESS + 1), f"its sharpness is {quoted(sharpness)}")
    edition = int(arrays["edition"])
    for feature_set in learning.editions[edition].values():
        require(feature_set.name in arrays, f"it has no matrix for {feature_set.name}")
        matrix = arrays[feature_set.name]
        shapes = (shape_of(feature_set, layout, learning.rule_features(rules), w) for w in WIDTHS)
        fits = matrix.shape in [(shape.rows, shape.width) for shape in shapes]
        require(
            fits and matrix.dtype == np.int16,
            f"its matrix for {feature_set.name} has a wrong shape",
        )
        matrices[feature_set.name] = matrix.astype(np.int16)
    require(len({m.shape[1] for m in matrices.values()}) == 1, "its matrices differ in width")
    is_partial = "partial" in arrays and bool(_single(arrays, "partial"))
    return Weights(
        matrices, edition, int(arrays["sharpness"]), _rules_in(arrays, rules), is_partial
    )


def _rules_in(arrays: Arrays, like: Rules) -> Rules | None:
    if "rules" not in arrays:
        return None
    options = json.loads(str(_single(arrays, "rules")))
    require(isinstance(options, dict), "its rules are no list of options")
    try:
        return type(plain_rules(like))(**options)
    except InputError as error:
        raise ValueError(error) from None
