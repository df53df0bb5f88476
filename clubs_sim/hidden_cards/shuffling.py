"""Dealing the hidden cards of positions: evenly over all the ways that the play so far allows.

Or else by a *leaning*: for each pile and card, a factor on the odds of a deal that puts it there.
"""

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
    leans, luck = leaning is not None, np.empty(len(which))
    factors = np.ones((piles.shape[1], MOST_CARDS)) if leaning is None else leaning
    by_ways = barred.any(axis=1) | leans
    ways = np.empty(((np.bitwise_count(hidden) + 1) * (missing + 1).prod(axis=1) * by_ways).max())
    given = streams, which, hidden, missing, barred, factors, int(leans)
    return luck if complete_piles(*given, ways, piles, luck, *piles.shape) else None


@batch_routine(*[np.int64] * 4, np.float64, int, np.float64, np.int64, np.float64, int, int)
def complete_piles(
    streams: Hands,
    which: Ints,
    hidden: Ints,
    all_missing: Ints,
    all_barred: Ints,
    leaning: Doubles,
    leans: int,
    ways: Doubles,
    all_piles: Ints,
    luck: Doubles,
    rows: int,
    count: int,
) -> int:
    cards, bits = scratch(MOST_CARDS, np.int64), scratch(MOST_CARDS, np.int64)
    strides, left = scratch(_MOST_PILES, np.int64), scratch(_MOST_PILES, np.int64)
    position, total, draws, bars = -1, 0, 0, 0
    for row in range(rows):
        piles, at = onward(all_piles, row * count), which[row] * count
        missing, barred = onward(all_missing, at), onward(all_barred, at)
        if which[row] != position:
            position, total, draws, bars, strides[0] = which[row], 0, 0, leans, 1
            rest = hidden[position]
            while rest:
                cards[total] = bottom_bit(rest)
                rest ^= cards[total]
                total += 1
            for pile in range(count):
                draws, bars = draws + missing[pile], bars | barred[pile]
                strides[pile + 1] = strides[pile] * (missing[pile] + 1)
            if bars:
                _count_ways(cards, total, count, barred, leaning, strides, ways)
                draws = total
                if ways[strides[count] - 1] == 0:
                    return 0
        for draw in range(0, draws, 4):
            words = deal_bits(block_at(streams, row // LANES)[row % LANES], draw >> 2)
            bits[draw], bits[draw + 1], bits[draw + 2], bits[draw + 3] = words
        spare = deal_bits(block_at(streams, row // LANES)[row % LANES], _AFTER_THE_CARDS)
        luck[row] = (spare[0] + 0.5) / 2.0**32
        for pile in range(count):
            left[pile] = missing[pile]
        if bars:
            _deal_by_ways(cards, total, count, barred, leaning, strides, ways, left, bits, piles)
        else:
            _deal_freely(cards, total, count, left, bits, piles)
    return 1


def _count_ways(
    cards: Ints,
    total: int,
    count: int,
    barred: Ints,
    leaning: Doubles,
    strides: Ints,
    ways: Doubles,
) -> None:
    """[card, room]: in how many ways the cards from this one on can fill the room that is left.

    `room` is a number with a digit for each pile. A card may also go to no pile.
    """
    rooms = strides[count]
    for room in range(rooms):
        ways[total * rooms + room] = room == 0
    for card in range(total - 1, -1, -1):
        these, later = onward(ways, card * rooms), onward(ways, (card + 1) * rooms)
        for room in range(rooms):
            these[room] = later[room]
        for pile in range(count):
            stride, span = strides[pile], strides[pile + 1]
            factor = leaning[pile * MOST_CARDS + bit_count(cards[card] - 1)]
            if cards[card] & barred[pile] == 0:
                for start in range(0, rooms, span):
                    for room in range(start + stride, start + span):
                        these[room] += factor * later[room - stride]


def _deal_freely(cards: Ints, total: int, count: int, left: Ints, bits: Ints, piles: Ints) -> None:
    """Part of a Fisher-Yates shuffle, undone afterwards so that no deal depends on the last."""
    card = 0
    for pile in range(count):
        for _ in range(left[pile]):
            other = bits[card] = card + below(bits[card], total - card)
            cards[card], cards[other] = cards[other], cards[card]
            piles[pile] |= cards[card]
            card += 1
    for back in range(card - 1, -1, -1):
        cards[back], cards[bits[back]] = cards[bits[back]], cards[back]


def _deal_by_ways(
    cards: Ints,
    total: int,
    count: int,
    barred: Ints,
    leaning: Doubles,
    strides: Ints,
    ways: Doubles,
    left: Ints,
    bits: Ints,
    piles: Ints,
) -> None:
    rooms = strides[count]
    room = rooms - 1
    for card in range(total):
        point = (bits[card] + 0.5) / 2.0**32 * ways[card * rooms + room]
        for pile in range(count):
            if left[pile] and cards[card] & barred[pile] == 0:
                factor = leaning[pile * MOST_CARDS + bit_count(cards[card] - 1)]
                point -= factor * ways[(card + 1) * rooms + room - strides[pile]]
                if point < 0:
                    piles[pile] |= cards[card]
                    left[pile] -= 1
                    room -= strides[pile]
                    break
