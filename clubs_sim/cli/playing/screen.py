"""What the person sees of a game: all that is in view at the table, and never a hidden card."""

import sys
from collections.abc import Mapping, Sequence
from functools import partial

from rich.columns import Columns
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from clubs_sim.cli.output import ascii_only, terminal_width
from clubs_sim.coaching.past_hands import totals_after
from clubs_sim.coaching.reviewing import is_choice
from clubs_sim.coaching.sitting import Sitting
from clubs_sim.coaching.stories import held, pieces_of, round_title, trick_so_far, with_names
from clubs_sim.display.text import to_ascii
from clubs_sim.inputs.names import printable
from clubs_sim.model.hand import Hand
from clubs_sim.model.written_moves import play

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

    def name(self, player: int) -> str:
        return "You" if player == self._sitting.person else f"Player {player}"

    def _at(self, seat: int) -> str:
        return self.name(self._sitting.player_at[seat - 1])

    def named(self, text: str) -> str:
        return with_names(text, list(map(self.name, self._sitting.player_at)))

    def _is_ours(self, hand: Hand, side: Sequence[int]) -> bool:
        return any(hand.state.player_at[seat] == self._sitting.person for seat in side)

    def _titled(self, hand: Hand, seat: int) -> str:
        [side] = [each for each in hand.game.scoring.sides(hand.rules) if seat in each]
        roles = ["partner"] if self._is_ours(hand, [s for s in side if s != seat]) else []
        if seat == hand.rules.players:
            roles.append("dealer")
        name = self.name(hand.state.player_at[seat])
        return f"{name} ({', '.join(roles)})" if roles else name

    def _grid(self, hand: Hand, rows: list[dict[str, str]], totals: list[int]) -> None:
        """A row for each seat; and with partners, the sides' totals."""
        grid = Table(box=None, pad_edge=False, header_style="dim")
        grid.add_column(no_wrap=True)
        for name in rows[0]:
            is_long = max(len(row[name]) for row in rows) > 7
            grid.add_column(name, justify="left" if is_long else "right", no_wrap=not is_long)
        for seat, row in enumerate(rows, 1):
            grid.add_row(self._text(self._titled(hand, seat)), *map(self._text, row.values()))
        self._show(grid)
        sides = sorted(
            hand.game.scoring.sides(hand.rules), key=lambda s: not self._is_ours(hand, s)
        )
        if len(sides) < len(totals):
            ours, theirs = (sum(totals[seat - 1] for seat in side) for side in sides)
            self.say(f"Your side has {ours}, and the other {theirs}.")

    def new_hand(self) -> None:
        sitting, dealer = self._sitting, self._at(self._sitting.rules.players)
        headline = self._presentation.headline(sitting.hand.state)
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
            seen = phase.as_seen(hand.history[-1].move, move[0] == self._sitting.seat)
            deed = self._presentation.deed(phase, seen)
            self.say(f"  {self._at(move[0])} {deed}{', having no choice' if is_forced else ''}.")
            if trick and not hand.state.trick:
                self.say(f"  {self._at(hand.state.leader)} won {title.lower()}.", "bold")

    def turn(self, menu: Mapping[int, int]) -> None:
        hand, seats = self._sitting.hand, range(1, self._sitting.rules.players + 1)
        state, totals = hand.state, hand.per_seat("totals")
        self.say()
        in_view = partial(self._presentation.in_view, state, hand.history)
        self._grid(hand, [{"total": str(totals[s - 1])} | in_view(s) for s in seats], totals)
        if headline := self._presentation.headline(state):
            self.say(headline)
        if hand.phase.is_play:
            cards = ", ".join(f"{self._at(seat)} {card}" for seat, card in trick_so_far(hand))
            self.say(f"{round_title(hand)}: {cards or 'you lead'}.")
        self.say(f"Your hand:  {'   '.join(held(hand, state.hand))}")
        choices = [f"{n}) {self._presentation.brief(hand.phase, move)}" for n, move in menu.items()]
        self._show(Columns(map(self._text, choices), padding=(0, 3), equal=True))

    def result(self, hand: Hand) -> None:
        """Of the hand that has just been finished."""
        totals = totals_after(hand)
        self.say(f"\nHand {len(self._sitting.finished)} is over.", "bold")
        rows = [
            {
                "": self._presentation.outcome(hand.state, seat),
                "score": f"{score:+}" if score else "0",
                "total": str(totals[seat - 1]),
            }
            for seat, score in enumerate(hand.per_seat("score"), 1)
        ]
        self._grid(hand, rows, totals)
