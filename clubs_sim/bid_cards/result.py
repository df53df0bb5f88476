"""The result of `bid_table`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from clubs_sim.bid_cards.lookup import row_for, rows_for_frame
from clubs_sim.bid_cards.page import CardPages
from clubs_sim.cards.notation import CardsLike
from clubs_sim.display.page import Page, Plot, Row
from clubs_sim.games import game_named
from clubs_sim.inputs.errors import InputError, require
from clubs_sim.inputs.files import FILE_FORMATS, PICTURE_KINDS
from clubs_sim.inputs.numbers import parse_switch
from clubs_sim.model.deal_text import totals_text
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player
from clubs_sim.players.bid_cards import rows_of_table, rules_cell, table_player
from clubs_sim.simulation import plots
from clubs_sim.storage.played import OfPlayers, Played
from clubs_sim.storage.shapes import (
    Chance,
    Count,
    Figure,
    Objective,
    Seat,
    TableShape,
    estimates,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class BidTableHeading(OfPlayers, kw_only=True, tag="bid table"):
    full: bool
    hands: Count  # the budget
    objective: Objective
    totals: list[int] = []
    notes: list[str] = []
    partial: bool = False


@dataclass(eq=False, repr=False)
class BidTable(Played):
    """What `bid_table` gives back: a `Result` that says what to bid.

    Its table `bids` has a row for each seat and kind of hand, and in Dirty Clubs for each bid to
    beat. In a full table it has a row for each single hand, and `card` has the kinds. `pocket`
    is the pocket card, which is what it prints. The other tables hold the notes around that.

    It can take a seat as a strategy: it bids by the table, and plays the cards as "strong" does.

    Attributes
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game and its options.
    seed : int
        Give it again to get the same result.

    Examples
    --------
    >>> card = cs.bid_table(cs.DirtyClubs(players=3), hands=2000, seed=1, strategies="basic")
    >>> cs.match(card.rules, [card, "basic", "basic"], hands=30, seed=1).strategies
    ['bid table', 'basic', 'basic']
    """

    _heading: BidTableHeading
    _file_kinds = (*FILE_FORMATS, *PICTURE_KINDS)

    @staticmethod
    def _shapes(heading: BidTableHeading) -> dict[str, TableShape]:
        card = game_named(heading.game).bid_card
        row = {
            "seat": Seat,
            "bid": Count | str,
            "samples": Count,
            "close": bool,
            "few_samples": bool,
        }
        made = estimates(Chance, "p_made") | estimates(Figure, "points")
        kinds = {"share": float, "bolder_bid": Count | str, **estimates(Figure, "gain")}
        by_kind = {**dict.fromkeys(card.keys, Count), **row, **made, **kinds}
        by_hand = {**dict.fromkeys(card.situation, Count), **row, **made, "hand": str, "trump": str}
        checks: dict[str, TableShape] = {"checks": {"check": str, **estimates(Figure, "value")}}
        if heading.full:
            return {**checks, "bids": by_hand, "card": by_kind}
        return {**checks, "bids": by_kind}

    def _derived(self) -> Row:
        return {"full": "card" in self.tables}

    def _as_player(self, game: Game, rules: Rules, name: str | None) -> Player:
        name = name or "bid table"
        player = table_player(game, rules, rows_of_table(self.tables["bids"], name), name)
        return replace(player, made_for=self.rules)

    def lookup(
        self,
        hand: CardsLike | pd.DataFrame,
        seat: int | str | None = None,
        to_beat: int = 0,
        *,
        upcard: str | None = None,
        round: int = 1,
    ) -> Any:
        """Find what to bid with one hand, or with each of many.

        Parameters
        ----------
        hand : str, list of str, or DataFrame
            All the seat's cards, such as "JH JD AH 9C 7S". Or a frame with the columns `cards`,
            `seat` and perhaps `to_beat`, such as `sample` gives.
        seat : int or "dealer"
            Whose hand it is, from 1 on the dealer's left.
        to_beat : int, default 0
            The highest bid so far in Dirty Clubs, or 0 if there is none.
        upcard : str, optional
            The card that was turned up, which Buck Euchre needs. A frame has it as a column.
        round : {1, 2}, default 1
            The round of calls in Buck Euchre. A frame may have it as a column.

        Returns
        -------
        pandas.Series or pandas.DataFrame
            The hand's row of the table `bids`: the `bid`, the `points` to expect and, in Dirty
            Clubs, the suit to name as `trump`. For a frame, such a row for each of its own, under
            the same index; the bid is missing where the seat can only pass, or an `upcard` makes
            the hand dirty.

        Examples
        --------
        >>> card = cs.bid_table(cs.DirtyClubs(players=3), hands=2000, seed=1, strategies="basic")
        >>> row = card.lookup("JS JC AS KS QS", seat="dealer", to_beat=2)
        >>> row["trump"]
        'S'
        """
        if not isinstance(hand, pd.DataFrame):
            return row_for(self._game, self.rules, self.tables, hand, seat, to_beat, upcard, round)
        if seat is not None or upcard is not None or not np.array_equal([to_beat, round], [0, 1]):
            raise InputError("with a frame, give the seat and all else as its columns")
        return rows_for_frame(self._game, self.rules, self.tables, hand)

    def plot_card(self, *, detailed: bool = False, ax: "Axes | None" = None) -> "Axes":
        """Draw the pocket card, the size of an index card (A6).

        Parameters
        ----------
        detailed : bool, default False
            Draw the detailed card instead, a full sheet with a cell for each seat and kind of hand.
        ax : matplotlib Axes, optional
            Where to draw. Without it, a new pyplot figure is made.

        Returns
        -------
        matplotlib Axes
            The plot, which you can go on to restyle or save.

        Examples
        --------
        >>> card = cs.bid_table(cs.DirtyClubs(players=3), hands=2000, seed=1, strategies="basic")
        >>> card.plot_card().figure.get_size_inches().tolist()
        [4.13, 5.83]
        """
        from clubs_sim.bid_cards.sheet import draw_sheet
        from clubs_sim.display.figures import POCKET, SHEET

        if parse_switch(detailed, "detailed") or "pocket" not in self.tables:
            return draw_sheet(plots.axes_of(ax, SHEET), self._pages.detailed_sheet())
        return draw_sheet(plots.axes_of(ax, POCKET), self._pages.pocket())

    def _plot_back(self, *, ax: "Axes") -> "Axes":
        from clubs_sim.bid_cards.sheet import draw_sheet

        return draw_sheet(ax, self._pages.back())

    def _own_file(self, kind: str) -> bytes:
        from clubs_sim.display.figures import figure_of, picture_content

        first, *later = (figure_of([plot]) for plot in self._plots().items())
        return picture_content(first, kind, later)

    def _stopped(self) -> str:
        return "with the cards made, but not the full table" if self._heading.partial else ""

    def _exported(self, table: str) -> pd.DataFrame:
        """One that can play keeps its rules."""
        rows = super()._exported(table)
        return rows.assign(rules=rules_cell(self.rules)) if table in ("bids", "card") else rows

    def _check(self) -> None:
        super()._check()
        card, situation = (
            self.tables.get("card", self.tables["bids"]),
            self._game.bid_card.situation,
        )
        shares = card.groupby(situation)["share"].sum()
        lines = sum(
            self._game.bid_card.allowed(self.rules, seat).any(axis=1).sum()
            for seat in range(1, self.rules.players + 1)
        )
        whole = len(shares) == lines and shares.between(1 - 1e-9, 1 + 1e-9).all()
        require(whole, "its card does not have each kind of hand once in each seat")

    def _saved_rows(self, table: pd.DataFrame) -> Sequence[object]:
        # As lists: a full table has over a million of them.
        return list(json.loads(table.to_json(orient="values", double_precision=12)))

    def _plots(self) -> dict[str, Plot]:
        detailed = {"detailed-card": partial(self.plot_card, detailed=True)}
        if "pocket" not in self.tables:
            return {**detailed}
        return {"card": self.plot_card, **detailed, "back-of-card": self._plot_back}

    def _commands_to_play(self) -> list[str]:
        objective = None if self._heading.objective == "win" else "points"
        aim = {"totals": self._heading.totals or None, "objective": objective}
        return [
            self._command("bids", {"full": self._heading.full, "hands": self._heading.hands, **aim})
        ]

    @property
    def _pages(self) -> CardPages:
        names = list(dict.fromkeys(self.strategies))
        opponents = f"{names[0]} players" if len(names) == 1 else ", ".join(self.strategies)
        aim = "for winning the game" if self._heading.objective == "win" else "for points"
        if pad := totals_text(self._game, self.rules, self._heading.totals):
            aim += f" from totals of {pad}, in seat order from the dealer's left,"
        purpose = f"Made {aim} against {opponents} ({self._seed_text()})."
        notes = self._heading.notes + self._notices()
        return CardPages(self._game, self.rules, self.tables, purpose, pad, opponents, notes)

    def _page(self) -> Page:
        return self._pages.pocket_on_screen() if "pocket" in self.tables else self._pages.detailed()

    def _later_pages(self) -> list[Page]:
        return [self._pages.detailed(), self._pages.back()] if "pocket" in self.tables else []


def bid_card(table: BidTable, *, ax: "Axes | None" = None) -> "Axes":
    """Draw a pocket bid card, the size of an index card (A6).

    Parameters
    ----------
    table : BidTable
        What `cs.bid_table` gave.
    ax : matplotlib Axes, optional
        Where to draw; the lettering is fitted to its present size. Without it, a new pyplot figure
        is made.

    Returns
    -------
    matplotlib Axes
        The plot, which you can go on to restyle or save.

    Examples
    --------
    >>> card = cs.bid_table(cs.DirtyClubs(players=3), hands=2000, seed=1, strategies="basic")
    >>> cs.plots.bid_card(card).figure.get_size_inches().tolist()
    [4.13, 5.83]
    """
    if not isinstance(table, BidTable):
        raise InputError(f"this plot needs a bid table, not {plots.described(table)}")
    return table.plot_card(ax=ax)
