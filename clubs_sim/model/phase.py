"""A phase: one kind of step in a hand, with the rules for its moves."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, NamedTuple

from clubs_sim.cards.bits import fair
from clubs_sim.model.move_words import MoveWords, Reading
from clubs_sim.model.state import FACE_DOWN, HandState, S


class Made(NamedTuple):
    """A move that was made."""

    phase: int
    seat: int
    move: int


def _never_foul(_state: HandState, _move: int) -> str:
    return fair()


@dataclass(frozen=True, eq=False)
class Phase(Generic[S]):
    """Without a `decision`, it happens by itself. A move is a number, and `text` writes it."""

    flag: int
    apply: Callable[[S, int], None]
    decision: str = ""  # the name of a strategy's function
    foul: Callable[[S, int], str] = _never_foul  # why a move is illegal, if it is
    candidates: Callable[[S], Iterable[int]] = lambda _: ()  # includes every legal move
    text: Callable[[int], str] = str
    read: Callable[[MoveWords, S], Reading | None] = lambda _words, _state: None
    expected: str = ""  # "seat 2 must …"
    shows_cards: bool = False  # its moves are, or hold, a set of cards
    is_secret: bool = False  # its move is the dealer's discard, which is FACE_DOWN to the others

    @property
    def is_play(self) -> bool:
        """Whether its move is a card for a trick."""
        return self.decision == "play"

    def as_seen(self, move: int, is_own: bool) -> int:
        return FACE_DOWN if self.is_secret and not is_own else move

    def legal_moves(self, state: S) -> list[int]:
        return [move for move in self.candidates(state) if not self.foul(state, move)]
