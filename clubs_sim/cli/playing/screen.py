"""What the person sees of a game: all that is in view at the table, and never a hidden card."""

import sys
from collections.abc import Mapping

from rich.columns import Columns
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from clubs_sim.cli.output import ascii_only, terminal_width
from clubs_sim.coaching.scenes import Scene, scene_of, steps
from clubs_sim.coaching.sitting import Sitting
from clubs_sim.coaching.stories import pieces_of, round_title, trick_so_far, with_names
from clubs_sim.display.text import to_ascii
from clubs_sim.inputs.names import printable
from clubs_sim.model.hand import Hand

_BLACK, _RED = "bold", "bold bright_red"


class Screen:
    def __init__(self, sitting: Sitting, is_plain: bool) -> None:
        self._sitting, self._presentation = sitting, sitting.game.presentation
        self._is_plain = is_plain or ascii_only()
        self._has_signs = sys.stdout.isatty() and not self._is_plain
        self._console = Console(width=terminal_width(), highlight=False)
        self.typed_ahead = ""  # a line for the next question

    def _text(self, words: str, style: str = "") -> Text:
        text = Text(style=style)
        for piece in pieces_of(printable(to_ascii(words) if self._is_plain else words)):
            if piece.is_card:
                face = piece.rank + piece.symbol if self._has_signs else piece.text
                text.append(face, _RED if piece.is_red else _BLACK)
            else:
                text.append(piece.text)
        return text

    def say(self, words: str = "", style: str = "") -> None:
        self._show(self._text(words, style))

    def _show(self, what: RenderableType) -> None:
        with self._console.capture() as capture:
            self._console.print(what)
        print("\n".join(line.rstrip() for line in capture.get().splitlines()), flush=True)

    def ask(self, question: str) -> str:
        """A typed line. At the end of the input, it raises `EOFError`."""
        self._console.print(self._text(question + " ", "bold"), end="")
        ahead, self.typed_ahead = self.typed_ahead, ""
        try:
            line = ahead or (sys.stdin.readline() if sys.stdin else "")
        except KeyboardInterrupt:
            self.say()
            raise
        except OSError:  # the terminal has been closed
            line = ""
        if ahead or not (line and sys.stdin.isatty()):  # the terminal has not shown it here
            self.say(line.strip().lstrip("\ufeff"))
        if not line:
            raise EOFError
        return line.strip().lstrip("\ufeff")

    def named(self, text: str) -> str:
        return with_names(text, self._sitting.names)

    def _scene(self, hand: Hand, before: Hand | None = None) -> Scene:
        players = hand.per_seat("player_at")
        seat, names = players.index(self._sitting.person) + 1, map(self._sitting.name, players)
        return scene_of(hand, seat, list(names), before)

    def _grid(self, scene: Scene, rows: list[dict[str, str]]) -> None:
        """A row for each seat; and with partners, the sides' totals."""
        grid = Table(box=None, pad_edge=False, header_style="dim")
        grid.add_column(no_wrap=True)
        for name in rows[0]:
            is_long = max(len(row[name]) for row in rows) > 7
            grid.add_column(name, justify="left" if is_long else "right", no_wrap=not is_long)
        for place, row in zip(scene.places, rows, strict=True):
            title = f"{place.name} ({', '.join(place.roles)})" if place.roles else place.name
            grid.add_row(self._text(title), *map(self._text, row.values()))
        self._show(grid)
        if scene.sides:
            self.say(scene.sides)

    def new_hand(self) -> None:
        sitting, dealer = self._sitting, self._sitting.names[-1]
        headline = self._presentation.headline(sitting.hand.state)
        if sitting.hand.state.seat == sitting.seat:  # it comes with the table, at once
            headline = ""
        self.say(f"\nHand {sitting.line}. {dealer} dealt. {headline}".rstrip(), "bold")

    def moves_since(self, before: Hand) -> None:
        """One line for each move that has been made since, and for each trick won."""
        for earlier, later in steps(before, self._sitting.hand):
            for line, style in zip(self._scene(later, earlier).news, ("", "bold"), strict=False):
                self.say(f"  {line}", style)

    def turn(self, menu: Mapping[int, int]) -> None:
        scene = self._scene(hand := self._sitting.hand)
        self.say()
        self._grid(scene, [{"total": str(place.total)} | place.facts for place in scene.places])
        if scene.headline:
            self.say(scene.headline)
        if hand.phase.is_play:
            cards = ", ".join(
                f"{scene.places[s - 1].name} {card}" for s, card in trick_so_far(hand)
            )
            self.say(f"{round_title(hand)}: {cards or 'you lead'}.")
        self.say(f"Your hand:  {'   '.join(scene.held)}")
        choices = [f"{n}) {self._presentation.brief(hand.phase, move)}" for n, move in menu.items()]
        self._show(Columns(map(self._text, choices), padding=(0, 3), equal=True))

    def result(self, hand: Hand) -> None:
        """Of the hand that has just been finished."""
        scene = self._scene(hand)
        self.say(f"\nHand {len(self._sitting.finished)} is over.", "bold")
        rows = [{"": p.outcome, "score": p.score, "total": str(p.total)} for p in scene.places]
        self._grid(scene, rows)
