"""What the networks of Dirty Clubs read before the first lead: bid, trump, and stay or drop."""

from clubs_sim.cards.bits import up_to
from clubs_sim.cards.seats import all_seats, seat_bit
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
from clubs_sim.dirty_clubs.play.state import State
from clubs_sim.dirty_clubs.players.common_facts import hand_facts, holding_facts, score_facts
from clubs_sim.dirty_clubs.rules import HAND_SIZE
from clubs_sim.model.arrays import Ints
from clubs_sim.model.learning import Facts, Notes, Senses
from clubs_sim.model.state import MAX_SEATS


def _promise(view: View, suit: int) -> int:
    """A rough worth as trumps, with the suit in its last two bits."""
    trumps = view.hand & trump_cards(suit)
    bauers = where(trumps & right_bauer(suit), 9, 0) + where(trumps & left_bauer(suit), 6, 0)
    honours = where(trumps & KINGS, 2, 0) + where(trumps & QUEENS, 1, 0)
    # A trump ace is worth little more than it would be on the side.
    return 4 * (12 * count(trumps) + bauers + honours - where(trumps & ACES, 3, 0)) + suit


def _later_seats(view: View) -> int:
    return all_seats(view.players) & -seat_bit(view.seat + 1)


def _other_bids(view: View) -> int:
    """The highest bid that was beaten, and how many were."""
    highest = beaten = 0
    for seat in range(1, MAX_SEATS + 1):
        bid = where(seat == view.bidder, 0, view.bids[seat])
        highest, beaten = highest + up_to(bid - highest, 5), beaten + (bid != 0)
    return up_to(highest, 4) + 5 * up_to(beaten, 2)


def _auction_facts(view: View) -> Facts:
    return view.seat, view.high_bid, view.bidder, _other_bids(view)


def _no_notes(view: View) -> Notes:
    return (0,)


def _list_bids(view: View, moves: Ints) -> int:
    moves[0], listed = PASS, int(not must_bid(view))
    for bid in range(lowest_bid(view), HAND_SIZE + 1):
        moves[listed], listed = bid, listed + 1
    return listed


def _bidding_table(view: View) -> Facts:
    """The hand is described for its likeliest trump, and in brief for the others."""
    clubs, diamonds = _promise(view, CLUBS), _promise(view, DIAMONDS)
    hearts, spades = _promise(view, HEARTS), _promise(view, SPADES)
    black, red = max(clubs, spades), max(diamonds, hearts)
    best, second = max(black, red), max(min(black, red), min(clubs, spades), min(diamonds, hearts))
    all_must_stay = view.called_clubs_dirty & (best & 3 == CLUBS)
    others = (
        up_to(count(view.hand & JACKS), 3) + 4 * up_to(count(view.hand & ACES), 3),
        up_to(second >> 5, 7) + 8 * ((best ^ second) & 3 == 3),  # of one colour
        up_to(best >> 5, 7) + 8 * all_must_stay,
    )
    table = _auction_facts(view) + score_facts(view, _later_seats(view))
    return hand_facts(view, best & 3) + others + table


def _bidding_notes(view: View) -> Notes:
    return lowest_bid(view), up_to(view.totals[view.seat], 6), view.seat == view.players


def _bid_facts(notes: Notes, bid: int) -> Facts:
    least, to_go, is_dealer = notes
    return bid + 6 * (bid >= to_go), where(bid, 1 + up_to(bid - least, 3), 0) + 5 * is_dealer


def _list_suits(view: View, moves: Ints) -> int:
    for suit in range(4):
        moves[suit] = suit
    return 4


def _naming_notes(view: View) -> Notes:
    return view.hand, unseen(view), view.upcard, view.called_clubs_dirty


def _trump_facts(notes: Notes, suit: int) -> Facts:
    hand, hidden, upcard, clubs_are_dirty = notes
    return holding_facts(hand, hidden, upcard, suit) + (clubs_are_dirty & (suit == CLUBS),)


def _list_answers(view: View, moves: Ints) -> int:
    moves[0], moves[1] = 1, 0
    return 2


def _staying_table(view: View) -> Facts:
    unasked = _later_seats(view) & ~seat_bit(view.bidder)
    stayed = view.staying & (seat_bit(view.seat) - 1) & ~seat_bit(view.bidder)
    company = up_to(count(stayed), 3) + 4 * up_to(count(unasked), 3), count(view.staying)
    table = _auction_facts(view) + score_facts(view, unasked)
    return hand_facts(view, view.trump) + company + table


def _answer_facts(_notes: Notes, stays: int) -> Facts:
    return (stays,)


BIDDING: Senses[State] = Senses(
    "bid", _list_bids, _bidding_table, _bidding_notes, _bid_facts, mixing=0.004
)
NAMING: Senses[State] = Senses(
    "trump", _list_suits, _auction_facts, _naming_notes, _trump_facts, mixing=0.003
)
STAYING: Senses[State] = Senses(
    "stay", _list_answers, _staying_table, _no_notes, _answer_facts, mixing=0.003
)
