"""What the networks of Dirty Clubs read in the tricks."""

from clubs_sim.cards.bits import narrow, up_to
from clubs_sim.cards.seats import has_seat, seats_between
from clubs_sim.dirty_clubs.kit import Cards, View, count, suit_with, trump_cards, unseen, where
from clubs_sim.dirty_clubs.play.ranking import cards_beating, suits_marked
from clubs_sim.dirty_clubs.play.state import State
from clubs_sim.dirty_clubs.players.common_facts import hand_facts, score_facts, standing
from clubs_sim.model.arrays import Ints
from clubs_sim.model.learning import Facts, Notes, Senses
from clubs_sim.model.state import MAX_SEATS
from clubs_sim.players.facts import graded, graded_gap, list_cards


def _list_cards(view: View, moves: Ints) -> int:
    return list_cards(view.legal, moves)


def _later(view: View) -> int:
    """The seats that have yet to play to this trick."""
    return view.staying & seats_between(view.seat, view.leader, view.players)


def _voids(view: View, seats: int) -> tuple[Cards, int]:
    """The suits that one of `seats` lacks and may trump, and how many of them may hold trumps."""
    marks, armed = narrow(0), narrow(0)
    for seat in range(1, MAX_SEATS + 1):
        may_trump = has_seat(seats, seat) & (view.shown_out[seat] & view.trumps == 0)
        marks |= where(may_trump, view.shown_out[seat], 0)
        armed = narrow(armed + may_trump)
    return suits_marked(marks, view.trumps), armed


def _play_facts(view: View) -> Facts:
    seat, bidder, later, held = view.seat, view.bidder, _later(view), count(view.hand)
    needed = up_to(view.high_bid - view.tricks[bidder], 5)
    spare = where(needed, 1 + up_to(held - needed + 1, 3), 0)  # 0: made; 1: lost; 2: needs them all
    role = where(bidder, 1 + (seat == bidder), 0)
    after_bidder = count(view.staying & seats_between(bidder, view.leader, view.players))
    trickless = narrow(0)
    for other in range(1, MAX_SEATS + 1):
        trickless = narrow(trickless + (has_seat(view.staying, other) & (view.tricks[other] == 0)))
    own = (
        held - 1 + 5 * role,
        spare + 5 * role,
        needed + 6 * (seat == bidder),
        up_to(view.tricks[seat], 2) + 3 * up_to(trickless, 4),
        count(view.staying) - 2 + 5 * where(view.high_bid >= 4, 2, view.high_bid == 3),
        count(unseen(view) & view.trumps),
        _voids(view, later)[1] + 6 * (view.shown_out[bidder] & view.trumps != 0),
        up_to(after_bidder, 5) + 6 * has_seat(later, bidder),
    )
    return own + hand_facts(view, view.trump) + score_facts(view, later)


def _following_table(view: View) -> Facts:
    later, hidden, winner = _later(view), unseen(view), view.winner
    ruffed = _voids(view, later)[0]
    trick = (
        up_to(count(later), 3) + 4 * up_to(count(hidden & view.led) + 1 >> 1, 3),
        (view.led == view.trumps)
        + 2 * (view.legal & view.led == 0)
        + 4 * (view.led & ruffed != 0)
        + 8 * (view.trick & view.trumps != 0),
        up_to(count(hidden & view.beating & view.led), 3)
        + 4 * up_to(count(hidden & view.beating & view.trumps), 3),
        (winner == view.bidder)
        + 2 * (view.tricks[winner] == 0)
        + 4 * up_to(count(view.legal & view.beating), 3),
        graded(standing(view, winner), 0),
        graded_gap(standing(view, winner) - standing(view, view.seat), 0),
    )
    return trick + _play_facts(view)


def _notes(view: View) -> Notes:
    ruffed = _voids(view, _later(view))[0]
    bidder_lacks = suits_marked(view.shown_out[view.bidder], view.trumps)
    return view.hand, view.legal & view.beating, view.trump, unseen(view), ruffed, bidder_lacks


def _card_facts(notes: Notes, card: Cards) -> Facts:
    """Its place in its suit, among the hidden cards and the seat's own."""
    hand, winners, trump, hidden, ruffed, bidder_lacks = notes
    trumps = trump_cards(trump)
    suit = suit_with(card, trumps)
    higher = cards_beating(card, suit, trump, trumps) & suit
    lower = suit & ~higher & ~card
    winning = where(card & winners, 1 + (lower & winners == 0), 0)
    return (
        up_to(count(higher & hidden), 7) + 8 * (card & trumps != 0),
        count(lower & hidden),
        up_to(count(higher & hand), 3) + 4 * up_to(count(lower & hand), 3),
        winning + 4 * (card & ruffed != 0) + 8 * (card & bidder_lacks != 0),
    )


LEADING: Senses[State] = Senses("lead", _list_cards, _play_facts, _notes, _card_facts, mixing=0.002)
FOLLOWING: Senses[State] = Senses(
    "follow", _list_cards, _following_table, _notes, _card_facts, mixing=0.002
)
