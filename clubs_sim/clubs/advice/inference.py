"""What the moves so far say about hidden cards."""

import numpy as np

from clubs_sim.cards.bits import where
from clubs_sim.cards.sets import EACH_RANK, JOKERS, TWOS, Cards, count
from clubs_sim.clubs.play.bids import WIDE_FROM, melds_bid
from clubs_sim.clubs.play.state import BID, DECK, MELD, NATURALS, State
from clubs_sim.model.arrays import Ints, elementwise
from clubs_sim.model.parts import Pile
from clubs_sim.model.phase import Phase


def cannot_hold(state: State, pile: Pile) -> Cards:
    return state.shown_out[pile.seat] * EACH_RANK


def said(state: State) -> list[tuple[int, int, int]]:
    seats = range(1, state.players + 1)
    return [(BID, seat, state.bids[seat]) for seat in seats if state.bids[seat]]


def distance(phase: Phase[State], made: Ints, expected: Ints) -> Ints:
    """All wide bids say the same. Two exact bids are nearer to each other than to those."""
    is_wide, expected_wide = (elementwise(melds_bid)(bid) >= WIDE_FROM for bid in (made, expected))
    return np.asarray(((expected != made) & ~is_wide) + 2 * (expected_wide != is_wide))


def move_class(phase: int, move: int) -> int:
    """Wide bids are alike, and so are the jokers, and melds that differ only in their suits."""
    bid = where(melds_bid(move) >= WIDE_FROM, 0, move)
    sizes = count(move & NATURALS) + 8 * count(move & TWOS) + 64 * count(move & JOKERS)
    card = move | where(move & JOKERS, JOKERS, 0)
    return where(phase == BID, bid, where(phase == MELD, move & ~DECK | sizes, card))
