"""What the moves so far say about hidden cards."""

from typing import Any

from clubs_sim.cards.sets import EACH_RANK, Cards
from clubs_sim.clubs.play.bids import WIDE_FROM, melds_bid
from clubs_sim.clubs.play.state import BID, State
from clubs_sim.model.game import Phase, Pile


def infer_start(state: State, verb: str) -> None:
    """Every hand of Clubs starts in the same way."""


def cannot_hold(state: State, pile: Pile) -> Cards:
    return state.shown_out[pile.seat] * EACH_RANK


def said(state: State) -> list[tuple[int, int, int]]:
    seats = range(1, state.players + 1)
    return [(BID, seat, state.bids[seat]) for seat in seats if state.bids[seat]]


def _is_wide(bid: Any) -> Any:
    return melds_bid(bid) >= WIDE_FROM


def surprise(phase: Phase, made: Any, expected: Any) -> Any:
    """All wide bids say the same. Two exact bids are nearer to each other than to those."""
    other_exact = (expected != made) & ~_is_wide(made)
    return 1 * other_exact + 2 * (_is_wide(expected) != _is_wide(made))
