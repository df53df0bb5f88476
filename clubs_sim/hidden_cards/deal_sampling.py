"""Dealing the hidden cards of positions: evenly over all the ways that the play so far allows.

Or else by a *leaning*: for each pile and card, a factor on the odds of a deal that puts it there.

Where any card may go anywhere, a shuffle does it. Otherwise the ways to finish a deal are counted,
and each card in turn goes to a pile in proportion to the ways that are left after that.
"""

from typing import NamedTuple

import numpy as np

from clubs_sim.cards.bits import bit_count, bottom_bit
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.memory import Memory, onward, scratch
from clubs_sim.engine.routines import batch_routine
from clubs_sim.model.arrays import Hands, Ints
from clubs_sim.model.blocks import block_at
from clubs_sim.model.chance import below, deal_bits
from clubs_sim.model.layout import LANES

Doubles = Memory[np.float64]

MOST_CARDS, _MOST_PILES = 56, 16
_AFTER_THE_CARDS = MOST_CARDS // 4  # the first bits of a stream that no card takes
# A position as a row of numbers. What each pile misses is followed by what each is barred from.
_HIDDEN, _BY_WAYS, _MISSING = range(3)


class _Position(NamedTuple):
    cards: Ints  # the hidden ones, each as a set of one
    card_count: int
    missing: Ints  # [pile]: how many cards
    barred: Ints  # [pile]: the cards that it cannot hold
    pile_count: int
    by_ways: int  # whether a shuffle will not do
    draws: int  # how many random numbers a deal takes


class _Ways(NamedTuple):
    """A *room* is a number with a digit for each pile: how many more cards that pile takes."""

    counts: Doubles  # [card, room]: in how many ways the cards from this one on can fill the room
    strides: Ints  # [pile]: the value of its digit; and after the last, the number of rooms
    leaning: Doubles  # [pile, card of the deck]


def deal_hidden(
    streams: Batch,
    which: Ints,
    hidden: Ints,
    missing: Ints,
    barred: Ints,
    piles: Ints,
    leaning: Doubles | None = None,
) -> Doubles | None:
    """Complete each row of `piles` for position `which[row]`, with the bits of that hand.

    `missing` and `barred` are [position, pile]. Returns a random number between 0 and 1 for each
    row, or None if a position cannot occur.
    """
    by_ways = barred.any(axis=1) | (leaning is not None)
    positions = np.column_stack([hidden, by_ways.astype(np.int64), missing, barred])
    factors = np.ones((piles.shape[1], MOST_CARDS)) if leaning is None else leaning
    sizes = (np.bitwise_count(hidden) + 1) * (missing + 1).prod(axis=1)
    counts, luck = np.empty(sizes[by_ways].max(initial=0)), np.empty(len(which))
    is_done = complete_piles(streams, which, positions, factors, counts, piles, luck, *piles.shape)
    return luck if is_done else None


@batch_routine(np.int64, np.int64, np.float64, np.float64, np.int64, np.float64, int, int)
def complete_piles(
    streams: Hands,
    which: Ints,
    positions: Ints,
    leaning: Doubles,
    counts: Doubles,
    piles: Ints,
    luck: Doubles,
    rows: int,
    pile_count: int,
) -> int:
    """`counts` is space to work in. Returns 0 if a position cannot occur."""
    cards, bits = scratch(MOST_CARDS, np.int64), scratch(MOST_CARDS, np.int64)
    ways, row = _Ways(counts, scratch(_MOST_PILES, np.int64), leaning), 0
    while row < rows:
        number = which[row]
        position = _position_at(positions, number, pile_count, cards)
        if position.by_ways and _count_ways(position, ways) == 0:
            return 0
        while row < rows and which[row] == number:
            luck[row] = _draw_bits(streams, row, position.draws, bits)
            if position.by_ways:
                _deal_by_ways(position, ways, bits, onward(piles, row * pile_count))
            else:
                _deal_freely(position, bits, onward(piles, row * pile_count))
            row += 1
    return 1


def _position_at(positions: Ints, number: int, pile_count: int, cards: Ints) -> _Position:
    """Its hidden cards are listed in `cards`."""
    given = onward(positions, number * (_MISSING + 2 * pile_count))
    missing, barred = onward(given, _MISSING), onward(given, _MISSING + pile_count)
    rest, card_count, wanted = given[_HIDDEN], 0, 0
    while rest:
        cards[card_count] = bottom_bit(rest)
        rest ^= cards[card_count]
        card_count += 1
    for pile in range(pile_count):
        wanted += missing[pile]
    draws = card_count if given[_BY_WAYS] else wanted
    return _Position(cards, card_count, missing, barred, pile_count, given[_BY_WAYS], draws)


def _draw_bits(streams: Hands, row: int, draws: int, bits: Ints) -> float:
    """Fill `bits` from a row's stream. Returns a further random number, between 0 and 1."""
    stream = block_at(streams, row // LANES)[row % LANES]
    for draw in range(0, draws, 4):
        bits[draw], bits[draw + 1], bits[draw + 2], bits[draw + 3] = deal_bits(stream, draw >> 2)
    return _fraction(deal_bits(stream, _AFTER_THE_CARDS)[0])


def _fraction(bits: int) -> float:
    return (bits + 0.5) / 2.0**32


def _deal_freely(position: _Position, bits: Ints, piles: Ints) -> None:
    """Part of a Fisher-Yates shuffle, undone afterwards so that no deal depends on the last."""
    cards, card = position.cards, 0
    for pile in range(position.pile_count):
        for _ in range(position.missing[pile]):
            other = bits[card] = card + below(bits[card], position.card_count - card)
            cards[card], cards[other] = cards[other], cards[card]
            piles[pile] |= cards[card]
            card += 1
    for back in range(card - 1, -1, -1):
        cards[back], cards[bits[back]] = cards[bits[back]], cards[back]


def _factor(ways: _Ways, pile: int, card: int) -> float:
    return float(ways.leaning[pile * MOST_CARDS + bit_count(card - 1)])


def _count_ways(position: _Position, ways: _Ways) -> float:
    """Fill `ways` in, from the last card back, and return the number of whole deals."""
    counts, strides = ways.counts, ways.strides
    strides[0] = 1
    for pile in range(position.pile_count):
        strides[pile + 1] = strides[pile] * (position.missing[pile] + 1)
    rooms = strides[position.pile_count]
    for room in range(rooms):
        counts[position.card_count * rooms + room] = room == 0
    for place in range(position.card_count - 1, -1, -1):
        card = position.cards[place]
        these, later = onward(counts, place * rooms), onward(counts, (place + 1) * rooms)
        for room in range(rooms):  # the card may go to no pile
            these[room] = later[room]
        for pile in range(position.pile_count):
            if card & position.barred[pile] == 0:
                factor, stride, span = _factor(ways, pile, card), strides[pile], strides[pile + 1]
                for start in range(0, rooms, span):
                    for room in range(start + stride, start + span):  # its digit is not 0
                        these[room] += factor * later[room - stride]
    return float(counts[rooms - 1])


def _deal_by_ways(position: _Position, ways: _Ways, bits: Ints, piles: Ints) -> None:
    left = scratch(_MOST_PILES, np.int64)  # the digits of `room`
    for pile in range(position.pile_count):
        left[pile] = position.missing[pile]
    rooms = ways.strides[position.pile_count]
    room = rooms - 1
    for place in range(position.card_count):
        card, later = position.cards[place], onward(ways.counts, (place + 1) * rooms)
        point = _fraction(bits[place]) * ways.counts[place * rooms + room]
        for pile in range(position.pile_count):
            if left[pile] and card & position.barred[pile] == 0:
                point -= _factor(ways, pile, card) * later[room - ways.strides[pile]]
                if point < 0:
                    piles[pile] |= card
                    left[pile] -= 1
                    room -= ways.strides[pile]
                    break
