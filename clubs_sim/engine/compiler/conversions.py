"""Intrinsics that give a value of a user's in the form that is safe for some use."""

import operator
from itertools import product
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic, register_jitable

from clubs_sim.cards import bits
from clubs_sim.engine.compiler import numpy_rules, scalars
from clubs_sim.engine.compiler.arithmetic import (
    Code,
    Plan,
    choice,
    intrinsic_for,
    numbas_plan,
    planned_like,
    widened_type,
)
from clubs_sim.engine.compiler.inference import Context, check_index
from clubs_sim.engine.compiler.internals import pass_on_stop, refusal
from clubs_sim.engine.compiler.narrow import is_whole
from clubs_sim.engine.compiler.primitives import I1, I64, PRIMITIVES
from clubs_sim.engine.compiler.scalars import is_number, plain, unliteral


def _conversion(kind: Any, to: Any) -> Plan:
    def emit(code: Code, value: Any) -> Any:
        if is_number(kind):
            return code.cast(value, kind, to)
        code.context.nrt.incref(code.builder, kind, value)
        return value

    return to, emit


def _index_plan(_typing: Any, owner: Any, index: Any) -> Plan:
    length = getattr(owner, "python_length", None)

    def seat(code: Code, _owner: Any, value: Any) -> Any:
        builder, place = code.builder, code.whole(value, index)
        place = builder.select(code.is_negative(place), builder.add(place, I64(length)), place)
        code.fail(builder.icmp_unsigned(">=", place, I64(length)), "no such seat", IndexError)
        return place

    check_index(owner, index)
    if length and is_whole(index):
        return types.int64, seat
    counts = isinstance(index, types.Boolean) and not isinstance(owner, types.DictType)
    result, emit = _conversion(index, types.int64 if counts else widened_type(index))
    return result, lambda code, _owner, value: emit(code, value)


def _elements_plan(_typing: Any, kind: Any) -> Plan:
    """For going through an array, whose elements are numpy's numbers."""
    if not isinstance(kind, types.Array):
        return _conversion(kind, kind)
    items = scalars.element_of(kind)
    name = f"{kind} of {items}"  # numba tells iterators apart by name
    marked = types.Array(items, kind.ndim, kind.layout, not kind.mutable, name, kind.aligned)
    return _conversion(kind, marked)


def _numbers_plan(typing: Any, kind: Any) -> Plan:
    """For going through: a by-seat field or a mixed tuple becomes a tuple of one type."""
    length = getattr(kind, "python_length", None)
    if isinstance(kind, types.Array) and kind.ndim == 1:
        return _elements_plan(typing, kind)
    is_mixed = isinstance(kind, types.Tuple | types.NamedTuple) and len(kind)
    shared = types.int64 if length else is_mixed and Context(typing).unify_types(*kind)
    if not shared:
        return _conversion(kind, widened_type(kind))
    result = types.UniTuple(types.unliteral(shared), length or len(kind))

    def emit(code: Code, value: Any) -> Any:
        builder, kinds = code.builder, (kind, types.int64)
        if not length:
            code.context.nrt.incref(builder, kind, value)
            return code.cast(value, kind, result)
        seats = (code.numbas(operator.getitem, kinds, (value, I64(n))) for n in range(length))
        return code.context.make_tuple(builder, result, [builder.zext(s, I64) for s in seats])

    return result, emit


def _sequence_plan(typing: Any, kind: Any) -> Plan:
    """For slicing or unpacking, in which the items of a tuple keep their own types."""
    is_tuple = isinstance(kind, types.BaseTuple)
    return _conversion(kind, kind) if is_tuple else _numbers_plan(typing, kind)


def _by_seat_plan(typing: Any, kind: Any) -> Plan:
    if hasattr(kind, "python_length"):
        return _numbers_plan(typing, kind)
    return _conversion(kind, widened_type(kind))


def _primitive_plan(function: Any, typing: Any, kinds: Any) -> Plan | None:
    """One of `cards.bits`, whose result has the class that it has in Python."""
    if not all(map(is_number, kinds)):
        return None

    def ask(*examples: Any) -> list[Any]:
        return [function(*each) for each in product(*((type(n)(0), n) for n in examples))]

    classes = {type(each) for results in numpy_rules.results(ask, kinds) for each in results}
    if function is bits.where and (classes != {int} or types.uint64 in map(unliteral, kinds)):
        result = scalars.either(*kinds[1:])
        return result, lambda code, condition, *sides: choice(
            code, code.cast(condition, kinds[0], types.boolean), sides, kinds[1:], result
        )
    operands = tuple(
        types.int64 if plain(unliteral(k)) == types.uint64 else plain(k) for k in kinds
    )
    plan = numbas_plan(typing, PRIMITIVES[function], kinds, operands)
    if not plan:
        return None
    kind, emit_primitive = plan
    result = kind if classes == {int} or not is_number(kind) else scalars.type_for(classes)

    def emit(code: Code, *values: Any) -> Any:
        if function in (bits.bit_count, bits.top_bit):
            is_negative = code.is_negative(code.whole(values[0], kinds[0]))
            code.refuse(is_negative, "a set of cards is negative", ValueError)
        elif function is bits.bottom_bit:
            code.refuse(code.neg(code.whole(values[0], kinds[0]))[1], scalars.TOO_LARGE)
        return code.cast(emit_primitive(code, *values), kind, result)

    return result, emit


def _bound_plan(_typing: Any, _kind: Any) -> Plan:
    def emit(code: Code, is_bound: Any) -> Any:
        code.fail(code.builder.not_(is_bound), "a variable has no value yet", UnboundLocalError)
        return is_bound

    return types.boolean, emit


def _filled_plan(_typing: Any, kind: Any) -> Plan:
    """For `std` and `var` of an empty array, numba raises where numpy does not."""

    def emit(code: Code, value: Any) -> Any:
        size = code.numbas(np.size, [kind], [value])
        code.refuse(code.builder.icmp_signed("==", size, I64(0)), "the array is empty", ValueError)
        return _conversion(kind, kind)[1](code, value)

    return kind, emit


def _instance_plan(typing: Any, kind: Any, wanted: Any) -> Plan | None:
    """numba answers `isinstance` by how a number is stored."""
    if not is_number(kind):
        return numbas_plan(typing, isinstance, (kind, wanted), (kind, wanted))
    listed = wanted if isinstance(wanted, types.BaseTuple) else [wanted]
    classes = tuple(getattr(k, "typing_key", None) or np.dtype(str(k.dtype)).type for k in listed)
    answer, *others = {issubclass(each, classes) for each in scalars.classes_of(kind)}
    if others:
        raise refusal("compiled code cannot tell this number's class")
    return types.boolean, lambda *_: I1(answer)


@register_jitable
def _may_truncate(array: Any, stored: Any) -> Any:
    return np.any(np.asarray(stored) % 1 > 0) and not np.any(array % 1)


def _stored_plan(_typing: Any, owner: Any, kind: Any) -> Plan:
    result, convert = _conversion(kind, widened_type(kind))

    def emit(code: Code, target: Any, value: Any) -> Any:
        if isinstance(owner, scalars.MixedArray) and not is_whole(kind):
            truncates = code.numbas(_may_truncate, (plain(owner), plain(kind)), (target, value))
            message = "this array may be one of whole numbers; make it with dtype=float"
            code.refuse(truncates, message, ValueError)
        return convert(code, value)

    return result, emit


widened = intrinsic_for("widened", 1, lambda _, kind: _conversion(kind, widened_type(kind)))
as_numbers = intrinsic_for("as_numbers", 1, _numbers_plan)
as_elements = intrinsic_for("as_elements", 1, _elements_plan)
as_sequence = intrinsic_for("as_sequence", 1, _sequence_plan)
as_seats = intrinsic_for("as_seats", 1, _by_seat_plan)
as_index = intrinsic_for("as_index", 2, _index_plan)
as_filled = intrinsic_for("as_filled", 1, _filled_plan)
as_stored = intrinsic_for("as_stored", 2, _stored_plan)
is_instance = intrinsic_for("is_instance", 2, _instance_plan)
require_bound = intrinsic_for("require_bound", 1, _bound_plan)

CHECKED_PRIMITIVES = {
    each: planned_like(each, lambda typing, *kinds, each=each: _primitive_plan(each, typing, kinds))
    for each in PRIMITIVES
    if each.__module__ == bits.__name__ and each not in (bits.foul, bits.fair, bits.wide_product)
}


@intrinsic
def unless_stopped(_typing: Any) -> Any:
    return types.none(), lambda context, builder, *_: pass_on_stop(context, builder)


@intrinsic
def store_number(_typing: Any, address: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        builder.store(args[1], builder.inttoptr(args[0], I64.as_pointer()))
        return context.get_dummy_value()

    return types.none(types.int64, types.int64), emit
