"""Dealing in lanes: draw a Lehmer code, and decode it with byte compares alone."""

import numpy as np

from clubs_sim.cards.bits import bit_count, bottom_bit
from clubs_sim.engine.batch import Batch, blocks_in, encode, fill, lanes_in
from clubs_sim.engine.memory import Memory, onward, row_of, scratch
from clubs_sim.engine.routines import Job, batch_routine
from clubs_sim.engine.vectors import prefer_wide_vectors
from clubs_sim.model.arrays import Hands, Ints
from clubs_sim.model.blocks import Block, block_at
from clubs_sim.model.chance import Purpose, deal_bits, seeded
from clubs_sim.model.game import Game
from clubs_sim.model.layout import LANES, Layout, whole_strips
from clubs_sim.model.options import Rules
from clubs_sim.model.parts import Pile, pile_cards
from clubs_sim.model.state import HandState

Bytes = Memory[np.uint8]

# Four cards are drawn from each 56-bit fraction, so no chance is off by more than
# 54**4 / 2**56, about one part in 10**10.
_FRACTION_BITS = 56
_FRACTION = (1 << _FRACTION_BITS) - 1
_DRAWS_PER_FRACTION = 4
_MOST_DRAWS = 56
_DRAW_CELLS, _FRACTION_CELLS = (_MOST_DRAWS + 1) * LANES, 2 * LANES


def pile_row(layout: Layout, pile: Pile) -> int:
    return layout.places[pile.field] + max(pile.seat - 1, 0)


class Dealer:
    """Deals the unknown cards of hands like `state`: the same number known, pile by pile."""

    def __init__(self, game: Game, rules: Rules, state: HandState) -> None:
        piles, layout = game.deck.piles(rules), game.layout
        held = [bit_count(pile_cards(state, pile)) for pile in piles]
        rows, deck = np.array([pile_row(layout, pile) for pile in piles]), game.deck.size(rules)
        targets = np.repeat(rows, np.array([pile.size for pile in piles]) - held)
        cards = len(targets)
        if cards and cards + sum(held) == deck:  # the last pile needs no draws
            cards = int(np.argmax(targets == targets[-1]))
        self._plan = rows, len(rows), np.append(targets, 0), cards, deck, sum(held)
        self.rows = rows  # of each pile
        self._layout, self._players, self._encoded = layout, rules.players, encode(layout, state)
        self.seed = state.seed_high << 32 | state.seed_low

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
        deal(batch, batch.size, *self._plan)
        return batch

    def jobs(self, batch: Batch, first: int) -> list[Job]:
        """What `deal` does, in a batch that is there already."""
        filling = fill.job(batch, batch.size, self._encoded, self._layout.rows, first)
        return [filling, deal.job(batch, batch.size, *self._plan)]

    def deal(self, first: int, hands: int) -> Batch:
        return self.deal_into(self.undealt(first, hands))


@batch_routine(int, np.int64, int, np.int64, int, int, int)
def deal(
    batch: Hands,
    size: int,
    rows: Ints,
    piles: int,
    targets: Ints,
    cards: int,
    deck: int,
    known: int,
) -> int:
    """Draw `cards` for the rows in `targets`. One more target, unless 0, gets all that are left."""
    prefer_wide_vectors()
    draws, held = scratch(_DRAW_CELLS, np.uint8), scratch(LANES, np.int64)
    for number in range(blocks_in(size)):
        block: Block[HandState] = block_at(batch, number)
        lanes = whole_strips(lanes_in(number, size))
        _draw(block, lanes, draws, cards, deck - known)
        for earlier in range(cards - 2, -1, -1):
            _step_over(draws, earlier, earlier + 1, cards)
        if known:
            _find_held(block, lanes, rows, piles, held)
            _step_over_held(lanes, draws, cards, held, known)
        for card in range(cards):
            pile, drawn = row_of(block, targets[card]), onward(draws, card * LANES)
            for lane in range(lanes):
                pile[lane] |= 1 << (np.int64(drawn[lane]) & 63)
        if targets[cards]:
            _find_held(block, lanes, rows, piles, held)
            pile = row_of(block, targets[cards])
            for lane in range(lanes):
                pile[lane] |= (1 << deck) - 1 & ~held[lane]
    return 0


def _draw(block: Block[HandState], lanes: int, draws: Bytes, cards: int, left: int) -> None:
    """Row `n` of `draws` gets a place among the `left - n` cards that remain by then."""
    fractions = scratch(_FRACTION_CELLS, np.int64)
    for card in range(cards):
        if card % (2 * _DRAWS_PER_FRACTION) == 0:
            for lane in range(lanes):
                bits = deal_bits(block[lane], card // (2 * _DRAWS_PER_FRACTION))
                fractions[lane] = (bits[0] << 32 | bits[1]) & _FRACTION
                fractions[LANES + lane] = (bits[2] << 32 | bits[3]) & _FRACTION
        fraction = onward(fractions, card // _DRAWS_PER_FRACTION % 2 * LANES)
        for lane in range(lanes):
            product = fraction[lane] * ((left - card) & 63)
            draws[card * LANES + lane] = product >> _FRACTION_BITS
            fraction[lane] = product & _FRACTION


def _step_over(draws: Bytes, taken: int, first: int, stop: int) -> None:
    """Turn places in a deck without the card in row `taken` into places in a deck with it."""
    gone = scratch(LANES, np.uint8)  # apart, so that it can stay in registers
    for lane in range(LANES):
        gone[lane] = draws[taken * LANES + lane]
    for card in range(first, stop):
        for lane in range(LANES):
            draws[card * LANES + lane] += draws[card * LANES + lane] >= gone[lane]


def _find_held(block: Block[HandState], lanes: int, rows: Ints, piles: int, held: Ints) -> None:
    for lane in range(lanes):
        held[lane] = 0
    for pile in range(piles):
        for lane in range(lanes):
            held[lane] |= np.int64(row_of(block, rows[pile])[lane])


def _step_over_held(lanes: int, draws: Bytes, cards: int, held: Ints, known: int) -> None:
    for _ in range(known):
        for lane in range(lanes):
            card = bottom_bit(held[lane])
            held[lane] ^= card
            draws[_MOST_DRAWS * LANES + lane] = bit_count(card - 1)
        _step_over(draws, _MOST_DRAWS, 0, cards)
