"""Makes the plain functions that a kernel reaches callable from compiled code."""

from types import CellType, FunctionType, ModuleType
from typing import Any

from clubs_sim.engine.compiler import inlining
from clubs_sim.engine.compiler.code_scan import (
    as_function,
    fingerprint,
    is_ours,
    reached,
    references,
)
from clubs_sim.engine.compiler.primitives import PRIMITIVES

_registered: set[FunctionType] = set()
_copies: dict[str, FunctionType] = {}


def register(function: FunctionType) -> None:
    """Register one of our functions, and all that it reaches."""
    for each in reached(function):
        if is_ours(each) and each not in _registered and each not in PRIMITIVES:
            _registered.add(each)
            inlining.register(each)


def frozen_copy(function: FunctionType) -> FunctionType:
    """A registered copy of `function` with its globals as they are now.

    numba remembers a function with the globals that it first saw, so a user who redefines a helper
    or a constant in a notebook would otherwise keep getting the old one.
    """
    key = fingerprint(function)
    if key in _copies:
        return _copies[key]
    scope: dict[str, Any] = {"__name__": __name__}
    names = function.__code__.co_freevars
    cells = tuple(CellType() for _ in names)
    copy = FunctionType(function.__code__, scope, function.__name__, function.__defaults__, cells)
    # Machine code is linked by name, also when it comes from another run's cache.
    copy.__module__ = function.__module__ if is_ours(function) else "__main__"
    copy.__qualname__ = f"{function.__name__}_{key}"
    _copies[key] = copy
    for (*modules, name), value in references(function).items():
        holder = scope
        for module in modules:
            holder = vars(holder.setdefault(module, ModuleType(module)))
        holder[name] = _callable_form(value)
    for name, cell in zip(names, cells, strict=True):
        cell.cell_contents = scope.get(name)
    inlining.register(copy)
    _registered.add(copy)
    return copy


def _callable_form(value: Any) -> Any:
    helper = as_function(value)
    if helper is None:
        return value
    if not is_ours(helper):
        return frozen_copy(helper)
    register(helper)
    return helper
