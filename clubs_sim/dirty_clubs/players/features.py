"""What the networks of Dirty Clubs read."""

from dataclasses import replace

from clubs_sim.cards.bits import narrow, up_to
from clubs_sim.cards.seats import all_seats, has_seat, seat_bit, seats_between
from clubs_sim.cards.sets import deck_of
from clubs_sim.dirty_clubs.kit import (
    ACES,
    CLUBS,
    DIAMONDS,
    HEARTS,
    JACKS,
    KINGS,
    QUEENS,
    SPADES,
    Cards,
    View,
    count,
    left_bauer,
    lowest_bid,
    right_bauer,
    suit_with,
    trump_cards,
    unseen,
    where,
)
from clubs_sim.dirty_clubs.play.ranking import (
    cards_beating,
    strongest,
    suits_marked,
)
from clubs_sim.dirty_clubs.play.state import State
from clubs_sim.dirty_clubs.players import candidates
from clubs_sim.dirty_clubs.players.candidates import later_seats, standing
from clubs_sim.model.learning import Context, Features, FeatureSet
from clubs_sim.model.state import MAX_SEATS
from clubs_sim.players.features import graded, graded_gap

# Every phase: the score pad and the hand.

_DECK = deck_of(32)
_NONE_HELD = 9
_OFFSET = 1 << 21  # added to a total, to keep it in 32-bit lanes
_FAR = 16 * _OFFSET


def best_rivals(view: View) -> tuple[int, int, int]:
    """The seat of the rival who stands best, its standing, and that of the next best."""
    best = second = narrow(_FAR)
    for seat in range(1, MAX_SEATS + 1):
        is_rival = (seat != view.seat) & (seat <= view.players)
        marked = where(is_rival, narrow((standing(view, seat) + _OFFSET) * 8 + seat), _FAR)
        worse = where(marked > best, marked, best)
        best, second = up_to(marked, best), up_to(worse, second)
    return best & 7, (best >> 3) - _OFFSET, (second >> 3) - _OFFSET


def score_features(view: View, to_move: int) -> Features:
    """Who is near the end. `to_move` is the seats that have yet to speak, or to play a card."""
    own, bidder = standing(view, view.seat), view.bidder
    rival, best, second = best_rivals(view)
    contested = (bidder != 0) & (bidder != view.seat)
    if_made = standing(view, bidder) - up_to(view.high_bid - view.tricks[bidder], 5)
    return (
        graded(own, 0),
        graded(best, 0),
        graded_gap(own - best, 0),
        graded_gap(own - second, 0),
        (rival == bidder)
        + 2 * has_seat(to_move, rival)
        + 4 * has_seat(view.staying, rival)
        + 8 * (rival == view.winner),
        where(bidder, up_to(graded(if_made, 0), 14), 15),
        where(contested, 1 + up_to(graded_gap(if_made - own, 0) - 1, 14), 0),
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


def hand_features(view: View, trump: int) -> Features:
    return holding_features(view.hand, unseen(view), view.upcard, trump)


def holding_features(hand: Cards, hidden: Cards, upcard: Cards, trump: int) -> Features:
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


# Before the first lead: bid, trump, and stay or drop.


def promise(view: View, suit: int) -> int:
    """A rough worth as trumps, with the suit in its last two bits."""
    trumps = view.hand & trump_cards(suit)
    bauers = where(trumps & right_bauer(suit), 9, 0) + where(trumps & left_bauer(suit), 6, 0)
    honours = where(trumps & KINGS, 2, 0) + where(trumps & QUEENS, 1, 0)
    # A trump ace is worth little more than it would be on the side.
    return 4 * (12 * count(trumps) + bauers + honours - where(trumps & ACES, 3, 0)) + suit


def yet_to_speak(view: View) -> int:
    return all_seats(view.players) & -seat_bit(view.seat + 1)


def _other_bids(view: View) -> int:
    """The highest bid that was beaten, and how many were."""
    highest = beaten = 0
    for seat in range(1, MAX_SEATS + 1):
        bid = where(seat == view.bidder, 0, view.bids[seat])
        highest, beaten = highest + up_to(bid - highest, 5), beaten + (bid != 0)
    return up_to(highest, 4) + 5 * up_to(beaten, 2)


def _auction_features(view: View) -> Features:
    return view.seat, view.high_bid, view.bidder, _other_bids(view)


def _bidding_table(view: View) -> Features:
    """The hand is described for its likeliest trump, and in brief for the others."""
    clubs, diamonds = promise(view, CLUBS), promise(view, DIAMONDS)
    hearts, spades = promise(view, HEARTS), promise(view, SPADES)
    black, red = max(clubs, spades), max(diamonds, hearts)
    best, second = max(black, red), max(min(black, red), min(clubs, spades), min(diamonds, hearts))
    all_must_stay = view.called_clubs_dirty & (best & 3 == CLUBS)
    others = (
        up_to(count(view.hand & JACKS), 3) + 4 * up_to(count(view.hand & ACES), 3),
        up_to(second >> 5, 7) + 8 * ((best ^ second) & 3 == 3),  # of one colour
        up_to(best >> 5, 7) + 8 * all_must_stay,
    )
    table = _auction_features(view) + score_features(view, yet_to_speak(view))
    return hand_features(view, best & 3) + others + table


def _bidding_context(view: View) -> Context:
    return lowest_bid(view), up_to(view.totals[view.seat], 6), view.seat == view.players


def _bid_features(context: Context, bid: int) -> Features:
    least, to_go, is_dealer = context
    return bid + 6 * (bid >= to_go), where(bid, 1 + up_to(bid - least, 3), 0) + 5 * is_dealer


def _naming_context(view: View) -> Context:
    return view.hand, unseen(view), view.upcard, view.called_clubs_dirty


def _trump_features(context: Context, suit: int) -> Features:
    hand, hidden, upcard, clubs_are_dirty = context
    return holding_features(hand, hidden, upcard, suit) + (clubs_are_dirty & (suit == CLUBS),)


def _staying_table(view: View) -> Features:
    unasked = yet_to_speak(view) & ~seat_bit(view.bidder)
    stayed = view.staying & (seat_bit(view.seat) - 1) & ~seat_bit(view.bidder)
    company = up_to(count(stayed), 3) + 4 * up_to(count(unasked), 3), count(view.staying)
    table = _auction_features(view) + score_features(view, unasked)
    return hand_features(view, view.trump) + company + table


def _answer_features(_context: Context, stays: int) -> Features:
    return (stays,)


BIDDING: FeatureSet[State] = FeatureSet(
    name="bid",
    candidates=candidates.bids,
    move_at=candidates.as_numbered,
    table_features=_bidding_table,
    context=_bidding_context,
    move_features=_bid_features,
    entropy_bonus=0.004,
    exploration=0.015,
)
NAMING: FeatureSet[State] = FeatureSet(
    name="trump",
    candidates=candidates.suits,
    move_at=candidates.as_numbered,
    table_features=_auction_features,
    context=_naming_context,
    move_features=_trump_features,
    entropy_bonus=0.003,
)
STAYING: FeatureSet[State] = FeatureSet(
    name="stay",
    candidates=candidates.answers,
    move_at=candidates.as_numbered,
    table_features=_staying_table,
    move_features=_answer_features,
    entropy_bonus=0.003,
)


# The tricks.


def _voids(view: View, seats: int) -> tuple[Cards, int]:
    """The suits that one of `seats` lacks and may trump, and how many of them may hold trumps."""
    marks, armed = narrow(0), narrow(0)
    for seat in range(1, MAX_SEATS + 1):
        may_trump = has_seat(seats, seat) & (view.shown_out[seat] & view.trumps == 0)
        marks |= where(may_trump, view.shown_out[seat], 0)
        armed = narrow(armed + may_trump)
    return suits_marked(marks, view.trumps), armed


def _play_features(view: View) -> Features:
    seat, bidder, later, held = view.seat, view.bidder, later_seats(view), count(view.hand)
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
    return own + hand_features(view, view.trump) + score_features(view, later)


def _following_table(view: View) -> Features:
    later, hidden, winner = later_seats(view), unseen(view), view.winner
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
    return trick + _play_features(view)


def _trick_context(view: View) -> Context:
    ruffed = _voids(view, later_seats(view))[0]
    bidder_lacks = suits_marked(view.shown_out[view.bidder], view.trumps)
    return view.hand, view.legal & view.beating, view.trump, unseen(view), ruffed, bidder_lacks


def _card_features(context: Context, index: int) -> Features:
    """Its place in its suit, among the hidden cards and the seat's own."""
    hand, winners, trump, hidden, ruffed, bidder_lacks = context
    card, trumps = narrow(1 << (index & 31)), trump_cards(trump)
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


LEADING: FeatureSet[State] = FeatureSet(
    name="lead",
    candidates=candidates.leads,
    move_at=candidates.card_at,
    table_features=_play_features,
    context=_trick_context,
    move_features=_card_features,
    is_provable=candidates.may_win_game,
    best_of=candidates.taking_the_game,
    entropy_bonus=0.002,
)
FOLLOWING = replace(
    LEADING, name="follow", candidates=candidates.follows, table_features=_following_table
)
