"""The parts of a `Game` that say how it is dealt, scored, told and thought about.

`R` is the game's rules, and `S` the state of one of its hands.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple

import numpy as np

from clubs_sim.cards.sets import Cards
from clubs_sim.model.arrays import Flags, Hands, Ints
from clubs_sim.model.options import R
from clubs_sim.model.phase import Made, Phase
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
    twins: Twins[S] | None


@dataclass(frozen=True, kw_only=True)
class Scoring(Generic[R, S]):
    """A score is as written on the pad. Points are signed so that more is better."""

    score_seat: Callable[[S, int], None]
    review_seat: Callable[[S, int], None]  # points and other outcomes, once all are scored
    points_range: Callable[[R], tuple[int, int]]  # the least and most that a hand can bring
    sign: int  # 1 if a higher score is better, else -1
    sides: Callable[[R], list[tuple[int, ...]]]  # the seats that win a game together
    first_total: Callable[[R], int]  # on the pad before the first hand
    goal: Callable[[R], int]  # the points that end a game


@dataclass(frozen=True, kw_only=True)
class Inference(Generic[S]):
    """What the moves so far say about hidden cards."""

    from_first_move: Callable[[S, str], None] | None  # what its words tell about the deal
    cannot_hold: Callable[[S, Pile], Cards]  # the unseen cards that are ruled out for a pile
    said: Callable[[S], list[tuple[int, int, int]]]  # phase, seat and move, before any card
    distance: Callable[[Phase[S], Ints, Ints], Ints]  # how far moves lie from a strategy's own
    # Compiled, of a phase and a move: equal for moves that are alike.
    move_class: Callable[[int, int], int]


@dataclass(frozen=True, kw_only=True)
class Telling(Generic[S]):
    """How a hand looks to the people at the table. Cards are written as in a record."""

    arranged: Callable[[S, Cards], list[list[Cards]]]  # in groups, as a player would hold them
    headline: Callable[[S], str]  # what holds for all seats, such as trump
    in_view: Callable[[S, Sequence[Made], int], dict[str, str]]  # what all can see of a seat
    outcome: Callable[[S, int], str]  # how a seat came by its score
    deed: Callable[[Phase[S], int], str]  # what a seat did, in the past tense
    brief: Callable[[Phase[S], int], str]  # the same for a cell of a table
    titles: Mapping[str, str]  # for each decision's round of moves

    menu: Callable[[Phase[S], S], dict[int, int]]  # the moves to offer, by the number to type
    questions: Mapping[str, str]  # by decision
    how_to_type: Sequence[str]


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


@dataclass(frozen=True, kw_only=True)
class Advising(Generic[S]):
    """Which moves advice and `search` weigh, and how much they spend on them."""

    # The moves for advice, given a way to ask for the assumed player's own; and a note on them.
    candidates: Callable[[Phase[S], S, Callable[[], int]], tuple[list[Candidate], str]]
    precision: float  # the half-width to aim for, in points
    budget: int  # the most to spend on that, in whole hands of `strong`
    moves_per_seat: int  # in a usual hand, for telling what a part of one costs
    fitted_hands: int  # to play for fitting the chances of winning to house rules
    aspects: Mapping[str, Aspect]  # what may make one move better than another

    # When no moves are given, the earlier seats make this bid.
    skipped_bid: str
    skipped_bid_counts: bool  # if not, it serves only to reach the advised seat's turn
    skipped_note: str

    # Those of a list of moves that are worth playing out. The likelier ones come first in both.
    search_moves: Callable[[Phase[S], S, list[int]], list[int]]
    search_samples: Callable[[Phase[S]], int]
    guesses_per_sample: int

    hand_points: tuple[float, float]  # about the mean and spread of a seat's points
