"""Buck Euchre as `Env` has it: its actions and observations, which are public and permanent."""

from clubs_sim.buck_euchre.calling import call_foul
from clubs_sim.buck_euchre.phases import PHASES, call_text, discard_text
from clubs_sim.buck_euchre.rules import DECK
from clubs_sim.buck_euchre.state import DISCARD, LAYOUT, NO_TRUMP, State
from clubs_sim.cards.bits import where
from clubs_sim.dirty_clubs import encoding
from clubs_sim.dirty_clubs.play.notation import card_text, stay_text
from clubs_sim.dirty_clubs.play.state import BID, FOLLOW, LEAD, STAY
from clubs_sim.model.arrays import Flags
from clubs_sim.model.encoding import Encoding, Feature, cards, decision
from clubs_sim.model.state import INVALID

_CALLS = 2 * DECK  # where they begin, after the cards to play and those to discard
_STAYS = _CALLS + NO_TRUMP + 1
_END = _STAYS + 2
_NAMES = (
    *(text(1 << bit) for text in (card_text, discard_text) for bit in range(DECK)),
    *map(call_text, range(_STAYS - _CALLS)),
    *map(stay_text, range(_END - _STAYS)),
)


def _move_for(state: State, action: int) -> int:
    if action < _CALLS:
        move, phases = 1 << action % DECK, where(action < DECK, LEAD | FOLLOW, DISCARD)
        is_legal = (state.phase & phases != 0) & (state.legal & move != 0)
    elif action < _STAYS:
        move = action - _CALLS
        is_legal = (state.phase == BID) & (not call_foul(state, move))
    else:
        move, is_legal = action - _STAYS, state.phase == STAY
    return where(is_legal, move, INVALID)


def _mark_legal(state: State, mask: Flags) -> None:
    for action in range(_END):
        mask[action] = _move_for(state, action) != INVALID


_CARD_FIELDS = ("hand", "upcard", "trick", "beating", "dealt", "picked_up", "discard")
_NOT_SHARED = (*_CARD_FIELDS, "phase", "high_bid")
ENCODING: Encoding[State] = Encoding(
    action_names=_NAMES,
    move_for=_move_for,
    mark_legal=_mark_legal,
    features=(
        *(cards(field, DECK) for field in _CARD_FIELDS),
        decision(PHASES),
        Feature("turned_down"),
        *(f for f in encoding.FEATURES if f.field in LAYOUT.fields and f.field not in _NOT_SHARED),
        Feature("no_trump"),
    ),
    disguise=encoding.disguise,
)
