"""C1 and C3: the deal and the bids. A bid is three hexadecimal digits: pairs, tresses, clubs."""

import numpy as np

from clubs_sim.cards.bits import fair, foul, where
from clubs_sim.cards.seats import left_of
from clubs_sim.clubs.play.state import BID, LEAD, State, View
from clubs_sim.clubs.play.turns import begin_turn
from clubs_sim.clubs.rules import DECK_SIZE, MOST_SEATS

MOST_MELDS = 13
BID_CODES = 1 << 12
WIDE_FROM = 5  # a bid of this many melds is not meant to be made


def bid_of(pairs: int, tresses: int, clubs: int) -> int:
    """Make a bid, such as the one written 2P1T1C.

    Parameters
    ----------
    pairs, tresses, clubs : int
        How many of each. A legal bid has at least one club, and 13 melds at most.

    Returns
    -------
    int
        The bid, for your `bid` function to return.

    Examples
    --------
    >>> bid_of(1, 1, 2) == view.bids[1]
    True
    """
    fits = (pairs | tresses | clubs) >> 4 == 0
    return where(fits, pairs << 8 | tresses << 4 | clubs, BID_CODES - 1)


def pairs_bid(bid: int) -> int:
    """Read the pairs from a bid.

    Parameters
    ----------
    bid : int
        A bid, as in `view.bids[seat]`.

    Returns
    -------
    int
        How many pairs it names.

    Examples
    --------
    >>> pairs_bid(bid_of(3, 2, 1))
    3
    """
    return bid >> 8 & 15


def tresses_bid(bid: int) -> int:
    """Read the tresses from a bid.

    Parameters
    ----------
    bid : int
        A bid, as in `view.bids[seat]`.

    Returns
    -------
    int
        How many tresses it names.

    Examples
    --------
    >>> tresses_bid(bid_of(3, 2, 1))
    2
    """
    return bid >> 4 & 15


def clubs_bid(bid: int) -> int:
    """Read the clubs from a bid.

    Parameters
    ----------
    bid : int
        A bid, as in `view.bids[seat]`.

    Returns
    -------
    int
        How many clubs it names.

    Examples
    --------
    >>> clubs_bid(bid_of(3, 2, 1))
    1
    """
    return bid & 15


def melds_bid(bid: int) -> int:
    return pairs_bid(bid) + tresses_bid(bid) + clubs_bid(bid)


def hand_size(players: int, seat: int) -> int:
    """C1: 54 cards go round one at a time."""
    return where(seat <= players, (DECK_SIZE + players - seat) // players, 0)


def pick_up_cards(state: State, _move: int) -> None:
    for seat in range(1, MOST_SEATS + 1):
        state.sizes[seat] = hand_size(state.players, seat)
    state.seat, state.phase = 1, BID
    begin_turn(state)


def bid_foul(view: View | None, bid: int) -> str:
    if (bid >> 12 != 0) | (melds_bid(bid) > MOST_MELDS):
        return foul("the three numbers of a bid add up to 13 at most (C3)")
    if clubs_bid(bid) == 0:
        return foul("a bid has at least one club (C3)")
    return fair()


def make_bid(state: State, bid: int) -> None:
    last = state.seat == state.players
    state.bids[state.seat] = bid
    state.seat = left_of(state.seat, state.players)
    state.phase, state.leader = where(last, LEAD, BID), where(last, 1, 0)
    begin_turn(state)


LEGAL_BIDS = [bid for bid in range(BID_CODES) if not bid_foul(None, bid)]
BID_PLACES = np.searchsorted(LEGAL_BIDS, np.arange(BID_CODES)).astype(np.int16)  # in that list
