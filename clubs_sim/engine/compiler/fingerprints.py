"""Hashes of a function with all that it reads, by content and the same in every process."""

import hashlib
import inspect
import struct
from enum import Enum
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from clubs_sim.engine.compiler.code_scan import (
    as_function,
    is_card_function,
    is_library,
    is_ours,
    members,
    references,
)

_CALLING_FLAGS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR


class Fingerprint(NamedTuple):
    digest: str  # changes whenever the compiled function would
    is_complete: bool  # False if it reads an object whose content cannot be seen
    identities: tuple[object, ...]  # its functions and classes, which numba tells apart by identity


def fingerprint(value: object) -> Fingerprint:
    reader = _Reader(opens_ours=True)
    digest = _hashed(reader.content(value))
    return Fingerprint(digest, reader.is_complete, tuple(reader.met))


def code_version(function: FunctionType) -> str:
    """A hash of a user's code, in which our own helpers count by their names alone."""
    return _hashed(_Reader(opens_ours=False).content(function))


def _hashed(content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()[:20]


@lru_cache(maxsize=4096)
def _code_digest(code: CodeType) -> str:
    """Leaves out the file and the lines, so that moving a function changes nothing."""
    names = code.co_name, code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    calling = code.co_argcount, code.co_kwonlyargcount, code.co_flags & _CALLING_FLAGS
    constants = _Reader(opens_ours=True).content(code.co_consts)
    return _hashed((code.co_code, code.co_exceptiontable, names, calling, constants))


class _Reader:
    """Turns values into nested lists of text, whose `repr` leaves nothing out."""

    def __init__(self, opens_ours: bool) -> None:
        self.opens_ours, self.is_complete = opens_ours, True
        self.met: dict[object, int] = {}
        self._open: list[int] = []
        self._in_users_code = True

    def content(self, value: Any) -> object:
        kind = type(value)
        if kind is int:
            return hex(value)
        if kind is float:
            return struct.pack("<d", value)
        if value is None or value is ... or kind in (bool, complex, str, bytes):
            return kind.__name__, repr(value)
        if id(value) in self._open:
            return "cycle", self._open.index(id(value))
        self._open.append(id(value))
        try:
            return self._compound(value)
        finally:
            self._open.pop()

    def _each(self, *values: object) -> list[object]:
        return [self.content(value) for value in values]

    def _compound(self, value: Any) -> object:
        if function := as_function(value):
            return self._met_before(function) or self._function(function)
        if isinstance(value, type):
            return self._met_before(value) or self._class(value)
        if isinstance(value, CodeType):
            return _code_digest(value)
        if isinstance(value, ModuleType):
            held = members(value)
            if held is None and not is_library(value.__name__):
                self._note_unseen_content()
            return "module", value.__name__, self.content(held)
        if isinstance(value, Enum):
            return self._each(type(value), value.name, value.value)
        if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            data = hashlib.sha256(value.tobytes()).hexdigest()
            return type(value).__name__, repr(value.dtype), value.shape, data
        if isinstance(value, tuple | list):
            return self._each(type(value), *value)
        if isinstance(value, set | frozenset):
            return "set", sorted(map(repr, self._each(*value)))
        if isinstance(value, dict):
            return "dict", self._each(*value.keys(), *value.values())
        if isinstance(value, np.dtype | range | slice):
            return repr(value)
        return self._other(value)

    def _met_before(self, value: object) -> object:
        if value in self.met:
            return "again", self.met[value]
        self.met[value] = len(self.met)
        return None

    def _function(self, function: FunctionType) -> object:
        if is_card_function(function) or (is_ours(function) and not self.opens_ours):
            package = function.__module__.split(".")[1]  # both games have a `count`
            enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
            return package, function.__qualname__, self._each(*enclosed)
        outer, self._in_users_code = self._in_users_code, not is_ours(function)
        read = [(path, self.content(value)) for path, value in references(function).items()]
        defaults = self._each(function.__defaults__, function.__kwdefaults__)
        self._in_users_code = outer
        return _code_digest(function.__code__), is_ours(function), defaults, read

    def _note_unseen_content(self) -> None:
        # Ours read such objects only where they stand in for a primitive in plain Python.
        self.is_complete &= not self._in_users_code

    def _class(self, kind: Any) -> object:
        declared = getattr(kind, "class_type", None)  # by @jitclass
        if is_library(kind.__module__) and not declared:
            return kind.__module__, kind.__qualname__
        if issubclass(kind, Enum):
            values = {name: member.value for name, member in kind.__members__.items()}
            return kind.__name__, issubclass(kind, int), self.content(values)
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            return kind.__name__, self._each(kind._fields, kind.__new__.__defaults__)
        if issubclass(kind, BaseException):
            return kind.__name__
        self._note_unseen_content()
        methods = getattr(declared, "jit_methods", vars(kind))
        return kind.__name__, self.content({k: v for k, v in methods.items() if as_function(v)})

    def _other(self, value: Any) -> object:
        name, wrapped = getattr(value, "__name__", None), getattr(value, "__wrapped__", None)
        home = getattr(value, "__module__", None) or type(value).__module__
        if name and is_library(home) and not as_function(wrapped):
            return home, name
        self._note_unseen_content()
        numbers = [kind(value) for kind in (int, float) if isinstance(value, kind)]
        return type(value).__name__, self._each(name, as_function(wrapped), *numbers)
