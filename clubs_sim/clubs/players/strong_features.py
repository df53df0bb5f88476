"""What `strong` reads off its hand, the table and the score pad."""

from typing import NamedTuple

from clubs_sim.cards.seats import has_seat
from clubs_sim.cards.sets import EACH_RANK, rank_counts, ranks_marked, ranks_reaching
from clubs_sim.clubs.kit import (
    JOKERS,
    NATURALS,
    WILDS,
    Cards,
    View,
    clubs_bid,
    clubs_laid,
    count,
    natural_clubs,
    pairs_bid,
    pairs_laid,
    partner_of,
    tresses_bid,
    tresses_laid,
    where,
    wild_melds,
)
from clubs_sim.clubs.play.bids import WIDE_FROM, melds_bid
from clubs_sim.clubs.play.melds import meld_sizes
from clubs_sim.players.network import clip

_SEATS = 5
_PATIENCE = 40


class Holding(NamedTuple):
    """Whole ranks, by how many cards of each a seat has in hand and in its unfinished melds."""

    counts: int
    twice: Cards
    thrice: Cards
    four_times: Cards
    live: Cards  # can still become its natural club


def holding(view: View, cards: Cards, melds: int) -> Holding:
    sizes, finished = meld_sizes(melds), clubs_laid(melds)
    own_naturals = sizes & ~wild_melds(melds)
    spoilt = ranks_reaching(rank_counts(view.melded & NATURALS) - own_naturals, 1)
    counts = rank_counts(cards & NATURALS) + sizes & ~finished
    return Holding(
        counts,
        ranks_reaching(counts, 2),
        ranks_reaching(counts, 3),
        ranks_reaching(counts, 4),
        NATURALS & ~(spoilt | finished),
    )


def how_many(ranks: Cards) -> int:
    return count(ranks & EACH_RANK)


def known_among(view: View, seats: int) -> Cards:
    """The cards that some of `seats` are known to hold."""
    cards = 0
    for seat in range(1, _SEATS + 1):
        cards |= where(has_seat(seats, seat), view.known[seat], 0)
    return cards


def rivals(view: View) -> tuple[Cards, Cards, int, int]:
    """The ranks that a rival has two of, and three of; their fewest cards; their natural clubs."""
    partner = partner_of(view, view.seat)
    twice, thrice, fewest, clubs = 0, 0, 20, 0
    for seat in range(1, _SEATS + 1):
        is_rival = (seat != view.seat) & (seat != partner) & (seat <= view.players)
        melds = view.melds[seat]
        counts = where(is_rival, rank_counts(view.known[seat]) + meld_sizes(melds), 0)
        twice |= counts + 6 * EACH_RANK
        thrice |= counts + 5 * EACH_RANK & ~melds
        fewest = min(fewest, where(is_rival, view.sizes[seat], 20))
        clubs += is_rival & (natural_clubs(melds) != 0)
    return ranks_marked(twice >> 3), ranks_marked(thrice >> 3), fewest, clubs


def needs(melds: int, bid: int) -> tuple[int, int, int, bool, bool]:
    """Room left in a bid for pairs, tresses and clubs; whether it is wide; a natural club laid."""
    return (
        clip(pairs_bid(bid) - how_many(pairs_laid(melds)), -1, 3),
        clip(tresses_bid(bid) - how_many(tresses_laid(melds)), -1, 3),
        clip(clubs_bid(bid) - how_many(clubs_laid(melds)), -1, 3),
        melds_bid(bid) >= WIDE_FROM,
        natural_clubs(melds) != 0,
    )


def prospects(view: View, mine: Holding, fewest: int) -> tuple[int, ...]:
    """The hand, the bid and the time left, which every decision after the bids looks at."""
    size, hand = view.sizes[view.seat], view.hand
    pairs, tresses, clubs, wide, has_club = needs(view.melds[view.seat], view.bids[view.seat])
    missing = max(pairs, 0) + max(tresses, 0) + max(clubs, int(not has_club))
    return (
        min(size, 20),
        size == 1,
        size <= 2,
        size <= 4,
        min(fewest, 10),
        fewest <= 1,
        fewest <= 3,
        pairs,
        tresses,
        clubs,
        wide,
        has_club,
        missing == 0,
        missing == 1,
        mine.four_times & mine.live != 0,
        how_many(mine.thrice & mine.live),
        how_many(mine.twice & mine.live),
        count(hand & mine.twice),
        count(hand & WILDS),
        hand & JOKERS != 0,
    )


def is_dragging(view: View) -> bool:
    """Seats that all wait for a better end would wait for ever, so in the end `strong` races."""
    return view.tricks_played >= _PATIENCE


def race(view: View) -> tuple[int, int, int, int]:
    """In a game: how near the target this side and its best rival are, and who leads."""
    partner = partner_of(view, view.seat)
    own, best, both = view.totals[view.seat] + view.totals[partner], -100_000, 0
    for seat in range(1, _SEATS + 1):
        is_rival = (seat != view.seat) & (seat != partner) & (seat <= view.players)
        best = max(best, where(is_rival, view.totals[seat], -100_000))
        both += where(is_rival, view.totals[seat], 0)
    rival, on = where(view.partners, both, best), view.in_game
    return (
        on,
        where(on, clip(400 + own - view.target, 0, 400) >> 5, 0),
        where(on, clip(400 + rival - view.target, 0, 400) >> 5, 0),
        where(on, clip(own - rival, -384, 384) >> 5, 0),
    )
