"""One game with a person at the table, and its course as events for any kind of screen to show."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from typing import NamedTuple

import numpy as np

from clubs_sim.coaching.judging import Verdict
from clubs_sim.coaching.past_hands import PERSON, totals_after
from clubs_sim.coaching.reviewing import is_choice
from clubs_sim.coaching.tutor import Tutor
from clubs_sim.display.page import Row
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.stopping import ctrl_c_held_back
from clubs_sim.model.arrays import Ints
from clubs_sim.model.hand import Hand
from clubs_sim.model.written_moves import play
from clubs_sim.records.recording import Move
from clubs_sim.simulation.games import deal_round, seating


class Sitting:
    """Players are numbered by their seats in the first hand. The engine has them in that order."""

    def __init__(
        self,
        engine: Engine,
        names: Sequence[str],
        totals: Sequence[int],
        seed: int,
        earlier: Sequence[Row] = (),
    ) -> None:
        """The names and totals are by player. `earlier` are the records of the hands so far."""
        self.game, self.rules, self.person = engine.game, engine.rules, names.index(PERSON) + 1
        self._engine, self._dealer = engine, Dealer.fresh(engine.game, engine.rules, seed)
        self._names, self.totals, self.finished = names, list(totals), list(earlier)
        self._deal()

    def _deal(self) -> None:
        zero, number = np.zeros(1, np.int64), len(self.finished)
        seats = seating(self.rules.players, zero - number)
        batch = deal_round(self._engine, self._dealer, zero, number, seats, self._progress())
        self.hand = Hand(self.game, self.rules, batch.state(0))
        self.hand.begin()
        self._before_choices: list[Hand] = []
        self._promised: dict[tuple[int, int], int] = {}

    def _progress(self) -> Ints:
        return self.game.progress_at(self.rules, np.array([self.totals]))

    @property
    def line(self) -> int:
        """The number of the hand in play, from 1."""
        return len(self.finished) + 1

    @property
    def player_at(self) -> list[int]:
        return self.hand.per_seat("player_at")

    @property
    def seat(self) -> int:
        """The person's, in this hand."""
        return self.player_at.index(self.person) + 1

    @property
    def winners(self) -> list[int]:
        won = self.game.winners(self.rules, self._progress())[0]
        return [player for player, has_won in enumerate(won, 1) if has_won]

    @property
    def winning_seats(self) -> list[int]:
        """Those that win the game by this hand, once it is over."""
        progress = self.game.progress_at(self.rules, np.array([totals_after(self.hand)]))
        won = self.game.winners(self.rules, progress)[0]
        return [seat for seat, has_won in enumerate(won, 1) if has_won and self.hand.over]

    def name(self, player: int) -> str:
        return "You" if player == self.person else f"Player {player}"

    @property
    def names(self) -> list[str]:
        """By seat, in this hand."""
        return list(map(self.name, self.player_at))

    def record(self) -> Row:
        """Of the hand in play. It names the opponents, so that a review can assume them."""
        return self.hand.record() | {"strategies": [self._names[n - 1] for n in self.player_at]}

    def move_unasked(self) -> None:
        """Make the computer's move, or the person's if there is only one."""
        play(self.hand, self.hand.phase.text(self._engine.usual_move(self.hand.state)))

    def choose(self, move: str) -> None:
        """Make the person's move. An illegal one is refused, and changes nothing."""
        play(tried := self.hand.copy(), move)
        # A suit that is named with the bid waits here for its turn, so that the tutor sees it too.
        kept = tried.promise_kept
        self._promised = {(kept.seat, kept.phase.flag): kept.move} if kept else tried.promised
        self._before_choices.append(self.hand.copy())
        self.hand.make(tried.history[len(self.hand.history)].move)

    def keep_promise(self) -> bool:
        """Make the person's move, if they gave it ahead with an earlier one."""
        move = self._promised.pop((self.seat, self.hand.phase.flag), None)
        if move is not None:
            self.hand.make(move)
        return move is not None

    def catch_up(self, moves: Sequence[Move]) -> None:
        """Make again those that this hand had, when the game was put aside."""
        for seat, text in moves:
            if seat == self.seat and is_choice(self.hand):
                self._before_choices.append(self.hand.copy())
            play(self.hand, (seat, text))

    @property
    def can_take_back(self) -> bool:
        return bool(self._before_choices)

    def take_back(self) -> bool:
        """Return to the person's last choice, if this hand has had one."""
        if not self._before_choices:
            return False
        self.hand, self._promised = self._before_choices.pop(), {}
        return True

    def end_hand(self) -> None:
        """Write the finished hand on the score pad, and deal the next."""
        by_player = sorted(zip(self.player_at, totals_after(self.hand), strict=True))
        self.totals = [total for _, total in by_player]
        self.finished.append(self.record())
        self._deal()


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
