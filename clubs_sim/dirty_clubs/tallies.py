"""What a simulation of Dirty Clubs counts, and the checks of counts that were saved."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from clubs_sim.cards.bits import narrow, where
from clubs_sim.cards.seats import seat_bit
from clubs_sim.cards.sets import EACH_RANK, Cards
from clubs_sim.cards.words import RANK_NAMES
from clubs_sim.dirty_clubs.play.state import BIDDER, DIRTY, IDLE, ROLES, State, cards_of
from clubs_sim.dirty_clubs.rules import HAND_SIZE, MAX_PENALTY, DirtyClubs
from clubs_sim.engine.batch import blocks_in, lanes_in
from clubs_sim.engine.memory import Memory, onward, scratch, store_spaced
from clubs_sim.engine.routines import batch_routine
from clubs_sim.engine.vectors import prefer_wide_vectors
from clubs_sim.inputs.errors import require
from clubs_sim.model.arrays import Hands, Ints
from clubs_sim.model.blocks import Block, block_at
from clubs_sim.model.layout import LANES, whole_strips
from clubs_sim.model.options import Rules
from clubs_sim.model.state import MAX_SEATS
from clubs_sim.stats.intervals import share
from clubs_sim.stats.tables import Histogram, sums
from clubs_sim.stats.tallies import Axes, Tallies

EVENTS = ("played", "took", "led", "led_and_took")
CARDS = 32
CARD_AXES = {"role": len(ROLES), "card": CARDS, "event": len(EVENTS)}

_RANKS = RANK_NAMES[: CARDS // 4]
_BAUERS = {12: "right bauer", 15: "left bauer"}  # the black jacks
_TRUMPS = [f"{rank} of trumps" for rank in _RANKS if rank != "jack"]
KINDS = [*_BAUERS.values(), *_TRUMPS, *(f"side {rank}" for rank in _RANKS)]

_EVENTS, _HALF, _CLUBS = len(EVENTS), CARDS // 2, EACH_RANK & 0xFFFFFFFF
_FOLDS = 8  # so many cards can be summed in a digit
_FOLDED, _ROLE_CELLS, _EVENT_CELLS = LANES // _FOLDS, 3 * LANES, _EVENTS * LANES


def _kind(card: int) -> str:
    """Of the card with this number, when clubs are trump."""
    rank, suit = _RANKS[card // 4], card % 4
    return _BAUERS.get(card) or (f"side {rank}" if suit else f"{rank} of trumps")


KIND_PLACES = np.array([KINDS.index(_kind(card)) for card in range(CARDS)], np.int8)


def _as_if_clubs(cards: Cards, trump: int) -> Cards:
    """With each suit's number xor that of trump, which also keeps the colours together."""
    cards = where(trump & 1, narrow(cards << 1) & 10 * _CLUBS | cards >> 1 & 5 * _CLUBS, cards)
    return where(trump & 2, narrow(cards << 2) & 12 * _CLUBS | cards >> 2 & 3 * _CLUBS, cards)


def _add_each(cards: Memory[np.uint32], folded: int, counts: Ints) -> None:
    """Count each card over a block's lanes: first eight at a time, and then two."""
    digits = scratch(LANES, np.uint32)
    for suit in range(4):
        for lane in range(folded):
            total = narrow(0)
            for fold in range(_FOLDS):
                total = narrow(
                    total + (narrow(cards[fold * _FOLDED + lane] >> (suit & 3)) & _CLUBS)
                )
            digits[lane] = total
        for card in range(suit, _HALF, 4):
            both = narrow(0)
            for lane in range(folded):
                both = narrow(both + (narrow(digits[lane] >> (card & 12)) & 0xF000F))
            counts[card * _EVENTS] += both & 0xFFFF
            counts[(card + _HALF) * _EVENTS] += both >> 16


def count_cards(block: Block[State], lanes: int, counts: Ints) -> None:
    by_role, by_event = scratch(_ROLE_CELLS, np.uint32), scratch(_EVENT_CELLS, np.uint32)
    for lane in range(LANES):
        state = block[lane]
        seen = _as_if_clubs(where((lane < lanes) & (state.trumps != 0), state.seen, 0), state.trump)
        bidders = _as_if_clubs(cards_of(state, state.bidder), state.trump)
        takers, leads = (
            _as_if_clubs(state.takers, state.trump),
            _as_if_clubs(state.leads, state.trump),
        )
        called = where(state.dirty, 0, seen)
        store_spaced(by_role, lane, LANES, (called & bidders, called & ~bidders, seen ^ called))
        store_spaced(by_event, lane, LANES, (seen, takers, leads, takers & leads))
    cards = scratch(LANES, np.uint32)
    folded = _FOLDED + (
        block[0].zero & _FOLDED
    )  # LLVM would unroll a known length into scalar code
    for role in range(BIDDER, DIRTY + 1):
        for event in range(_EVENTS):
            for lane in range(LANES):
                cards[lane] = (
                    by_role[(role - BIDDER) * LANES + lane] & by_event[event * LANES + lane]
                )
            _add_each(cards, folded, onward(counts, role * CARDS * _EVENTS + event))


def card_odds(histogram: Histogram) -> pd.DataFrame:
    """Cards that were never played do not count: those of a walkover, or of a seat that dropped."""
    cards = sums(histogram, ["role", "card"], EVENTS)
    by_kind = cards.assign(card=KIND_PLACES[cards["card"]], company=1)
    table = by_kind.groupby(["role", "card"], as_index=False).sum()
    return pd.DataFrame(
        {
            "role": [ROLES[role] for role in table["role"]],
            "card": [KINDS[kind] for kind in table["card"]],
            "samples": table["played"].astype("int64"),
            **share(table["took"], table["played"], table["company"]).columns("p_trick"),
            "samples_led": table["led"].astype("int64"),
            **share(table["led_and_took"], table["led"], table["company"]).columns(
                "p_trick_when_led"
            ),
        }
    )


SCORE_OFFSET = 5  # a score's cell is this much higher, in saved runs too

_SEATS, _ROLES, _UP_TO_FIVE, _BAUERS_HELD = MAX_SEATS + 1, len(ROLES), HAND_SIZE + 1, 3
_LOWEST_SCORE = -HAND_SIZE
_SCORES = range(_LOWEST_SCORE + SCORE_OFFSET, MAX_PENALTY + SCORE_OFFSET + 1)
_SCORE_CELLS = len(_SCORES)

RESULT_AXES: Axes = {"walkover": 2, "score": _SCORES}  # of the bidder
# Each tally is a histogram with these axes.
AXES: dict[str, Axes] = {
    "seats": {
        "seat": _SEATS,
        "role": _ROLES,
        "trumps": _UP_TO_FIVE,
        "bauers": _BAUERS_HELD,
        "tricks": _UP_TO_FIVE,
        "company": _SEATS,
    },
    "scores": {"seat": _SEATS, "score": _SCORES},
    "auctions": {"seat": _SEATS, "bid": _UP_TO_FIVE, **RESULT_AXES},
    "cards": CARD_AXES,
}


def _company(state: State, seat: int) -> int:
    """How many seats, this one too, share its role and number of trumps. Intervals need it."""
    role, trumps, company = state.role[seat], state.trumps_held[seat], narrow(0)
    for other in range(1, MAX_SEATS + 1):
        alike = (state.role[other] == role) & (state.trumps_held[other] == trumps)
        company = narrow(company + (alike & (narrow(other) <= state.players)))
    return company


def _seat_cell(state: State, seat: int) -> int:
    role = where(state.trumps, state.role[seat], IDLE)  # odds by trumps are of hands with some
    cell = (narrow(seat) * _ROLES + role) * _UP_TO_FIVE + state.trumps_held[seat]
    cell = (cell * _BAUERS_HELD + state.bauers_held[seat]) * _UP_TO_FIVE + state.tricks[seat]
    return narrow(cell * _SEATS + _company(state, seat))


def result_cell(state: State, auction: int) -> int:
    """In a tally whose last axes are `RESULT_AXES`, given the cell in those before."""
    cell = auction * 2 + (state.staying == seat_bit(state.bidder))
    return cell * _SCORE_CELLS + state.score[state.bidder] - _LOWEST_SCORE


def _auction_cell(state: State) -> int:
    return result_cell(state, state.bidder * _UP_TO_FIVE + state.high_bid)


def counting(auction_cell: Callable[..., int]) -> Callable[..., object]:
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
                first[lane] = auction_cell(block[lane])
            for lane in range(lanes):
                auctions[first[lane]] += 1
            count_cards(block, lanes, cards)
        return 0

    return count_hands


count_hands = counting(_auction_cell)


def check(rules: DirtyClubs, tallies: Tallies, hands: int) -> None:
    check_sums(rules, tallies, hands)
    bidders = tallies.totals("seats", 1)[BIDDER]
    require(bidders == hands - tallies.totals("auctions", 0)[0], "its bidders and bids disagree")


def check_sums(rules: Rules, tallies: Tallies, hands: int) -> None:
    tallies.check_sum("seats", hands, rules.players)
    tallies.check_sum("scores", hands, rules.players)
    tallies.check_sum("auctions", hands)
    # A saved run may have counted the cards of only some of its hands, or of none.
    played, took, led, both = (tallies.totals("cards", 2)[event] for event in range(len(EVENTS)))
    is_whole = both <= led == took <= played <= hands * rules.players * HAND_SIZE
    require(is_whole and not (led % HAND_SIZE or played % HAND_SIZE), "its cards do not add up")
