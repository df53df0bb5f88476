"""What a function reaches: the helpers and values that compiling it would freeze."""

import dis
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

INSTALLED = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))

_LIBRARIES = {"builtins", "cmath", "heapq", "math", "numba", "numpy", "operator", "random"}
_WHOLE_VALUES = (
    tuple,
    list,
    dict,
    set,
    str,
    bytes,
    int,
    float,
    complex,
    np.ndarray,
    np.generic,
    Enum,
)

Path = tuple[str, ...]  # a name, and the attributes taken from it


def _home(function: FunctionType) -> str:
    return str(function.__globals__.get("__name__"))  # `functools.wraps` rewrites `__module__`


def is_ours(function: FunctionType) -> bool:
    return _home(function).startswith("clubs_sim.")


def is_card_function(function: FunctionType) -> bool:
    """Whether it is one of `cs.cards`, which are called while compiling and are not compiled."""
    return _home(function) == "clubs_sim.cards.bulk"


def is_library(module: object) -> bool:
    """Whether numba knows the contents of the module with this name."""
    return str(module).split(".")[0].lstrip("_") in _LIBRARIES


def as_function(value: object) -> FunctionType | None:
    """The Python function behind `value`, unless numba already knows it from a library."""
    if is_library(type(value).__module__):
        value = getattr(value, "py_func", value)  # a helper may come decorated with @njit
    return value if isinstance(value, FunctionType) and not is_library(_home(value)) else None


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def paths_read(code: CodeType) -> list[tuple[Path, int]]:
    """Each outside name that the code reads, with the attributes taken at once, and its line."""
    paths: list[tuple[Path, int]] = []
    for part in nested_code(code):
        chained = False
        for step in dis.get_instructions(part):
            enclosed = step.opname == "LOAD_DEREF" and step.argval in code.co_freevars
            if enclosed or step.opname == "LOAD_GLOBAL":
                line = step.positions and step.positions.lineno
                paths.append(((step.argval,), line or part.co_firstlineno))
                chained = True
            elif chained and step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                paths[-1] = (*paths[-1][0], step.argval), paths[-1][1]
            elif step.opname != "EXTENDED_ARG":
                chained = False
    return paths


@lru_cache(maxsize=4096)
def _distinct_paths(code: CodeType) -> list[Path]:
    return sorted({path for path, _ in paths_read(code)})


def references(function: FunctionType) -> dict[Path, Any]:
    """The outside values that `function` reads, by name, or by dotted path through namespaces."""
    enclosed = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not assigned yet
            enclosed[name] = cell.cell_contents
    found: dict[Path, Any] = {}
    for path in _distinct_paths(function.__code__):
        scope = enclosed if path[0] in function.__code__.co_freevars else function.__globals__
        if path[0] in scope:
            value, depth = scope[path[0]], 1
            while depth < len(path) and path[:depth] not in found and _has(value, path[depth]):
                value, depth = getattr(value, path[depth]), depth + 1
            found[path[:depth]] = value
    return found


def _has(value: object, attribute: str) -> bool:
    """Whether `value` merely holds `attribute`, as a module or a class of settings does."""
    if isinstance(value, ModuleType):
        return not is_library(value.__name__) and hasattr(value, attribute)
    kind = value if isinstance(value, type) else type(value)
    if issubclass(kind, _WHOLE_VALUES) or is_library(kind.__module__):
        return False
    with suppress(Exception):  # a property may raise anything
        return hasattr(value, attribute)
    return False


def members(module: ModuleType) -> dict[str, Any] | None:
    """All that code could read from a module that it passes around; None for an installed one."""
    file = getattr(module, "__file__", None) or ""
    built_in = getattr(module.__spec__, "origin", None) in ("built-in", "frozen")
    if module.__name__.startswith("clubs_sim."):
        return {name: getattr(module, name) for name in getattr(module, "__all__", ())}
    installed = built_in or file.startswith(INSTALLED) or is_library(module.__name__)
    if installed or module.__name__ == "clubs_sim":
        return None
    return {name: value for name, value in sorted(vars(module).items()) if name[:2] != "__"}


def _defaults(function: FunctionType) -> tuple[Any, ...]:
    return *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()


def _held_by(value: object) -> list[Any]:
    if function := as_function(value):
        held = [*references(function).values(), *_defaults(function)]
        return [] if is_card_function(function) else held
    if isinstance(value, ModuleType):
        return list((members(value) or {}).values())
    return list(value) if isinstance(value, tuple) else []


def reached(function: FunctionType) -> list[FunctionType]:
    """`function` and every helper that it calls, however deeply."""
    values, seen = [function], {id(function)}
    for value in values:
        for held in _held_by(value):
            if id(held) not in seen:
                seen.add(id(held))
                values.append(held)
    return list(dict.fromkeys(filter(None, map(as_function, values))))


def has_loop(function: FunctionType) -> bool:
    """Whether it, or a helper, repeats anything or prints."""
    return any(_repeats(f.__code__) for f in reached(function) if not is_card_function(f))


@lru_cache(maxsize=4096)
def _repeats(code: CodeType) -> bool:
    steps = (step for part in nested_code(code) for step in dis.get_instructions(part))
    return any("BACKWARD" in step.opname or step.argval in ("print", "range") for step in steps)


def unseeded_draws(function: FunctionType) -> Iterator[tuple[str, int]]:
    """The file and line of each use of `random` or `numpy.random`, which our seed misses."""
    for each in reached(function):
        if is_ours(each):
            continue
        if _is_random(_defaults(each)):
            yield each.__code__.co_filename, each.__code__.co_firstlineno
        for start, value in references(each).items():
            if not _is_random(value) and value is not np:
                continue
            start += ("random",) if value is np else ()
            for path, line in paths_read(each.__code__):
                if path[: len(start)] == start:
                    yield each.__code__.co_filename, line


def _is_random(value: object) -> bool:
    if isinstance(value, tuple):
        return any(map(_is_random, value))
    owner = getattr(value, "__self__", value)  # `randint` is a method of a hidden generator
    home = owner.__name__ if isinstance(owner, ModuleType) else getattr(owner, "__module__", "")
    return f"{home}.".startswith(("random.", "numpy.random."))
