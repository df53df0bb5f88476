"""The file that holds saved results: versioned, plain JSON."""

import json
from typing import Any

from clubs_sim.core.errors import InputError, quoted
from clubs_sim.core.files import PathLike, explained, read_text, write_atomically

SAVED_FORMAT = 1
MAX_SAVED_BYTES = 2_000_000_000  # a full bid table for six players is the largest


def write_saved(path: PathLike, entries: list[dict[str, Any]]) -> None:
    content = json.dumps({"format": SAVED_FORMAT, "results": entries}, separators=(",", ":"))
    with explained("write", path):
        write_atomically(path, f"{content}\n".encode())


def read_saved(path: PathLike) -> list[dict[str, Any]]:
    try:
        saved = json.loads(read_text(path, MAX_SAVED_BYTES))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}: not a saved result, or cut off ({error.msg})"
        ) from None
    except RecursionError:
        saved = None
    if (
        not isinstance(saved, dict)
        or not isinstance(saved.get("results"), list)
        or not saved["results"]
    ):
        raise InputError(f"{path} is not a saved result; make one with --out FILE.json")
    if "format" not in saved:
        raise InputError(f"{path} is printed output, not a saved result; save with --out FILE.json")
    if saved["format"] != SAVED_FORMAT:
        raise InputError(
            f"{path} has format {quoted(saved['format'])}, which is unknown; upgrade clubs-sim"
        )
    return list(saved["results"])
