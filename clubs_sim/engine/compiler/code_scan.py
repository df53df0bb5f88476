"""What a function reaches: the helpers and constants that compiling it would freeze."""

import dis
import hashlib
import pickle
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

_LIBRARIES = {"builtins", "math", "numba", "numpy", "operator", "random"}


def is_ours(function: Callable[..., Any]) -> bool:
    return str(function.__module__).startswith("clubs_sim.")


def as_function(value: Any) -> FunctionType | None:
    """The Python function behind `value`, unless numba already knows it from a library."""
    function = getattr(value, "py_func", value)  # a helper may come decorated with @njit
    if isinstance(function, FunctionType) and not _is_library(function.__module__):
        return function
    return None


def _is_library(module: str | None) -> bool:
    return str(module).split(".")[0] in _LIBRARIES


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


@lru_cache(maxsize=4096)
def _global_paths(code: CodeType) -> list[tuple[str, ...]]:
    """Each global that the code reads, with the attributes taken from it straight away."""
    paths: list[tuple[str, ...]] = []
    for part in _nested(code):
        chained = False
        for instruction in dis.get_instructions(part):
            if instruction.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
                paths.append((instruction.argval,))
                chained = True
            elif chained and instruction.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                paths[-1] += (instruction.argval,)
            elif instruction.opname != "EXTENDED_ARG":
                chained = False
    return sorted(set(paths))


def references(function: FunctionType) -> dict[tuple[str, ...], Any]:
    """The outside values that `function` reads, by name, or by dotted path through modules."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    enclosed = {name: cell.cell_contents for name, cell in cells}
    found = {}
    for path in _global_paths(function.__code__):
        scope = enclosed if path[0] in enclosed else function.__globals__
        if path[0] in scope:
            value, depth = scope[path[0]], 1
            while _is_own_module(value) and depth < len(path) and hasattr(value, path[depth]):
                value, depth = getattr(value, path[depth]), depth + 1
            found[path[:depth]] = value
    return found


def _is_own_module(value: Any) -> bool:
    return isinstance(value, ModuleType) and not _is_library(value.__name__)


def reached(function: FunctionType) -> list[FunctionType]:
    """`function` and every helper that it calls, however deeply."""
    functions = [function]
    for caller in functions:
        for value in references(caller).values():
            if (helper := as_function(value)) and helper not in functions:
                functions.append(helper)
    return functions


def has_loop(function: FunctionType) -> bool:
    """Whether it, or a helper, repeats anything or prints."""
    return any(map(_repeats, (each.__code__ for each in reached(function))))


@lru_cache(maxsize=4096)
def _repeats(code: CodeType) -> bool:
    steps = (step for part in _nested(code) for step in dis.get_instructions(part))
    return any("BACKWARD" in step.opname or step.argval in ("print", "range") for step in steps)


def fingerprint(function: FunctionType) -> str:
    """A hash that changes whenever the compiled function would."""
    digest = hashlib.sha256()
    functions = reached(function)
    for each in functions:
        for code in _nested(each.__code__):
            constants = [c for c in code.co_consts if not isinstance(c, CodeType)]
            shape = code.co_name, code.co_argcount, code.co_names, constants, each.__defaults__
            digest.update(code.co_code + repr(shape).encode())
        for value in references(each).values():
            helper = as_function(value)
            digest.update(b"%d," % functions.index(helper) if helper else _frozen(value))
    return digest.hexdigest()[:20]


def _frozen(value: Any) -> bytes:
    if isinstance(value, ModuleType):
        return value.__name__.encode()
    try:
        return repr(value).encode() if isinstance(value, int | float | str) else pickle.dumps(value)
    except Exception:  # numba cannot freeze it either, and will say so
        return type(value).__name__.encode()
