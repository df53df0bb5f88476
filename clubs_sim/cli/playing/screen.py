"""What the person sees of a game: all that is in view at the table, and never a hidden card."""

import sys
from collections.abc import Mapping

from rich.columns import Columns
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from clubs_sim.cli.output import ascii_only, terminal_width
from clubs_sim.coaching.past_hands import totals_after
from clubs_sim.coaching.reviewing import is_choice
from clubs_sim.coaching.sitting import Sitting
from clubs_sim.coaching.stories import held, is_in_trick, pieces_of, round_title, trick_so_far
from clubs_sim.display.text import to_ascii
from clubs_sim.inputs.names import printable
from clubs_sim.model.hand import Hand
from clubs_sim.model.written_moves import play

_BLACK, _RED = "bold", "bold bright_red"


class Screen:
    def __init__(self, sitting: Sitting, is_plain: bool) -> None:
        self._sitting, self._telling = sitting, sitting.game.telling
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

    def name(self, player: int) -> str:
        return "You" if player == self._sitting.person else f"Player {player}"

    def _at(self, seat: int) -> str:
        return self.name(self._sitting.player_at[seat - 1])

    def _titled(self, seat: int) -> str:
        sitting = self._sitting
        [side] = [s for s in sitting.game.scoring.sides(sitting.rules) if sitting.seat in s]
        roles = ["partner"] * (seat in side and seat != sitting.seat)
        roles += ["dealer"] * (seat == sitting.rules.players)
        return self._at(seat) + f" ({', '.join(roles)})" * bool(roles)

    def _grid(self, rows: list[dict[str, str]]) -> None:
        """A row for each seat."""
        grid = Table(box=None, pad_edge=False, header_style="dim")
        grid.add_column(no_wrap=True)
        for name in rows[0]:
            is_long = max(len(row[name]) for row in rows) > 7
            grid.add_column(name, justify="left" if is_long else "right", no_wrap=not is_long)
        for seat, row in enumerate(rows, 1):
            grid.add_row(self._text(self._titled(seat)), *map(self._text, row.values()))
        self._show(grid)

    def _sides(self, totals: list[int]) -> None:
        sitting = self._sitting
        sides = sorted(
            sitting.game.scoring.sides(sitting.rules), key=lambda s: sitting.seat not in s
        )
        if len(sides) < len(totals):
            ours, theirs = (sum(totals[seat - 1] for seat in side) for side in sides)
            self.say(f"Your side has {ours}, and the other {theirs}.")

    def new_hand(self) -> None:
        sitting, dealer = self._sitting, self._at(self._sitting.rules.players)
        headline = self._telling.headline(sitting.hand.state)
        if sitting.hand.state.seat == sitting.seat:  # it comes with the table, at once
            headline = ""
        self.say(f"\nHand {sitting.line}. {dealer} dealt. {headline}".rstrip(), "bold")

    def moves_since(self, before: Hand) -> None:
        """One line for each move that has been made since, and for each trick won."""
        hand = before.copy()
        for move in self._sitting.hand.moves[len(hand.moves) :]:
            phase, trick, title = hand.phase, hand.state.trick, round_title(hand)
            is_forced = move[0] == self._sitting.seat and not is_choice(hand)
            play(hand, move)
            deed = self._telling.deed(phase, hand.history[-1].move)
            self.say(f"  {self._at(move[0])} {deed}{', having no choice' * is_forced}.")
            if trick and not hand.state.trick:
                self.say(f"  {self._at(hand.state.leader)} won {title.lower()}.", "bold")

    def turn(self, menu: Mapping[int, int]) -> None:
        hand, seats = self._sitting.hand, range(1, self._sitting.rules.players + 1)
        state, totals = hand.state, hand.per_seat("totals")
        self.say()
        self._grid(
            [
                {"total": str(totals[seat - 1])} | self._telling.in_view(state, hand.history, seat)
                for seat in seats
            ]
        )
        self._sides(totals)
        if headline := self._telling.headline(state):
            self.say(headline)
        if is_in_trick(hand):
            cards = ", ".join(f"{self._at(seat)} {card}" for seat, card in trick_so_far(hand))
            self.say(f"{round_title(hand)}: {cards or 'you lead'}.")
        self.say(f"Your hand:  {'   '.join(held(hand, state.hand))}")
        choices = [f"{n}) {self._telling.brief(hand.phase, move)}" for n, move in menu.items()]
        self._show(Columns(map(self._text, choices), padding=(0, 3), equal=True))

    def result(self) -> None:
        hand, totals = self._sitting.hand, totals_after(self._sitting.hand)
        self.say(f"\nHand {self._sitting.line} is over.", "bold")
        self._grid(
            [
                {
                    "": self._telling.outcome(hand.state, seat),
                    "score": f"{score:+}" if score else "0",
                }
                | {"total": str(totals[seat - 1])}
                for seat, score in enumerate(hand.per_seat("score"), 1)
            ]
        )
        self._sides(totals)
