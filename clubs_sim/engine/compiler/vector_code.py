"""Machine code for `engine.vectors`."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from clubs_sim.engine import vectors
from clubs_sim.engine.compiler.memory_code import data_of, repeated
from clubs_sim.engine.compiler.narrow import is_whole
from clubs_sim.engine.compiler.primitives import I32, converted, primitive


class _OfWidth(types.Type):
    def __init__(self, number: Any, width: int) -> None:
        self.number, self.width = number, width
        super().__init__(f"{type(self).__name__}[{width} x {number}]")

    @property
    def llvm(self) -> Any:
        is_float = isinstance(self.number, types.Float)
        element = ir.FloatType() if is_float else ir.IntType(self.number.bitwidth)
        return ir.VectorType(element, self.width)


class VectorType(_OfWidth):
    pass


class VectorsType(_OfWidth):
    pass


@register_model(VectorType)
@register_model(VectorsType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _OfWidth) -> None:
        is_memory = isinstance(kind, VectorsType)
        super().__init__(manager, kind, kind.llvm.as_pointer() if is_memory else kind.llvm)


def _vectors_type(place: Any, kind: Any, width: Any) -> Any:
    is_constant = isinstance(width, types.IntegerLiteral)
    return VectorsType(kind.dtype, width.literal_value) if is_constant else None


@primitive(vectors.vectors_at, _vectors_type)
def _vectors_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    pointer = signature.return_type.llvm.as_pointer()
    if is_whole(signature.args[0]):
        return builder.inttoptr(args[0], pointer)
    return builder.bitcast(data_of(context, builder, signature.args[0], args[0]), pointer)


@type_callable(operator.getitem)
def _row_type(_context: Any) -> Any:
    def typer(rows: Any, row: Any) -> Any:
        fits = isinstance(rows, VectorsType) and is_whole(row)
        return VectorType(rows.number, rows.width) if fits else None

    return typer


@type_callable(operator.setitem)
def _store_type(_context: Any) -> Any:
    def typer(rows: Any, row: Any, value: Any) -> Any:
        fits = isinstance(rows, VectorsType) and value == VectorType(rows.number, rows.width)
        return types.none if fits else None

    return typer


def _row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.gep(args[0], converted(context, builder, signature.args[1:2], args[1:2]))


@lower_builtin(operator.getitem, VectorsType, types.Integer)
def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(_row(context, builder, signature, args), align=2)


@lower_builtin(operator.setitem, VectorsType, types.Integer, VectorType)
def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    builder.store(args[2], _row(context, builder, signature, args), align=2)
    return context.get_dummy_value()


def _picked(builder: Any, vector: Any, places: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(I32, len(places))(list(places)))


def _sum(builder: Any, first: Any, second: Any) -> Any:
    if isinstance(first.type.element, ir.FloatType):
        return builder.fadd(first, second, flags=["contract"])
    return builder.add(first, second)


def _arithmetic_type(_context: Any) -> Any:
    def typer(first: Any, second: Any) -> Any:
        fits = second == first or isinstance(second, types.Float)
        return first if isinstance(first, VectorType) and fits else None

    return typer


for _operation in (operator.add, operator.iadd, operator.mul):
    type_callable(_operation)(_arithmetic_type)


@lower_builtin(operator.add, VectorType, VectorType)
@lower_builtin(operator.iadd, VectorType, VectorType)
def _add(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return _sum(builder, *args)


@lower_builtin(operator.mul, VectorType, types.Float)
def _scale(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    [factor] = converted(context, builder, signature.args[1:], args[1:], types.float32)
    factors = repeated(builder, factor, signature.return_type.width)
    return builder.fmul(args[0], factors, flags=["contract"])


primitive(vectors.zeros_like, lambda vector: vector)(lambda *call: call[-1][0].type(None))


@primitive(vectors.if_positive, lambda gate, vector: vector)
def _if_positive(_context: Any, builder: Any, signature: Any, args: Any) -> Any:
    is_float, zeros = isinstance(signature.args[0].number, types.Float), args[0].type(None)
    compare = builder.fcmp_ordered if is_float else builder.icmp_signed
    return builder.select(compare(">", args[0], zeros), args[1], zeros)


def _folded(builder: Any, vector: Any, width: int) -> Any:
    while (half := vector.type.count // 2) >= width:
        low, high = (_picked(builder, vector, range(start, start + half)) for start in (0, half))
        vector = _sum(builder, low, high)
    return vector


def _pair_products(builder: Any, first: Any, second: Any) -> Any:
    """In the form that LLVM makes one instruction of."""
    width = first.type.count
    products = builder.mul(*(builder.sext(v, ir.VectorType(I32, width)) for v in (first, second)))
    return builder.add(*(_picked(builder, products, range(start, width, 2)) for start in (0, 1)))


@primitive(vectors.float_dot, lambda first, second: types.float32)
def _float_dot(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.extract_element(_folded(builder, builder.fmul(*args), 1), I32(0))


@primitive(vectors.dot_in_parts, lambda first, second: VectorType(types.int32, vectors.GROUP))
def _dot_in_parts(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return _folded(builder, _pair_products(builder, *args), vectors.GROUP)


def _added_twice(builder: Any, four: Any, *patterns: list[int]) -> Any:
    """Halve four vectors to one. Each step adds the numbers at some places to those next along."""
    for places in patterns:
        distance = min(set(range(vectors.GROUP)) - set(places))
        masks = [[place + step for place in places] for step in (0, distance)]
        masks = [ir.VectorType(I32, vectors.GROUP)(mask) for mask in masks]
        four = [
            builder.add(*(builder.shuffle_vector(first, second, mask) for mask in masks))
            for first, second in zip(four[::2], four[1::2], strict=True)
        ]
    return four[0]


# These shuffles stay within 128 bits, or move them whole, which every processor does quickly.
@primitive(vectors.part_totals, lambda a, b, c, d: a)
def _part_totals(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    fours, other = range(0, vectors.GROUP, 4), vectors.GROUP
    singly = [start + place for start in fours for place in (0, other, 1, other + 1)]
    in_twos = [start + place for start in fours for place in (0, 1, other, other + 1)]
    return _added_twice(builder, args, singly, in_twos)


@primitive(vectors.totals, lambda a, b, c, d: a)
def _totals(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    even_fours = [place for place in range(2 * vectors.GROUP) if place & 4 == 0]
    return _added_twice(builder, args, even_fours, even_fours)


@primitive(vectors.times_pair, lambda pairs, pair: VectorType(types.int32, pairs.width // 2))
def _times_pair(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    [pair] = converted(context, builder, signature.args[1:], args[1:], types.int32)
    pairs = builder.bitcast(repeated(builder, pair, signature.return_type.width), args[0].type)
    return _pair_products(builder, args[0], pairs)


@primitive(vectors.shortened, lambda vector, shift: VectorType(types.int16, vector.width))
def _shortened(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    [shift] = converted(context, builder, signature.args[1:], args[1:], types.int32)
    shifted = builder.ashr(args[0], repeated(builder, shift, signature.return_type.width))
    return builder.trunc(shifted, signature.return_type.llvm)


@primitive(vectors.prefer_wide_vectors, lambda: types.none)
def _prefer_wide_vectors(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
    set.add(
        builder.function.attributes, '"prefer-vector-width"="512"'
    )  # llvmlite has no name for it
    return context.get_dummy_value()
