"""The two jokers are separate bits, but look alike to the players."""

import numpy as np

from clubs_sim.cards.sets import FIRST_JOKER, JOKERS, SECOND_JOKER, Cards, count, highest
from clubs_sim.clubs.play.state import State
from clubs_sim.clubs.play.turns import begin_turn
from clubs_sim.model.arrays import Ints


def meant(state: State, move: int, unplaced: Cards) -> int:
    """A typed `JO` reads as the first joker, and means whichever the mover has or may have."""
    if move & JOKERS != FIRST_JOKER:
        return move
    return move ^ FIRST_JOKER | highest(state.hand & JOKERS or unplaced & JOKERS or JOKERS)


def held(hands: Ints, moves: Ints) -> Ints:
    is_other = (moves & JOKERS == FIRST_JOKER) & (hands & JOKERS == SECOND_JOKER)
    return np.where(is_other, moves ^ JOKERS, moves)


def disguise(state: State) -> None:
    """Until a joker is shown, a seat with one always has the first."""
    if not state.seen & JOKERS and state.hand & JOKERS == SECOND_JOKER:
        state.dealt = [c ^ JOKERS if count(c & JOKERS) == 1 else c for c in state.dealt]
        begin_turn(state)
