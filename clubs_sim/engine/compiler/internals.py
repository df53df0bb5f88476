"""All that we take from `numba.core`, which may change in any release of numba.

The other files use `numba.extending` and what is here. A renamed class or function fails on import.
A renamed hook or setting would go unnoticed, so each one that we override is checked by name.
"""

import os
import pickle
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, TypeVar

import numba
from numba.core import (
    callconv,
    cgutils,
    compiler,
    config,
    errors,
    inline_closurecall,
    ir,
    ir_utils,
    serialize,
    typed_passes,
    untyped_passes,
)
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typeconv import Conversion
from numba.core.typeinfer import TypeInferer
from numba.core.typing.context import BaseContext as TypingContext
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.core.typing.templates import signature as signature_of
from numba.core.unsafe.eh import exception_check
from numba.extending import _Intrinsic, infer_getattr

__all__ = [
    "Conversion", "TypeInferer", "TypingContext", "TypingError", "cgutils", "exception_check",
    "global_compiler_lock", "ir", "signature_of",
]  # fmt: skip

Class = TypeVar("Class", bound=type)

_SETTINGS = ("OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "BOUNDSCHECK", "DEBUGINFO_DEFAULT")
_STOP_MARK = cgutils.int32_t(-1)  # as an error's `alloc_flag`, where numba takes it for 0

if hasattr(os, "register_at_fork"):  # a child must not inherit the lock from another thread
    os.register_at_fork(
        before=global_compiler_lock.acquire,
        after_in_parent=global_compiler_lock.release,
        after_in_child=global_compiler_lock.release,
    )


def _changed(what: str) -> RuntimeError:
    return RuntimeError(f"clubs-sim does not work with numba {numba.__version__}, which {what}")


def overriding(subclass: Class) -> Class:
    """Insist that each method of the class takes the place of one of numba's."""
    [base] = subclass.__bases__
    for name, member in vars(subclass).items():
        if callable(member) and not hasattr(base, name):
            raise _changed(f"has no {base.__name__}.{name}")
    return subclass


@overriding
class _ForLinkingOnly(JITCodeLibrary):
    """Neither optimized nor made into machine code, which only its callers need."""

    skipped = 0

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        self.skipped += 1

    def _finalize_final_module(self) -> None:
        self.skipped += 1
        self._finalized = True


@overriding
class _Plain(compiler.CompilerBase):
    """Only the steps that our own code needs. It has no closures, generators or `with`."""

    def define_pipelines(self) -> list[Any]:
        return [_plain_passes()]


@cache
def _plain_passes() -> Any:
    passes = PassManager("nopython")
    for step in (
        untyped_passes.TranslateByteCode,
        untyped_passes.FixupArgs,
        untyped_passes.IRProcessing,
        untyped_passes.GenericRewrites,
        untyped_passes.ReconstructSSA,
        typed_passes.NopythonTypeInference,
        typed_passes.PreLowerStripPhis,
        typed_passes.IRLegalization,
        typed_passes.AnnotateTypes,
        typed_passes.NativeLowering,
        typed_passes.NoPythonBackend,
    ):
        passes.add_pass(step)
    passes.finalize()
    return passes


@global_compiler_lock
def translate(function: FunctionType, kinds: tuple[Any, ...], pipeline: Any = None) -> Any:
    """Compile a function that will only be inlined. With a `pipeline`, faults raise errors."""
    flags = compiler.Flags()
    settings = dict.fromkeys(
        ("no_compile", "no_cpython_wrapper", "no_cfunc_wrapper", "nrt", "forceinline"), True
    ) | {"error_model": "python" if pipeline else "numpy", "boundscheck": bool(pipeline) or None}
    for name, value in settings.items():
        if not hasattr(flags, name):
            raise _changed(f"has no flag {name}")
        setattr(flags, name, value)
    contexts = cpu_target.typing_context, cpu_target.target_context
    library = _ForLinkingOnly(cpu_target.target_context.codegen(), function.__qualname__)
    pipeline = pipeline or _Plain
    result = compiler.compile_extra(
        *contexts, function, kinds, None, flags, {}, library=library, pipeline_class=pipeline
    )
    library._ensure_finalized()
    if library.skipped != 2:
        raise _changed("finishes a library in another way")
    return result


def _as_pass(run: Callable[[Any], None]) -> Any:
    @register_pass(mutates_CFG=True, analysis_only=False)
    @overriding
    class Pass(FunctionPass):
        _name = run.__qualname__

        def __init__(self) -> None:
            super().__init__()

        def run_pass(self, state: Any) -> bool:
            run(state)
            return True

    return Pass


def rewriting_pipeline(rewrite: Callable[[Any], None], inferer: type) -> Any:
    """numba's usual steps, with `rewrite` applied to a function's IR before `inferer` types it."""

    @_as_pass
    def rewriting(state: Any) -> None:
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        rewrite(state.func_ir)
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        state.typingctx.refresh()  # the rewrite may have made intrinsics

    @_as_pass
    def inference(state: Any) -> None:
        warnings = errors.WarningsFixer(errors.NumbaWarning)
        infer = inferer(state.typingctx, state.func_ir, warnings)
        call = state.targetctx.target, infer, state.func_id, state.args
        with state.typingctx.callstack.register(*call), warnings:
            for index, name in enumerate(state.func_ir.arg_names):
                infer.seed_argument(name, index, state.args[index])
            infer.build_constraint()
            infer.propagate()
            state.typemap, state.return_type, state.calltypes = infer.unify()

    @overriding
    class Pipeline(compiler.CompilerBase):
        def define_pipelines(self) -> list[Any]:
            passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            passes.add_pass_after(rewriting, untyped_passes.LiteralUnroll)
            passes.add_pass_after(inference, typed_passes.NopythonTypeInference)
            # The second fuses expressions of arrays, and takes only numba's own types.
            dropped = typed_passes.NopythonTypeInference, typed_passes.NopythonRewrites
            passes.passes = [each for each in passes.passes if each[0] not in dropped]
            passes.finalize()
            return [passes]

        def _compile_core(self) -> Any:
            # It would give `np.array([… for …])` the first type that it finds for an item.
            usual = inline_closurecall.enable_inline_arraycall
            inline_closurecall.enable_inline_arraycall = False
            try:
                return super()._compile_core()
            finally:
                inline_closurecall.enable_inline_arraycall = usual

    return Pipeline


def refusal(reason: str, loc: Any = None) -> Exception:
    """An error whose reason `compile_errors` passes on to the user as it is."""
    error: Exception = TypingError(f"refused: {reason}", loc=loc)
    return error


def is_intrinsic(function: object) -> bool:
    return isinstance(function, _Intrinsic)


def definition_of(function_ir: Any, variable: Any, through_names: bool = True) -> Any:
    """What is assigned to a variable, or None if that may be several things."""
    if not through_names:
        assigned = function_ir._definitions[variable.name]
        return assigned[0] if len(assigned) == 1 else None
    return ir_utils.guard(ir_utils.get_definition, function_ir, variable)


def type_ahead_of_numba(operation: Any, typer: Callable[..., Any]) -> None:
    """Give an operator a signature that wins over numba's own. `overload` would come second."""

    @infer_global(operation)
    class Template(AbstractTemplate):
        metadata = {"target": "cpu"}
        prefer_literal = True

        def generic(self, args: Any, _keywords: Any) -> Any:
            return typer(*args)


def type_attributes(owner: type, typer: Callable[[Any, str], Any]) -> None:
    """Type any attribute by its name. `overload_attribute` would compile a function for each."""

    @infer_getattr
    class Template(AttributeTemplate):
        key = owner

        def generic_resolve(self, kind: Any, name: str) -> Any:
            return typer(kind, name)


def expect_signature(operation: Any, kinds: tuple[Any, ...], result: Any) -> None:
    """Insist that numba has taken up a signature given by `type_ahead_of_numba`."""
    context = cpu_target.typing_context
    context.refresh()
    if context.resolve_function_type(operation, kinds, {}).return_type != result:
        raise _changed(f"chooses the types for {operation.__name__} in another way")


def raise_if(context: Any, builder: Any, condition: Any, error: type, message: str) -> None:
    with builder.if_then(condition, likely=False):
        context.call_conv.return_user_exc(builder, error, (message,))


def stop_if(context: Any, builder: Any, condition: Any, error: type, message: str) -> None:
    """Raise where Python would not. The error is marked, so that no `except` catches it."""
    with builder.if_then(condition, likely=False):
        pickled = context.get_python_api(builder).serialize_uncached((error, (message,), None))
        pickled.constant[callconv.ALLOC_FLAG_IDX] = _STOP_MARK
        marked = context.insert_unique_const(builder.module, f".const.stop.{message}", pickled)
        builder.store(marked, context.call_conv._get_excinfo_argument(builder.function))
        builder.ret(callconv.RETCODE_USEREXC)


def pass_on_stop(context: Any, builder: Any) -> None:
    """Within `try`, return at once if the function just called has met a `stop_if`."""
    error = context.call_conv.check_try_status(builder).excinfo
    with builder.if_then(cgutils.is_not_null(builder, error)):
        mark = builder.extract_value(builder.load(error), callconv.ALLOC_FLAG_IDX)
        with builder.if_then(builder.icmp_signed("==", mark, _STOP_MARK)):
            builder.ret(callconv.RETCODE_USEREXC)


def has_feature(name: str) -> bool:
    """Whether code is compiled for a processor with these instructions."""
    return f"+{name}" in cpu_target.target_context.codegen().magic_tuple()[2].split(",")


def machine() -> tuple[object, ...]:
    """The processor, and those of numba's settings that shape machine code."""
    settings = [repr(getattr(config, name)) for name in _SETTINGS]
    return cpu_target.target_context.codegen().magic_tuple(), settings


def compile_kernel(function: FunctionType, kinds: tuple[Any, ...], from_python: bool) -> Any:
    """Compile for Python to call, or else as a C function that returns a 64-bit integer.

    The C function is the one that `numba.cfunc` makes, but that hides what `to_bytes` needs.
    """
    wrappers = {"no_cpython_wrapper": not from_python, "no_cfunc_wrapper": from_python}
    dispatcher = numba.njit(nogil=True, error_model="numpy", pipeline_class=_Plain, **wrappers)(
        function
    )
    dispatcher.compile(kinds if from_python else numba.int64(*kinds))
    kernel = dispatcher.overloads[kinds]
    for environment in kernel._find_referenced_environments():  # a helper's print() needs its own
        kernel.codegen.set_env(environment.env_name, environment)
    return kernel


def c_address(kernel: Any) -> int:
    address = kernel.library.get_pointer_to_function(kernel.fndesc.llvm_cfunc_wrapper_name)
    if not address:
        raise _changed("made no C function")
    return int(address)


def llvm_text(kernel: Any) -> str:
    """The optimized code, which a kernel from the cache has too."""
    return str(kernel.library._get_module_for_linking())


def to_bytes(kernel: Any) -> bytes | None:
    """None if the kernel holds addresses, which die with this process."""
    return None if kernel.library.has_dynamic_globals else bytes(serialize.dumps(kernel._reduce()))


def from_bytes(payload: bytes) -> Any:
    """None if the kernel names a class that has since moved."""
    try:
        parts = pickle.loads(payload)
    except (ImportError, AttributeError):
        return None
    rtsys.initialize(cpu_target.target_context)
    return compiler.CompileResult._rebuild(cpu_target.target_context, *parts)
