"""The menus of `strong` before the first lead: bid, trump, and stay or drop."""

from clubs_sim.cards.seats import seat_bit
from clubs_sim.cards.sets import above
from clubs_sim.dirty_clubs.kit import (
    ACES,
    CLUBS,
    DIAMONDS,
    HEARTS,
    JACKS,
    KINGS,
    PASS,
    QUEENS,
    SPADES,
    Cards,
    View,
    count,
    left_bauer,
    lowest_bid,
    must_bid,
    right_bauer,
    trump_cards,
    unseen,
    where,
)
from clubs_sim.dirty_clubs.players.strong_features import (
    below_any,
    long_suits,
    race,
    side_levels,
    suit_marks,
    top_trumps,
)
from clubs_sim.model.state import INVALID
from clubs_sim.players.network import Description


def _promise(hand: Cards, suit: int) -> int:
    """A rough worth as trumps, with the suit in its last two bits. It only shortlists suits."""
    trumps = hand & trump_cards(suit)
    bauers = where(trumps & right_bauer(suit), 9, 0) + where(trumps & left_bauer(suit), 6, 0)
    honours = where(trumps & KINGS, 2, 0) + where(trumps & QUEENS, 1, 0)
    # A trump ace is worth little more than it would be on the side.
    return 4 * (12 * count(trumps) + bauers + honours - where(trumps & ACES, 3, 0)) + suit


def best_two_suits(hand: Cards) -> tuple[int, int]:
    clubs, diamonds = _promise(hand, CLUBS), _promise(hand, DIAMONDS)
    hearts, spades = _promise(hand, HEARTS), _promise(hand, SPADES)
    black, red = max(clubs, spades), max(diamonds, hearts)
    return max(black, red), max(min(black, red), min(clubs, spades), min(diamonds, hearts))


def _with_trump(view: View, suit: int) -> tuple[int, ...]:
    """The hand as it stands if `suit` is trump."""
    trumps, hidden = trump_cards(suit), unseen(view)
    held, side = view.hand & trumps, view.hand & ~trumps
    masters, seconds = side_levels(side, hidden & ~trumps)
    long = long_suits(side)
    first, second, third = top_trumps(view.hand, hidden, suit, trumps)
    return (
        count(held),
        count(held) >= 3,
        first,
        first == 0,
        second,
        second == 0,
        third,
        count(held & (JACKS | ACES | KINGS)),
        view.upcard & trumps != 0,
        count(masters),
        count(seconds),
        count(seconds & long),
        count(side & below_any(masters)),
        count(side & (QUEENS | JACKS)),
        count(suit_marks(side)),
    )


def _bid_if(allowed: bool, bid: int) -> int:
    return where(allowed, bid, INVALID)


def bid(view: View) -> Description:
    best, second = best_two_suits(view.hand)
    least, high = lowest_bid(view), view.high_bid
    defence = (
        count(view.hand & JACKS),
        count(view.hand & ACES),
        second >> 4,
        (best ^ second) & 3 == 3,  # both suits are of one colour
    )
    auction = (
        view.seat == 1,
        view.seat == view.players,
        view.players - view.seat,
        high >= 1,
        high >= 2,
        high >= 3,
        high >= 4,
        view.bidder == 1,
        view.bidder,
    )
    candidates = (
        _bid_if(not must_bid(view), PASS),
        _bid_if(least <= 1, 1),
        _bid_if(least <= 2, 2),
        _bid_if(least <= 3, 3),
        _bid_if(least <= 4, 4),
        _bid_if(least <= 5, 5),
    )
    return _with_trump(view, best & 3) + defence + auction + race(view), candidates


def trump(view: View) -> Description:
    best, second = best_two_suits(view.hand)
    auction = (
        view.high_bid,
        view.seat == 1,
        (best - second) >> 2,
        best & 3 == CLUBS,
        second & 3 == CLUBS,
    )
    features = _with_trump(view, best & 3) + _with_trump(view, second & 3) + auction
    return features, (best & 3, second & 3)


def stay(view: View) -> Description:
    earlier = view.staying & above(seat_bit(view.seat)) & ~seat_bit(view.bidder)
    table = (
        view.high_bid,
        view.high_bid >= 3,
        count(view.staying),
        count(earlier),
        earlier == 0,
        view.players - view.seat,
        view.seat < view.bidder,
        view.bidder == 1,
    )
    return _with_trump(view, view.trump) + table + race(view), (1, 0)
