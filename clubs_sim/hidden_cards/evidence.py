"""The moves that tell about hidden cards, and replaying them on guesses at those cards."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from clubs_sim.engine.batch import Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.stopping import checkpoint
from clubs_sim.hidden_cards.discards import taken_back
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.hand import Hand
from clubs_sim.model.phase import Made, Phase
from clubs_sim.model.state import FACE_DOWN, OVER, UNDECIDED
from clubs_sim.model.written_moves import play


class Line(NamedTuple):
    """Moves from the deal on, and for each whether it tells about its seat's cards."""

    moves: Sequence[Made]
    telling: Sequence[bool]


def lines_of(hand: Hand, seats: set[int]) -> list[Line]:
    """What these seats' moves tell.

    A suit that was said with a bid is the trump that the seat would name if all passed after it.
    Until it is named, that is a line of its own.
    """
    lines = [Line(list(hand.history), [made.seat in seats for made in hand.history])]
    for (seat, flag), move in hand.promised.items():
        if seat in seats:
            ahead = Hand.dealt(hand.game, hand.rules, [])
            ahead.begin()
            for made in hand.history[: hand.last_move_of(seat) + 1]:
                ahead.make(made.move)
            while ahead.phase.flag != flag:
                play(ahead, ahead.game.advice.skipped_bid)
            ahead.make(move)
            lines.append(Line(ahead.history, [False] * (len(ahead.history) - 1) + [True]))
    return lines


class Evidence:
    """A line for each of some positions, as arrays of [position, turn]."""

    def __init__(self, lines: Sequence[Line]) -> None:
        shape = len(lines), max(len(line.moves) for line in lines) + 1
        self.moves, self.telling = np.zeros(shape, np.int64), np.zeros(shape, bool)
        for position, (moves, telling) in enumerate(lines):
            self.moves[position, : len(moves)] = [made.move for made in moves]
            self.telling[position, : len(moves)] = telling
        self.turns = (self.telling * np.arange(1, shape[1] + 1)).max(axis=1)  # up to the last such


class Turn(NamedTuple):
    """Its arrays have an entry for each hand that is still in a replay."""

    phase: Phase
    numbers: Ints  # of the moves, from 0
    made: Ints
    telling: Flags


class Replay:
    """Makes the moves that were really made, and pauses before each one that tells."""

    def __init__(self, engine: Engine, hands: Batch, which: Ints, evidence: Evidence) -> None:
        """The hands are fresh, and get played on. `which` is the position of each."""
        self._engine, self._evidence, self._which = engine, evidence, which
        self.hands, self.guesses = hands, np.arange(hands.size)  # their places at the start
        self._moves: Ints = hands["move"]
        self._discards = taken_back(hands)

    def keep(self, lanes: Ints) -> None:
        """Go on with only these hands."""
        self.hands, self.guesses = self.hands.take(lanes), self.guesses[lanes]
        self._which, self._moves = self._which[lanes], self._moves[lanes]
        self._discards = self._discards[lanes]

    def __iter__(self) -> Iterator[Turn]:
        engine, evidence, twins = self._engine, self._evidence, self._engine.game.deck.twins
        while self.hands.size and (phase := next(engine.turns(self.hands), None)):
            checkpoint()
            numbers, phases = self.hands["moves_made"], self.hands["phase"]
            if not (going := (numbers < evidence.turns[self._which]) & (phases != OVER)).any():
                return
            if not going.all():
                self.hands["phase"] = phases = np.where(going, phases, OVER)
            cells, due = self._which * evidence.moves.shape[1] + numbers, phases == phase.flag
            made, telling = evidence.moves.take(cells), evidence.telling.take(cells) & due
            if phase.is_secret:
                made = np.where(made == FACE_DOWN, self._discards, made)
            if twins and phase.shows_cards:
                made = twins.held(self.hands["hand"], made)
            # A hand in another phase may already have its only legal move.
            self._moves = np.where(due, made, UNDECIDED if due.all() else self.hands["move"])
            if telling.any():
                yield Turn(phase, numbers, made, telling)
            self.hands["move"] = self._moves
            engine.step(self.hands, phase)
