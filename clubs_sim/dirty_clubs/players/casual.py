"""`casual`: plays as people do. It bids what it holds, and stays in with any hope of a trick."""

from clubs_sim.dirty_clubs.kit import (
    ACES,
    KINGS,
    PASS,
    Cards,
    Params,
    View,
    bid_or_pass,
    count,
    first_nonempty,
    highest,
    prefer,
    strongest,
    trump_cards,
    unseen,
    weakest,
    where,
)
from clubs_sim.dirty_clubs.players.basic import best_suit, expected_tenths


def bid(view: View, params: Params) -> int:
    """About the tricks that it counts in its best suit, and none without two trumps."""
    suit = best_suit(view.hand)
    tenths = expected_tenths(view, suit)
    tricks = (tenths >= 10) + (tenths >= 18) + (tenths >= 27) + (tenths >= 35) + (tenths >= 42)
    return bid_or_pass(view, where(count(view.hand & trump_cards(suit)) >= 2, tricks, PASS))


def trump(view: View, params: Params) -> int:
    return best_suit(view.hand)


def stay(view: View, params: Params) -> bool:
    """Any trump, ace or king is a hope. Where staying costs nothing, so is any other card."""
    return (view.hand & (view.trumps | ACES | KINGS) != 0) | (view.no_trick_penalty == 0)


def play(view: View, params: Params) -> Cards:
    """The bidder draws trumps, and the others cash aces. A trick is won as cheaply as it can be."""
    legal, trumps = view.legal, view.trumps
    top_trump = legal & strongest((legal | unseen(view)) & trumps, view.trump)
    aces = legal & ACES & ~trumps
    draws = (view.seat == view.bidder) & (count(legal & trumps) >= 2)
    sure = where(draws, strongest(legal, view.trump), first_nonempty(aces, top_trump))
    opening = highest(first_nonempty(sure, prefer(legal, ~trumps)))
    return where(view.trick, weakest(prefer(legal, view.beating), view.trump), opening)
