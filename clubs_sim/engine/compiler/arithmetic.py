"""Operations that give the value that Python gives, or raise. `rewriting` puts them in users' code.

Each check is a few instructions that can be vectorized, in a form that LLVM drops when it knows the
operands to be small. Operands other than numbers get numba's own operation.
"""

import math
import operator
from collections.abc import Callable
from functools import cache, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_jitable, register_model

from clubs_sim.engine.compiler import numpy_rules, scalars
from clubs_sim.engine.compiler.inference import Context
from clubs_sim.engine.compiler.internals import cgutils, raise_if, refusal, signature_of, stop_if
from clubs_sim.engine.compiler.narrow import NARROW, is_whole
from clubs_sim.engine.compiler.primitives import I1, I64, intrinsic_like
from clubs_sim.engine.compiler.scalars import TOO_LARGE, classes_of, is_number, may_be_numpys, plain

F64 = ir.DoubleType()

_DISPUTED = (
    "the result depends on whether a number is an int, a float or numpy's, which compiled code "
    "does not know here; put int() or float() around it"
)
_SMALLEST = I64(-(2**63))
_BITWISE = (operator.and_, operator.or_, operator.xor)
_ROUNDING = (int, round, math.floor, math.ceil, math.trunc)
_DIVISIONS = (operator.truediv, operator.floordiv, operator.mod)
_COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)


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
        stop_if(self.context, self.builder, condition, error, message)

    def fail(self, condition: Any, message: str, error: type = ValueError) -> None:
        """Python raises here too, so the user's `except` may catch it."""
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
        if to == types.int64:
            return self.whole(value, kind)
        return self.context.cast(self.builder, value, kind, to)

    def reals(self, values: Any, kinds: Any) -> list[Any]:
        return [self.cast(*each, types.float64) for each in zip(values, kinds, strict=True)]

    def is_within(self, real: Any, low: float, high: float) -> Any:
        compare = self.builder.fcmp_ordered
        return self.builder.and_(compare(">=", real, F64(low)), compare("<=", real, F64(high)))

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

    def rounded(self, real: Any, digits: Any) -> tuple[Any, Any]:
        """Python's and numpy's. numpy takes 0.15 * 10 for a tie, though 0.15 is a little less."""
        builder = self.builder
        message = "round takes 0 to 15 digits here"
        self.refuse(builder.icmp_unsigned(">", digits, I64(15)), message, ValueError)
        scale = builder.sitofp(self.pow(I64(10), digits)[0], F64)
        scaled = builder.fmul(real, scale)
        lost = self.llvm("fma.f64", real, scale, builder.fneg(scaled))
        nearest = self.llvm("rint.f64", scaled)
        gap = self.llvm("fabs.f64", builder.fsub(scaled, nearest))
        false_tie = builder.and_(
            builder.fcmp_ordered("==", gap, F64(0.5)), builder.fcmp_ordered("!=", lost, F64(0))
        )
        nudged = builder.fadd(scaled, self.llvm("copysign.f64", F64(0.5), lost))
        result = builder.fdiv(builder.select(false_tie, nudged, nearest), scale)
        pythons = builder.select(self.reaches(scaled, 2.0**53), real, result)
        return pythons, builder.fdiv(nearest, scale)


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


def _whole_plan(operation: Any, kinds: Any, may_wrap: bool) -> Plan:
    def emit(code: Code, *values: Any) -> Any:
        low, overflows = _ON_WHOLE_NUMBERS[operation](code, *map(code.whole, values, kinds))
        if not may_wrap:
            code.refuse(overflows, TOO_LARGE)
        return low

    return types.int64, emit


def numbas_plan(typing: Any, operation: Any, kinds: Any, as_kinds: Any) -> Plan | None:
    """numba's own operation, once the operands are converted to `as_kinds`."""
    signature = typing.resolve_function_type(typing.resolve_value_type(operation), as_kinds, {})

    def emit(code: Code, *values: Any) -> Any:
        args = list(map(code.cast, values, kinds, as_kinds))
        if operation in _ROUNDING and as_kinds == (types.float64,):
            code.fail(code.reaches(args[0], math.inf), "a number is not finite")
            code.refuse(code.reaches(args[0], 2.0**63), TOO_LARGE)
        result = code.numbas(operation, as_kinds, args)
        if _has_a_domain(operation) and signature.return_type == types.float64:
            failed = code.reaches(result, math.inf)
            for arg in (arg for arg in args if arg.type == F64):
                failed = code.builder.and_(failed, code.builder.not_(code.reaches(arg, math.inf)))
            message = "a result is not a finite real number"
            if operation is operator.pow:  # Python gives a complex number, and numpy raises nothing
                is_nan = code.builder.fcmp_unordered("uno", result, result)
                goes_on = I1(1) if any(map(may_be_numpys, kinds)) else is_nan
                code.refuse(code.builder.and_(failed, goes_on), message, ValueError)
            code.fail(failed, message)
        return result

    return signature and (signature.return_type, emit)


def _has_a_domain(operation: Any) -> bool:
    return operation is operator.pow or operation.__module__ == "math"


def _bitwise_plan(typing: Any, operation: Any, kinds: Any) -> Plan | None:
    unsigned = types.uint64 in _stored(kinds)  # a mask may have all 64 bits
    if (NARROW in kinds and not unsigned) or all(isinstance(k, types.Boolean) for k in kinds):
        return numbas_plan(typing, operation, kinds, tuple(map(plain, kinds)))
    if operation is not operator.and_:
        return numbas_plan(typing, operation, kinds, (types.int64, types.int64))

    def emit(code: Code, *values: Any) -> Any:
        pairs = zip(values, kinds, strict=True)
        low = code.builder.and_(*(code.context.cast(code.builder, *p, types.int64) for p in pairs))
        return code.whole(low, types.uint64) if unsigned else low

    return types.int64, emit


def _stored(kinds: Any) -> Any:
    return tuple(plain(types.unliteral(kind)) for kind in kinds)


def _value_plan(typing: Any, operation: Any, kinds: Any, may_wrap: bool) -> Plan | None:
    """An operation on numbers, worked out in 64 bits whatever their classes."""
    if operation is round and len(kinds) == 2 and is_whole(kinds[1]):
        return _round_plan(*kinds)
    if all(map(is_whole, kinds)):
        negative_power = operation is operator.pow and getattr(kinds[1], "literal_value", 0) < 0
        if operation in _ON_WHOLE_NUMBERS and not negative_power:
            return _whole_plan(operation, kinds, may_wrap)
        if operation in _ROUNDING:
            return types.int64, lambda code, value: code.whole(value, kinds[0])
        if operation in _BITWISE:
            return _bitwise_plan(typing, operation, kinds)
        is_narrow = NARROW in kinds and types.uint64 not in _stored(kinds)
        if operation in (operator.eq, operator.ne) and is_narrow:
            return numbas_plan(typing, operation, kinds, tuple(map(plain, kinds)))
    whole = types.float64 if operation is operator.pow else types.int64
    wide = tuple(whole if is_whole(kind) else types.float64 for kind in kinds)
    return numbas_plan(typing, operation, kinds, wide)


def _round_plan(number: Any, digits: Any) -> Plan | None:
    if is_whole(number):
        raise refusal("round of a whole number takes no digits here; use // instead")

    def emit(code: Code, real: Any, count: Any) -> Any:
        pythons, numpys = code.rounded(real, code.whole(count, digits))
        if float in classes_of(number) and may_be_numpys(number):
            code.refuse(code.builder.fcmp_ordered("!=", pythons, numpys), _DISPUTED, ValueError)
        return numpys if may_be_numpys(number) else pythons

    return (types.float64, emit) if plain(number) == types.float64 else None


def _check_operands(code: Code, operation: Any, values: Any, kinds: Any) -> None:
    builder, is_float = code.builder, [not is_whole(kind) for kind in kinds]
    if operation in _DIVISIONS and any(map(may_be_numpys, kinds)):  # numpy would raise nothing
        is_zero = builder.not_(code.cast(values[1], kinds[1], types.boolean))
        code.refuse(is_zero, "division by zero with a number of numpy's", ZeroDivisionError)
    if operation in _COMPARISONS and sum(is_float) == 1:  # Python would not round the whole one
        is_tie = builder.fcmp_ordered("==", *code.reals(values, kinds))
        place = is_float.index(False)
        is_rounded = scalars.is_inexact(builder, code.whole(values[place], kinds[place]))
        code.refuse(builder.and_(is_tie, is_rounded), scalars.INEXACT)
    if operation in (math.floor, math.ceil) and may_be_numpys(kinds[0]) and not is_float[0]:
        is_rounded = scalars.is_inexact(builder, code.whole(values[0], kinds[0]))
        code.refuse(is_rounded, scalars.INEXACT)  # `math` makes a float of numpy's number


def _check_narrower(code: Code, narrower: Any, reals: list[Any]) -> None:
    """Stops if all operands may be of a narrower type, in which the result, given last, is not."""
    builder, operands = code.builder, reals[:-1]
    low, high = (0, 1) if narrower == types.boolean else (narrower.minval, narrower.maxval)
    may_apply = [code.is_within(each, low, high) for each in operands]
    may_apply += [builder.fcmp_ordered("==", n, code.llvm("trunc.f64", n)) for n in operands]
    exact = max(low, 1 - 2**53), min(high, 2**53 - 1)
    agrees = reduce(builder.and_, [code.is_within(each, *exact) for each in reals])
    code.refuse(reduce(builder.and_, may_apply, builder.not_(agrees)), _DISPUTED, ValueError)


def _number_plan(typing: Any, operation: Any, kinds: Any, may_wrap: bool) -> Plan | None:
    """The result has the classes that Python gives, for each mix that the operands may have."""
    classes = set(map(type, numpy_rules.results(operation, kinds)))
    plan = _value_plan(typing, operation, kinds, may_wrap)
    if not (plan and classes and is_number(plan[0])):
        return plan
    kind, emit_value = plan
    result = kind if classes == classes_of(kind) else scalars.type_for(classes)
    narrower = {plain(scalars.type_for([each])) for each in classes} - {plain(result)}
    is_small = isinstance(result, types.Integer) and plain(result) not in (types.int64, NARROW)
    checked = scalars.fitting(result, types.int64) if is_small else result

    def emit(code: Code, *values: Any) -> Any:
        _check_operands(code, operation, values, kinds)
        for operand, given in zip(values, kinds, strict=True):
            if is_small and classes_of(given) == {int}:
                code.cast(operand, given, checked)  # numpy raises if it does not fit
        value = emit_value(code, *values)
        if operation in _ON_WHOLE_NUMBERS:
            for each in sorted(filter(is_whole, narrower), key=str):
                _check_narrower(code, each, code.reals((*values, value), (*kinds, kind)))
        return code.cast(code.cast(value, kind, checked), checked, result)

    return result, emit


def choice(code: Code, condition: Any, values: Any, kinds: Any, result: Any) -> Any:
    """The first of two values or else the second. Only the chosen one has to fit `result`."""
    builder, sides = code.builder, []
    for value, kind, is_chosen in zip(
        values, kinds, (condition, builder.not_(condition)), strict=True
    ):
        if isinstance(result, scalars.Tracked):
            value, kind = builder.select(is_chosen, value, value.type(0)), scalars.unliteral(kind)
        sides.append(code.cast(value, kind, result))
    return builder.select(condition, *sides)


def _extreme_plan(typing: Any, operation: Any, kinds: Any) -> Plan:
    yields: Any = _plan(typing, operator.lt if operation is max else operator.gt, kinds, False)
    result = scalars.either(*kinds)
    return result, lambda code, *values: choice(
        code, yields[1](code, *values), values[::-1], kinds[::-1], result
    )


def _divmod_plan(typing: Any, kinds: Any) -> Plan:
    parts: Any = [_plan(typing, each, kinds, False) for each in (operator.floordiv, operator.mod)]
    result = types.UniTuple(parts[0][0], 2)
    return result, lambda code, *values: code.context.make_tuple(
        code.builder, result, [emit(code, *values) for _, emit in parts]
    )


def _and_not_plan(kinds: Any) -> Plan | None:
    other, inverted = sorted(kinds, key=lambda kind: isinstance(kind, _Inverted))
    if not isinstance(other, types.Boolean):
        return None
    examples = numpy_rules.results(lambda a, b: a & ~b, (other, inverted.truth))
    result = scalars.type_for(map(type, examples))
    return result, lambda code, a, b: code.cast(code.builder.and_(a, b), types.boolean, result)


@register_jitable
def _floor_quotient(a: Any, b: Any) -> Any:
    """In an array numba makes 10 of `1 // 0.1`, which is 9."""
    rough = np.floor(a / b)
    return rough - (rough > (a - a % b) / b + 0.5)


@register_jitable
def _is_long_shift(counts: Any) -> Any:
    return np.any(np.asarray(counts) & ~63)


def _array_plan(typing: Any, operation: Any, kinds: Any, in_place: Any) -> Plan | None:
    arrays = [k for k in kinds if isinstance(k, types.Array) and is_number(k.dtype)]
    dtypes = {np.dtype(each) for kind in arrays for each in classes_of(scalars.element_of(kind))}
    small = sorted(str(each) for each in dtypes if each.kind in "iu" and each != np.int64)
    if small and operation in _ON_WHOLE_NUMBERS:
        raise refusal(f"numpy wraps around in an array of {small[0]}; use .astype(np.int64) first")
    operands, function = tuple(map(widened_type, _stored(kinds))), in_place or operation
    if operation is operator.floordiv and not all(is_whole(getattr(k, "dtype", k)) for k in kinds):
        if in_place:
            raise refusal("//= takes no array of floats here; write `a = a // b`")
        function = _floor_quotient
    if not (plan := numbas_plan(typing, function, kinds, operands)):
        return None
    examples = numpy_rules.results(in_place or operation, kinds)
    result = numpy_rules.result_type(operation.__name__, plan[0], examples)

    def emit(code: Code, *values: Any) -> Any:
        if operation in (operator.lshift, operator.rshift):
            counts = code.cast(values[1], kinds[1], operands[1])
            is_long = code.numbas(_is_long_shift, operands[1:], [counts])
            code.refuse(is_long, "an array is shifted here by 0 to 63 places", ValueError)
        if not (in_place and len(arrays) == 2):
            return code.cast(plan[1](code, *values), plan[0], result)
        # The two may overlap, and numpy reads all before it writes.
        copy = code.numbas(np.copy, kinds[1:], values[1:])
        copied = operands[1].copy(layout="F" if kinds[1].layout == "F" else "C", readonly=False)
        changed = code.numbas(in_place, (operands[0], copied), (values[0], copy))
        code.context.nrt.decref(code.builder, copied, copy)
        return changed

    return result, emit


def _other_plan(typing: Any, operation: Any, kinds: Any) -> Plan | None:
    """Tuples, lists, text and None."""
    if operation not in _COMPARISONS:
        given = (widened_type(plain(k)) if is_number(k) else k for k in kinds)
        return numbas_plan(typing, operation, kinds, tuple(map(types.unliteral, given)))
    operands = tuple(map(widened_type, kinds))
    are_tuples = all(isinstance(kind, types.BaseAnonymousTuple) for kind in kinds)
    if shared := are_tuples and Context(typing).unify_pairs(*kinds):
        operands = shared, shared
    if not (plan := numbas_plan(typing, operation, operands, _stored(operands))):
        return None
    # Which of two tuples is less is what two of their items say, and those may be numpy's.
    by_items = not (are_tuples and operation in (operator.eq, operator.ne))
    is_numpys = by_items and any(map(may_be_numpys, kinds))
    result = scalars.type_for([bool, np.bool]) if is_numpys else plan[0]
    return result, lambda code, *values: plan[1](code, *map(code.cast, values, kinds, operands))


def _plan(typing: Any, operation: Any, kinds: Any, may_wrap: bool) -> Plan | None:
    if operation is operator.invert and isinstance(kinds[0], types.Boolean):
        is_pythons = bool in classes_of(kinds[0])
        result = _Inverted(types.unliteral(kinds[0])) if is_pythons else kinds[0]
        return result, lambda code, truth: code.builder.not_(truth)
    if any(isinstance(kind, _Inverted) for kind in kinds):
        return _and_not_plan(kinds) if operation is operator.and_ else None
    if not all(map(is_number, kinds)):
        return _other_plan(typing, operation, kinds)
    if operation in (min, max):
        return _extreme_plan(typing, operation, kinds)
    if operation is divmod:
        return _divmod_plan(typing, kinds)
    return _number_plan(typing, operation, kinds, may_wrap)


def _beside_float32(kinds: Any) -> Any:
    """numpy first rounds Python's number, which shows in a comparison or a remainder."""
    if types.float32 not in (getattr(kind, "dtype", kind) for kind in kinds):
        return kinds
    return tuple(types.float32 if is_number(k) and not may_be_numpys(k) else k for k in kinds)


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

    def planner(typing: Any, *given: Any) -> Plan | None:
        given = _without_enums(given)
        is_stepwise = operation in (*_COMPARISONS, operator.floordiv, operator.mod, divmod)
        kinds = _beside_float32(given) if is_stepwise else given
        changing = in_place if kinds[0].mutable else None
        if any(isinstance(kind, types.Array) for kind in kinds):
            plan = _array_plan(typing, operation, kinds, changing)
        else:
            plan = _plan(typing, changing or operation, kinds, may_wrap)
        if plan is None:
            return None
        return plan[0], lambda code, *values: plan[1](code, *map(code.cast, values, given, kinds))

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
