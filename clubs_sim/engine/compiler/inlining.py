"""Lets compiled code call a plain function, which is then always inlined.

numba's `register_jitable` optimizes each helper and generates machine code for it, which no one
runs. That slows a cold start, and can leave instructions that stop a caller's vectorization.
"""

from functools import cache
from types import FunctionType
from typing import Any

from numba import types

from clubs_sim.engine.compiler.internals import TypingError, translate
from clubs_sim.engine.compiler.narrow import is_whole
from clubs_sim.engine.compiler.primitives import I64, intrinsic_like, primitive
from clubs_sim.engine.compiler.scalars import unliteral
from clubs_sim.model import blocks
from clubs_sim.model.state import INVALID

HELPERS: dict[Any, tuple[FunctionType, Any]] = {}  # the function and pipeline behind each

_in_progress: set[Any] = set()


def inlined(function: FunctionType, pipeline: Any = None) -> Any:
    """What compiled code calls in the place of `function`."""

    def define(_context: Any, *kinds: Any) -> Any:
        callee = _translated(helper, tuple(map(unliteral, kinds)))

        def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            context.add_linking_libs([callee.library])
            return context.call_internal(builder, callee.fndesc, callee.signature, args)

        return callee.signature, emit

    helper = intrinsic_like(function, define, literals=False)
    HELPERS[helper] = function, pipeline
    return helper


@cache
def _translated(helper: Any, kinds: tuple[Any, ...]) -> Any:
    function, pipeline = HELPERS[helper]
    if helper in _in_progress:
        raise TypingError(f"Use of unsupported recursion in {function.__name__}")
    _in_progress.add(helper)
    try:
        return translate(function, kinds, pipeline)
    finally:
        _in_progress.discard(helper)


def _attempt_type(choose: Any, view: Any, params: Any) -> Any:
    answer = _translated(choose.typing_key, (view, params)).signature.return_type
    if not is_whole(answer):
        raise TypingError(f"it must return a whole number on every path, not {answer}")
    return types.int64


@primitive(blocks.attempt, _attempt_type)
def _attempt(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    # try/except would do, but it keeps its state in memory, which stops vectorization.
    choose = _translated(signature.args[0].typing_key, signature.args[1:])
    context.add_linking_libs([choose.library])
    status, answer = context.call_internal_no_propagate(
        builder, choose.fndesc, choose.signature, args[1:]
    )
    move = context.cast(builder, answer, choose.signature.return_type, types.int64)
    return builder.select(status.is_error, I64(INVALID), move)
