"""A hand of Buck Euchre as the people at the table see it and speak of it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from clubs_sim.buck_euchre.rules import TO_MAKE
from clubs_sim.buck_euchre.state import DISCARD, NAMED, ORDER, State
from clubs_sim.cards.notation import cards_text
from clubs_sim.cards.seats import has_seat
from clubs_sim.cards.words import SUIT_NAMES
from clubs_sim.dirty_clubs import presentation
from clubs_sim.dirty_clubs.play.state import BID, PASS
from clubs_sim.model.phase import Made, Phase
from clubs_sim.model.presentation import Presentation
from clubs_sim.model.state import FACE_DOWN

_DIRTY = cast(Presentation[State], presentation.PRESENTATION)
_CALLS = {PASS: "pass", ORDER: "order up"} | dict(enumerate([*SUIT_NAMES, "no trump"], NAMED))


def _headline(state: State) -> str:
    upcard = cards_text(state.upcard)
    if state.picked_up:
        return f"{SUIT_NAMES[state.trump].capitalize()} are trump, and the dealer took up {upcard}."
    if not state.turned_down:
        return _DIRTY.headline(state)
    if state.phase == BID:
        return f"The upcard, {upcard}, is turned down."
    trumps = f"{SUIT_NAMES[state.trump]} are trump" if state.trumps else "there are no trumps"
    return f"{upcard} was turned down, and {trumps}."


def _in_view(state: State, history: Sequence[Made], seat: int) -> dict[str, str]:
    calls = [_CALLS[made.move] for made in history if made.phase == BID and made.seat == seat]
    call = {} if state.dirty else {"call": ", ".join(calls)}
    if state.phase == BID:
        return call
    return call | {
        "tricks": str(state.tricks[seat]) if has_seat(state.staying, seat) else "dropped"
    }


def _outcome(state: State, seat: int) -> str:
    took = f"took {state.tricks[seat] or 'none'}"
    if seat != state.bidder:
        return took if has_seat(state.staying, seat) else "dropped"
    if not state.seen:
        return "made trump, and all dropped"
    return f"made trump, {took}{': set' if state.tricks[seat] < TO_MAKE else ''}"


def _deed(phase: Phase[State], move: int) -> str:
    if phase.flag == DISCARD:
        return f"laid {'a card' if move == FACE_DOWN else cards_text(move)} away"
    if phase.flag == BID and move != PASS:
        return "ordered it up" if move == ORDER else f"named {_CALLS[move]}"
    return _DIRTY.deed(phase, move)


def _brief(phase: Phase[State], move: int) -> str:
    if phase.flag == DISCARD:
        return "a card" if move == FACE_DOWN else cards_text(move)
    return _CALLS[move] if phase.flag == BID else _DIRTY.brief(phase, move)


def _menu(phase: Phase[State], state: State) -> dict[int, int]:
    is_call = phase.flag == BID
    return dict(enumerate(phase.legal_moves(state), 1)) if is_call else _DIRTY.menu(phase, state)


PRESENTATION = replace(
    _DIRTY,
    headline=_headline,
    upcard=lambda state: "" if state.turned_down else cards_text(state.upcard),
    in_view=_in_view,
    outcome=_outcome,
    deed=_deed,
    brief=_brief,
    titles={**_DIRTY.titles, "bid": "Calls"},
    in_short=[
        "Five cards each. You order up the card that is turned, as in Euchre.",
        "Its suit is then trump, and the dealer takes it and lays a card away. If all pass, you "
        "may name another suit. Whoever makes trump must take three tricks, and whoever stays in "
        "must take one.",
        *_DIRTY.in_short[2:],
    ],
    menu=_menu,
    questions={**_DIRTY.questions, "bid": "Your call", "discard": "Your discard"},
    how_to_type=[
        "A call is pass or order; in the second round pass, a suit such as hearts, or no trump.",
        "Against a maker, you stay or drop.",
        _DIRTY.how_to_type[-1],
    ],
    bid_axis="how trump was made",
    by_bid_title="The maker's score by call",
)
