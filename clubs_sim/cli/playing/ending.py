"""After a game, however it ended: its records, its review, and the commands that go on from it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from clubs_sim.cli.output import Output, claim, show_pages
from clubs_sim.coaching.past_hands import PERSON, past_hands
from clubs_sim.coaching.result import Review
from clubs_sim.coaching.review import reviewed
from clubs_sim.coaching.reviewing import Reviewer, Verdicts
from clubs_sim.coaching.setting import Setting
from clubs_sim.coaching.sitting import Sitting
from clubs_sim.engine.stopping import ctrl_c_held_back
from clubs_sim.games import game_and_rules
from clubs_sim.inputs.errors import InputError, Interrupted, StrategyError
from clubs_sim.inputs.names import printable
from clubs_sim.jobs.progress import note, progress_shown
from clubs_sim.records.recording import as_lines
from clubs_sim.storage.claims import LineFile, free_name
from clubs_sim.storage.result import Options, command_line, file_content


def _offer(purpose: str, command: str) -> None:
    with suppress(OSError):  # with nobody left to read it, the files must still be written
        print(f"\n{purpose}:\n{printable(command)}", flush=True)


@dataclass
class Ending:
    setting: Setting
    sitting: Sitting
    records: LineFile | None
    output: Output
    manner: Options  # the flags that say how the game is shown

    def close(self, verdicts: Verdicts) -> None:
        """Each step is tried, whatever came of those before it."""
        try:
            if self.records:
                self.records.close()
        except InputError:
            self.records = None  # with hands missing, nothing can go on from them
            raise
        finally:
            if not self.sitting.winners:
                _offer("To go on from this score pad", self._command_to_go_on())
            self._review(verdicts)

    def _command_to_go_on(self) -> str:
        options: Options = {
            "opponents": self.setting.typed_opponents,
            **self.manner,
            "records": str(self.records.claim.path) if self.records else None,
            "out": self._next_out(),
            "seat": self.sitting.seat,
            "totals": self.sitting.hand.per_seat("totals"),
        }
        return command_line("play", self.setting.rules, options)

    def _next_out(self) -> str | None:
        """A name beside the one that this sitting's review takes."""
        file = self.output.file
        return None if file is None else str(free_name(file.path, but_not=file.path))

    def _review(self, verdicts: Verdicts) -> None:
        try:
            try:
                review = self._reviewed(self.setting, verdicts)
            except StrategyError:  # the review says whom it assumed
                review = self._reviewed(self.setting.among_strong(), {})
        except Interrupted as stop:
            with ctrl_c_held_back():
                _offer("The review was stopped. To have all of it", self._command_to_review())
                if stop.partial:
                    self._deliver(stop.partial)
            raise
        self._deliver(review)

    def _reviewed(self, setting: Setting, verdicts: Verdicts) -> Review:
        reviewer = Reviewer(setting.judge, lambda _, seat: setting.assumed(seat), self._first_seat)
        try:
            hands = past_hands(self.sitting.finished, game_and_rules)
            with progress_shown("reviewing") as progress:
                return reviewed(reviewer, hands, verdicts, progress)
        except KeyboardInterrupt as stop:
            raise stop if isinstance(stop, Interrupted) else Interrupted() from None

    @property
    def _first_seat(self) -> int:
        return int(self.sitting.finished[0]["strategies"].index(PERSON)) + 1

    def _deliver(self, review: Review) -> None:
        try:
            if file := self.output.file:
                with ctrl_c_held_back():
                    file.write(file_content([review], file.path))
        finally:
            print()
            show_pages([review._noted(review._summary())], bool(self.manner["ascii"]))

    def _command_to_review(self) -> str:
        """Hands that were not being recorded are written now, for nothing else holds them all."""
        if self.records:
            path = self.records.claim.path
        else:
            beside = self.output.file.path if self.output.file else Path("game")
            path = free_name(beside.with_suffix(".jsonl"))
            try:
                claim(path, force=False).write(as_lines(self.sitting.finished))
            except InputError as error:
                note(f"clubs-sim: {error}")
        opponents, out = self.setting.opponents_to_assume, self._next_out()
        options: Options = {"seat": self._first_seat, "opponents": opponents, "out": out}
        return command_line("review", None, options, str(path))
