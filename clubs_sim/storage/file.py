"""The file that holds saved results: versioned, plain JSON."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from clubs_sim.display.page import Row
from clubs_sim.inputs.errors import InputError, argument, quoted
from clubs_sim.inputs.files import PathLike, read_text

SAVED_FORMAT = 1
MAX_SAVED_BYTES = 2_000_000_000  # a full bid table for six players is the largest


def saved_content(entries: list[Row]) -> bytes:
    content = json.dumps({"format": SAVED_FORMAT, "results": entries}, separators=(",", ":"))
    return f"{content}\n".encode()


def read_saved(path: PathLike) -> list[Row]:
    text = read_text(path, MAX_SAVED_BYTES)
    try:
        saved = json.loads(text, parse_constant=str)  # NaN is no JSON, and so no figure
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}: not a saved result, or cut off ({error.msg})"
        ) from None
    except (ValueError, RecursionError):
        raise InputError(
            f"{path} is not a saved result: it nests too deep, or has a huge number"
        ) from None
    entries = saved.get("results") if isinstance(saved, dict) else None
    if not (entries and isinstance(entries, list) and all(isinstance(e, dict) for e in entries)):
        raise InputError(f"{path} is not a saved result; {_how_to_save()}")
    if "format" not in saved:
        raise InputError(f"{path} is printed output, not a saved result; {_how_to_save()}")
    if saved["format"] != SAVED_FORMAT or isinstance(saved["format"], bool):
        raise InputError(
            f"{path} has format {quoted(saved['format'])}, which is unknown; upgrade clubs-sim"
        )
    return entries


def _how_to_save() -> str:
    return f"make one with {argument('out', 'FILE.json')}"


@contextmanager
def damage_reported(path: PathLike) -> Iterator[None]:
    """While entries become results: any that is missing or of the wrong shape blames the file."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        cause = error if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{path} is damaged: {cause}; make it again") from None
