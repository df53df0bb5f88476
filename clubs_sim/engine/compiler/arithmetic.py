"""Operations that give the value that Python gives, or raise. `rewriting` puts them in users' code.

Each check is a few instructions that can be vectorized, in a form that LLVM drops when it knows the
operands to be small. Operands other than numbers get numba's own operation.
"""

import math
import operator
from collections.abc import Callable
from functools import cache, partial, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from clubs_sim.engine.compiler import numpy_rules
from clubs_sim.engine.compiler.inference import Context
from clubs_sim.engine.compiler.internals import cgutils, raise_if, refusal, signature_of
from clubs_sim.engine.compiler.narrow import NARROW, is_whole
from clubs_sim.engine.compiler.primitives import I1, I64, intrinsic_like
from clubs_sim.engine.compiler.scalars import (
    INEXACT,
    TOO_LARGE,
    Tracked,
    classes_of,
    either,
    is_inexact,
    is_number,
    may_be_numpys,
    plain,
    tracked,
    type_for,
    unliteral,
)

F64 = ir.DoubleType()

_DISPUTED = (
    "the result depends on whether a number is an int, a float or numpy's, which compiled code "
    "does not know here; put int() or float() around it"
)
_SMALLEST = I64(-(2**63))
_BITWISE = (operator.and_, operator.or_, operator.xor)
_ROUNDING = (int, round, math.floor, math.ceil, math.trunc)
_COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
_OF_PYTHONS_OWN = ("gamma", "hypot", "lgamma")  # numba takes them from the C library
_ON_TRUTHS = {  # numpy's
    operator.add: operator.or_,
    operator.mul: operator.and_,
    operator.invert: operator.not_,
    abs: bool,
}


class _Inverted(types.Type):
    """`~` of Python's truth value is -1 or -2, which is meant only in `a & ~b`."""

    def __init__(self, truth: Any) -> None:
        self.truth = truth
        super().__init__(f"~{truth}")


register_model(_Inverted)(lambda manager, kind: models.PrimitiveModel(manager, kind, I1))


class Code:
    """Emits checked arithmetic. Those that can overflow give the low 64 bits, and whether so."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder = context, builder

    def refuse(self, condition: Any, message: str, error: type = OverflowError) -> None:
        raise_if(self.context, self.builder, condition, error, message)

    def llvm(self, name: str, *values: Any) -> Any:
        kind = ir.FunctionType(values[0].type, [value.type for value in values])
        function = cgutils.get_or_insert_function(self.builder.module, kind, f"llvm.{name}")
        return self.builder.call(function, values)

    def numbas(self, operation: Any, kinds: Any, values: Any) -> Any:
        typing = self.context.typing_context
        function = typing.resolve_value_type(operation)
        signature = typing.resolve_function_type(function, tuple(kinds), {})
        casts = zip(values, kinds, signature.args, strict=True)
        args = [self.context.cast(self.builder, *each) for each in casts]
        return self.context.get_function(function, signature)(self.builder, args)

    def is_negative(self, number: Any) -> Any:
        return self.builder.icmp_signed("<", number, I64(0))

    def whole(self, value: Any, kind: Any) -> Any:
        number = self.context.cast(self.builder, value, kind, types.int64)
        if plain(types.unliteral(kind)) == types.uint64:
            self.refuse(self.is_negative(number), TOO_LARGE)
        return number

    def cast(self, value: Any, kind: Any, to: Any) -> Any:
        if to == plain(kind):
            return value
        if to == types.int64:
            return self.whole(value, kind)
        return self.context.cast(self.builder, value, kind, to)

    def fitted(self, value: Any, kind: Any, to: Any) -> Any:
        """Stops unless a whole number fits one of numpy's small or unsigned types."""
        if to == types.int64:
            return value
        return self.context.cast(self.builder, value, kind, tracked(classes_of(to), to))

    def _may_be(self, example: Any, value: Any, kind: Any) -> Any:
        builder, own = self.builder, plain(type_for([type(example)]))
        if own == plain(kind) or len(classes_of(kind)) == 1:
            return I1(1)
        if isinstance(own, types.Float):
            back = self.cast(self.cast(value, kind, own), own, plain(kind))
            return builder.fcmp_unordered("==", value, back)
        low, high = (0, 1) if own == types.boolean else (own.minval, min(own.maxval, 2**63 - 1))
        if is_whole(kind):
            compare = builder.icmp_signed
            return builder.and_(compare(">=", value, I64(low)), compare("<=", value, I64(high)))
        compare = builder.fcmp_ordered
        within = builder.and_(compare(">=", value, F64(low)), compare("<", value, F64(high + 1)))
        return builder.and_(within, compare("==", value, self.llvm("trunc.f64", value)))

    def may_be_like(self, mixes: Any, values: Any, kinds: Any) -> Any:
        """Whether the values could have the classes of any one of these rows of examples."""
        rows = (reduce(self.builder.and_, map(self._may_be, mix, values, kinds)) for mix in mixes)
        return reduce(self.builder.or_, rows)

    def agreed(self, kind: Any, cases: list[tuple[Any, Callable[[], Any]]]) -> Any:
        """The value that each case gives whose condition holds. Stops if two of them differ."""
        builder, result, is_known = self.builder, self.context.get_constant_null(kind), I1(0)
        for condition, emit in cases:
            before = builder.block
            with builder.if_then(condition):
                value = emit()
                if is_whole(kind):
                    differs = builder.icmp_signed("!=", value, result)
                else:
                    differs = builder.fcmp_unordered("!=", value, result)
                self.refuse(builder.and_(is_known, differs), _DISPUTED, ValueError)
                within = builder.block
            merged = builder.phi(value.type)
            merged.add_incoming(result, before)
            merged.add_incoming(value, within)
            result, is_known = merged, builder.or_(is_known, condition)
        return result

    def real_power(self, a: Any, b: Any) -> Any:
        """By the C library. LLVM would make `a * a` of a square, which may round the other way."""
        name, kind = "pow" if a.type == F64 else "powf", ir.FunctionType(a.type, [a.type] * 2)
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        function.attributes.add("nobuiltin")
        return self.builder.call(function, [a, b])

    def refuse_long_shifts(self, counts: Any, kind: Any) -> None:
        ends = [counts]
        if isinstance(kind, types.Array):
            ends, kind = (
                [self.numbas(end, [kind], [counts]) for end in (np.min, np.max)],
                kind.dtype,
            )
        for end in ends:
            is_long = self.builder.icmp_unsigned(">", self.whole(end, kind), I64(63))
            self.refuse(is_long, "an array is shifted here by 0 to 63 places", ValueError)

    def refuse_thin(self, arrays: Any, kinds: Any) -> None:
        """numpy multiplies a matrix of one row or column by another routine than numba does."""
        for array, kind in zip(arrays, kinds, strict=True):
            shape = self.context.make_array(kind)(self.context, self.builder, array).shape
            for length in cgutils.unpack_tuple(self.builder, shape):
                message = "a matrix of one row or column is multiplied here only as a vector"
                self.refuse(self.builder.icmp_signed("==", length, I64(1)), message, ValueError)

    def reaches(self, real: Any, limit: float) -> Any:
        """Whether a float is at least `limit` in size, or is no number."""
        return self.builder.fcmp_unordered(">=", self.llvm("fabs.f64", real), F64(limit))

    def add(self, a: Any, b: Any) -> tuple[Any, Any]:
        low = self.builder.add(a, b)
        return low, self.builder.icmp_signed("!=", low, self.llvm("sadd.sat.i64", a, b))

    def sub(self, a: Any, b: Any) -> tuple[Any, Any]:
        low = self.builder.sub(a, b)
        return low, self.builder.icmp_signed("!=", low, self.llvm("ssub.sat.i64", a, b))

    def neg(self, a: Any) -> tuple[Any, Any]:
        return self.sub(I64(0), a)

    def abs(self, a: Any) -> tuple[Any, Any]:
        negated, overflows = self.neg(a)
        return self.builder.select(self.is_negative(a), negated, a), overflows

    def mul(self, a: Any, b: Any) -> tuple[Any, Any]:
        builder, low = self.builder, self.builder.mul(a, b)
        large = [
            builder.icmp_unsigned(">=", builder.add(n, I64(2**31)), I64(2**32)) for n in (a, b)
        ]
        rough = builder.fmul(builder.sitofp(a, F64), builder.sitofp(b, F64))
        return low, builder.and_(builder.or_(*large), self._wrapped(low, rough))

    def _wrapped(self, low: Any, rough: Any) -> Any:
        """Wrapping moves a result by 2**64 or more, and rounding by far less."""
        return self.reaches(self.builder.fsub(rough, self.builder.sitofp(low, F64)), 2.0**62)

    def pow(self, a: Any, b: Any) -> tuple[Any, Any]:
        builder = self.builder
        self.refuse(
            self.is_negative(b), "a negative power needs a float, as in 2.0 ** n", ValueError
        )
        rough = self.llvm("pow.f64", builder.sitofp(a, F64), builder.sitofp(b, F64))
        # Past 64, only whether the exponent is odd can matter to a result that fits.
        capped = builder.or_(I64(64), builder.and_(b, I64(1)))
        exponent, low = builder.select(builder.icmp_signed(">", b, I64(64)), capped, b), I64(1)
        for place in range(7):
            has_bit = builder.trunc(builder.lshr(exponent, I64(place)), I1)
            low, a = builder.select(has_bit, builder.mul(low, a), low), builder.mul(a, a)
        return low, self._wrapped(low, rough)

    def _shift_count(self, count: Any) -> Any:
        self.refuse(self.is_negative(count), "negative shift count", ValueError)
        return self.llvm("umin.i64", count, I64(63))

    def lshift(self, a: Any, b: Any) -> tuple[Any, Any]:
        builder, count = self.builder, self._shift_count(b)
        low = builder.select(builder.icmp_signed(">", b, I64(63)), I64(0), builder.shl(a, count))
        return low, builder.icmp_signed("!=", builder.ashr(low, count), a)

    def rshift(self, a: Any, b: Any) -> tuple[Any, Any]:
        return self.builder.ashr(a, self._shift_count(b)), I1(0)

    def floordiv(self, a: Any, b: Any) -> tuple[Any, Any]:
        equal = self.builder.icmp_signed
        self.refuse(
            self.builder.and_(equal("==", a, _SMALLEST), equal("==", b, I64(-1))), TOO_LARGE
        )
        return self.numbas(operator.floordiv, [types.int64] * 2, [a, b]), I1(0)

    def mod(self, a: Any, b: Any) -> tuple[Any, Any]:
        return self.numbas(operator.mod, [types.int64] * 2, [a, b]), I1(0)

    def invert(self, a: Any) -> tuple[Any, Any]:
        return self.builder.not_(a), I1(0)

    def pos(self, a: Any) -> tuple[Any, Any]:
        return a, I1(0)

    def rounded(self, real: Any, digits: Any, is_numpys: bool) -> Any:
        """numpy and numba take 0.15 * 10 for a tie, though 0.15 is stored as a little less."""
        builder = self.builder
        message = "round takes 0 to 15 digits here"
        self.refuse(builder.icmp_unsigned(">", digits, I64(15)), message, ValueError)
        scale = builder.sitofp(self.pow(I64(10), digits)[0], F64)
        scaled = builder.fmul(real, scale)
        lost = self.llvm("fma.f64", real, scale, builder.fneg(scaled))
        nearest = self.llvm("rint.f64", scaled)
        if is_numpys:
            return builder.fdiv(nearest, scale)
        gap = self.llvm("fabs.f64", builder.fsub(scaled, nearest))
        false_tie = builder.and_(
            builder.fcmp_ordered("==", gap, F64(0.5)), builder.fcmp_ordered("!=", lost, F64(0))
        )
        nudged = builder.fadd(scaled, self.llvm("copysign.f64", F64(0.5), lost))
        result = builder.fdiv(builder.select(false_tie, nudged, nearest), scale)
        return builder.select(self.reaches(scaled, 2.0**53), real, result)


_ON_WHOLE_NUMBERS: dict[Any, Callable[..., tuple[Any, Any]]] = {
    operator.add: Code.add,
    operator.sub: Code.sub,
    operator.mul: Code.mul,
    operator.pow: Code.pow,
    operator.lshift: Code.lshift,
    operator.rshift: Code.rshift,
    operator.floordiv: Code.floordiv,
    operator.mod: Code.mod,
    operator.neg: Code.neg,
    operator.pos: Code.pos,
    operator.invert: Code.invert,
    abs: Code.abs,
}

Plan = tuple[Any, Callable[..., Any]]  # the result's type, and an emitter of (code, *values)


def _whole_plan(operation: Any, kinds: Any, working: Any, may_wrap: bool) -> Plan:
    """`working` is `int64`, or a small or unsigned type in which numpy would wrap around."""

    def emit(code: Code, *values: Any) -> Any:
        low, overflows = _ON_WHOLE_NUMBERS[operation](code, *map(code.whole, values, kinds))
        if not may_wrap:
            code.refuse(overflows, TOO_LARGE)
        return code.fitted(low, types.int64, working)

    return working, emit


def numbas_plan(typing: Any, operation: Any, kinds: Any, as_kinds: Any) -> Plan | None:
    """numba's own operation, once the operands are converted to `as_kinds`."""
    signature = typing.resolve_function_type(typing.resolve_value_type(operation), as_kinds, {})

    def emit(code: Code, *values: Any) -> Any:
        args = list(map(code.cast, values, kinds, as_kinds))
        if operation in _ROUNDING and as_kinds == (types.float64,):
            code.refuse(code.reaches(args[0], 2.0**63), TOO_LARGE)
        if operation in (operator.pow, math.pow) and isinstance(signature.return_type, types.Float):
            result = code.real_power(*map(code.cast, args, as_kinds, [signature.return_type] * 2))
        else:
            result = code.numbas(operation, as_kinds, args)
        if _has_a_domain(operation) and signature.return_type == types.float64:
            failed = code.reaches(result, math.inf)
            for arg in (arg for arg in args if arg.type == F64):
                failed = code.builder.and_(failed, code.builder.not_(code.reaches(arg, math.inf)))
            code.refuse(failed, "a result is not a finite real number", ValueError)
        return result

    return signature and (signature.return_type, emit)


def _has_a_domain(operation: Any) -> bool:
    return operation is operator.pow or operation.__module__ == "math"


def _bitwise_plan(typing: Any, operation: Any, kinds: Any) -> Plan | None:
    unsigned = types.uint64 in map(types.unliteral, kinds)  # a mask may have all 64 bits
    if (NARROW in kinds and not unsigned) or all(isinstance(k, types.Boolean) for k in kinds):
        return numbas_plan(typing, operation, kinds, kinds)
    if operation is not operator.and_:
        return numbas_plan(typing, operation, kinds, (types.int64, types.int64))

    def emit(code: Code, *values: Any) -> Any:
        pairs = zip(values, kinds, strict=True)
        low = code.builder.and_(*(code.context.cast(code.builder, *p, types.int64) for p in pairs))
        return code.whole(low, types.uint64) if unsigned else low

    return types.int64, emit


def _real_plan(typing: Any, operation: Any, kinds: Any, working: Any) -> Plan | None:
    """Python compares a whole number with a float, and divides two, without rounding first."""
    plan = numbas_plan(typing, operation, kinds, (working,) * len(kinds))
    wide = [place for place, kind in enumerate(kinds) if kind == types.int64]
    wide += [n for n, kind in enumerate(kinds) if abs(getattr(kind, "literal_value", 0)) > 2**53]
    divides = operation is operator.truediv and all(map(is_whole, kinds))
    if not (plan and wide and (divides or operation in _COMPARISONS)):
        return plan

    def emit(code: Code, *values: Any) -> Any:
        reals = [code.cast(*each, types.float64) for each in zip(values, kinds, strict=True)]
        matters = I1(1) if divides else code.builder.fcmp_ordered("==", *reals)
        for place in wide:
            rounded = is_inexact(code.builder, code.whole(values[place], kinds[place]))
            code.refuse(code.builder.and_(matters, rounded), INEXACT)
        return plan[1](code, *values)

    return plan[0], emit


def _round_plan(kinds: Any, is_numpys: bool) -> Plan:
    def emit(code: Code, real: Any, digits: Any) -> Any:
        real = code.cast(real, kinds[0], types.float64)
        return code.rounded(real, code.whole(digits, kinds[1]), is_numpys)

    return types.float64, emit


def _working_type(operation: Any, examples: Any, result: Any) -> Any:
    """The type in which Python, or numpy, works on numbers like these."""
    if operation is round:
        return type_for([type(examples[0])])
    if operation in _COMPARISONS and isinstance(sum(examples), float | np.floating):
        result = sum(examples)
    elif operation in _COMPARISONS:
        result = 0
    return plain(type_for([type(result)]))


def _case_plan(typing: Any, operation: Any, kinds: Any, working: Any, wraps: bool) -> Plan | None:
    """An operation on plain types, for one of the ways in which Python may work it out."""
    if operation is round:
        if plain(working) == types.float32:
            raise refusal("round takes no digits for numpy's float32 here; use float() first")
        return _round_plan(kinds, isinstance(working, Tracked) and not is_whole(working))
    if isinstance(working, types.Float):
        return _real_plan(typing, operation, kinds, working)
    if working == types.boolean and operation in _ON_TRUTHS:
        return numbas_plan(typing, _ON_TRUTHS[operation], kinds, (working,) * len(kinds))
    if operation in _BITWISE:
        return _bitwise_plan(typing, operation, kinds)
    if operation in _ON_WHOLE_NUMBERS:
        return _whole_plan(operation, kinds, working, wraps)
    unsigned = types.uint64 in map(types.unliteral, kinds)
    stays_narrow = operation in (operator.eq, operator.ne) and NARROW in kinds and not unsigned
    return numbas_plan(typing, operation, kinds, kinds if stays_narrow else (types.int64,) * 2)


def _operator_plan(typing: Any, operation: Any, kinds: Any, may_wrap: bool) -> Plan | None:
    """Python is asked about each mix of classes that the operands may have."""
    cases: dict[Any, list[Any]] = {}
    classes = set()
    is_root = operation is operator.pow and getattr(kinds[1], "literal_value", 0) < 0

    def ask(*examples: Any) -> Any:
        return examples, operation(examples[0], -1) if is_root else operation(*examples)

    for examples, result in numpy_rules.results(ask, kinds):
        classes.add(type(result))
        cases.setdefault(_working_type(operation, examples, result), []).append(examples)
    if not cases:
        raise refusal("a negative power needs a float, as in 2.0 ** n")
    if operation in _COMPARISONS and types.float64 in cases:  # which is exact for whole ones too
        cases[types.float64] += cases.pop(types.int64, [])
    plans = {}
    for working in cases:
        as_whole = is_whole(working) and operation is not round
        operands = [types.int64 if as_whole and not is_whole(k) else plain(k) for k in kinds]
        if not (plan := _case_plan(typing, operation, tuple(operands), working, may_wrap)):
            return None
        plans[working] = plan, operands
    [(first, _), _], *others = plans.values()
    result = first if not others and classes == classes_of(first) else type_for(classes)

    def emit_case(code: Code, working: Any, values: Any) -> Any:
        (kind, emit), operands = plans[working]
        values = list(map(code.cast, values, kinds, operands))
        for value, given, operand in zip(values, kinds, operands, strict=True):
            if is_whole(working) and int in classes_of(given) and operation is not round:
                code.fitted(value, operand, working)  # numpy raises if it does not
        return code.cast(emit(code, *values), kind, result)

    def emit(code: Code, *values: Any) -> Any:
        if not others:
            return emit_case(code, next(iter(cases)), values)
        return code.agreed(
            result,
            [
                (code.may_be_like(examples, values, kinds), partial(emit_case, code, each, values))
                for each, examples in cases.items()
            ],
        )

    return result, emit


def _divmod_plan(typing: Any, kinds: Any) -> Plan:
    parts: Any = [_plan(typing, each, kinds, False) for each in (operator.floordiv, operator.mod)]
    result = types.UniTuple(parts[0][0], 2)
    return result, lambda code, *values: code.context.make_tuple(
        code.builder, result, [emit(code, *values) for _, emit in parts]
    )


def choice(code: Code, condition: Any, values: Any, kinds: Any, result: Any) -> Any:
    """The first of two values or else the second. Only the chosen one has to fit `result`."""
    builder, sides = code.builder, []
    for value, kind, is_chosen in zip(
        values, kinds, (condition, builder.not_(condition)), strict=True
    ):
        if isinstance(result, Tracked):
            value, kind = builder.select(is_chosen, value, value.type(0)), unliteral(kind)
        sides.append(code.cast(value, kind, result))
    return builder.select(condition, *sides)


def _extreme_plan(typing: Any, operation: Any, kinds: Any) -> Plan:
    beyond: Any = _plan(
        typing, operator.gt if operation is max else operator.lt, kinds[::-1], False
    )
    result = either(*kinds)
    return result, lambda code, first, second: choice(
        code, beyond[1](code, second, first), (second, first), kinds[::-1], result
    )


def _conversion_plan(typing: Any, operation: Any, kinds: Any) -> Plan | None:
    """`int`, `float`, `round` without digits and `math`, which give Python's own numbers."""
    if operation.__name__ in _OF_PYTHONS_OWN:
        raise refusal(f"math.{operation.__name__} may give another value in compiled code")
    list(numpy_rules.results(operation, kinds))
    if operation in _ROUNDING and is_whole(kinds[0]):
        via_float = operation.__module__ == "math" and may_be_numpys(kinds[0])

        def emit(code: Code, value: Any) -> Any:
            number = code.whole(value, kinds[0])
            if via_float:
                code.refuse(is_inexact(code.builder, number), INEXACT)
            return number

        return types.int64, emit
    wide = tuple(types.int64 if is_whole(kind) else types.float64 for kind in kinds)
    return numbas_plan(typing, operation, kinds, wide)


def _inverted_plan(operation: Any, kinds: Any) -> Plan | None:
    if operation is operator.invert:
        return _Inverted(unliteral(kinds[0])), lambda code, truth: code.builder.not_(truth)
    other, inverted = sorted(kinds, key=lambda kind: isinstance(kind, _Inverted))
    if operation is not operator.and_ or not isinstance(other, types.Boolean):
        return None
    examples = numpy_rules.results(lambda a, b: a & ~b, (other, inverted.truth))
    result = type_for(map(type, examples))
    return result, lambda code, *truths: code.cast(
        code.builder.and_(*truths), types.boolean, result
    )


def _array_plan(typing: Any, operation: Any, kinds: Any, in_place: Any) -> Plan | None:
    arrays = [kind for kind in kinds if isinstance(kind, types.Array)]
    dtypes = {kind.dtype for kind in arrays}
    small = [each for each in dtypes if isinstance(each, types.Integer) and each != types.int64]
    if small and operation in _ON_WHOLE_NUMBERS:
        raise refusal(f"numpy wraps around in an array of {small[0]}; use .astype(np.int64) first")
    if operation is operator.pow and getattr(kinds[1], "literal_value", None) != 2:
        raise refusal("the only power of an array that compiled code takes is ** 2")
    if operation is operator.matmul and any(each.layout != "C" for each in arrays):
        raise refusal("a product of arrays needs them contiguous here; use .copy() first")
    if operation is operator.floordiv and not all(is_whole(getattr(k, "dtype", k)) for k in kinds):
        raise refusal("// of arrays takes whole numbers here; use np.floor(a / b)")
    examples = list(numpy_rules.results(in_place or operation, kinds))

    def operand(kind: Any) -> Any:
        """numpy converts Python's numbers to the type of an array."""
        if is_number(kind) and dtypes == {types.float32} and classes_of(kind) <= {bool, int, float}:
            return types.float32
        if is_number(kind) and small and examples[0].dtype != bool and classes_of(kind) == {int}:
            return tracked(classes_of(small[0]), small[0]) if operation in _BITWISE else types.int64
        return widened_type(plain(types.unliteral(kind)))

    operands = tuple(map(operand, kinds))
    if types.float32 in dtypes and any(len(classes_of(k)) > 1 for k in filter(is_number, kinds)):
        raise refusal("numpy's float32 needs a number of one class; put float() around it")
    plan = numbas_plan(typing, in_place or operation, *[tuple(map(plain, operands))] * 2)
    if not plan:
        return None
    result = numpy_rules.result_type(operation.__name__, plan[0], examples)

    def emit(code: Code, *values: Any) -> Any:
        args = list(map(code.cast, values, kinds, operands))
        if operation is operator.matmul and sum(each.ndim for each in arrays) > 2:
            code.refuse_thin(values, kinds)
        if operation in (operator.lshift, operator.rshift):
            code.refuse_long_shifts(values[1], kinds[1])
        if not (in_place and len(arrays) == 2):
            return plan[1](code, *args)
        # The two may overlap, and numpy reads all before it writes.
        copy = code.numbas(np.copy, kinds[1:], args[1:])
        copied = kinds[1].copy(layout="F" if kinds[1].layout == "F" else "C", readonly=False)
        changed = code.numbas(in_place, (kinds[0], copied), (args[0], copy))
        code.context.nrt.decref(code.builder, copied, copy)
        return changed

    return result, emit


def _other_plan(typing: Any, operation: Any, kinds: Any) -> Plan | None:
    """Tuples, lists, text and None."""
    kinds_given = tuple(widened_type(plain(k)) if is_number(k) else k for k in kinds)
    if operation not in _COMPARISONS:
        return numbas_plan(typing, operation, kinds, tuple(map(types.unliteral, kinds_given)))
    are_tuples = all(isinstance(kind, types.BaseAnonymousTuple) for kind in kinds)
    if shared := are_tuples and Context(typing).unify_pairs(*kinds):
        kinds_given = shared, shared
    as_kinds = tuple(plain(types.unliteral(kind)) for kind in kinds_given)
    if not (plan := numbas_plan(typing, operation, kinds_given, as_kinds)):
        return None
    is_optional = any(isinstance(kind, types.Optional) for kind in kinds)
    # Which of two tuples is less is what two of their items say, and those may be numpy's.
    by_items = is_optional or operation not in (operator.eq, operator.ne)
    result = type_for([bool, np.bool]) if by_items and any(map(may_be_numpys, kinds)) else plan[0]
    return result, lambda code, *values: plan[1](code, *map(code.cast, values, kinds, kinds_given))


def _plan(typing: Any, operation: Any, kinds: Any, may_wrap: bool) -> Plan | None:
    inverts = operation is operator.invert and isinstance(kinds[0], types.Boolean)
    if (inverts and bool in classes_of(kinds[0])) or any(isinstance(k, _Inverted) for k in kinds):
        return _inverted_plan(operation, kinds) if inverts or len(kinds) == 2 else None
    if not all(map(is_number, kinds)):
        return _other_plan(typing, operation, kinds)
    if operation in (min, max):
        return _extreme_plan(typing, operation, kinds)
    if operation is divmod:
        return _divmod_plan(typing, kinds)
    if operation is round and len(kinds) == 2:
        if is_whole(kinds[0]):
            raise refusal("round of a whole number takes no digits here; use // instead")
    elif operation in (*_ROUNDING, float) or operation.__module__ == "math":
        return _conversion_plan(typing, operation, kinds)
    return _operator_plan(typing, operation, kinds, may_wrap)


def _without_enums(kinds: Any) -> Any:
    return tuple(kind.dtype if isinstance(kind, types.IntEnumMember) else kind for kind in kinds)


def widened_type(kind: Any) -> Any:
    return types.int64 if kind == NARROW else kind


def _operand_type(kind: Any, takes_none: bool) -> Any:
    """For a variable that may be None. numba raises when it has to make a number of None."""
    if not isinstance(kind, types.Optional):
        return kind
    inner = widened_type(types.unliteral(kind.type))
    return types.Optional(inner) if takes_none else inner


def planned_like(model: Any, planner: Callable[..., Plan | None], takes_none: bool = True) -> Any:
    """An intrinsic with the name and parameters of `model`."""

    def define(typing: Any, *given: Any) -> Any:
        kinds = [_operand_type(kind, takes_none) for kind in given]
        plan = planner(typing, *kinds)
        if plan is None:
            return None
        result, emit = plan
        return signature_of(result, *kinds), lambda c, b, _, args: emit(Code(c, b), *args)

    return intrinsic_like(model, define, literals=True)


def intrinsic_for(
    name: str, arity: int, planner: Callable[..., Plan | None], takes_none: bool = True
) -> Any:
    model = [lambda a: None, lambda a, b: None, lambda a, b, c: None][arity - 1]
    model.__name__ = name
    return planned_like(model, planner, takes_none)


@cache
def exact(operation: Any, arity: int, in_place: Any = None, may_wrap: bool = False) -> Any:
    """An operator or a built-in function. With `may_wrap`, `masked` must follow."""

    def planner(typing: Any, *kinds: Any) -> Plan | None:
        kinds = _without_enums(kinds)
        changing = in_place if kinds[0].mutable else None
        is_array = any(isinstance(kind, types.Array) for kind in kinds)
        if is_array and operation.__module__ != "math" and operation not in (*_ROUNDING, float):
            return _array_plan(typing, operation, kinds, changing)
        return _plan(typing, changing or operation, kinds, may_wrap)

    return intrinsic_for(
        operation.__name__, arity, planner, operation in (operator.eq, operator.ne)
    )


@cache
def masked(operation: Any) -> Any:
    """The check for `operation(a, b) & mask`, whose overflow is harmless if the mask removes it."""

    def planner(_typing: Any, *kinds: Any) -> Plan:
        kinds = _without_enums(kinds)

        def emit(code: Code, *values: Any) -> Any:
            if all(map(is_whole, kinds[:2])):
                operands = map(code.whole, values[:2], kinds[:2])
                _, overflows = _ON_WHOLE_NUMBERS[operation](code, *operands)
                if is_whole(kinds[2]):
                    mask = code.context.cast(code.builder, values[2], kinds[2], types.int64)
                    overflows = code.builder.and_(overflows, code.is_negative(mask))
                code.refuse(overflows, TOO_LARGE)
            return code.context.get_dummy_value()

        return types.none, emit

    return intrinsic_for("masked", 3, planner, takes_none=False)
