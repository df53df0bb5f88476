"""The protocol that a game offers. Outside its own folder, nothing asks which game it is."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clubs_sim.cards.sets import Cards
from clubs_sim.model.layout import Layout
from clubs_sim.model.options import Rules
from clubs_sim.model.state import HandState

if TYPE_CHECKING:
    from clubs_sim.model.player import Player


@dataclass(frozen=True, eq=False)
class Phase:
    """One kind of step in a hand. Without a `decision`, it happens by itself."""

    flag: int
    apply: Callable[[Any, int], None]
    decision: str = ""  # the name of a strategy's function
    foul: Callable[[Any, int], str] | None = None
    candidates: Callable[[Any], Iterable[int]] | None = None  # includes every legal move
    text: Callable[[int], str] = str
    parse: Callable[[list[str]], int | None] | None = None  # None: another kind of move
    expected: str = ""  # "seat 2 must …"
    shows_cards: bool = False  # its moves are, or hold, a set of cards

    def legal_moves(self, state: Any) -> list[int]:
        assert self.candidates is not None and self.foul is not None
        return [move for move in self.candidates(state) if not self.foul(state, move)]


class Pile(NamedTuple):
    """Somewhere that cards are dealt to: a by-seat field's entry, or with seat 0 a plain field."""

    field: str
    seat: int
    size: int


def pile_cards(state: HandState, pile: Pile) -> int:
    value = getattr(state, pile.field)
    return int(value[pile.seat] if pile.seat else value)


@dataclass(frozen=True, eq=False)
class Game:
    module: str  # where this object lives, so that another process can find it
    layout: Layout
    phases: tuple[Phase, ...]  # in their order within a hand; the first follows the deal
    ragged: bool  # hands differ so much in length that finished lanes should be refilled
    deck_size: Callable[[Any], int]
    piles: Callable[[Any], list[Pile]]
    begin_turn: Callable[[Any], None]  # works out the mover's hand and legal cards
    score_seat: Callable[[Any, int], None]
    review_seat: Callable[[Any, int], None]  # points and other outcomes, once all are scored
    points_range: Callable[[Any], tuple[int, int]]  # the least and most that a hand can bring
    players: Mapping[str, "Player"]

    # Hidden cards
    infer_start: Callable[[Any, str], None]  # what the first move's verb tells about the deal
    cannot_hold: Callable[[Any, Pile], Cards]  # the unseen cards that are ruled out for a pile
    said: Callable[[Any], list[tuple[int, int, int]]]  # phase, seat and move, before any card
    surprise: Callable[[Phase, Any, Any], Any]  # how far a move lies from the strategy's own

    # Whole games, in terms of progress: the points made so far
    sides: Callable[[Any], list[tuple[int, ...]]]
    goal: Callable[[Any], int]
    total_after: Callable[[Any, Any], Any]  # the total on the score pad after some progress
    score_sign: int  # 1 if a higher score is better, else -1

    @cached_property
    def phase_by_flag(self) -> dict[int, Phase]:
        return {phase.flag: phase for phase in self.phases}

    @cached_property
    def decisions(self) -> list[str]:
        return list(dict.fromkeys(phase.decision for phase in self.phases if phase.decision))

    def side_matrix(self, rules: Rules) -> NDArray[np.int64]:
        """[seat, side]: 1 where the seat is on the side."""
        seats = range(1, rules.players + 1)
        return np.array([[seat in side for side in self.sides(rules)] for seat in seats], np.int64)

    def winners(self, rules: Rules, progress: NDArray[np.int64]) -> NDArray[np.bool_]:
        """[game, player]: whose side has won, given everyone's own points so far."""
        sides = self.side_matrix(rules)
        totals = sum(progress[:, [player]] * sides[player] for player in range(rules.players))
        best = np.max(totals, axis=1, keepdims=True)
        leading = totals == best
        decided = (best >= self.goal(rules)) & (leading.sum(axis=1, keepdims=True) == 1)
        return np.asarray((leading & decided)[:, sides.argmax(axis=1)])

    def progress_at(self, rules: Rules, totals: NDArray[np.int64]) -> NDArray[np.int64]:
        """The points made so far, from the totals on the score pad."""
        return np.asarray(self.score_sign * (totals - self.total_after(rules, 0)))

    def part(self, name: str) -> Any:
        """One of the modules that every game's folder has, imported when it is first needed."""
        return import_module(f"{self.module.rpartition('.')[0]}.{_PLACES[name]}")

    def __reduce__(self) -> tuple[Any, ...]:
        return _find, (self.module,)

    def fresh_state(self, rules: Rules) -> Any:
        """A hand before the deal."""
        state = self.layout.state()
        for name, value in vars(rules).items():
            setattr(state, name, int(value))
        for seat in range(1, rules.players + 1):
            state.player_at[seat] = seat
            state.totals[seat] = self.total_after(rules, 0)
        state.phase = self.phases[0].flag
        return state


_PLACES = {name: f"figures.{name}" for name in ("tallies", "tables", "columns", "summary")} | {
    "choices": "advice.candidates",
    "bid_card": "bid_card.bidding",
    "card_page": "bid_card.page",
    "full_table": "bid_card.full_table",
    "strategies.strong": "players.strong",
}


def _find(module: str) -> Any:
    return import_module(module).GAME
