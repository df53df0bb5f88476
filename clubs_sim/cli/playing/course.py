"""The course of a game: turns, the tutor's remarks, and the records."""

import sys
from contextlib import suppress
from dataclasses import dataclass

from clubs_sim.advice.page import AdviceWords
from clubs_sim.cli.output import Output
from clubs_sim.cli.playing.ending import Ending, as_lines
from clubs_sim.cli.playing.screen import Screen
from clubs_sim.cli.playing.setting import Setting
from clubs_sim.cli.playing.typed_lines import COMMANDS, command_in, explanation, move_in
from clubs_sim.coaching.page import cost_text, remedy
from clubs_sim.coaching.reviewing import is_choice
from clubs_sim.coaching.sitting import Sitting
from clubs_sim.coaching.stories import spoken
from clubs_sim.coaching.tutor import Tutor
from clubs_sim.display.page import Row
from clubs_sim.engine.stopping import Threads, awaited, ctrl_c_held_back
from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.files import read_lines
from clubs_sim.jobs.progress import progress_shown
from clubs_sim.storage.claims import Claim, LineFile

_COSTLY = ("mistake", "blunder")
_YES, _NO = ("y", "yes", "undo"), ("n", "no", "")


def play_game(
    setting: Setting, has_tutor: bool, is_plain: bool, records: Claim | None, output: Output
) -> None:
    """However the game ends, its finished hands are kept and reviewed."""
    earlier, lines = _carried_on(setting, records) if records else ([], None)
    with Threads(1) as background:
        with progress_shown("setting the table"):
            sitting = setting.sitting(earlier)
            tutor = Tutor(setting.judge, setting.assumed, background)
            tutor.prepare(sitting.hand)
        screen = Screen(sitting, is_plain)
        screen.say(setting.greeting())
        try:
            with suppress(EOFError):
                _Course(sitting, screen, tutor, has_tutor, lines).play()
                winners = [screen.name(player) for player in sitting.winners]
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
class _Course:
    sitting: Sitting
    screen: Screen
    tutor: Tutor
    has_tutor: bool
    records: LineFile | None

    def play(self) -> None:
        """To the end of the game. If the person quits, it raises `EOFError`."""
        while not self.sitting.winners:
            self.screen.new_hand()
            while not self.sitting.hand.over:
                self._turn()
            with ctrl_c_held_back():
                if self.records:
                    self.records.add(as_lines([self.sitting.record()]))
                try:
                    self.screen.result()
                finally:
                    self.sitting.end_hand()

    def _turn(self) -> None:
        hand, before = self.sitting.hand, self.sitting.hand.copy()
        if hand.state.seat == self.sitting.seat and is_choice(hand):
            self.tutor.watch(hand, self.sitting.line)
            if (self.sitting.keep_promise() or self._has_chosen()) and self._stands():
                self.screen.moves_since(before)
        else:
            self.sitting.move_unasked()
            self.screen.moves_since(before)

    def _has_chosen(self) -> bool:
        """Ask until the person makes a move, or takes one back."""
        hand, telling = self.sitting.hand, self.sitting.game.telling
        menu = telling.menu(hand.phase, hand.state)
        self.screen.turn(menu)
        while True:
            line = self.screen.ask(f"{telling.questions[hand.phase.decision]}?")
            command = command_in(line)
            if command == "undo" and self._takes_back():
                return False
            if command == "auto":
                self.sitting.choose(self.tutor.hint().tables["moves"]["move"].iloc[0])
                return True
            if command:
                self._obey(command)
            elif line:
                try:
                    self.sitting.choose(move_in(line, hand, menu))
                    return True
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
                advised, digits = self.tutor.hint(), game.figures.wording.digits
                words = AdviceWords(
                    advised.tables, True, digits, game.scoring.sign, False, advised.is_decided
                )
                say(spoken("\n".join([*words.verdict(), *advised.findings])))
            case ["tutor", *state]:
                self.has_tutor = state == ["on"] if state else not self.has_tutor
                say(f"The tutor is {'on' if self.has_tutor else 'off'}.")
            case _:
                say("Type a move, or its number in the list.")
                say("\n".join(game.telling.how_to_type))
                say("\n".join(f"  {name:6} {does}" for name, does in COMMANDS.items()))

    def _takes_back(self) -> bool:
        if was_possible := self.sitting.take_back():
            self.screen.say("Your move is taken back.")
        return was_possible

    def _stands(self) -> bool:
        """Whether the move just made is kept. The tutor asks before anyone has answered it."""
        judged = self.tutor.note(self.sitting.hand)
        if not self.has_tutor or (verdict := awaited(judged)._asdict())["mark"] not in _COSTLY:
            return True
        self.screen.say(
            f"Tutor: {spoken(verdict['move'])} is a {verdict['mark']}. It costs you "
            f"{cost_text(verdict, True)} in the chance of winning. {remedy(verdict)}"
        )
        try:
            answer = self.screen.ask("Take it back? [y/N]")
            while command_in(answer) in ("hint", "help") and sys.stdin.isatty():
                answer = self.screen.ask(
                    "Type y to choose again, or n to keep your move. Take it back?"
                )
        except EOFError:  # the hand may yet finish without another choice
            answer = "quit"
        if answer.lower() in _YES:
            return not self._takes_back()
        if answer.lower() not in _NO:  # a script cannot know that it will be asked
            self.screen.typed_ahead = answer
        return True
