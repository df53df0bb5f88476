"""The menu of `strong` for its bid: the exact bids that can pay, and a wide one."""

from clubs_sim.cards.sets import ACES, KINGS, QUEENS
from clubs_sim.clubs.kit import (
    JOKERS,
    NATURALS,
    TWOS,
    View,
    bid_of,
    clubs_bid,
    count,
    of_a_kind,
    partner_of,
)
from clubs_sim.clubs.play.bids import WIDE_FROM, melds_bid
from clubs_sim.clubs.play.scoring import WORTH_5, WORTH_15
from clubs_sim.clubs.players.strong_features import how_many, race
from clubs_sim.players.network import Description

WIDE = bid_of(4, 4, 5)
_EXACT = "001 101 201 011 111 211 021 121 002 102 012 112 022 003 013"
BIDS = (*(bid_of(*map(int, digits)) for digits in _EXACT.split()), WIDE)


def bid(view: View) -> Description:
    hand = view.hand
    twice, thrice, fours = of_a_kind(hand, 2), of_a_kind(hand, 3), of_a_kind(hand, 4)
    pairs, threes = twice & ~thrice, thrice & ~fours
    wide_bids = bold_bids = 0
    for seat in range(1, 5):
        melds = melds_bid(view.bids[seat])
        wide_bids += melds >= WIDE_FROM
        bold_bids += (melds < WIDE_FROM) & (clubs_bid(view.bids[seat]) > 1)
    features = (
        how_many(fours),
        how_many(fours & ~WORTH_5),
        how_many(threes),
        threes != 0,
        how_many(threes & ~WORTH_5),
        how_many(threes & WORTH_15),
        how_many(pairs),
        how_many(pairs & ~WORTH_5),
        how_many(pairs & WORTH_15),
        count(hand & NATURALS & ~twice & ~WORTH_5),
        count(hand & TWOS),
        count(hand & JOKERS),
        count(hand & ACES),
        count(hand & (KINGS | QUEENS)),
        view.sizes[view.seat],
        view.seat,
        view.seat == 1,
        wide_bids,
        bold_bids,
        min(melds_bid(view.bids[partner_of(view, view.seat)]), 6),
    )
    return features + race(view), BIDS
