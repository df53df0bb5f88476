"""Operations that give the value that Python gives, or raise. `rewriting` puts them in users' code.

Each check is a few instructions that can be vectorized, in a form that LLVM drops when it knows the
operands to be small. Operands other than numbers get numba's own operation.
"""

import math
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from clubs_sim.engine.compiler.internals import TypingError, cgutils, raise_if, signature_of
from clubs_sim.engine.compiler.narrow import NARROW, is_whole
from clubs_sim.engine.compiler.primitives import I1, I64, intrinsic_like

F64 = ir.DoubleType()

TOO_LARGE = "a whole number needs more than 64 bits"
_SMALLEST = I64(-(2**63))
_BITWISE = (operator.and_, operator.or_, operator.xor)
_ROUNDING = (int, round, math.floor, math.ceil, math.trunc)

# `~` of a truth value is -1 or -2 for Python's own, but `not` for numpy's, and here they look
# alike. The two agree only in `a & ~b`, so nothing else takes this type.
_INVERTED = type("Inverted", (types.Type,), {})("~bool")
register_model(type(_INVERTED))(lambda manager, kind: models.PrimitiveModel(manager, kind, I1))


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
        if types.unliteral(kind) == types.uint64:
            self.refuse(self.is_negative(number), TOO_LARGE)
        return number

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
        self.check_quotient(a, b)
        return self.numbas(operator.floordiv, [types.int64] * 2, [a, b]), I1(0)

    def check_quotient(self, a: Any, b: Any) -> None:
        equal = self.builder.icmp_signed
        self.refuse(
            self.builder.and_(equal("==", a, _SMALLEST), equal("==", b, I64(-1))), TOO_LARGE
        )

    def mod(self, a: Any, b: Any) -> tuple[Any, Any]:
        return self.numbas(operator.mod, [types.int64] * 2, [a, b]), I1(0)

    def invert(self, a: Any) -> tuple[Any, Any]:
        return self.builder.not_(a), I1(0)

    def pos(self, a: Any) -> tuple[Any, Any]:
        return a, I1(0)

    def rounded(self, real: Any, digits: Any) -> Any:
        """numba's `round` takes 0.15 * 10 for a tie, though 0.15 is stored as a little less."""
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


def _numpy_type(kinds: Any) -> Any:
    """The small or unsigned type that numpy would keep a result in, if an operand has one."""
    sized = {k for k in kinds if type(k) is types.Integer and k != types.int64}
    return max(sized, key=lambda kind: (kind.bitwidth, kind.signed), default=None)


def _whole_plan(operation: Any, kinds: Any, may_wrap: bool) -> Plan:
    sized = _numpy_type(kinds)

    def emit(code: Code, *values: Any) -> Any:
        low, overflows = _ON_WHOLE_NUMBERS[operation](code, *map(code.whole, values, kinds))
        if not may_wrap:
            code.refuse(overflows, TOO_LARGE)
        if sized is None:
            return low
        under = code.builder.icmp_signed("<", low, I64(sized.minval))
        over = code.builder.icmp_signed(">", low, I64(min(sized.maxval, 2**63 - 1)))
        message = f"a result does not fit numpy's {sized}; put int() around the array's element"
        code.refuse(code.builder.or_(under, over), message)
        return code.context.cast(code.builder, low, types.int64, sized)

    return sized or types.int64, emit


def _numbas_plan(typing: Any, operation: Any, kinds: Any, as_kinds: Any) -> Plan | None:
    """numba's own operation, once the operands are converted to `as_kinds`."""
    signature = typing.resolve_function_type(typing.resolve_value_type(operation), as_kinds, {})

    def emit(code: Code, *values: Any) -> Any:
        args = [
            code.whole(value, kind)
            if to == types.int64
            else code.context.cast(code.builder, value, kind, to)
            for value, kind, to in zip(values, kinds, as_kinds, strict=True)
        ]
        if operation is divmod and as_kinds == (types.int64, types.int64):
            code.check_quotient(*args)
        if operation in _ROUNDING and as_kinds == (types.float64,):
            code.refuse(code.reaches(args[0], 2.0**63), TOO_LARGE)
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
        return _numbas_plan(typing, operation, kinds, kinds)
    if operation is not operator.and_:
        return _numbas_plan(typing, operation, kinds, (types.int64, types.int64))

    def emit(code: Code, *values: Any) -> Any:
        pairs = zip(values, kinds, strict=True)
        low = code.builder.and_(*(code.context.cast(code.builder, *p, types.int64) for p in pairs))
        return code.whole(low, types.uint64) if unsigned else low

    return types.int64, emit


def _plan(typing: Any, operation: Any, kinds: Any, may_wrap: bool) -> Plan | None:
    plain = tuple(map(types.unliteral, kinds))
    if operation is operator.invert and plain == (types.boolean,):
        return _INVERTED, lambda code, truth: code.builder.not_(truth)
    if operation is operator.and_ and set(plain) == {_INVERTED, types.boolean}:
        return types.boolean, lambda code, *truths: code.builder.and_(*truths)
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
        if (
            operation in (operator.eq, operator.ne)
            and NARROW in kinds
            and types.uint64 not in plain
        ):
            return _numbas_plan(typing, operation, kinds, kinds)
    if all(is_whole(kind) or isinstance(kind, types.Float) for kind in kinds):
        whole = types.float64 if operation is operator.pow else types.int64
        wide = tuple(whole if is_whole(kind) else kind for kind in plain)
        return _numbas_plan(typing, operation, kinds, wide)
    arrays = [kind.dtype for kind in kinds if isinstance(kind, types.Array)]
    if (sized := _numpy_type(arrays)) and operation in _ON_WHOLE_NUMBERS:
        raise TypingError(f"numpy wraps around in an array of {sized}; use .astype(np.int64) first")
    return _numbas_plan(typing, operation, kinds, tuple(map(widened_type, plain)))


def _round_plan(number: Any, digits: Any) -> Plan | None:
    if is_whole(number):
        raise TypingError("round of a whole number takes no digits here; use // instead")
    if number != types.float64:
        return None
    return number, lambda code, real, count: code.rounded(real, code.whole(count, digits))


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


def intrinsic_for(
    name: str, arity: int, planner: Callable[..., Plan | None], takes_none: bool = True
) -> Any:
    def define(typing: Any, *given: Any) -> Any:
        kinds = [_operand_type(kind, takes_none) for kind in given]
        plan = planner(typing, *kinds)
        if plan is None:
            return None
        result, emit = plan
        return signature_of(result, *kinds), lambda c, b, _, args: emit(Code(c, b), *args)

    model = [lambda a: None, lambda a, b: None, lambda a, b, c: None][arity - 1]
    model.__name__ = name
    return intrinsic_like(model, define, literals=True)


@cache
def exact(operation: Any, arity: int, in_place: Any = None, may_wrap: bool = False) -> Any:
    """An operator or a built-in function. With `may_wrap`, `masked` must follow."""

    def planner(typing: Any, *kinds: Any) -> Plan | None:
        kinds = _without_enums(kinds)
        plan = _plan(typing, operation, kinds, may_wrap)
        if in_place and kinds[0].mutable:
            return _numbas_plan(typing, in_place, kinds, tuple(map(widened_type, kinds)))
        return plan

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
