"""Machine code for the primitives of `cards.bits` and `model.blocks`, and for a few built-ins."""

import inspect
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from clubs_sim.cards import bits
from clubs_sim.engine.compiler.internals import TypingError, cgutils, signature_of
from clubs_sim.engine.compiler.narrow import NARROW, is_whole, type_of_either
from clubs_sim.engine.compiler.scalars import of_value
from clubs_sim.model import blocks

I1, I32, I64 = ir.IntType(1), ir.IntType(32), ir.IntType(64)
FLOATS = types.Array(types.float64, 1, "C", readonly=True, aligned=False)

Emitter = Callable[[Any, Any, Any, Any], Any]  # (context, builder, signature, values)

PRIMITIVES: dict[Callable[..., Any], Any] = {}  # what compiled code calls in each one's place


def intrinsic_like(function: Any, define: Callable[..., Any], literals: bool) -> Any:
    """An intrinsic with the name and parameters of `function`.

    `define` gets the typing context and a type for each parameter. It gives a signature and an
    emitter, or None.
    """
    parameters = inspect.signature(function)

    def definition(context: Any, /, *args: Any, **keywords: Any) -> Any:
        try:
            given = parameters.bind(*args, **keywords).arguments
        except TypeError as error:
            raise TypingError(f"{error} for {function.__name__}") from None
        for name, parameter in parameters.parameters.items():
            if parameter.kind == parameter.VAR_POSITIONAL:
                given[name] = types.StarArgTuple(tuple(map(types.unliteral, given.get(name, ()))))
        kinds = [
            given[name]
            if name in given
            else of_value(each.default, context.resolve_value_type(each.default))
            for name, each in parameters.parameters.items()
        ]
        return define(context, *kinds)

    first = inspect.Parameter("_typing_context", inspect.Parameter.POSITIONAL_ONLY)
    # numba misplaces keyword-only arguments, so it is shown ordinary ones.
    shown = [
        each.replace(kind=each.POSITIONAL_OR_KEYWORD) if each.kind == each.KEYWORD_ONLY else each
        for each in (first, *parameters.parameters.values())
    ]
    vars(definition)["__signature__"] = inspect.Signature(shown, __validate_parameters__=False)
    definition.__name__ = function.__name__
    return intrinsic(prefer_literal=literals)(definition)


def primitive(function: Callable[..., Any], typer: Callable[..., Any]) -> Callable[[Emitter], None]:
    """Compile calls of `function` with the decorated emitter. `typer` gives the result's type."""

    def register(emit: Emitter) -> None:
        def define(_context: Any, *kinds: Any) -> Any:
            result = typer(*kinds)
            return None if result is None else (signature_of(result, *kinds), emit)

        # Literals, because a small constant beside a narrow number keeps it narrow.
        PRIMITIVES[function] = intrinsic_like(function, define, literals=True)

    return register


def converted(context: Any, builder: Any, kinds: Any, values: Any, to: Any = types.int64) -> Any:
    return [context.cast(builder, v, kind, to) for kind, v in zip(kinds, values, strict=True)]


def _top_bit(builder: Any, word: Any) -> Any:
    # Smearing is quicker than counting leading zeros, which AVX2 has to emulate.
    shift = 1
    while shift < word.type.width:
        word = builder.or_(word, builder.lshr(word, word.type(shift)))
        shift *= 2
    return builder.xor(word, builder.lshr(word, word.type(1)))


def _register_unary(function: Callable[[int], int], kind: Any, emit: Callable[..., Any]) -> None:
    @primitive(function, lambda bits: kind if is_whole(bits) else None)
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *converted(context, builder, signature.args, args, kind))


_register_unary(bits.narrow, NARROW, lambda builder, word: word)
for _wide, _narrow, _emit in (
    (bits.bit_count, bits.bit_count32, lambda builder, word: builder.ctpop(word)),
    (bits.bottom_bit, bits.bottom_bit32, lambda builder, w: builder.and_(w, builder.neg(w))),
    (bits.top_bit, bits.top_bit32, _top_bit),
):
    _register_unary(_wide, types.int64, _emit)
    _register_unary(_narrow, NARROW, _emit)


def _either_type(condition: Any, yes: Any, no: Any) -> Any:
    if isinstance(yes, types.Boolean) and isinstance(no, types.Boolean):
        return types.boolean
    numbers = all(isinstance(side, types.Number | types.Boolean) for side in (yes, no))
    return type_of_either(yes, no) or (types.float64 if numbers else None)


@primitive(bits.where, _either_type)
def _where(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    condition = context.cast(builder, args[0], signature.args[0], types.boolean)
    yes, no = converted(context, builder, signature.args[1:], args[1:], signature.return_type)
    return builder.select(condition, yes, no)


@primitive(bits.up_to, lambda value, most: NARROW)
def _up_to(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    value, most = converted(context, builder, signature.args, args, types.int32)
    value = builder.select(builder.icmp_signed(">", value, I32(0)), value, I32(0))
    return builder.select(builder.icmp_signed("<", value, most), value, most)


def _nonzero_or(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.icmp_unsigned("!=", first, first.type(0)), first, second)


@primitive(bits.first_nonempty, lambda first, second: type_of_either(first, second))
def _first_nonempty(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    sides = converted(context, builder, signature.args, args, signature.return_type)
    return _nonzero_or(builder, *sides)


@primitive(bits.prefer, lambda cards, wanted: type_of_either(cards) if is_whole(wanted) else None)
def _prefer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cards, wanted = converted(context, builder, signature.args, args, signature.return_type)
    return _nonzero_or(builder, builder.and_(cards, wanted), cards)


@primitive(bits.quotient, lambda top, bottom: NARROW)
def _quotient(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    numbers = converted(context, builder, signature.args, args, types.int32)
    exact = builder.fdiv(*(builder.sitofp(number, ir.FloatType()) for number in numbers))
    return builder.fptosi(exact, I32)


@primitive(bits.wide_product, lambda first, second: types.UniTuple(types.int64, 2))
def _wide_product(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    low_half = I64(0xFFFFFFFF)
    factors = converted(context, builder, signature.args, args)
    product = builder.mul(*(builder.and_(factor, low_half) for factor in factors))
    halves = builder.lshr(product, I64(32)), builder.and_(product, low_half)
    return context.make_tuple(builder, signature.return_type, halves)


primitive(bits.foul, lambda reason: types.boolean)(lambda *_: I1(1))
primitive(bits.fair, lambda: types.boolean)(lambda *_: I1(0))


@primitive(blocks.floats_at, lambda address, length: FLOATS)
def _floats_at(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    data = builder.inttoptr(args[0], ir.DoubleType().as_pointer())
    data.set_metadata("dereferenceable", builder.module.add_metadata([I64(8 * blocks.READ_AHEAD)]))
    array = context.make_array(FLOATS)(context, builder)
    context.populate_array(
        array, data=data, shape=[args[1]], strides=[I64(8)], itemsize=I64(8), meminfo=None
    )
    return array._getvalue()


@primitive(blocks.call, lambda address, arguments: types.int64)
def _call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    given = zip(cgutils.unpack_tuple(builder, args[1]), signature.args[1], strict=True)
    values = [
        context.cast(builder, value, kind, types.int64) if is_whole(kind) else value
        for value, kind in given
    ]
    kind = ir.FunctionType(I64, [value.type for value in values])
    return builder.call(builder.inttoptr(args[0], kind.as_pointer()), values)


def _extreme(is_beyond: str) -> Any:
    """`max` or `min`, in place of numba's, which compiles a function for each mix of types."""

    def extreme(*values: Any) -> None: ...

    def result_type(values: Any) -> Any:
        return type_of_either(*values) or max(values, key=lambda kind: kind.bitwidth)

    @primitive(extreme, result_type)
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, given = signature.return_type, cgutils.unpack_tuple(builder, args[0])
        best, *others = converted(context, builder, signature.args[0], given, kind)
        compare = {NARROW: builder.icmp_unsigned, types.int64: builder.icmp_signed}
        for other in others:
            is_better = compare.get(kind, builder.fcmp_ordered)(is_beyond, other, best)
            best = builder.select(is_better, other, best)
        return best

    return PRIMITIVES.pop(extreme)


def _conversion(result_type: Callable[[Any], Any]) -> Any:
    def convert(value: Any) -> None: ...

    primitive(convert, result_type)(
        lambda context, builder, signature, args: context.cast(
            builder, args[0], signature.args[0], signature.return_type
        )
    )
    return PRIMITIVES.pop(convert)


# What our own code calls in the place of these built-in functions.
BUILT_INS = {
    "max": _extreme(">"),
    "min": _extreme("<"),
    "int": _conversion(lambda kind: NARROW if kind == NARROW else types.int64),
    "bool": _conversion(lambda kind: types.boolean),
}
