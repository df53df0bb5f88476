"""Views in plain Python: what `view_of` is to compiled code."""

from clubs_sim.model.chance import decision_bits
from clubs_sim.model.game import Game
from clubs_sim.model.state import FACE_DOWN, HandState, SeatView


def as_known_to_mover(state: HandState) -> HandState:
    """A copy without the cards that the seat to move has not seen."""
    known = type(state)().copied_from(state)
    known.dealt = [cards & (state.seen | state.hand | state.discard) for cards in state.dealt]
    if state.laid_away:
        known.laid_away = state.discard or FACE_DOWN
    return known


def view_from(game: Game, state: HandState) -> SeatView:
    """A snapshot of what the seat to move may know."""
    view = game.layout.view().copied_from(as_known_to_mover(state))
    view.random = decision_bits(state)
    return view
