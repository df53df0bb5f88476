"""numba types that make one lane of a block read like a Python object.

`state.hand` becomes a load at a fixed offset from the block, plus the lane. With one base address
and fixed offsets, LLVM sees that rows never overlap and vectorizes a loop over lanes without
checks. A field indexed by seat blends its rows, because gathers are slow.
"""

import hashlib
import operator
from functools import cache
from types import FunctionType
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.extending import (
    NativeValue,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload_attribute,
    register_model,
    type_callable,
    unbox,
)

from clubs_sim.engine.compiler.freezing import Freezer
from clubs_sim.engine.compiler.internals import TypingError, cgutils, has_feature, type_attributes
from clubs_sim.engine.compiler.memory_code import tagged
from clubs_sim.engine.compiler.narrow import NARROW, is_whole
from clubs_sim.engine.compiler.primitives import I1, I64, converted, primitive
from clubs_sim.model import blocks, chance
from clubs_sim.model.layout import ROW_LENGTH, Layout
from clubs_sim.model.state import MAX_SEATS, Field, constants_of, fields_of


@cache
def _name_of(layout: Layout) -> str:
    """numba and the cache tell types apart by name, so it stands for all that is read here."""
    shape = layout.word_bits, layout.seats, layout.rows, layout.places, layout.fields
    constants = layout.constants, constants_of(layout.state)
    digest = hashlib.sha256(repr((shape, fields_of(layout.view), constants)).encode())
    return f"layout_{digest.hexdigest()[:12]}"


class _OfLayout(types.Type):
    def __init__(self, layout: Layout, detail: str = "") -> None:
        self.layout = layout
        super().__init__(f"{_name_of(layout)}.{type(self).__name__.removesuffix('Type')}{detail}")


class BlockType(_OfLayout):
    """The address of a block."""


class StateType(_OfLayout):
    """A block, a lane, and whether writes take effect."""


class ViewType(_OfLayout):
    """The same, read-only and without the hidden fields."""


class BySeatType(_OfLayout):
    """One by-seat field of a state or a view."""

    python_length = MAX_SEATS + 1  # of the list that it is in plain Python

    def __init__(self, owner: StateType | ViewType, field: str) -> None:
        self.field, self.viewed = field, isinstance(owner, ViewType)
        super().__init__(owner.layout, f"[{owner.name}.{field}]")


@register_model(BlockType)
class _BlockModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: BlockType) -> None:
        super().__init__(manager, kind, I64)


@register_model(StateType)
@register_model(ViewType)
@register_model(BySeatType)
class _LaneModel(models.StructModel):
    def __init__(self, manager: Any, kind: _OfLayout) -> None:
        members = [("block", types.int64), ("lane", types.int64), ("enabled", types.boolean)]
        super().__init__(manager, kind, members)


@unbox(BlockType)
def _unbox_batch(_kind: BlockType, batch: Any, unboxer: Any) -> Any:
    address = unboxer.pyapi.object_getattr_string(batch, "address")
    value = unboxer.pyapi.long_as_longlong(address)
    unboxer.pyapi.decref(address)
    return NativeValue(value)


class _Freeze(ir.Instruction):  # llvmlite has no name for it
    def descr(self, parts: list[str]) -> None:
        parts.append(f"freeze {self.type} {self.operands[0].get_reference()}\n")


class _Lane:
    """Emits the loads and stores for one lane."""

    def __init__(self, builder: Any, layout: Layout, value: Any) -> None:
        self.builder, self.layout = builder, layout
        self.word = ir.IntType(layout.word_bits)
        self.constants = constants_of(layout.state) | dict(layout.constants)
        self.seats = self.constants.get("players", layout.seats)
        address, self.lane, self.enabled = (builder.extract_value(value, i) for i in range(3))
        self.base = builder.inttoptr(address, self.word.as_pointer())
        # Known to be readable, so a load may move out of a branch or a loop.
        size = builder.module.add_metadata([I64(layout.block_bytes)])
        self.base.set_metadata("dereferenceable", size)

    def _pointer(self, name: str, offset: int) -> Any:
        place = self.layout.places[name]
        if self.layout.fields[name].shared:
            return self.builder.gep(self.base, [I64(place)], inbounds=True)
        start = self.builder.gep(self.base, [I64((place + offset) * ROW_LENGTH)], inbounds=True)
        return self.builder.gep(start, [self.lane], inbounds=True)

    def load(self, name: str, offset: int = 0) -> Any:
        if name in self.constants:
            return self.word(self.constants[name])
        word = tagged(self.builder.load(self._pointer(name, offset), align=1), in_block=True)
        if self.layout.fields[name].shared:
            word.set_metadata("invariant.load", self.builder.module.add_metadata([]))
        return word

    def store(self, name: str, word: Any, condition: Any, offset: int = 0) -> None:
        builder, old = self.builder, self.load(name, offset)
        if not has_feature("avx512vl"):  # or LLVM makes a masked store, many times slower with AVX2
            builder._insert(old := _Freeze(builder.block, self.word, "freeze", [old]))
        new = builder.select(condition, word, old)
        tagged(builder.store(new, self._pointer(name, offset), align=1), in_block=True)

    def also(self, condition: Any) -> Any:
        """Whether writes take effect, under one more condition."""
        builder, both = self.builder, self.builder.and_(self.enabled, condition)
        if has_feature("avx512vl"):
            return both
        # Without mask registers, LLVM packs and unpacks any conditions that it can see combined.
        mask = builder.xor(builder.sext(both, self.word), self.load("zero"))
        return builder.icmp_signed("<", mask, self.word(0))

    def widen(self, name: str, word: Any) -> Any:
        return self.builder.sext(word, I64) if _field(self.layout, name).signed else word

    def _packing(self, name: str, seat: Any) -> tuple[Any, Any, Any]:
        """Whether the seat exists, its shift within the word, and the mask of one value."""
        bits, builder = self.layout.fields[name].bits, self.builder
        place = builder.sub(seat, self.word(1))
        exists = builder.icmp_unsigned("<", place, self.word(self.seats))
        return exists, builder.mul(place, self.word(bits)), self.word((1 << bits) - 1)

    def _is_seat(self, seat: Any, offset: int) -> Any:
        return self.builder.icmp_unsigned("==", seat, self.word(offset + 1))

    def load_seat(self, name: str, seat: Any) -> Any:
        builder, word = self.builder, self.word(0)
        if self.layout.fields[name].bits:
            exists, shift, mask = self._packing(name, seat)
            value = builder.and_(builder.lshr(self.load(name), shift), mask)
            return builder.select(exists, value, word)
        for offset in range(self.seats):
            word = builder.select(self._is_seat(seat, offset), self.load(name, offset), word)
        return word

    def store_seat(self, name: str, seat: Any, word: Any) -> None:
        builder = self.builder
        if self.layout.fields[name].bits:
            exists, shift, mask = self._packing(name, seat)
            old = self.load(name)
            others = builder.and_(old, builder.not_(builder.shl(mask, shift)))
            new = builder.or_(others, builder.shl(builder.and_(word, mask), shift))
            self.store(name, builder.select(exists, new, old), self.enabled)
        else:
            seat = builder.select(self.enabled, seat, self.load("zero"))
            for offset in range(self.seats):
                self.store(name, word, self._is_seat(seat, offset), offset)


def _field(layout: Layout, name: str) -> Field:
    """A constant reads like any plain field."""
    return layout.fields.get(name, Field())


def _value_type(layout: Layout, name: str) -> Any:
    return NARROW if layout.word_bits == 32 and not _field(layout, name).signed else types.int64


def _field_type(owner: StateType | ViewType, name: str) -> Any:
    visible = owner.layout.view if isinstance(owner, ViewType) else owner.layout.state
    if field := fields_of(visible).get(name):
        return BySeatType(owner, name) if field.by_seat else _value_type(owner.layout, name)
    return _value_type(owner.layout, name) if name in constants_of(visible) else None


type_attributes(StateType, _field_type)
type_attributes(ViewType, _field_type)


@lower_getattr_generic(StateType)
@lower_getattr_generic(ViewType)
def _get_field(_context: Any, builder: Any, owner: _OfLayout, value: Any, name: str) -> Any:
    if _field(owner.layout, name).by_seat:
        return value
    lane = _Lane(builder, owner.layout, value)
    return lane.widen(name, lane.load(name))


@lower_setattr_generic(StateType)
@lower_setattr_generic(ViewType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    if isinstance(signature.args[0], ViewType):
        raise TypingError(f"a view is read-only, so view.{name} cannot be set")
    lane = _Lane(builder, signature.args[0].layout, args[0])
    [value] = converted(context, builder, signature.args[1:], args[1:])
    if name in lane.layout.fields:  # a rule may set a constant only to what it is
        lane.store(name, builder.trunc(value, lane.word), lane.enabled)


@type_callable(operator.getitem)
def _type_getitem(_context: Any) -> Any:
    def typer(owner: Any, index: Any) -> Any:
        if isinstance(owner, BlockType) and is_whole(index):
            return StateType(owner.layout)(owner, types.int64)
        if isinstance(owner, BySeatType) and is_whole(index):
            return _value_type(owner.layout, owner.field)(owner, types.int64)
        return None

    return typer


@type_callable(operator.setitem)
def _type_setitem(_context: Any) -> Any:
    def typer(owner: Any, seat: Any, value: Any) -> Any:
        if isinstance(owner, BySeatType) and not owner.viewed and is_whole(seat) & is_whole(value):
            return types.none(owner, types.int64, types.int64)
        return None

    return typer


@lower_builtin(operator.getitem, BlockType, types.int64)
def _lane_of_block(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [*args, I1(1)])


@lower_builtin(operator.getitem, BySeatType, types.int64)
def _get_seat(_context: Any, builder: Any, signature: Any, args: Any) -> Any:
    owner = signature.args[0]
    lane = _Lane(builder, owner.layout, args[0])
    word = lane.load_seat(owner.field, builder.trunc(args[1], lane.word))
    if owner.viewed and owner.field == "dealt":
        known = builder.or_(lane.load("seen"), lane.load("hand"))
        word = builder.and_(word, builder.or_(known, lane.load("discard")))
    return lane.widen(owner.field, word)


@lower_builtin(operator.setitem, BySeatType, types.int64, types.int64)
def _set_seat(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    lane = _Lane(builder, signature.args[0].layout, args[0])
    lane.store_seat(signature.args[0].field, *(builder.trunc(arg, lane.word) for arg in args[1:]))
    return context.get_dummy_value()


@primitive(blocks.block_at, lambda first, number: first)
def _block_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    [number] = converted(context, builder, signature.args[1:], args[1:])
    return builder.add(args[0], builder.mul(number, I64(signature.args[0].layout.block_bytes)))


primitive(blocks.block_like, lambda block, address: block)(lambda *call: call[-1][1])


@primitive(blocks.only_if, lambda state, condition: state if isinstance(state, StateType) else None)
def _only_if(_context: Any, builder: Any, signature: Any, args: Any) -> Any:
    state, condition = args
    return builder.insert_value(
        state, _Lane(builder, signature.args[0].layout, state).also(condition), 2
    )


def _state_behind(view: Any) -> Any:
    blocks.compiled_only()


primitive(blocks.view_of, lambda state: ViewType(state.layout))(lambda *call: call[-1][0])
primitive(_state_behind, lambda view: StateType(view.layout))(lambda *call: call[-1][0])


def _draw(view: Any) -> int:
    return chance.decision_bits(_state_behind(view))


@overload_attribute(ViewType, "random", jit_options={"forceinline": True})
def _random(view):  # type: ignore[no-untyped-def]  # numba wants it as bare as the copy
    return Freezer().copy(cast(FunctionType, _draw), "view_random")
