"""Helpers that turn numbers into a network's features, which run from 0 to 15."""

from clubs_sim.cards.bits import bit_count, bottom_bit, narrow, up_to, where
from clubs_sim.cards.sets import Cards
from clubs_sim.model.arrays import Ints

_LARGE = 1 << 24
_AT_A_TIME = 8


def graded(value: int, shift: int) -> int:
    """Steps of `1 << shift` up to eight of them, and then ever coarser up to forty."""
    steps = up_to(value, _LARGE) >> shift
    return up_to(steps, 8) + (up_to(steps - 8, 8) >> 1) + (up_to(steps - 16, 24) >> 3)


def graded_gap(gap: int, shift: int) -> int:
    """0 to 7 for a negative gap and 8 to 15 for another, in steps that are finest near zero."""
    steps = narrow(up_to(gap, _LARGE) + up_to(~gap, _LARGE)) >> shift
    size = up_to(steps, 4) + (up_to(steps - 4, 6) >> 1)
    return where(up_to(-gap, 1), 7 - size, 8 + size)


def list_cards(cards: Cards, moves: Ints) -> int:
    """Several at a time, whether there are so many or not, to spare a guess at the loop's end."""
    listed = bit_count(cards)
    for group in range((listed + _AT_A_TIME - 1) // _AT_A_TIME):
        for place in range(_AT_A_TIME):
            moves[_AT_A_TIME * group + place], cards = bottom_bit(cards), cards & cards - 1
    return listed
