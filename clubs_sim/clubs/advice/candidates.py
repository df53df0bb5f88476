"""Which moves of Clubs advice and `search` weigh, and how much they spend on them."""

import math
from typing import Any

from clubs_sim.cards.sets import JOKERS, SECOND_JOKER, TWOS, count, highest
from clubs_sim.clubs.play.bids import bid_of
from clubs_sim.clubs.play.state import BID, MELD, State
from clubs_sim.clubs.players.strong import PLAYER
from clubs_sim.clubs.players.strong_bids import BIDS
from clubs_sim.model.game import Phase
from clubs_sim.model.hand import Hand
from clubs_sim.model.state import INVALID

ADVICE_BUDGET = 1.0, 110_000  # the precision to aim for, and the most rollouts for it
WINNING_MATTERS = math.inf, 0.8  # from how many points to go, and with what weight beside points
GUESSES_PER_SAMPLE = 3
HAND_POINTS = 75.0, 85.0  # about the mean and spread of a seat's points, for pricing a lead
SHORTLISTS = True  # so the assumed strategy's own move must be added
SKIPPED_BID, SKIPPED_BIDS_ARE_MADE = "bid 0P0T1C", False  # only to reach the advised seat's turn
ASSUMED = "No moves were given, so the earlier seats' bids are taken as unknown."

_MORE_BIDS = "301 311 221 031 202 212 122 103 113"
ADVISED_BIDS = (
    *BIDS,
    *(bid_of(*map(int, digits)) for digits in _MORE_BIDS.split()),
    bid_of(6, 4, 3),
)
_MOST_MOVES = 40


def plans(hand: Hand, phase: Phase, usual: int | None) -> tuple[list[Any], str]:
    """The candidate moves with their labels, and a note on how they were picked."""
    if phase.flag == BID:
        moves = list(ADVISED_BIDS)
        note = f"The candidates are {len(moves) - 2} small exact bids and two wide ones."
    else:
        moves, note = hand.legal_moves(), ""
        if phase.flag == MELD and len(moves) > _MOST_MOVES:
            moves = _unlike(moves)
            note = "Of the melds that differ only in their suits, one each was tried."
    moves += [] if usual is None or usual in moves else [usual]
    return [({"move": phase.text(move)}, {phase.flag: move}) for move in moves], note


def _unlike(moves: list[int]) -> list[int]:
    def shape(move: int) -> tuple[int, int, int]:
        return (
            move // (2 * SECOND_JOKER),
            count(move % highest(TWOS)),
            count(move & TWOS) + 8 * count(move & JOKERS),
        )

    return list({shape(move): move for move in moves}.values())


def search_moves(phase: Phase, state: State, usual: int) -> list[int]:
    """The candidates of `strong`; near the end of the hand, where rollouts are short, all moves."""
    if state.sizes[state.seat] <= 4 and phase.flag != BID:
        return phase.legal_moves(state)
    menu = PLAYER.menus[phase.flag]
    offered = [menu.finish(state, move) for move in menu.describe(state)[1] if move != INVALID]
    return list(dict.fromkeys(offered))


def search_samples(phase: Phase, state: State) -> int:
    return 32 if phase.flag == BID else 48
