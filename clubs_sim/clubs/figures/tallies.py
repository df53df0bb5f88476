"""Counting what happened in finished hands of Clubs."""

from typing import Any

from clubs_sim.cards.sets import ACE, EACH_RANK, count, highest
from clubs_sim.clubs.kit import of_a_kind
from clubs_sim.clubs.play.bids import BID_PLACES, LEGAL_BIDS, MOST_MELDS
from clubs_sim.clubs.play.melds import natural_clubs, ranks_laid
from clubs_sim.clubs.play.scoring import MOST_MELD_POINTS
from clubs_sim.clubs.play.state import WILDS, State
from clubs_sim.clubs.rules import MAX_BONUS, MAX_SHORTFALL_PENALTY, MAX_TRICKS
from clubs_sim.engine.batch import blocks_in, lanes_in
from clubs_sim.engine.kernel import kernel
from clubs_sim.model.arrays import Hands, Ints
from clubs_sim.model.blocks import Block, block_at
from clubs_sim.stats.tallies import Axes

SCORE_OFFSET = MAX_BONUS  # a score's cell is this much higher, in saved runs too
HOLDINGS = ("fours", "threes", "pairs", "wilds")
SUMS = ("samples", "total", "squares", "natural_club", "made", "out", "company")

_SEATS = 6
_SUMS, _BIDS = len(SUMS), len(LEGAL_BIDS)
_LOWEST_SCORE = -MAX_BONUS - MOST_MELDS * MAX_SHORTFALL_PENALTY
_SCORES = range(_LOWEST_SCORE + SCORE_OFFSET, SCORE_OFFSET + MOST_MELD_POINTS + 2 * MAX_BONUS + 1)

# Each tally is a histogram with these axes. An axis "sum" holds the SUMS of the hands in its cell.
AXES: dict[str, Axes] = {
    "scores": {"seat": _SEATS, "score": _SCORES},
    "bid_scores": {"bid": _BIDS, "fives": range(_SCORES.start // 5, _SCORES.stop // 5 + 1)},
    "bids": {"seat": _SEATS, "bid": _BIDS, "sum": _SUMS},
    "holdings": {"seat": _SEATS, "fours": 5, "threes": 7, "pairs": 10, "wilds": 7, "sum": 4},
    "melds": {"digit": 16, "rank": ACE + 1, "counted": 2},
    "lengths": {"stalled": 2, "tricks": MAX_TRICKS + 1},
}


def holdings(cards: Any) -> tuple[Any, ...]:
    """A bit for each natural four, three and pair, and each wild card. Takes arrays too."""
    twice, thrice, fours = of_a_kind(cards, 2), of_a_kind(cards, 3), of_a_kind(cards, 4)
    threes, pairs = thrice & ~fours, twice & ~thrice
    return fours & EACH_RANK, threes & EACH_RANK, pairs & EACH_RANK, cards & WILDS


def add(batch: Hands, counts: dict[str, Ints]) -> None:
    _count(batch, batch.size, *(counts[name] for name in AXES))


def _add_points(sums: Ints, points: int, has_club: bool) -> None:
    sums[0] += 1
    sums[1] += points
    sums[2] += points * points
    sums[3] += has_club


def _add_bid(sums: Ints, state: State, seat: int) -> None:
    company = 0
    for other in range(1, _SEATS):
        company += state.bids[other] == state.bids[seat]
    sums[4] += state.contract[seat]
    sums[5] += state.out == seat
    sums[6] += company


def _add_melds(counts: Ints, melds: int, counted: int) -> None:
    marks = ranks_laid(melds) & EACH_RANK
    while marks:
        mark = highest(marks)
        shift = count(mark - 1)
        counts[melds >> shift & 15, ACE - (shift >> 2), counted >> shift & 1] += 1
        marks ^= mark


@kernel
def _count(
    batch: Hands,
    size: int,
    scores: Ints,
    bid_scores: Ints,
    bids: Ints,
    dealt: Ints,
    melds: Ints,
    lengths: Ints,
) -> None:
    for number in range(blocks_in(size)):
        block: Block[State] = block_at(batch, number)
        lanes = lanes_in(number, size)
        for seat in range(1, block[0].players + 1):
            for lane in range(lanes):
                state = block[lane]
                points, laid = state.points[seat], state.melds[seat]
                has_club, bid = natural_clubs(laid) != 0, BID_PLACES[state.bids[seat]]
                fours, threes, pairs, wilds = holdings(state.dealt[seat])
                cell = dealt[seat, count(fours), count(threes), count(pairs), count(wilds)]
                _add_points(cell, points, has_club)
                _add_points(bids[seat, bid], points, has_club)
                _add_bid(bids[seat, bid], state, seat)
                _add_melds(melds, laid, state.counted[seat])
                scores[seat, state.score[seat] - _LOWEST_SCORE] += 1
                bid_scores[bid, (state.score[seat] - _LOWEST_SCORE) // 5] += 1
        for lane in range(lanes):
            lengths[int(block[lane].out == 0), block[lane].tricks_played] += 1
