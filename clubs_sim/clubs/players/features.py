"""What all the networks of Clubs read, and what the one for bids does.

Counts are kept for all ranks at once, each in its rank's digit. A rank is *live* for a seat while
it can still become that seat's natural club.
"""

from clubs_sim.cards.bits import narrow, up_to
from clubs_sim.cards.seats import all_seats, has_seat, seat_bit
from clubs_sim.cards.sets import (
    ACES,
    EACH_RANK,
    KINGS,
    QUEENS,
    rank_counts,
    ranks_marked,
    ranks_reaching,
)
from clubs_sim.clubs.kit import (
    JOKERS,
    NATURALS,
    TWOS,
    Cards,
    View,
    clubs_bid,
    clubs_laid,
    count,
    natural_clubs,
    of_a_kind,
    pairs_bid,
    pairs_laid,
    partner_of,
    ranks_laid,
    tresses_bid,
    tresses_laid,
    where,
    wild_melds,
)
from clubs_sim.clubs.play.bids import melds_bid
from clubs_sim.clubs.play.melds import (
    meld_sizes,
)
from clubs_sim.clubs.play.scoring import WORTH_5, WORTH_15
from clubs_sim.clubs.play.state import State
from clubs_sim.clubs.players import candidates
from clubs_sim.clubs.rules import MOST_SEATS
from clubs_sim.model.learning import Context, Features, FeatureSet
from clubs_sim.players.features import graded, graded_gap

# Every phase: the score pad, the hand and the other seats.

POINTS_SHIFT = 5  # totals are told apart in steps of 32 points
_OFFSET = 1 << 24  # added to a total, to keep it above 0


def how_many(ranks: Cards) -> int:
    return count(ranks & EACH_RANK)


def gathered(cards: Cards, melds: int) -> int:
    """The natural cards of each rank among `cards`, with those of its unfinished meld."""
    return rank_counts(cards & NATURALS) + meld_sizes(melds) & ~clubs_laid(melds)


def live_ranks(view: View, melds: int) -> Cards:
    own_naturals = meld_sizes(melds) & ~wild_melds(melds)
    spoilt = ranks_reaching(rank_counts(view.melded & NATURALS) - own_naturals, 1)
    return NATURALS & ~(spoilt | clubs_laid(melds) | wild_melds(melds))


def room(melds: int, bid: int) -> tuple[int, int, int]:
    """How many more pairs, tresses and clubs a bid has room for; below 0, the excess."""
    return (
        pairs_bid(bid) - how_many(pairs_laid(melds)),
        tresses_bid(bid) - how_many(tresses_laid(melds)),
        clubs_bid(bid) - how_many(clubs_laid(melds)),
    )


def up_to_three(counts: int) -> int:
    """Each rank's count, or 3 if it is more."""
    return (counts | ranks_marked(counts >> 2)) & 3 * EACH_RANK


def suit_count(cards: Cards) -> int:
    suits = cards & ~JOKERS
    suits |= suits >> 32
    suits |= suits >> 16
    suits |= suits >> 8
    return count((suits | suits >> 4) & ACES)


def side_total(view: View, seat: int) -> int:
    return view.totals[seat] + view.totals[partner_of(view, seat)]


def seat_after(view: View, places: int) -> int:
    """So many places to the mover's left; 0 if the table is too small."""
    seat = view.seat + places
    return where(places < view.players, where(seat > view.players, seat - view.players, seat), 0)


def graded_size(size: int) -> int:
    return up_to(size, 8) + up_to(size - 7 >> 1, 7)


def _side_marked(view: View, seat: int, across: int, rivals: int) -> int:
    total = view.totals[seat] + (view.totals[across] & -view.partners)
    return where(has_seat(rivals, seat), (total + _OFFSET) * 8 + seat, 0)


def best_rival(view: View) -> tuple[int, int]:
    """Its seat, and its side's total."""
    own = seat_bit(view.seat) | seat_bit(partner_of(view, view.seat))
    rivals = all_seats(view.players) & ~own
    best = max(
        _side_marked(view, 1, 3, rivals),
        _side_marked(view, 2, 4, rivals),
        _side_marked(view, 3, 1, rivals),
        _side_marked(view, 4, 2, rivals),
        _side_marked(view, 5, 0, rivals),
    )
    return best & 7, (best >> 3) - _OFFSET


def score_features(view: View) -> Features:
    own, best = side_total(view, view.seat), best_rival(view)[1]
    return (
        graded(view.target - own, POINTS_SHIFT),
        graded(view.target - best, POINTS_SHIFT),
        graded_gap(own - best, POINTS_SHIFT),
    )


def hand_features(view: View) -> Features:
    """Its cards and its melds, against its bid."""
    hand, melds, bid = view.hand, view.melds[view.seat], view.bids[view.seat]
    counts, live = gathered(hand, melds), live_ranks(view, melds)
    twice, thrice = ranks_reaching(counts, 2), ranks_reaching(counts, 3)
    fours, singles = ranks_reaching(counts, 4), hand & NATURALS & ~twice
    pairs, tresses, clubs = room(melds, bid)
    size, unlaid = view.sizes[view.seat], twice & ~ranks_laid(melds)
    return (
        min(size, 10) + up_to(size - 9 >> 1, 5),
        up_to(pairs + 1, 3) + 4 * up_to(tresses + 1, 3),
        up_to(clubs + 1, 3) + 4 * (natural_clubs(melds) != 0) + 8 * (fours & live != 0),
        min(how_many(thrice & ~fours & live), 3) + 4 * min(how_many(twice & ~thrice & live), 3),
        min(how_many(unlaid & ~thrice), 4) + 5 * min(how_many(unlaid & thrice), 2),
        min(how_many(unlaid & ~WORTH_5), 3) + 4 * min(how_many(ranks_laid(melds)), 3),
        min(count(singles), 15),
        count(hand & TWOS) + 5 * (hand & JOKERS != 0) + 5 * (hand & JOKERS == JOKERS),
        graded(view.tricks_played, 0),
        up_to(view.max_tricks - view.tricks_played, 7) + 8 * (JOKERS & ~(hand | view.melded) != 0),
    )


def shortest_hands(view: View) -> tuple[int, int]:
    """Of two other seats: eight times the size of its hand, plus the seat."""
    first = second = narrow(511)
    for seat in range(1, MOST_SEATS + 1):
        is_other = (seat != view.seat) & (seat <= view.players)
        marked = where(is_other, narrow(view.sizes[seat] * 8 + seat), 511)
        first, second = min(first, marked), min(second, max(first, marked))
    return first, second


def _places_on(view: View, seat: int) -> int:
    places = seat - view.seat
    return where(places < 0, places + view.players, places)


def club_progress(view: View, seat: int) -> int:
    """1 if it is known to have three of a kind, 2 for four, and 3 once a natural club is laid."""
    melds = view.melds[seat]
    counts = rank_counts(view.known[seat] & NATURALS) + (meld_sizes(melds) & ~wild_melds(melds))
    known = (counts + 5 * EACH_RANK & 8 * EACH_RANK != 0) + (counts & 4 * EACH_RANK != 0)
    return where(natural_clubs(melds), 3, known)


def _seat_features(view: View, seat: int) -> Features:
    bid = view.bids[seat]
    is_exact, has_joker = pairs_bid(bid) + tresses_bid(bid) < 4, view.known[seat] & JOKERS != 0
    return graded_size(view.sizes[seat]), club_progress(view, seat) + 4 * is_exact + 8 * has_joker


def common_features(view: View, other: int) -> Features:
    """They tell of one `other` seat, and of its partner or else the rival who leads the game."""
    (shortest, second), rival = shortest_hands(view), best_rival(view)[0]
    watched = where(view.partners, partner_of(view, view.seat), rival)
    roles = where(other == watched, 1, where(shortest & 7 == watched, 2, 0))
    others = up_to(shortest >> 3, 15), up_to(second >> 3, 15), _places_on(view, other) + 5 * roles
    seats = _seat_features(view, other) + _seat_features(view, watched)
    return hand_features(view) + others + seats + score_features(view)


# The bid.


def dealt_features(view: View) -> Features:
    hand = view.hand
    twice, thrice, fours = of_a_kind(hand, 2), of_a_kind(hand, 3), of_a_kind(hand, 4)
    pairs, threes = twice & ~thrice, thrice & ~fours
    return (
        min(how_many(fours), 3) + 4 * min(how_many(fours & ~WORTH_5), 3),
        how_many(threes),
        min(how_many(threes & ~WORTH_5), 3) + 4 * how_many(threes & WORTH_15),
        how_many(pairs),
        min(how_many(pairs & ~WORTH_5), 4) + 5 * how_many(pairs & WORTH_15),
        count(hand & NATURALS & ~twice),
        count(hand & NATURALS & ~twice & ~WORTH_5),
        count(hand & TWOS),
        count(hand & JOKERS),
        count(hand & ACES),
        count(hand & (KINGS | QUEENS)),
        min(view.max_tricks, 10),
    )


def bid_feature(view: View, places: int) -> int:
    bid = view.bids[seat_after(view, places)]
    return min(melds_bid(bid), 7) + 8 * (clubs_bid(bid) > 1)


def _bidding_table(view: View) -> Features:
    bids = bid_feature(view, 1), bid_feature(view, 2), bid_feature(view, 3), bid_feature(view, 4)
    return dealt_features(view) + bids + score_features(view) + (view.seat,)


def _bid_features(_context: Context, index: int) -> Features:
    return (index,)


BIDDING: FeatureSet[State] = FeatureSet(
    name="bid",
    candidates=candidates.bids,
    move_at=candidates.bid_at,
    table_features=_bidding_table,
    move_features=_bid_features,
    entropy_bonus=0.01,
    exploration=0.1,
)
