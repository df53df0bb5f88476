"""Primitives that mean the same in plain Python and in compiled code.

`compiler.primitives` gives each its machine instructions. The `…32` forms are for values below
2**32, and keep twice as many hands in a vector register.
"""

from typing import TypeVar

T = TypeVar("T")


def where(condition: object, yes: T, no: T) -> T:
    """Choose between two values. Unlike `if`, this lets many hands be played at once.

    Parameters
    ----------
    condition : bool or int
        Any number but 0 counts as true.
    yes, no : int or float
        The two values. Both are worked out, whichever is chosen.

    Returns
    -------
    int or float
        `yes` if the condition is true, or else `no`.

    Examples
    --------
    >>> where(3 > 2, 10, 20)
    10
    """
    return yes if condition else no


def first_nonempty(first: int, second: int) -> int:
    """Fall back on a second card set if the first is empty.

    Parameters
    ----------
    first, second : Cards
        Card sets, or moves.

    Returns
    -------
    Cards
        `first` unless it is 0, or else `second`.

    Examples
    --------
    >>> text(first_nonempty(0, parse("9C")))
    '9C'
    """
    return first or second


def prefer(cards: int, wanted: int) -> int:
    """Narrow a choice of cards, unless that would leave none.

    Parameters
    ----------
    cards, wanted : Cards
        The cards to choose from, and those that you would rather have.

    Returns
    -------
    Cards
        Those of `cards` that are `wanted`, or all of them if none is.

    Examples
    --------
    >>> text(prefer(parse("AS KH 9H"), suit_cards(HEARTS)))
    'KH 9H'
    """
    return cards & wanted or cards


def narrow(bits: int) -> int:
    """The low 32 bits."""
    return bits & 0xFFFFFFFF


def up_to(value: int, most: int) -> int:
    """`value`, kept within 0 and `most`. Both must lie within ±2**31."""
    return min(max(value, 0), most)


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


def quotient(top: int, bottom: int) -> int:
    """`top // bottom`, for positive numbers below 2**22. Unlike that, it can be vectorized."""
    return top // bottom


def wide_product(first: int, second: int) -> tuple[int, int]:
    """The high and low halves of the product of two 32-bit numbers."""
    return divmod(narrow(first) * narrow(second), 1 << 32)


def foul(reason: str) -> str:
    """Why a move is illegal. Compiled code keeps only whether there is a reason."""
    return reason


def fair() -> str:
    """The verdict on a legal move."""
    return ""
