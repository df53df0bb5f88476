"""Helpers that turn numbers into a network's features, which run from 0 to 15."""

from clubs_sim.cards.bits import narrow, up_to, where

_LARGE = 1 << 24


def graded(value: int, shift: int) -> int:
    """Steps of `1 << shift` up to eight of them, and then ever coarser up to forty."""
    steps = up_to(value, _LARGE) >> shift
    return up_to(steps, 8) + (up_to(steps - 8, 8) >> 1) + (up_to(steps - 16, 24) >> 3)


def graded_gap(gap: int, shift: int) -> int:
    """0 to 7 for a negative gap and 8 to 15 for another, in steps that are finest near zero."""
    steps = narrow(up_to(gap, _LARGE) + up_to(~gap, _LARGE)) >> shift
    size = up_to(steps, 4) + (up_to(steps - 4, 6) >> 1)
    return where(up_to(-gap, 1), 7 - size, 8 + size)
