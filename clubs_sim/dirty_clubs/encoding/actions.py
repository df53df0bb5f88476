"""The 44 actions: the 32 cards by their bits, pass and the five bids, trump, drop and stay."""

from clubs_sim.cards.bits import where
from clubs_sim.dirty_clubs.play.auction import bid_foul
from clubs_sim.dirty_clubs.play.notation import bid_text, card_text, stay_text, trump_text
from clubs_sim.dirty_clubs.play.ranking import count, highest
from clubs_sim.dirty_clubs.play.state import BID, FOLLOW, LEAD, STAY, TRUMP, State
from clubs_sim.dirty_clubs.play.tricks import card_foul
from clubs_sim.model.arrays import Flags
from clubs_sim.model.state import INVALID

_BIDS, _TRUMPS, _STAYS, _END = 32, 38, 42, 44  # where each kind begins

NAMES = (
    *(card_text(1 << bit) for bit in range(_BIDS)),
    *map(bid_text, range(_TRUMPS - _BIDS)),
    *map(trump_text, range(_STAYS - _TRUMPS)),
    *map(stay_text, range(_END - _STAYS)),
)


def move_for(state: State, action: int) -> int:
    if action < _BIDS:
        move = 1 << action
        is_legal = (state.phase & (LEAD | FOLLOW) != 0) & (not card_foul(state, move))
    elif action < _TRUMPS:
        move = action - _BIDS
        is_legal = (state.phase == BID) & (not bid_foul(state, move))
    elif action < _STAYS:
        move, is_legal = action - _TRUMPS, state.phase == TRUMP
    else:
        move, is_legal = action - _STAYS, state.phase == STAY
    return where(is_legal, move, INVALID)


def mark_legal(state: State, mask: Flags) -> None:
    if state.phase & (LEAD | FOLLOW):
        cards = state.legal
        while cards:
            mask[count(highest(cards) - 1)] = True
            cards ^= highest(cards)
    else:
        for action in range(_BIDS, _END):
            mask[action] = move_for(state, action) != INVALID
