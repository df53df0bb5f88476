"""The compile cache: one checksummed file per kernel, named after all that went into it.

numba's own cache serves stale code when a helper in another file changes, and fails on a damaged
index or a read-only install. Here a missing, damaged or unwritable file only costs a compile, so
any process may delete any file at any time.
"""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

import platformdirs

from clubs_sim.inputs.files import write_atomically

MAX_BYTES = 256 * 2**20

_CHECKSUM_BYTES = 32
_OUR_FILE = re.compile(r".*_[0-9a-f]{24}|\..*\.part")  # a kernel, or the draft of one


def cache_folder() -> Path:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen, "clubs-sim") if chosen else platformdirs.user_cache_path("clubs-sim")


def entry_name(label: str, *ingredients: object) -> str:
    digest = hashlib.sha256(repr(ingredients).encode())
    return f"{re.sub('[^A-Za-z0-9_]', '', label)[:40]}_{digest.hexdigest()[:24]}"


def load(name: str) -> bytes | None:
    try:
        file = cache_folder() / name
        content = file.read_bytes()
    except (OSError, RuntimeError):  # RuntimeError: no home folder
        return None
    with suppress(OSError):
        os.utime(file)  # marks it as used; many file systems keep no time of access
    checksum, payload = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    return payload if hashlib.sha256(payload).digest() == checksum else None


def save(name: str, payload: bytes) -> None:
    with suppress(OSError, RuntimeError):
        folder = cache_folder()
        folder.mkdir(parents=True, exist_ok=True)
        _prune(folder, MAX_BYTES - _CHECKSUM_BYTES - len(payload))
        write_atomically(folder / name, hashlib.sha256(payload).digest() + payload)


def _prune(folder: Path, room: int) -> None:
    """Keep the most recently used files that fit in `room` bytes."""
    files = []
    for file in folder.iterdir():
        if _OUR_FILE.fullmatch(file.name):
            with suppress(OSError):  # another process has pruned it
                status = file.stat()
                files.append((status.st_mtime_ns, status.st_size, file))
    for _, size, file in sorted(files, reverse=True):
        room -= size
        if room < 0:
            with suppress(OSError):
                file.unlink()
