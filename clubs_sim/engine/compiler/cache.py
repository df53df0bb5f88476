"""The compile cache: one checksummed file per kernel, named after all that went into it.

numba's own cache serves stale code when a helper in another file changes, and fails on a damaged
index or a read-only install. Here a missing, damaged or unwritable file only costs a compile.
"""

import hashlib
import os
import pickle
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import config, serialize
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from clubs_sim.inputs.files import write_atomically

_CHECKSUM_BYTES = 32
_BUILT_ON = ("chance", "layout", "state")  # read by the code generators, not by the kernels


def cache_folder() -> Path:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen, "clubs-sim") if chosen else platformdirs.user_cache_path("clubs-sim")


@cache
def _toolchain() -> str:
    """What decides the machine code, apart from the kernel's own functions."""
    here = Path(__file__).parent
    sources = [
        *sorted(here.glob("*.py")),
        *(here.parents[1] / "model" / f"{name}.py" for name in _BUILT_ON),
    ]
    flags = config.LOOP_VECTORIZE, config.BOUNDSCHECK, int(config.OPT)
    machine = cpu_target.target_context.codegen().magic_tuple()
    code = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    return repr((sys.version, numba.__version__, machine, flags, code))


def cache_name(name: str, *ingredients: object) -> str:
    digest = hashlib.sha256(repr((_toolchain(), ingredients)).encode())
    return f"{name}_{digest.hexdigest()[:24]}"


def load(name: str) -> Any:
    """A compiled kernel, or None."""
    try:
        content = (cache_folder() / name).read_bytes()
    except (OSError, RuntimeError):  # RuntimeError: no home folder
        return None
    checksum, payload = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    if hashlib.sha256(payload).digest() != checksum:
        return None
    rtsys.initialize(cpu_target.target_context)
    return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(payload))


def save(name: str, kernel: Any) -> None:
    if kernel.library.has_dynamic_globals:  # it holds addresses that die with this process
        return
    payload = serialize.dumps(kernel._reduce())
    with suppress(OSError, RuntimeError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        write_atomically(cache_folder() / name, hashlib.sha256(payload).digest() + payload)
