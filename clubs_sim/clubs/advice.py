"""For advice in Clubs: what moves say about hidden cards, which to weigh, and why."""

from collections.abc import Callable

import numpy as np

from clubs_sim.cards.bits import where
from clubs_sim.cards.sets import JOKERS, TWOS, count
from clubs_sim.clubs.play.bids import WIDE_FROM, bid_of, melds_bid
from clubs_sim.clubs.play.melds import natural_clubs
from clubs_sim.clubs.play.state import BID, DECK, MELD, NATURALS, State
from clubs_sim.model.arrays import Flags, Hands, Ints, elementwise
from clubs_sim.model.parts import Aspect, Candidate
from clubs_sim.model.phase import Phase


def said(state: State) -> list[tuple[int, int, int]]:
    seats = range(1, state.players + 1)
    return [(BID, seat, state.bids[seat]) for seat in seats if state.bids[seat]]


def distance(phase: Phase[State], made: Ints, expected: Ints) -> Ints:
    """All wide bids say the same. Two exact bids are nearer to each other than to those."""
    is_wide, expected_wide = (elementwise(melds_bid)(bid) >= WIDE_FROM for bid in (made, expected))
    return np.asarray(((expected != made) & ~is_wide) + 2 * (expected_wide != is_wide))


def move_class(phase: int, move: int) -> int:
    """Wide bids are alike, and so are the jokers, and melds that differ only in their suits."""
    bid = where(melds_bid(move) >= WIDE_FROM, 0, move)
    sizes = count(move & NATURALS) + 8 * count(move & TWOS) + 64 * count(move & JOKERS)
    card = move | where(move & JOKERS, JOKERS, 0)
    return where(phase == BID, bid, where(phase == MELD, move & ~DECK | sizes, card))


WIDE = bid_of(4, 4, 5)
_EXACT_BIDS = "001 101 201 011 111 211 021 121 002 102 012 112 022 003 013"
BIDS = (*(bid_of(*map(int, digits)) for digits in _EXACT_BIDS.split()), WIDE)  # for a bid card
_MORE_BIDS = "301 311 221 031 202 212 122 103 113"
ADVISED_BIDS = (
    *BIDS,
    *(bid_of(*map(int, digits)) for digits in _MORE_BIDS.split()),
    bid_of(6, 4, 3),
)
_MOST_MOVES, _SEARCHED_MOVES = 40, 5


def for_advice(
    phase: Phase[State], state: State, usual: Callable[[], int]
) -> tuple[list[Candidate], str]:
    """The candidate moves with their labels, and a note on how they were picked."""
    if phase.flag == BID:
        moves = list(ADVISED_BIDS)
        note = f"The candidates are {len(moves) - 2} bids of up to five melds, and two wider ones."
    else:
        moves, note = phase.legal_moves(state), ""
        if phase.flag == MELD and len(moves) > _MOST_MOVES:
            moves = list({move_class(MELD, move): move for move in moves}.values())
            note = "Of the melds that differ only in their suits, one each was tried."
    moves = list(dict.fromkeys([*moves, usual()]))
    return [Candidate({"move": phase.text(move)}, {phase.flag: move}) for move in moves], note


def search_moves(phase: Phase[State], state: State, ranked: list[int]) -> list[int]:
    """The likeliest few; near the end of the hand, where little is left to play out, all."""
    return ranked if state.sizes[state.seat] <= 4 else ranked[:_SEARCHED_MOVES]


def search_samples(phase: Phase[State]) -> int:
    return 32 if phase.flag == BID else 48


def has_natural_club(hands: Hands, seat: int) -> Flags:
    return elementwise(natural_clubs)(hands["melds", seat]) > 0


ASPECTS = {
    "natural club": Aspect(has_natural_club, more="gets you a natural club more often"),
    "out": Aspect(lambda hands, seat: hands["out"] == seat, more="lets you go out more often"),
}
