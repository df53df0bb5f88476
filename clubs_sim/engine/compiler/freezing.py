"""Copies a function with all that it reads, in the form that numba is to compile.

numba remembers a function with the globals that it first saw, and reads a large array in place, so
without copies an edit in a notebook would be missed, or would change code compiled before it.
"""

from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np

from clubs_sim.engine.compiler.code_scan import (
    as_function,
    is_card_function,
    is_ours,
    members,
    references,
)
from clubs_sim.engine.compiler.conversions import CHECKED_PRIMITIVES
from clubs_sim.engine.compiler.fingerprints import fingerprint
from clubs_sim.engine.compiler.inlining import HELPERS, inlined
from clubs_sim.engine.compiler.primitives import BUILT_INS, PRIMITIVES
from clubs_sim.engine.compiler.rewriting import CHECKING, TRACE, Trace, card_function, dispatched

_shared_helpers: dict[object, Any] = {}


def _is_helper(value: object) -> bool:
    return callable(value) and value in HELPERS


class Freezer:
    """A user's code is `checked` against Python's values, and so is each helper that it calls."""

    def __init__(self, trace: Trace | None = None) -> None:
        self._trace = trace
        self._made: dict[object, Any] = {}

    def copy(self, function: FunctionType, name: str) -> FunctionType:
        """The outermost function of a kernel."""
        checked = not is_ours(function)
        copy = self._empty_copy(function, name, checked)
        self._fill(copy, function, checked)
        return copy

    def _empty_copy(self, function: FunctionType, name: str, checked: bool) -> FunctionType:
        scope = {"__name__": __name__, TRACE: None if is_ours(function) else self._trace}
        scope |= {} if checked else BUILT_INS
        cells = tuple(CellType() for _ in function.__code__.co_freevars)
        defaults = self._frozen(function.__defaults__, checked)
        copy = FunctionType(function.__code__, scope, function.__name__, defaults, cells)
        keywords = function.__kwdefaults__ or {}
        copy.__kwdefaults__ = {key: self._frozen(each, checked) for key, each in keywords.items()}
        copy.__qualname__ = name  # machine code is linked by name, also from another run's cache
        return copy

    def _fill(self, copy: FunctionType, function: FunctionType, checked: bool) -> None:
        for (*namespaces, name), value in references(function).items():
            holder = copy.__globals__
            for namespace in namespaces:
                holder = vars(holder.setdefault(namespace, ModuleType(namespace)))
            holder[name] = self._frozen(value, checked)
        for name, cell in zip(copy.__code__.co_freevars, copy.__closure__ or (), strict=True):
            if name in copy.__globals__:
                cell.cell_contents = copy.__globals__[name]

    def _frozen(self, value: Any, checked: bool) -> Any:
        if function := as_function(value):
            if is_card_function(function):
                return card_function(function)
            if checked and function in CHECKED_PRIMITIVES:
                return CHECKED_PRIMITIVES[function]
            return PRIMITIVES.get(function) or self._helper(function, checked)
        if isinstance(value, np.ndarray):
            return value.copy()
        if isinstance(value, tuple):
            items = [self._frozen(item, checked) for item in value]
            items = [dispatched(HELPERS[item][0]) if _is_helper(item) else item for item in items]
            return tuple.__new__(type(value), items) if hasattr(value, "_fields") else tuple(items)
        if isinstance(value, ModuleType) and (held := members(value)) is not None:
            if value not in self._made:
                module = self._made[value] = ModuleType(value.__name__)
                vars(module).update({k: self._frozen(v, checked) for k, v in held.items()})
            return self._made[value]
        return value

    def _helper(self, function: FunctionType, checked: bool) -> Any:
        checked = checked or not is_ours(function)
        if (function, checked) in self._made:
            return self._made[function, checked]
        code = fingerprint(function)
        # Kernels share a helper, so that it is translated only once.
        reusable = code.is_complete and (self._trace is None or is_ours(function))
        shared = _shared_helpers if reusable else {}
        if (code, checked) in shared:
            return shared[code, checked]
        name = f"{function.__name__}_{code.digest}{'_checked' if checked else ''}"
        copy = self._empty_copy(function, name, checked)
        helper = self._made[function, checked] = inlined(copy, CHECKING if checked else None)
        self._fill(copy, function, checked)
        shared[code, checked] = helper
        return helper
