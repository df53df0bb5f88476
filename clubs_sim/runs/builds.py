"""What a worker must share with the process that sends it work."""

import hashlib
import sys
from functools import cache
from pathlib import Path

import numpy as np

from clubs_sim.version import __version__


def build_id() -> str:
    """Strategies travel as bytecode, and numpy's random draws may change with its minor version."""
    python = ".".join(map(str, sys.version_info[:2]))
    numpy = ".".join(np.__version__.split(".")[:2])
    return f"{__version__} (build {_code_hash()}, Python {python}, numpy {numpy})"


@cache
def _code_hash() -> str:
    """Tells apart two states of one version."""
    package = Path(__file__).parents[1]
    found = (file for kind in ("py", "npz", "json") for file in package.rglob(f"*.{kind}"))
    files = sorted(found, key=Path.as_posix)
    code = b"".join(file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return hashlib.sha256(code).hexdigest()[:8]
