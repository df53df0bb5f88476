"""What a simulation of Dirty Clubs counts, and the checks of counts that were saved."""

import numpy as np

from clubs_sim.cards.seats import seat_bit
from clubs_sim.dirty_clubs.play.state import BIDDER, ROLES, State
from clubs_sim.dirty_clubs.rules import HAND_SIZE, MAX_PENALTY, DirtyClubs
from clubs_sim.dirty_clubs.tables.card_odds import CARD_AXES, EVENTS, count_cards
from clubs_sim.engine.batch import blocks_in, lanes_in
from clubs_sim.engine.memory import scratch
from clubs_sim.engine.routines import batch_routine
from clubs_sim.engine.vectors import prefer_wide_vectors
from clubs_sim.inputs.errors import require
from clubs_sim.model.arrays import Hands, Ints
from clubs_sim.model.blocks import Block, block_at
from clubs_sim.model.layout import LANES, whole_strips
from clubs_sim.model.state import MAX_SEATS
from clubs_sim.stats.tallies import Axes, Tallies

SCORE_OFFSET = 5  # a score's cell is this much higher, in saved runs too

_SEATS, _ROLES, _UP_TO_FIVE, _BAUERS = MAX_SEATS + 1, len(ROLES), HAND_SIZE + 1, 3
_LOWEST_SCORE = -HAND_SIZE
_SCORES = range(_LOWEST_SCORE + SCORE_OFFSET, MAX_PENALTY + SCORE_OFFSET + 1)
_SCORE_CELLS = len(_SCORES)

# Each tally is a histogram with these axes.
AXES: dict[str, Axes] = {
    "seats": {
        "seat": _SEATS,
        "role": _ROLES,
        "trumps": _UP_TO_FIVE,
        "bauers": _BAUERS,
        "tricks": _UP_TO_FIVE,
        "company": _SEATS,
    },
    "scores": {"seat": _SEATS, "score": _SCORES},
    "auctions": {"seat": _SEATS, "bid": _UP_TO_FIVE, "walkover": 2, "score": _SCORES},
    "cards": CARD_AXES,
}


def _company(state: State, seat: int) -> int:
    """How many seats, this one too, share its role and number of trumps. Intervals need it."""
    role, trumps, company = state.role[seat], state.trumps_held[seat], 0
    for other in range(1, MAX_SEATS + 1):
        alike = (state.role[other] == role) & (state.trumps_held[other] == trumps)
        company += alike & (other <= state.players)
    return company


def _seat_cell(state: State, seat: int) -> int:
    cell = (seat * _ROLES + state.role[seat]) * _UP_TO_FIVE + state.trumps_held[seat]
    cell = (cell * _BAUERS + state.bauers_held[seat]) * _UP_TO_FIVE + state.tricks[seat]
    return cell * _SEATS + _company(state, seat)


def _auction_cell(state: State) -> int:
    walkover = state.staying == seat_bit(state.bidder)
    cell = (state.bidder * _UP_TO_FIVE + state.high_bid) * 2 + walkover
    return cell * _SCORE_CELLS + state.score[state.bidder] - _LOWEST_SCORE


@batch_routine(int, *[np.int64] * len(AXES))
def count_hands(
    batch: Hands, size: int, seats: Ints, scores: Ints, auctions: Ints, cards: Ints
) -> int:
    # Cells are found in lanes; only the counting itself has to go one hand at a time.
    prefer_wide_vectors()
    first, second = scratch(LANES, np.uint32), scratch(LANES, np.uint32)
    for number in range(blocks_in(size)):
        block: Block[State] = block_at(batch, number)
        lanes = lanes_in(number, size)
        for seat in range(1, block[0].players + 1):
            for lane in range(whole_strips(lanes)):
                first[lane] = _seat_cell(block[lane], seat)
                second[lane] = seat * _SCORE_CELLS + block[lane].score[seat] - _LOWEST_SCORE
            for lane in range(lanes):
                seats[first[lane]] += 1
                scores[second[lane]] += 1
        for lane in range(whole_strips(lanes)):
            first[lane] = _auction_cell(block[lane])
        for lane in range(lanes):
            auctions[first[lane]] += 1
        count_cards(block, lanes, cards)
    return 0


def check(rules: DirtyClubs, tallies: Tallies, hands: int) -> None:
    tallies.check_sum("seats", hands, rules.players)
    tallies.check_sum("scores", hands, rules.players)
    tallies.check_sum("auctions", hands)
    bidders = tallies.totals("seats", 1)[BIDDER]
    require(bidders == hands - tallies.totals("auctions", 0)[0], "its bidders and bids disagree")
    # A saved run may have counted the cards of only some of its hands, or of none.
    played, took, led, both = (tallies.totals("cards", 2)[event] for event in range(len(EVENTS)))
    is_whole = both <= led == took <= played <= hands * rules.players * HAND_SIZE
    require(is_whole and not (led % HAND_SIZE or played % HAND_SIZE), "its cards do not add up")
