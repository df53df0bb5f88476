"""Facts that the networks of Dirty Clubs read in every phase: rules, score pad and hand."""

from clubs_sim.cards.bits import narrow, up_to, where
from clubs_sim.cards.seats import has_seat
from clubs_sim.cards.sets import ACES, JACKS, QUEENS, Cards, deck_of
from clubs_sim.dirty_clubs.kit import unseen
from clubs_sim.dirty_clubs.play.ranking import (
    cards_beating,
    count,
    strongest,
    suits_marked,
    trump_cards,
)
from clubs_sim.dirty_clubs.play.state import View
from clubs_sim.model.learning import Facts
from clubs_sim.model.state import MAX_SEATS
from clubs_sim.players.facts import graded, graded_gap

_DECK = deck_of(32)
_NONE_HELD = 9
_OFFSET = 1 << 21  # added to a total, to keep it in 32-bit lanes
_FAR = 16 * _OFFSET


def standing(view: View, seat: int) -> int:
    """A seat's total, less the tricks that it has taken so far."""
    return view.totals[seat] - view.tricks[seat]


def best_rivals(view: View) -> tuple[int, int, int]:
    """The seat of the rival who stands best, its standing, and that of the next best."""
    best = second = narrow(_FAR)
    for seat in range(1, MAX_SEATS + 1):
        is_rival = (seat != view.seat) & (seat <= view.players)
        marked = where(is_rival, narrow((standing(view, seat) + _OFFSET) * 8 + seat), _FAR)
        worse = where(marked > best, marked, best)
        best, second = up_to(marked, best), up_to(worse, second)
    return best & 7, (best >> 3) - _OFFSET, (second >> 3) - _OFFSET


def score_facts(view: View, to_move: int) -> Facts:
    """Who is near the end. `to_move` is the seats that have yet to speak, or to play a card."""
    own, bidder = standing(view, view.seat), view.bidder
    rival, best, second = best_rivals(view)
    contested = (bidder != 0) & (bidder != view.seat)
    made = standing(view, bidder) - up_to(
        view.high_bid - view.tricks[bidder], 5
    )  # if the bid is made
    return (
        graded(own, 0),
        graded(best, 0),
        graded_gap(own - best, 0),
        graded_gap(own - second, 0),
        (rival == bidder)
        + 2 * has_seat(to_move, rival)
        + 4 * has_seat(view.staying, rival)
        + 8 * (rival == view.winner),
        where(bidder, up_to(graded(made, 0), 14), 15),
        where(contested, 1 + up_to(graded_gap(made - own, 0) - 1, 14), 0),
        where(contested, up_to(graded(standing(view, bidder) - best, 0), 14), 15),
    )


def below_any(cards: Cards) -> Cards:
    """The cards that one of `cards` outranks in its printed suit."""
    below = _DECK & cards << 4
    below |= _DECK & below << 4
    below |= narrow(below << 8)
    return below | narrow(below << 16)


def _suit_marks(cards: Cards) -> int:
    """The ace of each printed suit that appears."""
    cards |= narrow(cards >> 16)
    cards |= narrow(cards >> 8)
    return (cards | narrow(cards >> 4)) & ACES


def _trumps_above(card: Cards, hidden: Cards, trump: int, trumps: Cards) -> int:
    return where(card, count(cards_beating(card, trumps, trump, trumps) & hidden), _NONE_HELD)


def hand_facts(view: View, trump: int) -> Facts:
    return holding_facts(view.hand, unseen(view), view.upcard, trump)


def holding_facts(hand: Cards, hidden: Cards, upcard: Cards, trump: int) -> Facts:
    """The hand under this trump. A master is a side card that no hidden one outranks."""
    trumps = trump_cards(trump)
    held, side = hand & trumps, hand & ~trumps
    first = strongest(held, trump)
    second = strongest(held ^ first, trump)
    third = strongest(held ^ first ^ second, trump)
    outranked = below_any(hidden & ~trumps)
    masters = side & ~outranked
    seconds = side & outranked & ~below_any(hidden & ~trumps & outranked)
    guarded = suits_marked(_suit_marks(side & below_any(side)), 0)
    return (
        count(held) + 6 * (upcard & trumps != 0),
        _trumps_above(first, hidden, trump, trumps),
        _trumps_above(second, hidden, trump, trumps),
        _trumps_above(third, hidden, trump, trumps),
        up_to(count(masters), 3) + 4 * up_to(count(side & below_any(masters) & ~masters), 3),
        up_to(count(seconds & guarded), 3) + 4 * up_to(count(seconds & ~guarded), 3),
        up_to(count(_suit_marks(side)), 3) + 4 * up_to(count(side & (QUEENS | JACKS)), 3),
    )
