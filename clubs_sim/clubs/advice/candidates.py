"""Which moves of Clubs advice and `search` weigh."""

from collections.abc import Callable

from clubs_sim.clubs.advice.inference import move_class
from clubs_sim.clubs.play.bids import bid_of
from clubs_sim.clubs.play.state import BID, MELD, State
from clubs_sim.model.parts import Candidate
from clubs_sim.model.phase import Phase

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
        note = f"The candidates are {len(moves) - 2} small exact bids and two wide ones."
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
