"""A game in the terminal: the questions, what may be typed in answer, and the tutor's remarks."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches

from clubs_sim.cli.output import Output
from clubs_sim.cli.playing.ending import Ending
from clubs_sim.cli.playing.screen import Screen
from clubs_sim.coaching.judging import Verdict
from clubs_sim.coaching.remarks import hint_lines, remark, to_the_person
from clubs_sim.coaching.setting import Setting
from clubs_sim.coaching.sitting import Asked, Chosen, Dealt, Ended, Moved, Sitting, course
from clubs_sim.coaching.tutor import Tutor
from clubs_sim.display.page import Row
from clubs_sim.engine.stopping import Threads, awaited
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.inputs.files import read_lines
from clubs_sim.jobs.progress import progress_shown
from clubs_sim.model.hand import Hand
from clubs_sim.records.recording import as_lines
from clubs_sim.storage.claims import Claim, LineFile

COMMANDS = {
    "hint": "says which move is best, and why",
    "auto": "makes that move",
    "undo": "takes back your last move of this hand",
    "tutor": "turns the tutor off, or on again",
    "help": "shows this",
    "quit": "stops, and reviews the hands that are finished",
}
_OTHER_NAMES = {"?": "help", "exit": "quit", "tutor on": "tutor on", "tutor off": "tutor off"}


def command_in(line: str) -> str | None:
    words = " ".join(line.lower().split())
    return words if words in COMMANDS else _OTHER_NAMES.get(words)


def move_in(line: str, hand: Hand, menu: Mapping[int, int]) -> str:
    """As the rules' own reader takes it."""
    picks = {f"{number}{end}": move for number, move in menu.items() for end in ("", ")", ".")}
    return hand.phase.text(picks[line]) if line in picks else line


def explanation(error: InputError, line: str, menu: Mapping[int, int]) -> str:
    if nearest := get_close_matches(line.lower(), COMMANDS, n=1, cutoff=0.7):
        return f"{quoted(line)} is no move. Did you mean {nearest[0]}?"
    if line.isdecimal() and list(menu) == list(range(1, len(menu) + 1)):
        return f"The list has no number {quoted(line)[1:-1]}: it runs from 1 to {len(menu)}."
    return to_the_person(error)


_YES, _NO = ("y", "yes", "undo"), ("n", "no", "")


def play_game(
    setting: Setting, has_tutor: bool, is_plain: bool, records: Claim | None, output: Output
) -> None:
    """However the game ends, its finished hands are kept and reviewed."""
    earlier, lines = _carried_on(setting, records) if records else ([], None)
    with Threads(2) as background:
        with progress_shown("setting the table"):
            sitting = setting.sitting(earlier, setting.judge.seed)
            tutor = Tutor(setting.judge, setting.assumed, background)
            tutor.prepare(sitting.hand)
        screen = Screen(sitting, is_plain)
        screen.say(setting.greeting())
        try:
            with suppress(EOFError):
                _Dialogue(sitting, screen, tutor, has_tutor, lines).play()
                winners = [sitting.name(player) for player in sitting.winners]
                screen.say(f"\n{' and '.join(sorted(winners, reverse=True))} won the game.", "bold")
        finally:
            if sitting.finished:
                manner = {"no-tutor": not has_tutor, "ascii": is_plain}
                Ending(setting, sitting, lines, output, manner).close(tutor.verdicts)
            elif files := [str(file.path) for file in (records, output.file) if file]:
                screen.say(f"No hand was finished, so nothing was written to {' or '.join(files)}.")


def _carried_on(setting: Setting, records: Claim) -> tuple[list[Row], LineFile]:
    """A file is added to if it holds this very game so far."""
    if records.path.is_file() and (earlier := setting.hands_before(records.path)):
        # Written afresh, in case an editor has saved it in another encoding.
        content = "".join(f"{line}\n" for _, line in read_lines(records.path)).encode()
        records.write(content)
        return earlier, LineFile(records, len(content))
    try:
        records.require_new()
    except InputError as error:
        raise InputError(
            f"{error}. To go on with its game, use the command that was printed when that stopped"
        ) from None
    return [], LineFile(records)


@dataclass
class _Dialogue:
    sitting: Sitting
    screen: Screen
    tutor: Tutor
    has_tutor: bool
    records: LineFile | None

    def play(self) -> None:
        """To the end of the game. If the person quits, it raises `EOFError`."""
        for event in course(self.sitting, self.tutor, self._keep):
            match event:
                case Dealt():
                    self.screen.new_hand()
                case Asked():
                    self._ask()
                case Chosen(verdict) if self.has_tutor:
                    self._remark(awaited(verdict))
                case Moved(before):
                    self.screen.moves_since(before)
                case Ended(hand):
                    self.screen.result(hand)

    def _keep(self, record: Row) -> None:
        if self.records:
            self.records.add(as_lines([record]))

    def _ask(self) -> None:
        """Until the person makes a move, or takes one back."""
        hand, presentation = self.sitting.hand, self.sitting.game.presentation
        menu, decision = presentation.menu(hand.phase, hand.state), hand.phase.decision
        self.screen.turn(menu)
        while True:
            line = self.screen.ask(presentation.questions.get(decision, f"Your {decision}") + "?")
            command = command_in(line)
            if command == "undo" and self._takes_back():
                return
            if command == "auto":
                self.sitting.choose(awaited(self.tutor.hint()).tables["moves"]["move"].iloc[0])
                return
            if command:
                self._obey(command)
            elif line:
                try:
                    self.sitting.choose(move_in(line, hand, menu))
                    return
                except InputError as error:
                    self.screen.say(explanation(error, line, menu))

    def _obey(self, command: str) -> None:
        game, say = self.sitting.game, self.screen.say
        match command.split():
            case ["quit"]:
                raise EOFError
            case ["undo"]:
                say("You have made no choice in this hand yet.")
            case ["hint"]:
                advised = awaited(self.tutor.hint())
                say(self.screen.named("\n".join(hint_lines(game, advised))))
            case ["tutor", *state]:
                self.has_tutor = state == ["on"] if state else not self.has_tutor
                say(f"The tutor is {'on' if self.has_tutor else 'off'}.")
            case _:
                say("Type a move, or its number in the list.")
                say("\n".join(game.presentation.how_to_type))
                say("\n".join(f"  {name:6} {does}" for name, does in COMMANDS.items()))

    def _takes_back(self) -> bool:
        if was_possible := self.sitting.take_back():
            self.screen.say("Your move is taken back.")
        return was_possible

    def _remark(self, judged: Verdict) -> None:
        """After a costly move, offer to take it back."""
        if not (words := remark(judged)):
            return
        self.screen.say(f"Tutor: {self.screen.named(words)}")
        try:
            answer = self.screen.ask("Take it back? [y/N]")
            while command_in(answer) in ("hint", "help") and sys.stdin.isatty():
                answer = self.screen.ask(
                    "Type y to choose again, or n to keep your move. Take it back?"
                )
        except EOFError:  # the hand may yet finish without another choice
            answer = "quit"
        if answer.lower() in _YES:
            self._takes_back()
        elif answer.lower() not in _NO:  # a script cannot know that it will be asked
            self.screen.typed_ahead = answer
