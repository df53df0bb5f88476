"""Primitives that mean the same in plain Python and in compiled code.

`compiler.primitives` gives each its machine instructions. The `…32` forms are for values below
2**32, and keep twice as many hands in a vector register.
"""

from typing import TypeVar

T = TypeVar("T")


def where(condition: object, yes: T, no: T) -> T:
    """A choice without a branch: both sides are worked out first."""
    return yes if condition else no


def first_nonempty(first: int, second: int) -> int:
    return first or second


def prefer(cards: int, wanted: int) -> int:
    """Those of `cards` that are `wanted`, or all of them if none is."""
    return cards & wanted or cards


def narrow(bits: int) -> int:
    """The low 32 bits."""
    return bits & 0xFFFFFFFF


def bit_count(bits: int) -> int:
    return int(bits).bit_count()


def bit_count32(bits: int) -> int:
    return bit_count(narrow(bits))


def bottom_bit(bits: int) -> int:
    return bits & -bits


def bottom_bit32(bits: int) -> int:
    return bottom_bit(narrow(bits))


def top_bit(bits: int) -> int:
    return 1 << int(bits).bit_length() >> 1


def top_bit32(bits: int) -> int:
    return top_bit(narrow(bits))


def wide_product(first: int, second: int) -> tuple[int, int]:
    """The high and low halves of the product of two 32-bit numbers."""
    return divmod(narrow(first) * narrow(second), 1 << 32)


def foul(reason: str) -> str:
    """Why a move is illegal. Compiled code keeps only whether there is a reason."""
    return reason


def fair() -> str:
    """The verdict on a legal move."""
    return ""
