"""Machine code for `engine.memory`."""

import operator
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from clubs_sim.engine import memory
from clubs_sim.engine.compiler.internals import cgutils
from clubs_sim.engine.compiler.narrow import NARROW, is_whole
from clubs_sim.engine.compiler.primitives import I32, I64, converted, primitive
from clubs_sim.model.layout import ROW_LENGTH


class MemoryType(types.Type):
    def __init__(self, dtype: Any, in_block: bool = False) -> None:
        self.dtype, self.in_block = dtype, in_block
        super().__init__(f"{'Row' if in_block else 'Memory'}[{dtype}]")


@register_model(MemoryType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: MemoryType) -> None:
        super().__init__(manager, kind, manager.lookup(kind.dtype).get_data_type().as_pointer())


def memory_of(number: type) -> MemoryType:
    return MemoryType(numba.from_dtype(number))


def tagged(access: Any, in_block: bool) -> Any:
    """Tell LLVM that a load or a store inside a block never meets one outside."""
    module = access.module
    root = module.add_metadata(["clubs-sim"])
    region = module.add_metadata(["block" if in_block else "memory", root, I64(0)])
    access.set_metadata("tbaa", module.add_metadata([region, region, I64(0)]))
    return access


def data_of(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """The pointer to some memory, or to an array's numbers."""
    is_array = isinstance(kind, types.Array)
    return context.make_array(kind)(context, builder, value).data if is_array else value


def repeated(builder: Any, number: Any, width: int) -> Any:
    single = builder.insert_element(ir.VectorType(number.type, 1)(None), number, I32(0))
    return builder.shuffle_vector(single, single, ir.VectorType(I32, width)(None))


def _place(context: Any, builder: Any, signature: Any, args: Any, first: int = 0) -> Any:
    """The pointer for two arguments in a row: some memory, and an index."""
    data = data_of(context, builder, signature.args[first], args[first])
    index = context.cast(builder, args[first + 1], signature.args[first + 1], types.int64)
    return builder.gep(data, [index], inbounds=True)


def _store(builder: Any, kind: Any, value: Any, place: Any) -> Any:
    return tagged(builder.store(value, place), getattr(kind, "in_block", False))


@primitive(memory.scratch, lambda length, kind: MemoryType(kind.dtype))
def _scratch(context: Any, builder: Any, signature: Any, _args: Any) -> Any:
    number = context.get_data_type(signature.return_type.dtype)
    data = cgutils.alloca_once(builder, number, size=signature.args[0].literal_value)
    data.align = 64
    return data


@primitive(memory.memory_at, lambda address, kind: MemoryType(kind.dtype))
def _memory_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.inttoptr(args[0], context.get_value_type(signature.return_type))


def _row_type(block: Any, _row: Any) -> Any:
    return MemoryType(types.Integer.from_bitwidth(block.layout.word_bits, signed=False), True)


@primitive(memory.row_of, _row_type)
def _row_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    [row] = converted(context, builder, signature.args[1:], args[1:])
    words = builder.inttoptr(args[0], context.get_value_type(signature.return_type))
    return builder.gep(words, [builder.mul(row, I64(ROW_LENGTH))], inbounds=True)


primitive(memory.onward, lambda numbers, start: numbers)(_place)


@type_callable(operator.getitem)
def _number_type(_context: Any) -> Any:
    def typer(numbers: Any, index: Any) -> Any:
        fits = isinstance(numbers, MemoryType) and is_whole(index)
        return numbers.dtype(numbers, types.int64) if fits else None

    return typer


@type_callable(operator.setitem)
def _store_type(_context: Any) -> Any:
    def typer(numbers: Any, index: Any, value: Any) -> Any:
        fits = isinstance(numbers, MemoryType) and is_whole(index)
        return types.none(numbers, types.int64, types.unliteral(value)) if fits else None

    return typer


@lower_builtin(operator.getitem, MemoryType, types.int64)
def _get_number(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    number = builder.load(_place(context, builder, signature, args))
    return tagged(number, signature.args[0].in_block)


@lower_builtin(operator.setitem, MemoryType, types.int64, types.Any)
def _set_number(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    [value] = converted(context, builder, signature.args[2:], args[2:], kind.dtype)
    _store(builder, kind, value, _place(context, builder, signature, args))
    return context.get_dummy_value()


def _spaced(builder: Any, first: Any, step: Any, count: int) -> list[Any]:
    return [builder.gep(first, [builder.mul(I64(n), step)], inbounds=True) for n in range(count)]


@primitive(memory.store_spaced, lambda numbers, start, step, values: types.none)
def _store_spaced(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind, *_, kinds = signature.args
    [step] = converted(context, builder, signature.args[2:3], args[2:3])
    values = converted(context, builder, kinds, cgutils.unpack_tuple(builder, args[3]), kind.dtype)
    places = _spaced(builder, _place(context, builder, signature, args), step, len(values))
    for value, place in zip(values, places, strict=True):
        _store(builder, kind, value, place)
    return context.get_dummy_value()


def _loaded_type(values: Any, numbers: Any, _start: Any, _step: Any) -> Any:
    return types.UniTuple(NARROW if numbers.dtype == types.uint32 else numbers.dtype, len(values))


@primitive(memory.loaded_like, _loaded_type)
def _loaded_like(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    [step] = converted(context, builder, signature.args[3:], args[3:])
    first = _place(context, builder, signature, args, first=1)
    places = _spaced(builder, first, step, len(signature.args[0]))
    values = [tagged(builder.load(place), signature.args[1].in_block) for place in places]
    return context.make_tuple(builder, signature.return_type, values)
