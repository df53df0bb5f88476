"""Dealing the hidden cards of positions: evenly over all the ways that the play so far allows."""

import numpy as np
from numpy.typing import NDArray

from clubs_sim.cards.bits import bottom_bit
from clubs_sim.engine.kernel import kernel
from clubs_sim.model.arrays import Hands, Ints
from clubs_sim.model.blocks import block_at
from clubs_sim.model.chance import below, deal_bits
from clubs_sim.model.layout import LANES

Doubles = NDArray[np.float64]


def _count_ways(cards: Ints, total: int, missing: Ints, barred: Ints, strides: Ints) -> Doubles:
    """[card, room]: in how many ways the cards from this one on can fill the room that is left.

    `room` is a number with a digit for each pile. A card may also go to no pile.
    """
    rooms = 1
    for pile in range(len(missing)):
        strides[pile] = rooms
        rooms *= missing[pile] + 1
    ways = np.zeros((total + 1, rooms))
    ways[total, 0] = 1
    for card in range(total - 1, -1, -1):
        for room in range(rooms):
            ways[card, room] = ways[card + 1, room]
        for pile in range(len(missing)):
            stride, span = strides[pile], strides[pile] * (missing[pile] + 1)
            if cards[card] & barred[pile] == 0:
                for start in range(0, rooms, span):
                    for room in range(start + stride, start + span):
                        ways[card, room] += ways[card + 1, room - stride]
    return ways


def _deal_freely(cards: Ints, total: int, missing: Ints, bits: Ints, piles: Ints) -> None:
    """Part of a Fisher-Yates shuffle, undone afterwards so that no deal depends on the last."""
    card = 0
    for pile in range(len(missing)):
        for _ in range(missing[pile]):
            other = bits[card] = card + below(bits[card], total - card)
            cards[card], cards[other] = cards[other], cards[card]
            piles[pile] |= cards[card]
            card += 1
    for back in range(card - 1, -1, -1):
        cards[back], cards[bits[back]] = cards[bits[back]], cards[back]


def _deal_by_ways(
    cards: Ints, ways: Doubles, strides: Ints, left: Ints, barred: Ints, bits: Ints, piles: Ints
) -> None:
    room = ways.shape[1] - 1
    for card in range(len(ways) - 1):
        point = (bits[card] + 0.5) / 2.0**32 * ways[card, room]
        for pile in range(len(left)):
            if left[pile] and cards[card] & barred[pile] == 0:
                point -= ways[card + 1, room - strides[pile]]
                if point < 0:
                    piles[pile] |= cards[card]
                    left[pile] -= 1
                    room -= strides[pile]
                    break


@kernel
def deal_hidden(
    streams: Hands, which: Ints, hidden: Ints, missing: Ints, barred: Ints, piles: Ints
) -> bool:
    """Complete each row of `piles` for position `which[row]`, with the bits of that hand.

    `missing` and `barred` are [position, pile]. Returns False if a position cannot occur.
    """
    cards, bits = np.empty(56, np.int64), np.empty(56, np.int64)
    strides, left = np.empty(piles.shape[1], np.int64), np.empty(piles.shape[1], np.int64)
    position, total, draws, free, ways = -1, 0, 0, True, np.zeros((1, 1))
    for row in range(len(which)):
        if which[row] != position:
            position, total, draws, free = which[row], 0, 0, True
            rest = hidden[position]
            while rest:
                cards[total] = bottom_bit(rest)
                rest ^= cards[total]
                total += 1
            for pile in range(len(left)):
                draws += missing[position, pile]
                free &= barred[position, pile] == 0
            if not free:
                ways, draws = (
                    _count_ways(cards, total, missing[position], barred[position], strides),
                    total,
                )
                if ways[0, -1] == 0:
                    return False
        for draw in range(0, draws, 4):
            words = deal_bits(block_at(streams, row // LANES)[row % LANES], draw >> 2)
            bits[draw], bits[draw + 1], bits[draw + 2], bits[draw + 3] = words
        if free:
            _deal_freely(cards, total, missing[position], bits, piles[row])
        else:
            for pile in range(len(left)):
                left[pile] = missing[position, pile]
            _deal_by_ways(cards, ways, strides, left, barred[position], bits, piles[row])
    return True
