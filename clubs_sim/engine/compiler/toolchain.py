"""What decides a kernel's machine code, apart from its own functions and argument types."""

import hashlib
import pkgutil
import sys
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np

from clubs_sim.engine import compiler
from clubs_sim.engine.compiler import internals
from clubs_sim.engine.compiler.fingerprints import fingerprint
from clubs_sim.model import chance


@cache
def toolchain() -> str:
    found = pkgutil.iter_modules(compiler.__path__, f"{compiler.__name__}.")
    modules = [import_module(name) for name in sorted(each.name for each in found)]
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    generators = [(_source_digest(module), _constants_read(module)) for module in modules]
    behind_view_random = fingerprint(chance.decision_bits).digest
    return repr((versions, internals.machine(), generators, behind_view_random))


def _source_digest(module: Any) -> str:
    return hashlib.sha256(module.__loader__.get_data(module.__file__)).hexdigest()


def _constants_read(module: ModuleType) -> list[tuple[str, object]]:
    """The constants that a module has by name, or through a module of ours that it imports."""
    imported = [each for each in vars(module).values() if isinstance(each, ModuleType)]
    return [
        (name, value)
        for each in (module, *imported)
        if each.__name__.startswith("clubs_sim.")
        for name, value in vars(each).items()
        if name.isupper() and isinstance(value, int | float)
    ]
