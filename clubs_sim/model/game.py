"""The contract that a game fulfils. Outside its own folder, nothing asks which game it is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import Any, Generic, NoReturn, TypeVar

import numpy as np

from clubs_sim.inputs.errors import InputError
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.bid_card import BidCard
from clubs_sim.model.encoding import Encoding
from clubs_sim.model.layout import Layout
from clubs_sim.model.learning import Learning
from clubs_sim.model.options import R, options_of
from clubs_sim.model.parts import Advising, Deck, Inference, Scoring, Solver
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Player
from clubs_sim.model.presentation import Presentation
from clubs_sim.model.situation import Situating
from clubs_sim.model.state import S
from clubs_sim.model.tabulation import Tabulation, scores_alone

T = TypeVar("T")


@dataclass(frozen=True)
class _Missing:
    """Stands for a part that a game has not. It is false, and using it is a clear error."""

    what: str

    def __bool__(self) -> bool:
        return False

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise InputError(f"this game has no {self.what}")


def _missing(what: str) -> Any:
    return _Missing(what)


@dataclass(frozen=True, eq=False, kw_only=True)
class Game(Generic[R, S]):
    """Typed parts, for rules `R` and state `S`. A game needs only the first few."""

    module: str  # where this object lives as GAME, so that another process can find it
    layout: Layout[S]
    deck: Deck[R, S]
    phases: tuple[Phase[S], ...]  # in their order; the first follows the deal by itself
    begin_turn: Callable[[S], None]  # works out the mover's hand and legal cards
    scoring: Scoring[R, S]
    players: Mapping[str, Player]  # the strongest last

    # The defaults suit a plain game of tricks.
    ragged: bool = False  # hands differ so much in length that finished lanes should be refilled
    has_no_trump: bool = False  # whether a hand may be played without trumps, as suit 4
    presentation: Presentation[S] = field(default_factory=Presentation)
    inference: Inference[S] = field(default_factory=Inference)
    advice: Advising[S] = field(default_factory=Advising)
    tabulation: Tabulation[R] = _missing("tables")  # then it gets those of the scores alone

    # Without one of these, the commands that need it say so.
    encoding: Encoding[S] = _missing("encoding of its moves and views as numbers")
    learning: Learning[R, S] = _missing("features for a network to learn from")
    bid_card: BidCard[R] = _missing("bid cards")
    situation: Situating[S] = _missing("way to set up a hand from the table as it stands")
    solver: Solver | None = None

    def __post_init__(self) -> None:
        if not self.tabulation:
            object.__setattr__(self, "tabulation", scores_alone(self.scoring))

    @property
    def strong(self) -> Player:
        """The strongest of its players, whatever it calls that."""
        return list(self.players.values())[-1]

    @cached_property
    def phase_by_flag(self) -> dict[int, Phase[S]]:
        return {phase.flag: phase for phase in self.phases}

    @cached_property
    def discarding(self) -> Phase[S] | None:
        return next((phase for phase in self.phases if phase.is_secret), None)

    @cached_property
    def decisions(self) -> list[str]:
        return list(dict.fromkeys(phase.decision for phase in self.phases if phase.decision))

    def fresh_state(self, rules: R) -> S:
        """A hand before the deal."""
        state = self.layout.state()
        for name, value in options_of(rules).items():
            setattr(state, name, int(value))
        for seat in range(1, rules.players + 1):
            state.player_at[seat] = seat
            state.totals[seat] = self.scoring.first_total(rules)
        state.phase = self.phases[0].flag
        return state

    def side_matrix(self, rules: R) -> Ints:
        """[seat, side]: 1 where the seat is on the side."""
        seats, sides = range(1, rules.players + 1), self.scoring.sides(rules)
        return np.array([[seat in side for side in sides] for seat in seats], np.int64)

    def one_side(self, rules: R, own: T, others: T) -> list[T]:
        """By seat: one for seat 1 and any partner of it, and another for the rest."""
        side = self.scoring.sides(rules)[0]
        return [own if seat in side else others for seat in range(1, rules.players + 1)]

    def totals_at(self, rules: R, progress: Ints) -> Ints:
        """The totals on the score pad, from the points made so far."""
        return self.scoring.first_total(rules) + self.scoring.sign * progress

    def progress_at(self, rules: R, totals: Ints) -> Ints:
        """The points made so far, from the totals on the score pad."""
        return self.scoring.sign * (totals - self.scoring.first_total(rules))

    def winners(self, rules: R, progress: Ints) -> Flags:
        """D13, C20. [game, player]: whose side has won, given everyone's own points so far."""
        sides = self.side_matrix(rules)
        totals = sum(progress[:, [player]] * sides[player] for player in range(rules.players))
        best = np.max(totals, axis=1, keepdims=True)
        leading = totals == best
        decided = (best >= self.scoring.goal(rules)) & (leading.sum(axis=1, keepdims=True) == 1)
        return np.asarray((leading & decided)[:, sides.argmax(axis=1)])

    def __reduce__(self) -> tuple[object, ...]:
        return _find, (self.module,)


def _find(module: str) -> object:
    return import_module(module).GAME
