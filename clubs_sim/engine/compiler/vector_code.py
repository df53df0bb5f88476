"""Machine code for `engine.vectors`."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from clubs_sim.engine import vectors
from clubs_sim.engine.compiler.internals import cgutils
from clubs_sim.engine.compiler.memory_code import data_of, repeated
from clubs_sim.engine.compiler.narrow import is_whole
from clubs_sim.engine.compiler.primitives import I32, I64, converted, primitive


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


# Each step halves the vectors, by adding the numbers at some places to those so far along. These
# shuffles stay within 128 bits, or move them whole, which every processor does quickly.
_HALVINGS = (
    ((0, 8, 1, 9, 4, 12, 5, 13), 2),
    ((0, 1, 8, 9, 4, 5, 12, 13), 2),
    ((0, 1, 2, 3, 8, 9, 10, 11), 4),
)


@primitive(vectors.totals, lambda parts: parts[0])
def _totals(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    parts = cgutils.unpack_tuple(builder, args[0])
    for places, distance in _HALVINGS:
        masks = [[place + step for place in places] for step in (0, distance)]
        masks = [ir.VectorType(I32, vectors.GROUP)(mask) for mask in masks]
        parts = [
            builder.add(*(builder.shuffle_vector(first, second, mask) for mask in masks))
            for first, second in zip(parts[::2], parts[1::2], strict=True)
        ]
    return parts[0]


@primitive(vectors.paired, lambda values, _: types.UniTuple(types.int64, (len(values) + 1) // 2))
def _paired(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    values = converted(context, builder, signature.args[0], cgutils.unpack_tuple(builder, args[0]))
    [levels] = converted(context, builder, signature.args[1:], args[1:])
    digits = [builder.urem(value, levels) for value in (*values, I64(0))]
    pairs = zip(digits[::2], digits[1::2], strict=False)
    numbers = [builder.add(builder.mul(high, levels), low) for high, low in pairs]
    return context.make_tuple(builder, signature.return_type, numbers)


@primitive(vectors.row_offsets, lambda values, *_: types.UniTuple(types.int64, len(values)))
def _row_offsets(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    values = converted(context, builder, signature.args[0], cgutils.unpack_tuple(builder, args[0]))
    levels, row_bytes = converted(context, builder, signature.args[1:], args[1:])
    offsets = [builder.mul(builder.urem(value, levels), row_bytes) for value in values]
    return context.make_tuple(builder, signature.return_type, offsets)


@primitive(vectors.loaded_vector, lambda address, like: like)
def _loaded_vector(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.load(builder.inttoptr(args[0], args[1].type.as_pointer()), align=2)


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
