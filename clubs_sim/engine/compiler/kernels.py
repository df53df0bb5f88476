"""Compiles a plain function when it is first needed, or loads it from the cache."""

import gc
import logging
import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from types import FunctionType
from typing import Any, NamedTuple, cast

import numba
from llvmlite.binding import set_option
from numba import types

from clubs_sim.engine.compiler import cache, internals, narrow, vector_code  # noqa: F401 - has primitives
from clubs_sim.engine.compiler.agenda import Order, agenda
from clubs_sim.engine.compiler.fingerprints import fingerprint
from clubs_sim.engine.compiler.freezing import Freezer
from clubs_sim.engine.compiler.lanes import BlockType
from clubs_sim.engine.compiler.memory_code import memory_of
from clubs_sim.engine.compiler.rewriting import Trace
from clubs_sim.engine.compiler.toolchain import toolchain
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.layout import Layout

log = logging.getLogger("clubs_sim")

_kernels: dict[str, Any] = {}  # never emptied, because engines hold their addresses
_block_functions: dict[int, Any] = {}
_serial_numbers = count()


class _Request(NamedTuple):
    function: Callable[..., Any]
    kinds: tuple[Any, ...]
    from_python: bool
    interleave: bool
    name: str
    can_be_kept: bool


def _request(
    function: Callable[..., Any], kinds: tuple[Any, ...], from_python: bool, interleave: bool
) -> _Request:
    code = fingerprint(function)
    once = None if code.is_complete else next(_serial_numbers)
    key = toolchain(), code.digest, kinds, from_python, interleave, once
    name = cache.entry_name(function.__name__, *key)
    return _Request(function, kinds, from_python, interleave, name, code.is_complete)


def _request_for(order: Order) -> _Request:
    kinds = tuple(map(_argument_kind, order.arguments))
    return _request(order.function, kinds, False, order.interleaves)


def _kernel(request: _Request) -> Any:
    with internals.global_compiler_lock:
        if request.name not in _kernels:
            _kernels[request.name] = _loaded(request) or _first_of_its_kind(request)
        return _kernels[request.name]


def _loaded(request: _Request) -> Any:
    saved = request.can_be_kept and (agenda.delivery(request.name) or cache.load(request.name))
    return internals.from_bytes(saved) if saved else None


def _first_of_its_kind(request: _Request) -> Any:
    """Compile it, unless an assistant has begun to."""
    if numba.config.DISABLE_JIT:
        raise InputError("the engine runs only as compiled code; unset NUMBA_DISABLE_JIT")
    agenda.share_out(_name_if_missing)
    while other := agenda.meanwhile(request.name):
        address_of(other)
    if kernel := _loaded(request):
        return kernel
    log.info("compiling %s", request.function.__name__, extra={"progress": agenda.progress()})
    kernel = _tuned_kernel(request)
    if request.can_be_kept and (payload := internals.to_bytes(kernel)):
        cache.save(request.name, payload)
    return kernel


def _name_if_missing(order: Order) -> str | None:
    name = _request_for(order).name
    return None if name in _kernels or cache.load(name) else name


def compiled_for_another(name: str, order: Order) -> bytes | None:
    """What the cache would hold. Raises if the other process has other code or settings."""
    request = _request_for(order)
    if request.name != name:
        raise LookupError(name)
    with internals.global_compiler_lock:
        return cache.load(name) or internals.to_bytes(_tuned_kernel(request))


def _tuned_kernel(request: _Request) -> Any:
    with _tuned(request.interleave):
        return _compile(
            request.function, request.name, request.kinds, request.from_python, Freezer()
        )


@contextmanager
def _tuned(interleave: bool) -> Iterator[None]:
    """These settings hold for the whole process, so they are put back afterward."""
    options = {"force-vector-interleave": (2 if interleave else 0, 0)}
    if platform.machine().lower() in ("x86_64", "amd64"):
        options["x86-cmov-converter"] = 0, 1  # it makes branches, at which cards foil every guess
    was_collecting = gc.isenabled()
    gc.disable()  # numba makes so many objects that looking through them takes a tenth of the time
    for name, (ours, _) in options.items():
        set_option("", f"-{name}={ours}")
    try:
        yield
    finally:
        for name, (_, usual) in options.items():
            set_option("", f"-{name}={usual}")
        if was_collecting:
            gc.enable()


def _compile(
    function: Callable[..., Any],
    name: str,
    kinds: tuple[Any, ...],
    from_python: bool,
    freezer: Freezer,
) -> Any:
    narrow.check_precedence()
    copy = freezer.copy(cast(FunctionType, function), name)
    return internals.compile_kernel(copy, kinds, from_python)


def _kind_of(value: Any) -> Any:
    layout = getattr(value, "layout", None)
    return BlockType(layout) if layout else numba.typeof(value)


def entry_point(function: Callable[..., Any], examples: tuple[Any, ...]) -> Callable[..., Any]:
    """`function`, compiled for arguments like `examples`. It does not check their types."""
    kernel = _kernel(_request(function, tuple(map(_kind_of, examples)), True, False))
    return cast(Callable[..., Any], kernel.entry_point)


def _argument_kind(argument: Layout | type) -> Any:
    if isinstance(argument, Layout):
        return BlockType(argument)
    return types.int64 if argument is int else memory_of(argument)


def address_of(order: Order) -> int:
    """The address of a routine as a C function, for `blocks.call`."""
    kernel = _kernel(_request_for(order))
    agenda.expected.pop(order, None)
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
