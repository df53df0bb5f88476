"""What the network for a bid in Clubs reads, and the bids that it rates."""

from itertools import product

import numpy as np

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
    pairs_bid,
    tresses_bid,
)
from clubs_sim.clubs.play.bids import melds_bid
from clubs_sim.clubs.play.scoring import WORTH_5, WORTH_15
from clubs_sim.clubs.play.state import State
from clubs_sim.clubs.players.common_facts import how_many, lead_over, score_facts, seat_after
from clubs_sim.model.arrays import Ints
from clubs_sim.model.learning import Facts, Notes, Senses

_SMALL = product(range(4), range(3), (1, 2))
_OTHERS = (4, 0, 1), (4, 1, 1), (0, 3, 1), (0, 0, 3), (1, 0, 3), (0, 1, 3), (1, 1, 3), (4, 4, 5)
RATED_BIDS = np.array([bid_of(*numbers) for numbers in (*_SMALL, *_OTHERS)])


def _list_bids(view: View, moves: Ints) -> int:
    for number in range(len(RATED_BIDS)):
        moves[number] = RATED_BIDS[number]
    return len(RATED_BIDS)


def _neighbour_facts(view: View, places: int) -> Facts:
    seat = seat_after(view, places)
    bid = view.bids[seat]
    return min(melds_bid(bid), 7) + 8 * (clubs_bid(bid) > 1), lead_over(view, seat)


def _bidding_table(view: View) -> Facts:
    hand = view.hand
    twice, thrice, fours = of_a_kind(hand, 2), of_a_kind(hand, 3), of_a_kind(hand, 4)
    pairs, threes = twice & ~thrice, thrice & ~fours
    own = (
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
    neighbours = (
        _neighbour_facts(view, 1)
        + _neighbour_facts(view, 2)
        + _neighbour_facts(view, 3)
        + _neighbour_facts(view, 4)
    )
    return own + neighbours + score_facts(view)


def _no_notes(view: View) -> Notes:
    return (0,)


def _bid_facts(_notes: Notes, bid: int) -> Facts:
    return pairs_bid(bid), tresses_bid(bid), clubs_bid(bid)


BIDDING: Senses[State] = Senses(
    "bid", _list_bids, _bidding_table, _no_notes, _bid_facts, mixing=0.01
)
