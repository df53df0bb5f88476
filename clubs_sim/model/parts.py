"""The parts of a `Game` that say how it is dealt, scored and thought about.

`R` is the game's rules, and `S` the state of one of its hands.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple

import numpy as np

from clubs_sim.cards.sets import EACH_RANK, Cards
from clubs_sim.model.arrays import Flags, Hands, Ints
from clubs_sim.model.options import R, Rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.state import HandState, S

# A seat's move, by phase: a card, or a bid and the trump to go with it.
ForcedMoves = Mapping[int, int]
Solver = Callable[[Sequence[Cards], int, int, int], tuple[int, list[tuple[int, Cards]]]]
"""From open hands, trump, the leader and a side: the side's tricks, and a line of (seat, card)."""


class Pile(NamedTuple):
    """Somewhere that cards are dealt to: a by-seat field's entry, or with seat 0 a plain field."""

    field: str
    seat: int
    size: int


def pile_cards(state: HandState, pile: Pile) -> int:
    value = getattr(state, pile.field)
    return int(value[pile.seat] if pile.seat else value)


def set_pile(state: HandState, pile: Pile, cards: Cards) -> None:
    if pile.seat:
        getattr(state, pile.field)[pile.seat] = cards
    else:
        setattr(state, pile.field, cards)


@dataclass(frozen=True, kw_only=True)
class Twins(Generic[S]):
    """For a deck with cards that look alike, such as two jokers."""

    cards: Cards  # the two of them
    meant: Callable[[S, int, Cards], int]  # a typed move with the right twin, given unplaced cards
    held: Callable[[Ints, Ints], Ints]  # the same for many moves, given each mover's whole hand
    disguise: Callable[[S], None]  # swaps them, so that which one a seat holds tells it nothing

    def alike(self, moves: Ints) -> Ints:
        """With the first twin in each move that has just the second."""
        second = self.cards & self.cards - 1
        return np.where(moves & self.cards == second, moves ^ self.cards, moves)


@dataclass(frozen=True, kw_only=True)
class Deck(Generic[R, S]):
    size: Callable[[R], int]
    piles: Callable[[R], list[Pile]]  # each seat's in turn, and then an upcard if there is one
    twins: Twins[S] | None = None


def _each_alone(rules: Rules) -> list[tuple[int, ...]]:
    return [(seat,) for seat in range(1, rules.players + 1)]


def _move_itself(phase: int, move: int) -> int:
    return move


@dataclass(frozen=True, kw_only=True)
class Scoring(Generic[R, S]):
    """A score is as written on the pad. Points are signed so that more is better."""

    score_seat: Callable[[S, int], None]
    # Once all are scored: what else a seat's outcome fields hold, such as its side's points.
    note_outcome: Callable[[S, int], None] = lambda _state, _seat: None
    points_range: Callable[[R], tuple[int, int]]  # the least and most that a hand can bring
    sign: int = 1  # if a higher score is better, else -1
    sides: Callable[[R], list[tuple[int, ...]]] = _each_alone  # the seats that win a game together
    first_total: Callable[[R], int] = lambda _: 0  # on the pad before the first hand
    goal: Callable[[R], int]  # the points that end a game


def _suits_shown_out(state: HandState, pile: Pile) -> Cards:
    return state.shown_out[pile.seat] * EACH_RANK


@dataclass(frozen=True, kw_only=True)
class Inference(Generic[S]):
    """What the moves so far say about hidden cards."""

    from_first_move: Callable[[S, str], None] | None = None  # what its words tell about the deal
    cannot_hold: Callable[[S, Pile], Cards] = _suits_shown_out  # unseen cards that a pile lacks
    said: Callable[[S], list[tuple[int, int, int]]] = (
        lambda _: []
    )  # phase, seat, move before a card
    # How far the moves that were made lie from a strategy's own.
    distance: Callable[[Phase[S], Ints, Ints], Ints] = lambda _, made, usual: 1 * (made != usual)
    # Compiled, of a phase and a move: equal for moves that are alike.
    move_class: Callable[[int, int], int] = _move_itself


class Candidate(NamedTuple):
    labels: dict[str, str | None]  # the key of its row in the advice
    forced: ForcedMoves


WALKOVER = "walkover"  # the aspect, if a game has it, that tells a bluff


def is_bluff(has_bid: float, made: float, walkovers: float) -> bool:
    """Whether a bid is made mostly because all drop, and mostly fails when they do not."""
    return walkovers > made / 2 and made - walkovers < (has_bid - walkovers) / 3


class Aspect(NamedTuple):
    """Something about how a hand ends for a seat."""

    measure: Callable[[Hands, int], Ints | Flags]
    more: str = ""  # what a move does that brings more of it, if that is good
    less: str = ""  # or less, if that is
    is_chance: bool = True


OWN_POINTS, RIVALS_POINTS, LOSES_NOW = (
    "points",
    "rivals' points",
    "loses now",
)  # aspects of every game


class Reason(NamedTuple):
    """A fact about the cards that speaks for one move and against another."""

    fact: str
    aspect: str | None = OWN_POINTS  # it is offered only if play bears it out in this


def every_move(phase: Phase[S], state: S, _usual: Callable[[], int]) -> tuple[list[Candidate], str]:
    moves = phase.legal_moves(state)
    return [Candidate({"move": phase.text(move)}, {phase.flag: move}) for move in moves], ""


def _no_contract(hands: Hands, _seat: int) -> tuple[Flags, Flags]:
    return np.zeros(hands.size, bool), np.zeros(hands.size, bool)


@dataclass(frozen=True, kw_only=True)
class Advising(Generic[S]):
    """Which moves advice and `search` weigh, and how much they spend on them.

    The defaults suit a game of five tricks or so, in which each is worth a point.
    """

    # The moves for advice, given a way to ask for the assumed player's own; and a note on them.
    candidates: Callable[[Phase[S], S, Callable[[], int]], tuple[list[Candidate], str]] = every_move
    contract: Callable[[Hands, int], tuple[Flags, Flags]] = _no_contract  # had a bid, and made it
    aspects: Mapping[str, Aspect] = field(default_factory=dict)  # what may make a move better
    # Of the mover's view, a phase, and the better and the worse move: the most telling first.
    reasons: Callable[[S, int, ForcedMoves, ForcedMoves], Iterable[Reason]] = lambda *_: ()
    hand_points: tuple[float, float] = 1.3, 1.6  # about the mean and spread of a seat's points
    precision: float = 0.02  # the half-width to aim for, in points
    budget: int = 200_000  # the most to spend on that, in whole hands of `strong`
    moves_per_seat: int = 7  # in a usual hand, for telling what a part of one costs
    fitted_hands: int = 200_000  # to play for fitting the chances of winning to house rules

    # When no moves are given, the earlier seats make this bid. Without one, moves must be given.
    skipped_bid: str = ""
    skipped_bid_counts: bool = True  # if not, it serves only to reach the advised seat's turn
    skipped_note: str = ""

    # Those of a list of moves that are worth playing out. The likelier ones come first in both.
    search_moves: Callable[[Phase[S], S, list[int]], list[int]] = lambda _, __, moves: moves
    search_samples: Callable[[Phase[S]], int] = lambda _: 64
    guesses_per_sample: int = 4
