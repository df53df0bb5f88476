"""The part of a `Game` that says what its bid tables are made of.

A *card* has a row for each seat and *kind* of hand, which is a few counts such as trumps and aces.
A *full table* has a row for each hand. A *candidate* is a bid to try, by its number; 0 is the one
that gains are measured from. A *pocket card* is a few rules that settle the bid for every row.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
import pandas as pd

from clubs_sim.cards.sets import Cards
from clubs_sim.display.page import Page, Row, Section
from clubs_sim.model.arrays import Columns, Flags, Hands, Ints, Params
from clubs_sim.model.options import R
from clubs_sim.model.player import Decision
from clubs_sim.stats.intervals import Doubles
from clubs_sim.stats.tables import Tables

CONTEXTS = 3

Draw = Callable[[Any, int, int, Ints, np.random.Generator], Ints]  # hands of a seat and kind
H = TypeVar("H", bound=Hands)


class Played(NamedTuple):
    hands: Hands
    value: Doubles  # by the objective, on the scale of points
    win: Doubles


class CardSeat(Protocol[H]):
    """The seat of a card's holder; see `bid_cards.seats`."""

    @property
    def number(self) -> int: ...

    def contexts(self, hands: H) -> Ints: ...

    def at_turn(self, phase: int, first: int, hands: int) -> H: ...

    def play(self, hands: H, lanes: Ints, moves: Mapping[int, Ints]) -> Played: ...


class Study(NamedTuple, Generic[R]):
    """Something that is found out for a pocket card by playing fresh deals."""

    hands: Callable[[R], int]  # for all seats together, at the usual effort
    rows: Callable[[R, Tables, CardSeat[Any], int, int], pd.DataFrame]  # of the first deal and more
    tables: Callable[[R, Tables, pd.DataFrame], Tables]  # from all those rows
    adds: Sequence[str] = ()  # the names of the new ones among those


@dataclass(frozen=True, kw_only=True)
class Effort:
    hands: int  # the usual budget
    cost: int  # the hands played for each sample of a row


@dataclass(frozen=True, kw_only=True)
class Auction(Generic[R]):
    """For a game in which a bid must beat the earlier ones, so that rows are also by `to_beat`."""

    is_held: Callable[[Ints], Flags]  # whether there is one, by the upcard
    to_beat: Callable[[Hands], Ints]
    deals_for: Callable[[Ints, int], Ints]  # how many to deal, to fill a seat's rows to a quota
    timid: Callable[[R, Ints], Ints]  # the same bids from a player who passes more
    suit: Callable[[Cards], int]  # the trump that the card means


@dataclass(frozen=True, kw_only=True)
class Rounds(Generic[R]):
    """For a game in which a seat may speak twice, so that `round` is among the features.

    A hand's kind then goes by more than its cards, and the card's functions get all of that packed.
    """

    packed: Callable[[Ints, Ints, Ints, Flags], Ints]  # cards, upcards, rounds, and if it deals
    piles: Callable[[Ints], tuple[Ints, Ints]]  # the cards and the upcards again
    allowed: Callable[[R, int, int], Flags]  # as the card's own, for a seat in one round
    is_held: Callable[[Ints], Flags]  # whether there are any, by the upcard
    suit: Callable[[int], int]  # the trump that the card means


@dataclass(frozen=True, kw_only=True)
class CardPage:
    """What goes on and around the detailed card, in a terminal and on the printed sheet."""

    sections: Callable[[Tables, Sequence[str]], list[Section]]  # given each row's mark
    notes: Callable[[Tables], list[str]]
    legend: Callable[[pd.DataFrame], Mapping[int | str, str]]  # each bid in words, lowest first
    hand_label: Callable[[Row], str]
    column_label: Callable[[Row], str]  # under the name of its seat
    cell: Callable[[Row, str], str]
    sheet_notes: Callable[[Tables], list[str]] | None


@dataclass(frozen=True, kw_only=True)
class Pocket(Generic[R]):
    """*Trials* have a row for each row of the card, `context` and allowed `candidate`, with its
    `weight` among a seat's bids, its `gap` to the best, its `error`, and shares like `made`.
    `samples` is the row's, and `variant` is 0 unless its hands were drawn in one of `variants`."""

    # A *context* is something else that it asks about: 0 as a rule, or 1 or 2.
    context: Decision
    is_by_pad: bool  # whether the score pad settles that, or else the deal and the earlier bids
    decisions: Mapping[str, Decision]  # with the params of a card for each context, end to end
    fit: Callable[[R, pd.DataFrame, pd.DataFrame], Tables]  # to trials, and those among `casual`
    # Its candidate for each row and context. Given 1 or -1, that of a bolder or timider card.
    candidates: Callable[[R, Tables, pd.DataFrame, int], Ints]
    studies: Sequence[Study[R]]
    # What else it decides, and the params for that.
    habits: Callable[[R, Tables], tuple[Mapping[str, Decision], Params]] | None
    # How one plays by the printed card alone, if that says less. It too takes a boldness.
    holder: Callable[[R, Tables, int], tuple[Mapping[str, Decision], Params]] | None = None
    variants: Callable[[R], Sequence[Draw]] = lambda _: ()  # sorts of hand that it tells apart
    page: Callable[[R, Tables], Page]  # without a title: one table, and three short notes at most
    back: Callable[[R, Tables], Page]  # what it has no room for, which goes with the detailed card
    tables: Sequence[str]  # the names of those that `fit` gives


@dataclass(frozen=True, kw_only=True)
class FullTable(Generic[R]):
    effort: Effort
    hands: Callable[[R], Ints]  # one of each set of hands that are alike
    shortlist: Callable[[R, int, Ints, Params], tuple[Flags, Ints]]  # near the card's own bids
    from_card: Callable[[R, int, Ints, Params], Doubles]  # for a seat, hands and a column
    labels: Callable[[int, Ints, Ints], Columns]
    finished: Callable[[pd.DataFrame], pd.DataFrame]
    rows_for: Callable[[pd.DataFrame, Ints], pd.DataFrame]
    first_gap: Callable[[R, Ints, Sequence[tuple[int, ...]]], str | None]
    as_params: Callable[[R, Ints], Params]
    decisions: Mapping[str, Decision]


@dataclass(frozen=True, kw_only=True)
class BidCard(Generic[R]):
    # Kinds of hand
    features: list[str]
    features_of: Callable[[Cards], tuple[int, ...]]
    kinds: Callable[[R, int], pd.DataFrame]  # for a seat: the features, and each kind's share
    draw: Draw

    # Candidates
    allowed: Callable[[R, int], Flags]  # for a seat: [bid to beat, candidate]
    moves: Callable[[Ints, Ints], dict[int, Ints]]  # by phase, for hands and their candidates
    labels: Callable[[Ints], Ints | list[str]]
    outcome: Callable[[Hands, int], tuple[Flags, Flags, Flags]]  # had a bid, made it, and one more
    extra_chance: str  # the column for that third outcome

    effort: Effort
    checks: Mapping[str, int]  # the usual sizes of the checks under the card
    close: float  # in points: a tie
    doubt: float  # standard errors by which a bid must lead to replace that of the pocket card
    bold: float  # and what a bolder bidder will pay for risk

    # Playing by a card
    parse_bid: Callable[[R, tuple[int, ...], str], int | str]  # a cell, checked against its key
    as_params: Callable[[R, pd.DataFrame, str], Params]  # from one column of bids
    decisions: Mapping[str, Decision]

    page: CardPage
    pocket: Pocket[R]
    auction: Auction[R] | None
    full: FullTable[R] | None
    rounds: Rounds[R] | None = None

    @property
    def situation(self) -> list[str]:
        """The key columns that do not describe the hand."""
        return ["seat", "to_beat"] if self.auction else ["seat"]

    @property
    def keys(self) -> list[str]:
        return self.situation + self.features
