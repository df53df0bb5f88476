"""D3 to D8 and D10: all that happens between the deal and the first lead."""

from clubs_sim.cards.bits import fair, foul, where
from clubs_sim.cards.seats import all_seats, first_from, seat_bit
from clubs_sim.cards.sets import CLUBS, SPADES
from clubs_sim.dirty_clubs.play.ranking import suit_cards, trump_cards
from clubs_sim.dirty_clubs.play.state import BID, LEAD, NO_SUIT, PASS, STAY, TRUMP, State, View
from clubs_sim.dirty_clubs.play.tricks import begin_turn
from clubs_sim.dirty_clubs.rules import HAND_SIZE
from clubs_sim.model.blocks import only_if
from clubs_sim.model.state import OVER


def turn_upcard(state: State, _move: int) -> None:
    """D3: a club makes the hand dirty, and there is no auction."""
    dirty = (state.upcard & suit_cards(CLUBS) != 0) | (state.dirty != 0)
    state.dirty = int(dirty)
    state.trump = where(dirty, CLUBS, NO_SUIT)
    state.trumps = where(dirty, trump_cards(CLUBS), 0)
    state.staying = all_seats(state.players)
    state.phase = where(dirty, LEAD, BID)
    state.seat = 1
    state.leader = where(dirty, 1, 0)
    begin_turn(state)


def lowest_bid(view: View) -> int:
    """The least that the seat to move may bid.

    Parameters
    ----------
    view : View
        What the seat to move knows.

    Returns
    -------
    int
        A number of tricks. If it is above 5, the seat can only pass.

    Examples
    --------
    >>> lowest_bid(view_after("bid 2"))
    3
    """
    may_match = (view.dealer_may_match != 0) & (view.seat == view.players)
    return max(view.min_bid, view.high_bid + where(may_match, 0, 1))


def must_bid(view: View) -> bool:
    """Whether the seat to move is not allowed to pass.

    Parameters
    ----------
    view : View
        What the seat to move knows.

    Returns
    -------
    bool
        True for the dealer under `stick_the_dealer`, once all others have passed.

    Examples
    --------
    >>> must_bid(view_after("pass, pass", stick_the_dealer=True))
    True
    """
    return (view.stick_the_dealer != 0) & (view.seat == view.players) & (view.high_bid == PASS)


def bid_foul(view: View, bid: int) -> str:
    least, stuck = lowest_bid(view), must_bid(view)
    if bid == PASS:
        return foul("a dealer to whom all have passed must bid (D5)") if stuck else fair()
    if (bid < view.min_bid) | (bid > HAND_SIZE):
        return foul("a bid is from {min_bid} to 5 tricks (D4)")
    if bid < least:
        return foul("a bid must beat the highest so far, which is {high_bid} (D4)")
    return fair()


def make_bid(state: State, bid: int) -> None:
    """D4, D5: each seat speaks once; if all pass, the hand is void."""
    seat = state.seat
    state.bids[seat] = bid
    bidding = only_if(state, bid != PASS)
    bidding.high_bid, bidding.bidder = bid, seat
    last = seat == state.players
    state.phase = where(last, where(state.bidder, TRUMP, OVER), BID)
    state.seat = where(last, state.bidder, seat + 1)
    begin_turn(state)


def trump_foul(view: View, suit: int) -> str:
    if (suit < CLUBS) | (suit > SPADES):
        return foul("trump is one of the four suits (D6)")
    return fair()


def may_drop(view: View) -> bool:
    is_dirty = (view.called_clubs_dirty != 0) & (view.trump == CLUBS)
    return (view.drop_out != 0) & (view.bidder != 0) & (not is_dirty)


def name_trump(state: State, suit: int) -> None:
    """D6."""
    state.trump, state.trumps = suit, trump_cards(suit)
    ask_who_stays(state)


def ask_who_stays(state: State) -> None:
    _ask_next(state, where(may_drop(state), all_seats(state.players), 0))


def stay_foul(view: View, stays: int) -> str:
    if (stays != 0) & (stays != 1):
        return foul("a seat either stays or drops (D7)")
    return fair()


def stay_or_drop(state: State, stays: int) -> None:
    """D7."""
    state.staying &= ~where(stays, 0, seat_bit(state.seat))
    _ask_next(state, all_seats(state.players) & -seat_bit(state.seat + 1))


def _ask_next(state: State, unasked: int) -> None:
    """Ask the next seat whether it stays; after the last, a walkover (D8) or the lead (D10)."""
    bidder = state.bidder
    unasked &= ~seat_bit(bidder)
    walkover = (unasked == 0) & (state.staying == seat_bit(bidder))
    only_if(state, walkover).tricks[bidder] = HAND_SIZE
    may_lead = where(state.bidder_leads, seat_bit(bidder), state.staying)
    state.seat = first_from(where(unasked, unasked, may_lead), 1)
    state.leader = where(unasked, 0, state.seat)
    state.phase = where(unasked, STAY, where(walkover, OVER, LEAD))
    begin_turn(state)
