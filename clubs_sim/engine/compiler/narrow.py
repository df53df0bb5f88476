"""A numba type for whole numbers that are known to fit in 32 bits.

numba widens all arithmetic to 64 bits, which halves the hands in a vector register. A narrow
number stays narrow through just those operations that cannot leave its range, and is an int64 in
all others, so it always has the value that it would have in Python. numba's library does not
know that, so `rewriting` widens it wherever a user's code hands it on.
"""

import operator
from typing import Any

from numba import types
from numba.extending import models, register_model

from clubs_sim.engine.compiler.internals import (
    Conversion,
    expect_signature,
    overriding,
    type_ahead_of_numba,
)


@overriding
class _Narrow(types.Integer):
    def __init__(self) -> None:
        super().__init__("narrow int", bitwidth=32, signed=False)

    def __str__(self) -> str:
        return "uint32"  # numba finds a type's numpy dtype by this

    def can_convert_to(self, _context: Any, other: Any) -> Any:
        ways = {types.int64: Conversion.promote, types.float64: Conversion.safe}
        return ways.get(other, Conversion.safe if other == types.boolean else None)

    def unify(self, _context: Any, other: Any) -> Any:
        if isinstance(other, types.Integer | types.Boolean):
            return types.int64
        return types.float64 if isinstance(other, types.Float) else None


NARROW = _Narrow()
register_model(_Narrow)(models.IntegerModel)


def is_whole(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean)


def _fits(kind: Any) -> bool:
    small_constant = isinstance(kind, types.IntegerLiteral) and 0 <= kind.literal_value < 2**32
    return kind == NARROW or small_constant or isinstance(kind, types.Boolean)


def type_of_either(*kinds: Any) -> Any:
    """The type that holds any of some whole numbers; None if one is something else."""
    if not all(map(is_whole, kinds)):
        return None
    return NARROW if NARROW in kinds and all(map(_fits, kinds)) else types.int64


def _register(operation: Any, masks: bool, result: Any = None) -> None:
    def typer(*kinds: Any) -> Any:
        if NARROW not in kinds or not all(map(is_whole, kinds)):
            return None
        kind = NARROW if masks else type_of_either(*kinds)
        return (result or kind)(kind, kind)

    type_ahead_of_numba(operation, typer)


for _operation in (operator.and_, operator.iand):
    _register(_operation, masks=True)
for _operation in (operator.or_, operator.ior, operator.xor, operator.ixor):
    _register(_operation, masks=False)
for _operation in (operator.eq, operator.ne):
    _register(_operation, masks=False, result=types.boolean)


def check_precedence() -> None:
    """Without our signatures all would still work, but in lanes twice as wide."""
    expect_signature(operator.and_, (NARROW, types.int64), NARROW)
