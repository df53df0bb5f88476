"""Compiles a plain function when it is first needed, or loads it from the cache."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any, cast

import numba
from llvmlite.binding import set_option
from numba import types
from numba.core.compiler_lock import global_compiler_lock

from clubs_sim.engine.compiler import cache, helpers, vectors  # noqa: F401 - registers primitives
from clubs_sim.engine.compiler.code_scan import fingerprint
from clubs_sim.engine.compiler.lanes import BlockType
from clubs_sim.model import chance
from clubs_sim.model.layout import Layout
from clubs_sim.model.state import fields_of

log = logging.getLogger("clubs_sim")

_kernels: dict[str, Any] = {}

if hasattr(os, "register_at_fork"):  # a child must not inherit the lock from another thread
    os.register_at_fork(
        before=global_compiler_lock.acquire,
        after_in_parent=global_compiler_lock.release,
        after_in_child=global_compiler_lock.release,
    )


def _kernel(
    function: Callable[..., Any],
    kinds: tuple[Any, ...],
    from_python: bool,
    interleave: bool = False,
) -> Any:
    plain = cast(FunctionType, function)
    layouts = [kind.layout for kind in kinds if isinstance(kind, BlockType)]
    shapes = [(each.fields, each.seats, list(fields_of(each.view))) for each in layouts]
    name = cache.cache_name(plain.__name__, fingerprint(plain), kinds, shapes, from_python)
    with global_compiler_lock:
        if name not in _kernels:
            _kernels[name] = cache.load(name) or _compile(
                plain, name, kinds, from_python, interleave
            )
        return _kernels[name]


@contextmanager
def _interleaving(wanted: bool) -> Iterator[None]:
    """Two vectors at once hide a rule's waits. In long loops or wide lanes they only spill."""
    set_option("", f"-force-vector-interleave={2 if wanted else 0}")
    try:
        yield
    finally:
        set_option("", "-force-vector-interleave=0")


def _compile(
    function: FunctionType,
    name: str,
    kinds: tuple[Any, ...],
    from_python: bool,
    interleave: bool = False,
) -> Any:
    log.info("compiling %s", function.__name__)
    helpers.register(cast(FunctionType, chance.decision_bits))  # reached through `view.random`
    copy = helpers.frozen_copy(function)
    copy.__qualname__ = name
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    dispatcher = numba.njit(no_cpython_wrapper=not from_python, **options)(copy)
    with _interleaving(interleave):
        dispatcher.compile(kinds if from_python else types.int64(*kinds))
    kernel = dispatcher.overloads[kinds]
    for environment in kernel._find_referenced_environments():  # a helper's print() needs its own
        kernel.codegen.set_env(environment.env_name, environment)
    cache.save(name, kernel)
    return kernel


def _kind_of(value: Any) -> Any:
    layout = getattr(value, "layout", None)
    return BlockType(layout) if layout else numba.typeof(value)


def entry_point(function: Callable[..., Any], examples: tuple[Any, ...]) -> Callable[..., Any]:
    """`function`, compiled for arguments like `examples`. It does not check their types."""
    kernel = _kernel(function, tuple(map(_kind_of, examples)), from_python=True)
    return cast(Callable[..., Any], kernel.entry_point)


def block_function(function: Callable[..., int], layout: Layout, is_short: bool) -> int:
    """The address of `function(block, int, int, int)`, for `blocks.call`."""
    kinds = BlockType(layout), types.int64, types.int64, types.int64
    kernel = _kernel(
        function, kinds, from_python=False, interleave=is_short and layout.word_bits == 32
    )
    return int(kernel.library.get_pointer_to_function(kernel.fndesc.llvm_func_name))
