"""Dealing in lanes: draw a Lehmer code, and decode it with byte compares alone."""

import numpy as np
from numpy.typing import NDArray

from clubs_sim.cards.bits import bit_count, bottom_bit
from clubs_sim.engine.batch import Batch, blocks_in, encode
from clubs_sim.engine.kernel import kernel
from clubs_sim.model.arrays import Ints, Words
from clubs_sim.model.blocks import Block, block_at
from clubs_sim.model.chance import Purpose, deal_bits, seeded
from clubs_sim.model.game import Game
from clubs_sim.model.layout import LANES, Layout
from clubs_sim.model.options import Rules
from clubs_sim.model.parts import Pile, pile_cards
from clubs_sim.model.state import HandState

Bytes = NDArray[np.uint8]

# Four cards are drawn from each 56-bit fraction, so no chance is off by more than
# 54**4 / 2**56, about one part in 10**10.
_FRACTION_BITS = 56
_FRACTION = (1 << _FRACTION_BITS) - 1
_DRAWS_PER_FRACTION = 4
_MOST_DRAWS = 56


def pile_row(layout: Layout, pile: Pile) -> int:
    return layout.places[pile.field] + max(pile.seat - 1, 0)


class Dealer:
    """Deals the unknown cards of hands like `state`: the same number known, pile by pile."""

    def __init__(self, game: Game, rules: Rules, state: HandState) -> None:
        piles, layout = game.deck.piles(rules), game.layout
        held = [bit_count(pile_cards(state, pile)) for pile in piles]
        self._rows = np.array([pile_row(layout, pile) for pile in piles])
        self._targets = np.repeat(self._rows, np.array([pile.size for pile in piles]) - held)
        self._deck, self._known = game.deck.size(rules), sum(held)
        self._layout, self._players, self._encoded = layout, rules.players, encode(layout, state)

    @classmethod
    def fresh(
        cls, game: Game, rules: Rules, seed: int, purpose: Purpose = Purpose.PLAY
    ) -> "Dealer":
        """Deals whole hands."""
        return cls(game, rules, seeded(game.fresh_state(rules), seed, purpose))

    def undealt(self, first: int, hands: int) -> Batch:
        """Copies of the state, numbered from `first`."""
        batch = Batch(self._layout, hands, self._players)
        batch.fill(self._encoded, first)
        return batch

    def deal_into(self, batch: Batch) -> Batch:
        _deal(batch, batch.size, batch.words, self._rows, self._targets, self._deck, self._known)
        return batch

    def deal(self, first: int, hands: int) -> Batch:
        return self.deal_into(self.undealt(first, hands))


@kernel
def _deal(
    batch: Batch, size: int, words: Words, rows: Ints, targets: Ints, deck: int, known: int
) -> None:
    draws = np.empty((_MOST_DRAWS + 1, LANES), np.uint8)
    spare = np.empty((2, LANES), np.int64)
    cards = len(targets)
    for number in range(blocks_in(size)):
        _draw(block_at(batch, number), draws, spare, cards, deck - known)
        for earlier in range(cards - 2, -1, -1):
            _step_over(draws, earlier, earlier + 1, cards)
        if known:
            _step_over_known(words[number], rows, known, draws, cards, spare[0])
        for card in range(cards):
            pile, drawn = words[number, targets[card]], draws[card]
            for lane in range(LANES):
                pile[lane] |= 1 << (np.int64(drawn[lane]) & (8 * words.itemsize - 1))


def _draw(block: Block[HandState], draws: Bytes, fractions: Ints, cards: int, left: int) -> None:
    """Row `n` of `draws` gets a place among the `left - n` cards that remain by then."""
    for card in range(cards):
        if card % (2 * _DRAWS_PER_FRACTION) == 0:
            first, second = fractions[0], fractions[1]
            for lane in range(LANES):
                bits = deal_bits(block[lane], card // (2 * _DRAWS_PER_FRACTION))
                first[lane] = (bits[0] << 32 | bits[1]) & _FRACTION
                second[lane] = (bits[2] << 32 | bits[3]) & _FRACTION
        fraction, drawn = fractions[card // _DRAWS_PER_FRACTION % 2], draws[card]
        for lane in range(LANES):
            product = fraction[lane] * ((left - card) & 63)
            drawn[lane], fraction[lane] = product >> _FRACTION_BITS, product & _FRACTION


def _step_over(draws: Bytes, taken: int, first: int, stop: int) -> None:
    """Turn places in a deck without the card in row `taken` into places in a deck with it."""
    gone = draws[taken]
    for card in range(first, stop):
        drawn = draws[card]
        for lane in range(LANES):
            drawn[lane] += drawn[lane] >= gone[lane]


def _step_over_known(
    block: Words, rows: Ints, known: int, draws: Bytes, cards: int, held: Ints
) -> None:
    for lane in range(LANES):
        held[lane] = 0
    for row in rows:
        for lane in range(LANES):
            held[lane] |= np.int64(block[row, lane])
    for _ in range(known):
        for lane in range(LANES):
            card = bottom_bit(held[lane])
            held[lane] ^= card
            draws[_MOST_DRAWS, lane] = bit_count(card - 1)
        _step_over(draws, _MOST_DRAWS, 0, cards)
