"""Intrinsics that give a value of a user's in the form that is safe for some use."""

import operator
from typing import Any

from numba import types
from numba.extending import intrinsic

from clubs_sim.engine.compiler.arithmetic import Code, Plan, intrinsic_for, widened_type
from clubs_sim.engine.compiler.internals import cgutils
from clubs_sim.engine.compiler.narrow import is_whole
from clubs_sim.engine.compiler.primitives import I64


def _conversion(kind: Any, to: Any) -> Plan:
    def emit(code: Code, value: Any) -> Any:
        if to != kind:
            return code.whole(value, kind)
        code.context.nrt.incref(code.builder, kind, value)
        return value

    return to, emit


def _index_plan(_typing: Any, owner: Any, index: Any) -> Plan:
    length = getattr(owner, "python_length", None)

    def seat(code: Code, _owner: Any, value: Any) -> Any:
        builder, place = code.builder, code.whole(value, index)
        place = builder.select(code.is_negative(place), builder.add(place, I64(length)), place)
        code.refuse(builder.icmp_unsigned(">=", place, I64(length)), "no such seat", IndexError)
        return place

    if length and is_whole(index):
        return types.int64, seat
    counts = isinstance(index, types.Boolean) and not isinstance(owner, types.Array)
    result, emit = _conversion(index, types.int64 if counts else widened_type(index))
    return result, lambda code, _owner, value: emit(code, value)


def _card_set_plan(_typing: Any, kind: Any) -> Plan:
    def emit(code: Code, value: Any) -> Any:
        cards = code.whole(value, kind)
        code.refuse(code.is_negative(cards), "a set of cards is negative", ValueError)
        return cards

    return (types.int64, emit) if is_whole(kind) else _conversion(kind, kind)


def _operand_plan(_typing: Any, kind: Any) -> Plan:
    return _conversion(kind, types.int64 if types.unliteral(kind) == types.uint64 else kind)


def _numbers_plan(_typing: Any, kind: Any) -> Plan:
    """A by-seat field, or a tuple that mixes kinds of whole numbers, becomes a tuple of ints."""
    length = getattr(kind, "python_length", None)
    if not length and not (isinstance(kind, types.Tuple) and kind and all(map(is_whole, kind))):
        return _conversion(kind, types.int64 if is_whole(kind) else kind)
    result = types.UniTuple(types.int64, length or len(kind))

    def emit(code: Code, value: Any) -> Any:
        builder, kinds = code.builder, (kind, types.int64)
        if length:
            seats = (code.numbas(operator.getitem, kinds, (value, I64(n))) for n in range(length))
            items = [builder.zext(word, I64) for word in seats]
        else:
            items = list(map(code.whole, cgutils.unpack_tuple(builder, value), kind))
        return code.context.make_tuple(builder, result, items)

    return result, emit


def _bound_plan(_typing: Any, _kind: Any) -> Plan:
    def emit(code: Code, is_bound: Any) -> Any:
        code.refuse(code.builder.not_(is_bound), "a variable has no value yet", UnboundLocalError)
        return is_bound

    return types.boolean, emit


widened = intrinsic_for("widened", 1, lambda _, kind: _conversion(kind, widened_type(kind)))
as_signed = intrinsic_for("as_signed", 1, _operand_plan)
as_numbers = intrinsic_for("as_numbers", 1, _numbers_plan)
as_index = intrinsic_for("as_index", 2, _index_plan)
as_card_set = intrinsic_for("as_card_set", 1, _card_set_plan)
require_bound = intrinsic_for("require_bound", 1, _bound_plan)


@intrinsic
def store_number(_typing: Any, address: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        builder.store(args[1], builder.inttoptr(args[0], I64.as_pointer()))
        return context.get_dummy_value()

    return types.none(types.int64, types.int64), emit
