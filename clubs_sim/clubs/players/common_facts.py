"""Facts that the networks of Clubs read in every phase: rules, score pad, hand and rivals.

Counts are kept for all ranks at once, each in its rank's digit. A rank is *live* for a seat while
it can still become that seat's natural club.
"""

from clubs_sim.cards.bits import up_to
from clubs_sim.cards.sets import EACH_RANK, rank_counts, ranks_marked, ranks_reaching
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
    pairs_bid,
    pairs_laid,
    partner_of,
    ranks_laid,
    tresses_bid,
    tresses_laid,
    where,
    wild_melds,
)
from clubs_sim.clubs.play.melds import meld_sizes
from clubs_sim.clubs.play.scoring import WORTH_5
from clubs_sim.clubs.rules import MOST_SEATS
from clubs_sim.model.learning import Facts
from clubs_sim.players.facts import graded, graded_gap

_POINTS_SHIFT = 5  # totals are told apart in steps of 32 points
_FAR = 1 << 30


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


def side_total(view: View, seat: int) -> int:
    return view.totals[seat] + view.totals[partner_of(view, seat)]


def _standing(view: View, seat: int) -> int:
    """Its side's total, and a rough worth of what it has laid."""
    melds = view.melds[seat]
    laid = 24 * count((melds >> 1 | melds >> 2) & EACH_RANK) + where(natural_clubs(melds), 72, 0)
    return side_total(view, seat) + laid


def lead_over(view: View, seat: int) -> int:
    return graded_gap(_standing(view, view.seat) - _standing(view, seat), _POINTS_SHIFT)


def score_facts(view: View) -> Facts:
    own, partner, best = side_total(view, view.seat), partner_of(view, view.seat), -_FAR
    for seat in range(1, MOST_SEATS + 1):
        is_rival = (seat != view.seat) & (seat != partner) & (seat <= view.players)
        best = max(best, where(is_rival, side_total(view, seat), -_FAR))
    return (
        graded(view.target - own, _POINTS_SHIFT),
        graded(view.target - best, _POINTS_SHIFT),
        graded_gap(own - best, _POINTS_SHIFT),
        view.seat,
    )


def seat_after(view: View, places: int) -> int:
    """So many places to the mover's left; 0 if the table is too small."""
    seat = view.seat + places
    return where(places < view.players, where(seat > view.players, seat - view.players, seat), 0)


def _neighbour_facts(view: View, places: int) -> Facts:
    """Its hand's size; and how near it is to a natural club, and to the lead in the game."""
    seat = seat_after(view, places)
    melds, size = view.melds[seat], view.sizes[seat]
    counts = rank_counts(view.known[seat] & NATURALS) + (meld_sizes(melds) & ~wild_melds(melds))
    progress = where(
        natural_clubs(melds),
        3,
        (counts + 5 * EACH_RANK & 8 * EACH_RANK != 0) + (counts & 4 * EACH_RANK != 0),
    )
    return (
        min(size, 8) + up_to(size - 7 >> 1, 7),
        progress
        + 4 * (pairs_bid(view.bids[seat]) + tresses_bid(view.bids[seat]) > 5)
        + 8 * (seat == view.leader),
        lead_over(view, seat),
    )


def table_facts(view: View) -> Facts:
    """What every decision after the bids looks at."""
    hand, melds, bid = view.hand, view.melds[view.seat], view.bids[view.seat]
    counts, live = gathered(hand, melds), live_ranks(view, melds)
    twice, thrice = ranks_reaching(counts, 2), ranks_reaching(counts, 3)
    fours, singles = ranks_reaching(counts, 4), hand & NATURALS & ~twice
    pairs, tresses, clubs = room(melds, bid)
    size, unlaid = view.sizes[view.seat], twice & ~ranks_laid(melds)
    own = (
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
    neighbours = (
        _neighbour_facts(view, 1)
        + _neighbour_facts(view, 2)
        + _neighbour_facts(view, 3)
        + _neighbour_facts(view, 4)
    )
    return own + neighbours + score_facts(view)


def known_to_others(view: View) -> Cards:
    cards = 0
    for seat in range(1, MOST_SEATS + 1):
        cards |= view.known[seat]
    return cards & ~view.hand
