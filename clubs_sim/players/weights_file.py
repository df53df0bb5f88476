"""The file of a trained player: plain arrays in numpy's `.npz`, as docs/formats.md describes."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from clubs_sim.inputs.errors import InputError, quoted, require
from clubs_sim.inputs.files import PathLike, explained, parse_path
from clubs_sim.model.layout import Layout
from clubs_sim.model.learning import Learning
from clubs_sim.model.options import Rules, changed_options, plain_rules
from clubs_sim.players.weights import WIDTHS, Weights, shape_of

WEIGHTS_FORMAT = 1
MAX_WEIGHTS_BYTES = 20_000_000  # unpacked; the widest player takes a twentieth of that
_MOST_SHARPNESS = 16

Arrays = Mapping[str, NDArray[np.generic]]


def weights_content(learning: Learning, weights: Weights) -> bytes:
    assert weights.rules
    heading = {
        "format": WEIGHTS_FORMAT,
        "game": weights.rules.game,
        "rules": json.dumps(changed_options(weights.rules)),
        "partial": weights.is_partial,
        "edition": learning.edition,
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
    if (edition := _single(arrays, "edition")) != learning.edition:
        raise InputError(
            f"{path} is of edition {quoted(edition)}, which is unknown; upgrade clubs-sim"
        )


def _weights_in(arrays: Arrays, learning: Learning, layout: Layout, rules: Rules) -> Weights:
    sharpness, matrices = _single(arrays, "sharpness"), {}
    require(sharpness in range(1, _MOST_SHARPNESS + 1), f"its sharpness is {quoted(sharpness)}")
    for feature_set in learning.feature_sets.values():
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
    return Weights(matrices, int(arrays["sharpness"]), _rules_in(arrays, rules), is_partial)


def _rules_in(arrays: Arrays, like: Rules) -> Rules | None:
    if "rules" not in arrays:
        return None
    options = json.loads(str(_single(arrays, "rules")))
    require(isinstance(options, dict), "its rules are no list of options")
    try:
        return type(plain_rules(like))(**options)
    except InputError as error:
        raise ValueError(error) from None
