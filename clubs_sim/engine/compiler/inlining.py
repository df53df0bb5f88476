"""Lets compiled code call a plain function, which is then always inlined.

numba's `register_jitable` optimizes each helper and generates machine code for it, which no one
runs. That doubles the compile time, and can leave instructions that stop a caller's vectorization.
"""

from functools import cache
from inspect import signature as python_signature
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from clubs_sim.engine.compiler.code_scan import is_ours
from clubs_sim.engine.compiler.narrow import is_whole
from clubs_sim.engine.compiler.primitives import I64, primitive
from clubs_sim.model import blocks
from clubs_sim.model.state import INVALID

_in_progress: set[FunctionType] = set()


class _ForLinkingOnly(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@cache
def _translated(function: FunctionType, kinds: tuple[Any, ...]) -> Any:
    if function in _in_progress:
        raise TypingError(f"Use of unsupported recursion in {function.__name__}")
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = flags.forceinline = True
    flags.error_model = "numpy" if is_ours(function) else "python"
    flags.boundscheck = not is_ours(function) or None
    contexts = cpu_target.typing_context, cpu_target.target_context
    library = _ForLinkingOnly(cpu_target.target_context.codegen(), function.__qualname__)
    _in_progress.add(function)
    try:
        return compiler.compile_extra(*contexts, function, kinds, None, flags, {}, library=library)
    finally:
        _in_progress.discard(function)


def register(function: FunctionType) -> None:
    parameters = python_signature(function)

    class Template(AbstractTemplate):
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            try:
                bound = parameters.bind(*args, **keywords).arguments
            except TypeError as error:
                raise TypingError(f"{error} for {function.__name__}") from None
            kinds = tuple(
                types.unliteral(bound[name]) if name in bound else numba.typeof(parameter.default)
                for name, parameter in parameters.parameters.items()
            )
            return _translated(function, kinds).signature.replace(pysig=parameters)

    infer_global(function, types.Function(Template))

    @lower_builtin(function, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        callee = _translated(function, signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, callee.signature, args)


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
