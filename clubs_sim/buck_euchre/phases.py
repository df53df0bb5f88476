"""The steps of a hand in their order, and its own moves as text.

call    = pass | order [it] [up] | pick [it] up | [trump] SUIT | [trump] NT
discard = [discard] CARD | discard ?
"""

from typing import cast

from clubs_sim.buck_euchre import calling
from clubs_sim.buck_euchre.rules import DECK
from clubs_sim.buck_euchre.state import DISCARD, NAMED, NO_TRUMP, ORDER, State
from clubs_sim.cards.notation import cards_text, each_card, parse_cards
from clubs_sim.cards.sets import Cards, deck_of
from clubs_sim.dirty_clubs.play import notation
from clubs_sim.dirty_clubs.play.phases import PHASES as DIRTY_PHASES
from clubs_sim.dirty_clubs.play.state import BID, PASS
from clubs_sim.model.move_words import MoveWords, Reading
from clubs_sim.model.phase import Phase
from clubs_sim.model.state import FACE_DOWN

_ORDER = ("ORDER", "ORDERS", "ORDERED", "PICK", "PICKS", "PICKED")
_DISCARD = ("DISCARD", "DISCARDS", "DISCARDED")


def call_text(call: int) -> str:
    words = {PASS: "pass", ORDER: "order", NO_TRUMP: "trump NT"}
    return words.get(call) or notation.trump_text(call - NAMED)


def _read_call(words: MoveWords, view: State) -> Reading | None:
    if words.accept(notation.PASSES):
        return Reading(PASS)
    if words.accept(_ORDER):
        words.accept(("IT",))
        words.accept(("UP",))
        return Reading(ORDER)
    named = notation.read_trump(words, view, may_be_none=True)
    return named and Reading(NAMED + named.move)


def discard_text(card: Cards) -> str:
    return f"discard {'?' if card == FACE_DOWN else cards_text(card & deck_of(54)) or 'nothing'}"


def _read_discard(words: MoveWords, _view: State) -> Reading | None:
    if not words.accept(_DISCARD) and not words.card_length():
        return None
    if words.accept(("?",)):
        return Reading(FACE_DOWN)
    return Reading(parse_cards(words.take_cards(), deck=DECK))


_OWN: dict[int, Phase[State]] = {
    BID: Phase(
        BID,
        calling.make_call,
        decision="bid",
        foul=calling.call_foul,
        candidates=lambda _: range(NO_TRUMP + 1),
        text=call_text,
        read=_read_call,
        expected="pass or make trump, as in 'order' or 'trump S'",
    ),
    DISCARD: Phase(
        DISCARD,
        calling.lay_away,
        decision="discard",
        foul=calling.discard_foul,
        candidates=lambda state: each_card(state.hand),
        text=discard_text,
        read=_read_discard,
        expected="lay a card away, as in 'discard 9C'",
        shows_cards=True,
        is_secret=True,
    ),
}
PHASES = tuple(_OWN.get(each.flag, cast(Phase[State], each)) for each in DIRTY_PHASES)
