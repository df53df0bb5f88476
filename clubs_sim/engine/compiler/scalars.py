"""numba types that know which classes a number may have in Python.

numba has one type for `float` and `np.float64`, and makes a float of what may be an `int`. But the
classes behave differently: `+` of numpy's truth values is `or`. So in a user's code `boolean`,
`int64` and `float64` stand for Python's own classes, and a *tracked* type stands for numpy's or for
a choice of several. It is stored as the plain type that holds them all, if that loses nothing.
"""

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import box, lower_cast, register_model, unbox

from clubs_sim.engine.compiler.internals import Conversion, cgutils, overriding, stop_if

Classes = frozenset[type]

TOO_LARGE = "a whole number needs more than 64 bits"
INEXACT = "a whole number, such as a set of cards, is mixed with floats and is too large for one"

_PYTHONS = {bool: types.boolean, int: types.int64, float: types.float64}
_OF_PYTHONS = {kind: each for each, kind in _PYTHONS.items()}
_I64, _F64 = ir.IntType(64), ir.DoubleType()


def _stored_as(each: type) -> Any:
    return _PYTHONS.get(each) or getattr(types, np.dtype(each).name)


@overriding
class Tracked(types.Type):
    def __init__(self, classes: Classes, stored: Any) -> None:
        names = sorted(f"{each.__module__}.{each.__name__}" for each in classes)
        self.__dict__.update(vars(stored))
        types.Type.__init__(self, f"{stored}<{'|'.join(names)}>")
        self.classes, self.stored = classes, stored

    def __str__(self) -> str:
        return str(self.stored)  # numba finds a type's numpy dtype by this

    def __format__(self, _format: str) -> str:
        return str(self.name)  # and tells the iterators of dicts apart by this

    def can_convert_to(self, context: Any, other: Any) -> Any:
        conversion = context.can_convert(self.stored, other)
        return conversion and max(conversion, Conversion.promote)

    def unify(self, _context: Any, other: Any) -> Any:
        return either(self, other) if is_number(other) else None


class _Boolean(Tracked, types.Boolean): ...


class _Integer(Tracked, types.Integer): ...


class _Float(Tracked, types.Float): ...


_TRACKED = {types.Boolean: _Boolean, types.Integer: _Integer, types.Float: _Float}


class MixedArray(types.Array):
    """numpy's array may have a narrower dtype, as when it is made of numbers that may be whole."""

    def __init__(self, stored: Any, items: Any) -> None:
        name = f"{stored} or of {items}"
        super().__init__(stored.dtype, stored.ndim, stored.layout, not stored.mutable, name)
        self.stored, self.items = stored, items

    key = property(lambda self: self.name)


class PlainList(types.List):
    """A list of tracked numbers, as numpy's functions are shown it."""

    def __init__(self, given: Any) -> None:
        super().__init__(plain(given.dtype))
        self.stored = types.List(self.dtype)

    def __unliteral__(self) -> Any:
        return self


for _each in (*_TRACKED.values(), MixedArray, PlainList):
    register_model(_each)(lambda manager, kind: manager.lookup(kind.stored))
for _pair in ((MixedArray, MixedArray), (MixedArray, types.Array), (types.List, PlainList)):
    lower_cast(*_pair)(lambda _context, _builder, _source, _target, value: value)
box(_Float)(lambda kind, value, boxer: boxer.box(kind.stored, value))
unbox(_Float)(lambda kind, value, unboxer: unboxer.unbox(kind.stored, value))


def tracked(classes: Iterable[type], stored: Any) -> Any:
    return _TRACKED[type(stored)](frozenset(classes), stored)


def is_number(kind: Any) -> bool:
    return isinstance(kind, types.Boolean | types.Integer | types.Float | types.IntEnumMember)


def classes_of(kind: Any) -> Classes:
    if isinstance(kind, Tracked):
        return kind.classes
    if isinstance(kind, types.Literal):
        return frozenset([type(kind.literal_value)])
    kind = kind.dtype if isinstance(kind, types.IntEnumMember) else kind
    if type(kind) not in _TRACKED:  # a narrow number
        return frozenset([int])
    return frozenset([_OF_PYTHONS.get(kind) or np.dtype(str(kind)).type])


def type_for(classes: Iterable[type]) -> Any:
    """The type of a number that has any one of these classes."""
    classes = frozenset(each if each in _PYTHONS else np.dtype(each).type for each in classes)
    stored, *others = kinds = set(map(_stored_as, classes))
    if others:
        stored = types.float64 if any(isinstance(k, types.Float) for k in kinds) else types.int64
    return stored if classes == classes_of(stored) else tracked(classes, stored)


def either(*kinds: Any) -> Any:
    return type_for(frozenset().union(*map(classes_of, kinds)))


def _mapped(kind: Any, change: Any) -> Any:
    """Change the type of a number, also within tuples and lists."""
    if isinstance(kind, types.BaseTuple):
        items = [_mapped(each, change) for each in kind]
        named = getattr(kind, "instance_class", None)
        return kind if items == list(kind) else types.BaseTuple.from_types(items, named)
    if isinstance(kind, types.List):
        return kind.copy(dtype=_mapped(kind.dtype, change))
    if isinstance(kind, types.Optional):
        return types.Optional(_mapped(kind.type, change))
    return change(kind) if is_number(kind) else kind


def plain(kind: Any) -> Any:
    """What numba's library takes it for. The machine code for both is the same."""
    if isinstance(kind, MixedArray):
        return kind.stored
    return _mapped(kind, lambda number: getattr(number, "stored", number))


def element_of(array: Any) -> Any:
    return array.items if isinstance(array, MixedArray) else from_numpy(array.dtype)


def from_numpy(kind: Any) -> Any:
    def numpys(number: Any) -> Any:
        return type_for(np.dtype(each).type for each in classes_of(number))

    return _mapped(kind, numpys)


def may_be_numpys(kind: Any) -> bool:
    return bool(kind != _mapped(kind, lambda k: k if classes_of(k) <= {*_PYTHONS} else types.none))


def of_value(value: Any, kind: Any) -> Any:
    """The type of a constant, to which numba gives the type `kind`."""
    if isinstance(value, tuple) and isinstance(kind, types.BaseTuple):
        items = list(map(of_value, value, kind))
        return kind if items == list(kind) else types.BaseTuple.from_types(items, type(value))
    return from_numpy(kind) if isinstance(value, np.generic) else kind


def unliteral(kind: Any) -> Any:
    """A constant of all 64 bits is stored as numpy's `uint64`, but remains an `int`."""
    if isinstance(kind, types.IntegerLiteral) and not kind.signed:
        return tracked([int], types.uint64)
    return types.unliteral(kind)


def fitting(dtype: Any, kind: Any) -> Any:
    """What a number is cast to on its way into numpy's `dtype`, to stop if it does not fit."""
    if isinstance(dtype, types.Integer) and unliteral(kind) != dtype:
        return tracked(classes_of(from_numpy(dtype)), dtype)
    return kind


def is_inexact(builder: Any, number: Any) -> Any:
    """Whether a float would round this `int64`, whose bits then span more than 53 places."""
    size = builder.select(builder.icmp_signed("<", number, _I64(0)), builder.neg(number), number)
    lowest = builder.and_(size, builder.neg(size))
    is_large = builder.icmp_unsigned(">", builder.add(number, _I64(2**53)), _I64(2**54))
    spans = builder.icmp_unsigned(">=", builder.lshr(size, _I64(53)), lowest)
    return builder.and_(is_large, spans)


def _cast(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    """Stops where a tracked type cannot hold the value."""
    if isinstance(source, types.IntEnumMember):
        source = source.dtype
    elif isinstance(source, types.Literal):
        value = context.get_constant_generic(builder, source.literal_type, source.literal_value)
    source, stored = plain(types.unliteral(source)), plain(target)
    if isinstance(target, Tracked) and isinstance(source, types.Integer) and source != stored:
        number = context.cast(builder, value, source, types.int64)
        if source == types.uint64:
            too_large = builder.icmp_signed("<", number, _I64(0))
            stop_if(context, builder, too_large, OverflowError, TOO_LARGE)
        if isinstance(stored, types.Float):
            stop_if(context, builder, is_inexact(builder, number), OverflowError, INEXACT)
        elif stored not in (types.int64, types.boolean):
            under = builder.icmp_signed("<", number, _I64(stored.minval))
            over = builder.icmp_signed(">", number, _I64(min(stored.maxval, 2**63 - 1)))
            message = f"a number does not fit numpy's {stored}; put int() around numpy's number"
            stop_if(context, builder, builder.or_(under, over), OverflowError, message)
    elif isinstance(target, _Integer) and isinstance(source, types.Float):
        real = context.cast(builder, value, source, types.float64)
        size = builder.select(builder.fcmp_ordered("<", real, _F64(0)), builder.fneg(real), real)
        too_large = builder.fcmp_unordered(">=", size, _F64(2.0**63))
        stop_if(context, builder, too_large, OverflowError, TOO_LARGE)
        return _cast(context, builder, types.int64, target, builder.fptosi(real, _I64))
    return context.cast(builder, value, source, stored)


@lower_cast(types.Array, MixedArray)
def _cast_array(context: Any, builder: Any, source: Any, _target: Any, value: Any) -> Any:
    def may_have_lost_bits(array: Any) -> Any:
        return np.any((array >= 2.0**53) & (array < 2.0**63))

    if source.dtype == types.float64:
        lost = context.compile_internal(builder, may_have_lost_bits, types.boolean(source), [value])
        stop_if(context, builder, lost, OverflowError, INEXACT)
    return value


@lower_cast(types.BaseNamedTuple, types.BaseTuple)
def _cast_named_tuple(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    items = zip(cgutils.unpack_tuple(builder, value), source, target, strict=True)
    return context.make_tuple(builder, target, [context.cast(builder, *each) for each in items])


_CONSTANTS = types.BooleanLiteral, types.IntegerLiteral, types.IntEnumMember
for _pair in (
    *product((*_TRACKED, *_TRACKED.values(), *_CONSTANTS), _TRACKED.values()),
    *product(_TRACKED.values(), _TRACKED),
):
    lower_cast(*_pair)(_cast)
