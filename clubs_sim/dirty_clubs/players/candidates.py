"""The moves that a network weighs in Dirty Clubs: all but those that are plainly worse.

A candidate's index is the bid, the suit, 1 to stay, or the number of the card.
"""

from clubs_sim.cards.bits import narrow
from clubs_sim.cards.seats import has_seat, seats_between
from clubs_sim.dirty_clubs.kit import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    SPADES,
    Cards,
    View,
    count,
    highest,
    lowest_bid,
    must_bid,
    prefer,
    suit_with,
    trump_cards,
    unseen,
    weakest,
    where,
)
from clubs_sim.dirty_clubs.play.ranking import cards_beating
from clubs_sim.dirty_clubs.rules import HAND_SIZE
from clubs_sim.model.learning import Candidates
from clubs_sim.model.state import MAX_SEATS

_EVERY_BID = (2 << HAND_SIZE) - 1


def as_numbered(_view: View, index: int) -> int:
    return index


def card_at(_view: View, index: int) -> Cards:
    return narrow(1 << (index & 31))


def bids(view: View) -> Candidates:
    return (_EVERY_BID & narrow(-1 << (lowest_bid(view) & 7)) | (not must_bid(view)),)


def _if_held(view: View, suit: int) -> int:
    return (view.hand & trump_cards(suit) != 0) << suit


def suits(view: View) -> Candidates:
    """Those in which it would have a trump."""
    black = _if_held(view, CLUBS) | _if_held(view, SPADES)
    return (black | _if_held(view, DIAMONDS) | _if_held(view, HEARTS),)


def answers(view: View) -> Candidates:
    """It drops out only where staying can cost points."""
    return (2 | (view.no_trick_penalty != 0),)


def leads(view: View) -> Candidates:
    return (view.legal,)


def later_seats(view: View) -> int:
    """Those that have yet to play to this trick."""
    return view.staying & seats_between(view.seat, view.leader, view.players)


def lowest_of_each_suit(cards: Cards) -> Cards:
    above = narrow(cards >> 4)
    above |= narrow(above >> 4)
    above |= narrow(above >> 8)
    return cards & ~(above | narrow(above >> 16))


def follows(view: View) -> Candidates:
    """Lose with the lowest of a suit, and with a trump only if need be. Last, win cheaply."""
    winners, losers = view.legal & view.beating, prefer(view.legal & ~view.beating, ~view.trumps)
    losers = where(losers & view.trumps, weakest(losers, view.trump), lowest_of_each_suit(losers))
    return (losers | where(later_seats(view), winners, weakest(winners, view.trump)),)


def standing(view: View, seat: int) -> int:
    """A seat's total, less the tricks that it has taken so far."""
    return view.totals[seat] - view.tricks[seat]


def may_win_game(view: View) -> bool:
    return standing(view, view.seat) <= 1


def _trick_wins_game(view: View) -> bool:
    """Even if one rival takes all the later ones."""
    own, later = standing(view, view.seat) - 1, count(view.hand) - 1
    wins = (own <= 0) & ((view.seat != view.bidder) | (view.tricks[view.seat] + 1 >= view.high_bid))
    for seat in range(1, MAX_SEATS + 1):
        is_rival = (seat != view.seat) & (seat <= view.players)
        least = standing(view, seat) - later * has_seat(view.staying, seat)
        wins &= (least > own) | (not is_rival)
    return wins


def _sure_to_win(view: View, cards: Cards) -> Cards:
    """Those that take this trick, whatever the seats after this one hold."""
    threats, sure = where(later_seats(view), unseen(view), 0), 0
    left = cards & where(view.trick, view.beating, -1)
    while left:
        card, left = highest(left), left & left - 1
        led = where(view.trick, view.led, suit_with(card, view.trumps))
        sure |= where(cards_beating(card, led, view.trump, view.trumps) & threats, 0, card)
    return sure


def taking_the_game(view: View, candidates: Candidates) -> Candidates:
    """If one more trick wins the game, only the cards that are sure to take this one."""
    cards = candidates[0]
    return (prefer(cards, _sure_to_win(view, cards)) if _trick_wins_game(view) else cards,)
