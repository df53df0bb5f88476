"""What decides a kernel's machine code, apart from its own functions and argument types."""

import hashlib
import pkgutil
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np

from clubs_sim import cards
from clubs_sim.engine import compiler
from clubs_sim.engine.compiler import internals
from clubs_sim.engine.compiler.fingerprints import fingerprint
from clubs_sim.model import chance


@cache
def toolchain() -> str:
    modules = _modules_of(compiler)
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    generators = [(_source_digest(name), _constants_read(import_module(name))) for name in modules]
    behind_view_random = fingerprint(chance.decision_bits).digest
    behind_parse = [_source_digest(name) for name in _modules_of(cards)]
    return repr((versions, internals.machine(), generators, behind_view_random, behind_parse))


def _modules_of(package: ModuleType) -> list[str]:
    found = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    return sorted(each.name for each in found)


def _source_digest(name: str) -> str:
    spec: Any = find_spec(name)
    return hashlib.sha256(spec.loader.get_data(spec.origin)).hexdigest()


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
