"""Compiles a plain function when it is first needed, or loads it from the cache."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from types import FunctionType
from typing import Any, cast

import numba
from llvmlite.binding import set_option
from numba import types

from clubs_sim.engine.compiler import cache, internals, narrow, vector_code  # noqa: F401 - has primitives
from clubs_sim.engine.compiler.fingerprints import fingerprint
from clubs_sim.engine.compiler.freezing import Freezer
from clubs_sim.engine.compiler.lanes import BlockType
from clubs_sim.engine.compiler.rewriting import Trace
from clubs_sim.engine.compiler.toolchain import toolchain
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.layout import Layout

log = logging.getLogger("clubs_sim")

_kernels: dict[str, Any] = {}  # never emptied, because engines hold their addresses
_block_functions: dict[int, Any] = {}
_serial_numbers = count()


def _kernel(
    function: Callable[..., Any],
    kinds: tuple[Any, ...],
    from_python: bool,
    interleave: bool = False,
) -> Any:
    code = fingerprint(function)
    with internals.global_compiler_lock:
        once = None if code.is_complete else next(_serial_numbers)
        key = toolchain(), code.digest, kinds, from_python, interleave, once
        name = cache.entry_name(function.__name__, *key)
        if name not in _kernels:
            saved = cache.load(name) if code.is_complete else None
            kernel = internals.from_bytes(saved) if saved else None
            if kernel is None:
                with _llvm_tuned(interleave):
                    kernel = _compile(function, name, kinds, from_python, Freezer())
                if code.is_complete and (payload := internals.to_bytes(kernel)):
                    cache.save(name, payload)
            _kernels[name] = kernel
        return _kernels[name]


@contextmanager
def _llvm_tuned(interleave: bool) -> Iterator[None]:
    """LLVM's options hold for the whole process, so its own are put back afterward."""
    # Two vectors at once hide a rule's waits. In long loops or wide lanes they only spill.
    set_option("", f"-force-vector-interleave={2 if interleave else 0}")
    # Or LLVM gives up on seeing that a much-used scratch array is private, and copies its loops.
    set_option("", "-capture-tracking-max-uses-to-explore=2000")
    try:
        yield
    finally:
        set_option("", "-force-vector-interleave=0")
        set_option("", "-capture-tracking-max-uses-to-explore=100")


def _compile(
    function: Callable[..., Any],
    name: str,
    kinds: tuple[Any, ...],
    from_python: bool,
    freezer: Freezer,
) -> Any:
    if numba.config.DISABLE_JIT:
        raise InputError("the engine runs only as compiled code; unset NUMBA_DISABLE_JIT")
    log.info("compiling %s", function.__name__)
    narrow.check_precedence()
    copy = freezer.copy(cast(FunctionType, function), name)
    return internals.compile_kernel(copy, kinds, from_python)


def _kind_of(value: Any) -> Any:
    layout = getattr(value, "layout", None)
    return BlockType(layout) if layout else numba.typeof(value)


def entry_point(function: Callable[..., Any], examples: tuple[Any, ...]) -> Callable[..., Any]:
    """`function`, compiled for arguments like `examples`. It does not check their types."""
    kernel = _kernel(function, tuple(map(_kind_of, examples)), from_python=True)
    return cast(Callable[..., Any], kernel.entry_point)


def block_function(function: Callable[..., int], layout: Layout, is_short: bool) -> int:
    """The address of the C function `function(block, int, int, int)`, for `blocks.call`."""
    kinds = BlockType(layout), types.int64, types.int64, types.int64
    interleave = is_short and layout.word_bits == 32
    kernel = _kernel(function, kinds, from_python=False, interleave=interleave)
    address = internals.c_address(kernel)
    _block_functions[address] = kernel
    return address


def code_at(address: int) -> str:
    """The optimized LLVM code of a block function, to see whether it is vectorized."""
    return internals.llvm_text(_block_functions[address])


def traced_failure(function: Callable[..., Any], *args: Any) -> tuple[Exception, str, int] | None:
    """Compile and run `function` afresh. Gives what it raises, and the user's file and line."""
    trace, kinds = Trace(), tuple(map(_kind_of, args))
    with internals.global_compiler_lock:
        kernel = _compile(function, "traced", kinds, True, Freezer(trace))
    try:
        kernel.entry_point(*args)
    except Exception as error:
        return error, *trace.last_place()
    return None
