"""The course of a game with a person in it, as events for any kind of screen to show."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import NamedTuple

from clubs_sim.coaching.judging import Verdict
from clubs_sim.coaching.reviewing import is_choice
from clubs_sim.coaching.sitting import Sitting
from clubs_sim.coaching.tutor import Tutor
from clubs_sim.display.page import Row
from clubs_sim.engine.stopping import ctrl_c_held_back
from clubs_sim.model.hand import Hand


class Dealt(NamedTuple):
    """A hand begins."""


class Asked(NamedTuple):
    """The person must `choose` a move, or `take_back` their last."""


class Chosen(NamedTuple):
    """The person has moved, and may still `take_back` before anyone answers."""

    verdict: Future[Verdict]


class Moved(NamedTuple):
    """One or more moves have been made, and stand."""

    before: Hand


class Ended(NamedTuple):
    """A hand is on the score pad, and the sitting has moved on to the next."""

    hand: Hand


Event = Dealt | Asked | Chosen | Moved | Ended


def course(sitting: Sitting, tutor: Tutor, keep: Callable[[Row], None]) -> Iterator[Event]:
    """To the end of the game. `keep` gets the record of each hand, as soon as it is finished."""
    while not sitting.winners:
        yield Dealt()
        while not sitting.hand.over:
            yield from _turn(sitting, tutor)
        finished = sitting.hand
        with ctrl_c_held_back():
            try:
                keep(sitting.record())
            finally:
                sitting.end_hand()
        yield Ended(finished)


def _turn(sitting: Sitting, tutor: Tutor) -> Iterator[Event]:
    before = sitting.hand.copy()

    def has_moved() -> bool:
        return len(sitting.hand.moves) > len(before.moves)

    if before.state.seat == sitting.seat and is_choice(before):
        tutor.watch(before, sitting.line)
        if not sitting.keep_promise():
            yield Asked()
        if has_moved():
            yield Chosen(tutor.note(sitting.hand))
    else:
        sitting.move_unasked()
    if has_moved():
        yield Moved(before)
