"""A tutor: gives hints, and judges a person's choices on another thread while the game goes on."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeVar

from clubs_sim.advice.adviser import Advised, Adviser
from clubs_sim.coaching.judging import Judge, Study, Table, Verdict
from clubs_sim.coaching.reviewing import Verdicts
from clubs_sim.engine.stopping import Threads, awaited
from clubs_sim.model.hand import Hand
from clubs_sim.model.player import Player
from clubs_sim.simulation.start import Start

T = TypeVar("T")
_HINT_EFFORT = 0.6  # it shares the cores with the study of the same position


class Tutor:
    def __init__(
        self, judge: Judge, assumed: Callable[[int], Sequence[Player]], background: Threads
    ) -> None:
        """`assumed` gives the players that the person is judged among, by the person's seat."""
        self._judge, self._assumed, self._background = judge, assumed, background
        self._verdicts: dict[tuple[int, int], Future[Verdict]] = {}
        self._begun: list[Future[Any]] = []

    def prepare(self, hand: Hand) -> None:
        """Compile and fit all that it will need, so that nobody waits for that in mid-game."""
        for seat in range(1, hand.rules.players + 1):
            self._table(hand, seat)
        trial = hand.copy()
        trial.make(trial.legal_moves()[0])
        self._study = self._studied(trial)
        awaited(self._study)

    def watch(self, hand: Hand, line: int) -> None:
        """Start on the choice that the person now has. Those that were taken back are forgotten."""
        self._hand, self._key = hand.copy(), (line, len(hand.moves) + 1)
        self._verdicts = {key: each for key, each in self._verdicts.items() if key < self._key}
        self._study = self._studied(self._hand)
        self._hint: Future[Advised] | None = None

    def _table(self, hand: Hand, seat: int) -> Table:
        return self._judge.table(hand.game, hand.rules, self._assumed(seat))

    def _studied(self, hand: Hand) -> Future[Study]:
        table = self._table(hand, hand.state.seat)
        return self._submitted(partial(self._judge.study, hand, table))

    def _submitted(self, task: Callable[[], T]) -> Future[T]:
        self._begun = [future for future in self._begun if not future.done()]
        self._begun.append(future := self._background.submit(task))
        return future

    def forget(self) -> None:
        """Drop the verdicts so far, and all waiting work that is not about the present choice."""
        for future in self._begun:
            if future is not self._study:
                future.cancel()
        self._verdicts.clear()

    def hint(self) -> Future[Advised]:
        if self._hint is None:
            judge, known = self._judge, Start.known_to_mover(self._hand).hand
            engine = self._table(known, known.state.seat).engine
            how = judge.objective, judge.seed, judge.workers
            adviser = Adviser(engine.players, *how, effort=_HINT_EFFORT)
            self._hint = self._submitted(partial(adviser.advise, known, known, among_casual=False))
        return self._hint

    def note(self, hand: Hand) -> Future[Verdict]:
        """Judge the move that was made at the choice last watched. `hand` is after it."""
        study, move = self._study, hand.history[self._key[1] - 1].move
        found = self._submitted(lambda: self._judge.verdict(study.result(), move))
        self._verdicts[self._key] = found
        return found

    @property
    def verdicts(self) -> Verdicts:
        return self._verdicts
