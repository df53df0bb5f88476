"""`casual`: our model of an amateur.

It bids what it holds, stays in when it expects a trick, and remembers no card that was played.
"""

from clubs_sim.dirty_clubs.kit import (
    ACES,
    PASS,
    Cards,
    Params,
    View,
    bid_or_pass,
    count,
    first_nonempty,
    highest,
    prefer,
    right_bauer,
    seats_to_play,
    strongest,
    trump_cards,
    weakest,
    where,
)
from clubs_sim.dirty_clubs.players.basic import best_suit, expected_tenths
from clubs_sim.dirty_clubs.rules import HAND_SIZE


def bid(view: View, params: Params) -> int:
    """About the tricks that it counts in its best suit, and none without two trumps."""
    suit = best_suit(view.hand)
    tenths = expected_tenths(view, suit)
    tricks = (tenths >= 10) + (tenths >= 18) + (tenths >= 27) + (tenths >= 35) + (tenths >= 42)
    return bid_or_pass(view, where(count(view.hand & trump_cards(suit)) >= 2, tricks, PASS))


def trump(view: View, params: Params) -> int:
    return best_suit(view.hand)


def stay(view: View, params: Params) -> bool:
    """If staying is free, or it counts about a trick; or to stop a walkover that ends the game."""
    tenths = expected_tenths(view, view.trump) + where(view.hand & right_bauer(view.trump), 10, 0)
    last = where(view.bidder == view.players, view.players - 1, view.players)
    is_alone = (view.seat == last) & (count(view.staying) == 2)
    must_stop = is_alone & (view.totals[view.bidder] <= HAND_SIZE)
    enough = where(view.no_trick_penalty > 2, 10, 6) - where(is_alone, 4, 0)
    return (view.no_trick_penalty == 0) | (tenths >= enough) | must_stop


def play(view: View, params: Params) -> Cards:
    """The bidder draws trumps, and the others cash aces. It wins cheaply, unless for the game."""
    legal, trumps = view.legal, view.trumps
    top_trump = legal & right_bauer(view.trump)
    aces = legal & ACES & ~trumps
    draws = (view.seat == view.bidder) & (count(legal & trumps) >= 2)
    sure = where(draws, strongest(legal, view.trump), first_nonempty(aces, top_trump))
    opening = highest(first_nonempty(sure, prefer(legal, ~trumps)))
    winners = legal & view.beating
    is_for_game = (view.totals[view.seat] - view.tricks[view.seat] <= 1) & (winners != 0)
    cheap = weakest(prefer(legal, winners), view.trump)
    must_hold = is_for_game & (seats_to_play(view) > 0)
    return where(view.trick, where(must_hold, strongest(winners, view.trump), cheap), opening)
