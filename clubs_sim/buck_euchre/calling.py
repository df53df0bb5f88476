"""B3 to B5: the two rounds of calls, and the dealer's discard."""

from clubs_sim.buck_euchre.rules import TO_MAKE
from clubs_sim.buck_euchre.state import DISCARD, NAMED, NO_TRUMP, ORDER, State, View
from clubs_sim.cards.bits import fair, foul, where
from clubs_sim.cards.seats import left_of
from clubs_sim.cards.sets import Cards, is_single, suit_of
from clubs_sim.dirty_clubs.play.auction import ask_who_stays
from clubs_sim.dirty_clubs.play.ranking import trump_cards
from clubs_sim.dirty_clubs.play.state import BID, NO_SUIT, PASS
from clubs_sim.dirty_clubs.play.tricks import begin_turn
from clubs_sim.model.blocks import only_if


def must_call(view: View) -> bool:
    """Whether the seat to move is not allowed to pass.

    Parameters
    ----------
    view : View
        What the seat to move knows.

    Returns
    -------
    bool
        True for the dealer in the second round, under `stick_the_dealer`.

    Examples
    --------
    >>> must_call(view_after("pass, pass, pass, pass, pass", stick_the_dealer=True))
    True
    """
    return (view.stick_the_dealer != 0) & (view.turned_down != 0) & (view.seat == view.players)


def call_foul(view: View, call: int) -> str:
    is_second, is_stuck, has_no_trump = view.turned_down, must_call(view), view.no_trump
    turned_down = NAMED + suit_of(view.upcard)
    if call == PASS:
        return foul("the dealer may not pass in the second round (B4)") if is_stuck else fair()
    if not is_second:
        return (
            fair() if call == ORDER else foul("in the first round it may only order or pass (B3)")
        )
    if (call < NAMED) | (call > NO_TRUMP):
        return foul("the upcard is turned down, so it must name another suit or pass (B4)")
    if call == turned_down:
        return foul("the upcard's suit has been turned down (B4)")
    if (call == NO_TRUMP) & (not has_no_trump):
        return foul("these rules do not let a seat name no trump (B4)")
    return fair()


def trump_for(call: int, upcard: Cards) -> int:
    return where(call == ORDER, suit_of(upcard), where(call == PASS, NO_SUIT, call - NAMED))


def make_call(state: State, call: int) -> None:
    seat, is_order = state.seat, call == ORDER
    ends_round = (call == PASS) & (seat == state.players)
    is_settled = (call > ORDER) | ends_round & (state.turned_down != 0)
    state.bids[seat] = call
    state.turned_down |= ends_round
    state.picked_up = where(is_order, state.upcard, 0)
    state.trump = trump = trump_for(call, state.upcard)
    state.trumps = trump_cards(trump)
    making = only_if(state, call != PASS)
    making.bidder, making.high_bid = seat, TO_MAKE
    state.phase = where(is_order, DISCARD, BID)
    state.seat = where(is_order, state.players, left_of(seat, state.players))
    begin_turn(state)
    ask_who_stays(only_if(state, is_settled))


def discard_foul(view: View, card: Cards) -> str:
    if (card & view.hand == 0) | (not is_single(card)):
        return foul("a discard is one of the dealer's six cards (B3)")
    return fair()


def lay_away(state: State, card: Cards) -> None:
    state.laid_away = card
    ask_who_stays(state)
