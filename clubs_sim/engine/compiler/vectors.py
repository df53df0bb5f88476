"""Machine code for the fixed-point arithmetic of `engine.layers`, one strip of lanes at a time."""

from typing import Any

from llvmlite import ir
from numba import types

from clubs_sim.engine import layers
from clubs_sim.engine.compiler.internals import cgutils
from clubs_sim.engine.compiler.primitives import I32, I64, converted, primitive
from clubs_sim.model.layout import STRIP

_SHORTS = ir.VectorType(ir.IntType(16), STRIP)
_LONGS = ir.VectorType(I32, STRIP)


def _data(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return context.make_array(kind)(context, builder, array).data


@primitive(layers.store_column, lambda rows, lane, values: types.none)
def _store_column(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    rows, _, kinds = signature.args
    data = _data(context, builder, rows, args[0])
    values = converted(context, builder, kinds, cgutils.unpack_tuple(builder, args[2]), rows.dtype)
    for row, value in enumerate(values):
        start = builder.gep(data, [I64(row * STRIP)], inbounds=True)
        builder.store(value, builder.gep(start, [args[1]], inbounds=True))
    return context.get_dummy_value()


def _broadcast(builder: Any, weights: Any, index: Any) -> Any:
    """Each weight is stored twice in 32 bits, because those broadcast straight from memory."""
    pairs = ir.VectorType(I32, STRIP // 2)
    word = builder.load(builder.gep(weights, [index], inbounds=True))
    single = builder.insert_element(pairs(ir.Undefined), word, I32(0))
    return builder.bitcast(builder.shuffle_vector(single, single, pairs(None)), _SHORTS)


def _high_product(builder: Any, first: Any, second: Any) -> Any:
    product = builder.mul(builder.sext(first, _LONGS), builder.sext(second, _LONGS))
    return builder.trunc(builder.ashr(product, _LONGS([16] * STRIP)), _SHORTS)


def _layer(hidden: bool, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    weights = builder.inttoptr(args[0], I32.as_pointer())
    inputs, outputs = (
        builder.bitcast(_data(context, builder, signature.args[n], args[n]), _SHORTS.as_pointer())
        for n in (1, 3)
    )
    width, height = converted(context, builder, signature.args[2::2], args[2::2])
    group = I64(layers.GROUP)
    sums = [cgutils.alloca_once(builder, _SHORTS) for _ in range(layers.GROUP)]
    with cgutils.for_range_slice(builder, I64(0), height, group) as (first, _):
        start = builder.mul(first, builder.add(width, I64(1)))
        for offset, total in enumerate(sums):
            builder.store(_broadcast(builder, weights, builder.add(start, I64(offset))), total)
        with cgutils.for_range(builder, width) as loop:
            values = builder.load(builder.gep(inputs, [loop.index]), align=2)
            line = builder.add(start, builder.mul(builder.add(loop.index, I64(1)), group))
            for offset, total in enumerate(sums):
                weight = _broadcast(builder, weights, builder.add(line, I64(offset)))
                term = (
                    builder.mul(values, weight)
                    if hidden
                    else _high_product(builder, values, weight)
                )
                builder.store(builder.add(builder.load(total), term), total)
        for offset, total in enumerate(sums):
            value, zero = builder.load(total), _SHORTS(None)
            if hidden:
                value = builder.select(builder.icmp_signed(">", value, zero), value, zero)
            builder.store(value, builder.gep(outputs, [builder.add(first, I64(offset))]), align=2)
    return context.get_dummy_value()


def _layer_type(weights: Any, inputs: Any, width: Any, outputs: Any, height: Any) -> Any:
    return types.none


primitive(layers.hidden_layer, _layer_type)(lambda *call: _layer(True, *call))
primitive(layers.output_layer, _layer_type)(lambda *call: _layer(False, *call))
