"""Picking a card at random without a loop."""

from clubs_sim.cards.bits import bit_count, where
from clubs_sim.cards.sets import Cards


def _halve(cards: Cards, place: int, start: int, width: int) -> tuple[int, int]:
    skipped = bit_count(cards >> start & (1 << width) - 1)
    beyond = place >= skipped
    return where(beyond, place - skipped, place), where(beyond, start + width, start)


def nth_card(cards: Cards, place: int) -> Cards:
    """The card at `place`, counting from 0 at the highest."""
    place, start = _halve(cards, place, 0, 32)
    place, start = _halve(cards, place, start, 16)
    place, start = _halve(cards, place, start, 8)
    place, start = _halve(cards, place, start, 4)
    place, start = _halve(cards, place, start, 2)
    place, start = _halve(cards, place, start, 1)
    return cards & 1 << start
