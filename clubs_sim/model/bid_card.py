"""The part of a `Game` that says what its bid tables are made of.

A *card* has a row for each seat and *kind* of hand, which is a few counts such as trumps and aces.
A *full table* has a row for each hand. A *candidate* is a bid to try, by its number; 0 is the one
that gains are measured from.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np
import pandas as pd

from clubs_sim.cards.sets import Cards
from clubs_sim.display.page import Row, Section
from clubs_sim.model.arrays import Columns, Flags, Hands, Ints, Params
from clubs_sim.model.options import R
from clubs_sim.model.player import Decision, Player
from clubs_sim.stats.tables import Tables

Play = Callable[[Player, int], pd.DataFrame]
"""The rows of `sample` for a player in one seat among the opponents, on stream 0 or 1."""


@dataclass(frozen=True, kw_only=True)
class Effort:
    hands: int  # the usual budget
    cost: int  # the hands played for each sample of a row


@dataclass(frozen=True, kw_only=True)
class Auction(Generic[R]):
    """For a game in which a bid must beat the earlier ones, so that rows are also by `to_beat`."""

    levels: int  # how many values `to_beat` has
    to_beat: Callable[[Hands], Ints]
    deals_for: Callable[[Ints, int], Ints]  # how many to deal, to fill a seat's rows to a quota
    timid: Callable[[R, Ints], Ints]  # the same bids from a player who passes more
    expected: Callable[[Flags, int, bool], Ints]  # failing evidence, given seat 1's bid
    suit: Callable[[Cards], int]  # the trump that the card means


@dataclass(frozen=True, kw_only=True)
class CardPage(Generic[R]):
    """What goes on and around the card, in a terminal and on the printed sheet."""

    sections: Callable[[Tables, Sequence[str]], list[Section]]  # given each row's mark
    notes: Callable[[Tables], list[str]]
    legend: Callable[[pd.DataFrame], Mapping[int | str, str]]  # each bid in words, lowest first
    hand_label: Callable[[Row], str]
    column_label: Callable[[Row], tuple[str, str]]
    cell: Callable[[Row, str], str]
    extra_tables: Callable[[R, Player, Play], Tables] | None
    sheet_notes: Callable[[Tables], list[str]] | None


@dataclass(frozen=True, kw_only=True)
class FullTable(Generic[R]):
    effort: Effort
    hands: Callable[[R], Ints]  # one of each set of hands that are alike
    shortlist: Callable[[R, int, Ints, Params], tuple[Flags, Ints]]  # near the card's own bids
    labels: Callable[[int, Ints, Ints], Columns]
    finished: Callable[[pd.DataFrame], pd.DataFrame]
    rows_for: Callable[[pd.DataFrame, Cards], pd.DataFrame]
    first_gap: Callable[[R, Ints, Sequence[tuple[int, ...]]], str | None]
    as_params: Callable[[R, Ints], Params]
    decisions: Mapping[str, Decision]


@dataclass(frozen=True, kw_only=True)
class BidCard(Generic[R]):
    # Kinds of hand
    features: list[str]
    features_of: Callable[[Cards], tuple[int, ...]]
    kinds: Callable[[R, int], pd.DataFrame]  # for a seat: the features, and each kind's share
    draw: Callable[[R, int, int, Ints, np.random.Generator], Ints]  # hands of a seat and kind

    # Candidates
    allowed: Callable[[R, int], Flags]  # for a seat: [bid to beat, candidate]
    moves: Callable[[Ints, Ints], dict[int, Ints]]  # by phase, for hands and their candidates
    labels: Callable[[Ints], Ints | list[str]]
    outcome: Callable[[Hands, int], tuple[Flags, Flags, Flags]]  # had a bid, made it, and one more
    extra_chance: str  # the column for that third outcome

    effort: Effort
    checks: Mapping[str, int]  # the usual sizes of the checks under the card
    close: float  # in points: a tie
    bold: float  # and what a bolder bidder will pay for risk

    # Playing by a card
    parse_bid: Callable[[R, tuple[int, ...], str], int | str]  # a cell, checked against its key
    as_params: Callable[[R, pd.DataFrame, str], Params]  # from one column of bids
    decisions: Mapping[str, Decision]

    page: CardPage[R]
    auction: Auction[R] | None
    full: FullTable[R] | None

    @property
    def situation(self) -> list[str]:
        """The key columns that do not describe the hand."""
        return ["seat", "to_beat"] if self.auction else ["seat"]

    @property
    def keys(self) -> list[str]:
        return self.situation + self.features
