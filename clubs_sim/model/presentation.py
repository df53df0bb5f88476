"""The part of a `Game` that says how it looks to people. Cards are written as in a record."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic

from clubs_sim.cards.notation import each_card
from clubs_sim.cards.sets import EACH_RANK, Cards
from clubs_sim.model.phase import Made, Phase
from clubs_sim.model.state import HandState, S


def _by_suit(_state: HandState, cards: Cards) -> list[list[Cards]]:
    suits = (cards & EACH_RANK << suit for suit in range(4))
    return [list(each_card(held)) for held in suits if held]


def _tricks_won(state: HandState, _history: Sequence[Made], seat: int) -> dict[str, str]:
    return {"tricks": str(state.tricks[seat])}


def _brief(phase: Phase[S], move: int) -> str:
    return phase.text(move).removeprefix(f"{phase.decision} ")


def _deed(phase: Phase[S], move: int) -> str:
    return f"played {_brief(phase, move)}" if phase.is_play else f"chose {phase.text(move)}"


def _numbered(phase: Phase[S], state: S) -> dict[int, int]:
    return dict(enumerate(phase.legal_moves(state), 1))


@dataclass(frozen=True, kw_only=True)
class Presentation(Generic[S]):
    # At the table, and in a review.
    arranged: Callable[[S, Cards], list[list[Cards]]] = _by_suit  # as a player would hold them
    headline: Callable[[S], str] = lambda _: ""  # what holds for all seats, such as trump
    upcard: Callable[[S], str] = lambda _: ""  # in a game that has one
    trump: Callable[[S], str] = lambda _: ""  # its letter, once a suit is
    in_view: Callable[[S, Sequence[Made], int], dict[str, str]] = _tricks_won  # of a seat, to all
    outcome: Callable[[S, int], str] = lambda _state, _seat: ""  # how a seat came by its score
    deed: Callable[[Phase[S], int], str] = _deed  # what a seat did, in the past tense
    brief: Callable[[Phase[S], int], str] = _brief  # the same for a cell of a table
    titles: Mapping[str, str] = field(default_factory=dict)  # of a round of moves, by decision

    # The rules in a few paragraphs. The first is how a player knows that it is their game.
    in_short: Sequence[str] = ("",)
    spelt_out: Callable[[str], str] = str  # any text, with words in place of the game's shorthand
    hopeless_bid: str = ""  # why a bid that is hardly ever made can be best, in a game where it can

    # Asking the person for a move.
    menu: Callable[[Phase[S], S], dict[int, int]] = _numbered  # moves, by the number to type
    questions: Mapping[str, str] = field(default_factory=dict)  # by decision
    # By decision, where a move is typed as some numbers: the word after each, and its range.
    counts: Mapping[str, Mapping[str, range]] = field(default_factory=dict)
    how_to_type: Sequence[str] = ()

    # In tables and plots.
    digits: int = 2  # decimals of a mean of points
    score_bin: int = 1  # a plot's bins are a multiple of this wide
    bid_axis: str = "bid"
    by_bid_title: str = "Scores of the most common bids"

    def counted(self, phase: Phase[S], numbers: str) -> str:
        """A move as text, from the numbers for its `counts` with commas between them."""
        words = self.counts.get(phase.decision, {})
        return " ".join(f"{n} {word}" for n, word in zip(numbers.split(","), words, strict=False))
