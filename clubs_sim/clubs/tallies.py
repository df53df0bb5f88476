"""What a simulation of Clubs counts, and the checks of counts that were saved."""

from typing import Any

import numpy as np

from clubs_sim.cards.bits import narrow
from clubs_sim.cards.sets import ACE, EACH_RANK, JOKERS, TWOS, count, highest, rank_cards
from clubs_sim.clubs.kit import of_a_kind
from clubs_sim.clubs.play.bids import BID_CODES, BID_PLACES, LEGAL_BIDS, MOST_MELDS
from clubs_sim.clubs.play.melds import natural_clubs
from clubs_sim.clubs.play.scoring import MOST_MELD_POINTS, card_value, ranks_in
from clubs_sim.clubs.play.state import WILDS, State
from clubs_sim.clubs.rules import (
    MAX_BONUS,
    MAX_SHORTFALL_PENALTY,
    MAX_TRICKS,
    MOST_SEATS,
    Clubs,
)
from clubs_sim.engine.batch import blocks_in, lanes_in
from clubs_sim.engine.memory import loaded_like, onward, scratch, store_spaced
from clubs_sim.engine.routines import batch_routine
from clubs_sim.engine.vectors import prefer_wide_vectors
from clubs_sim.inputs.errors import require
from clubs_sim.model.arrays import Hands, Ints
from clubs_sim.model.blocks import Block, block_at
from clubs_sim.model.layout import LANES, whole_strips
from clubs_sim.stats.tallies import Axes, Tallies

SCORE_OFFSET = MAX_BONUS  # a score's cell is this much higher, in saved runs too
HOLDINGS = ("fours", "threes", "pairs", "wilds")
APART = (*HOLDINGS[:-1], "twos", "jokers")  # the same, with the two kinds of wild card apart
SUMS = ("samples", "total", "squares", "natural_club", "made", "out", "company")

_SEATS = MOST_SEATS + 1
_SUMS, _BIDS = len(SUMS), len(LEGAL_BIDS)
_LOWEST_SCORE = -MAX_BONUS - MOST_MELDS * MAX_SHORTFALL_PENALTY
_SCORES = range(_LOWEST_SCORE + SCORE_OFFSET, SCORE_OFFSET + MOST_MELD_POINTS + 2 * MAX_BONUS + 1)
_FIVES = range(_SCORES.start // 5, _SCORES.stop // 5 + 1)
_SCORE_CELLS, _FIVE_CELLS, _RANKS, _LENGTHS = len(_SCORES), len(_FIVES), ACE + 1, MAX_TRICKS + 1
_HELD = _FOURS, _THREES, _PAIRS, _WILDS = 5, 7, 10, 7
_TWOS, _JOKERS = 5, 3
_POINT_SUMS = 4  # the first of the SUMS
_FACTS = (0,) * 9
_FACT_CELLS = len(_FACTS) * LANES

# Each tally is a histogram with these axes. An axis "sum" holds the SUMS of the hands in its cell.
AXES: dict[str, Axes] = {
    "scores": {"seat": _SEATS, "score": _SCORES},
    "bid_scores": {"bid": _BIDS, "fives": _FIVES},
    "bids": {"seat": _SEATS, "bid": _BIDS, "sum": _SUMS},
    "holdings": {"seat": _SEATS, **dict(zip(HOLDINGS, _HELD, strict=True)), "sum": _POINT_SUMS},
    "apart": {
        "seat": _SEATS,
        **dict(zip(APART, (*_HELD[:-1], _TWOS, _JOKERS), strict=True)),
        "sum": _POINT_SUMS,
    },
    "melds": {"digit": 16, "rank": _RANKS, "counted": 2},
    "lengths": {"stalled": 2, "tricks": _LENGTHS},
}


def holdings(cards: Any) -> tuple[Any, ...]:
    """A bit for each natural four, three and pair, and each wild card. Takes arrays too."""
    twice, thrice, fours = of_a_kind(cards, 2), of_a_kind(cards, 3), of_a_kind(cards, 4)
    threes, pairs = thrice & ~fours, twice & ~thrice
    return fours & EACH_RANK, threes & EACH_RANK, pairs & EACH_RANK, cards & WILDS


def _holding_cells(state: State, seat: int) -> tuple[int, int]:
    fours, threes, pairs, wilds = holdings(state.dealt[seat])
    cell = (seat * _FOURS + ranks_in(fours)) * _THREES + ranks_in(threes)
    cell, twos, jokers = cell * _PAIRS + ranks_in(pairs), count(wilds & TWOS), count(wilds & JOKERS)
    return cell * _WILDS + twos + jokers, (cell * _TWOS + twos) * _JOKERS + jokers


def _company(state: State, seat: int) -> int:
    """How many seats, this one too, made its bid. Intervals need it."""
    company = 0
    for other in range(1, _SEATS):
        company += state.bids[other] == state.bids[seat]
    return company


def _add_points(sums: Ints, points: int, has_club: int) -> None:
    sums[0] += 1
    sums[1] += points
    sums[2] += points * points
    sums[3] += has_club


def _add_melds(block: Block[State], lanes: int, seat: int, counts: Ints) -> None:
    """Round by round, one meld of each hand that has more: a loop for each would be misguessed."""
    melds, counted, waiting = scratch(LANES, np.int64), scratch(LANES, np.int64), 0
    for lane in range(whole_strips(lanes)):
        melds[lane], counted[lane] = block[lane].melds[seat], block[lane].counted[seat]
    for lane in range(lanes):
        melds[waiting], counted[waiting] = melds[lane], counted[lane]
        waiting += melds[lane] != 0
    while waiting:
        hands, waiting = waiting, 0
        for hand in range(hands):
            laid, marks = melds[hand], counted[hand]
            shift = count(highest(laid) - 1) & 60
            cell = (laid >> shift & 15) * _RANKS + ACE - (shift >> 2)
            counts[2 * cell + (marks >> shift & 1)] += 1
            melds[waiting], counted[waiting] = laid & -16 << shift, marks
            waiting += laid >> shift > 15


def _add_seat(
    block: Block[State],
    lanes: int,
    seat: int,
    scores: Ints,
    by_bid: Ints,
    bids: Ints,
    dealt: Ints,
    apart: Ints,
) -> None:
    # Facts are found in lanes; only the counting itself has to go one hand at a time.
    facts = scratch(_FACT_CELLS, np.int32)
    for lane in range(LANES):
        state, score = block[lane], block[lane].score[seat] - _LOWEST_SCORE
        cells = _holding_cells(state, seat) + (state.bids[seat], score)
        has_club, is_out = natural_clubs(state.melds[seat]) != 0, state.out == seat
        sums = state.points[seat], has_club, state.contract[seat], is_out, _company(state, seat)
        store_spaced(facts, lane, LANES, cells + sums)
    for lane in range(lanes):
        holding, finer, code, score, points, club, made, out, company = loaded_like(
            _FACTS, facts, lane, LANES
        )
        bid = BID_PLACES[code & BID_CODES - 1]
        of_bid = onward(bids, (seat * _BIDS + bid) * _SUMS)
        _add_points(onward(dealt, holding * _POINT_SUMS), points, club)
        _add_points(onward(apart, finer * _POINT_SUMS), points, club)
        _add_points(of_bid, points, club)
        of_bid[4] += made
        of_bid[5] += out
        of_bid[6] += company
        scores[seat * _SCORE_CELLS + score] += 1
        by_bid[bid * _FIVE_CELLS + narrow(score) // 5] += 1


@batch_routine(int, *[np.int64] * len(AXES))
def count_hands(
    batch: Hands,
    size: int,
    scores: Ints,
    bid_scores: Ints,
    bids: Ints,
    dealt: Ints,
    apart: Ints,
    melds: Ints,
    lengths: Ints,
) -> int:
    prefer_wide_vectors()
    for number in range(blocks_in(size)):
        block: Block[State] = block_at(batch, number)
        lanes = lanes_in(number, size)
        for seat in range(1, block[0].players + 1):
            _add_seat(block, lanes, seat, scores, bid_scores, bids, dealt, apart)
            _add_melds(block, lanes, seat, melds)
        for lane in range(lanes):
            lengths[int(block[lane].out == 0) * _LENGTHS + block[lane].tricks_played] += 1
    return 0


def check(rules: Clubs, tallies: Tallies, hands: int) -> None:
    tallies.check_sum("scores", hands, rules.players)
    tallies.check_sum("bid_scores", hands * rules.players)
    tallies.check_sum("lengths", hands)
    bids, holdings = (
        {name: tallies.totals(tally, -1)[place] for place, name in enumerate(SUMS)}
        for tally in ("bids", "holdings")
    )
    scored = sum((score - SCORE_OFFSET) * n for score, n in tallies.totals("scores", 1).items())
    for name, sums in (("bids", bids), ("holdings", holdings)):
        expected = hands * rules.players, scored * (2 if rules.partners else 1), bids["squares"]
        found = sums["samples"], sums["total"], sums["squares"]
        require(found == expected, f"the tally {name} does not add up to its deals and scores")
    # A saved run may have counted jokers apart in only some of its hands, or in none.
    apart = tallies.totals("apart", -1)[0]
    require(apart <= bids["samples"] and not apart % rules.players, "its wild cards do not add up")
    melded = sum(
        count * counted * (digit & 7) * card_value(rank_cards(rank))
        for (digit, rank, counted), count in tallies["melds"].items()
    )
    bonuses = rules.out_bonus * bids["out"] + rules.contract_bonus * bids["made"]
    penalties = rules.no_club_penalty * (bids["samples"] - bids["natural_club"])
    rest, step = melded + bonuses - penalties - scored, rules.shortfall_penalty  # it has no tally
    adds_up = rest >= 0 and rest % step == 0 if step else rest == 0
    require(adds_up, "the tally melds does not add up to its scores")
