"""The result of `bid_table`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from clubs_sim.bid_tables.lookup import row_for
from clubs_sim.bid_tables.page import card_page, card_sheet
from clubs_sim.cards.notation import CardsLike
from clubs_sim.display.page import Page, Plot
from clubs_sim.inputs.errors import InputError, require
from clubs_sim.inputs.files import PICTURE_KINDS, PathLike, parse_path
from clubs_sim.results import plotting
from clubs_sim.results.played import Played
from clubs_sim.results.shapes import (
    BidTableHeading,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(eq=False, repr=False, kw_only=True)
class BidTable(Played):
    """The result of `bid_table`. It can be played, as a strategy."""

    _hands: int  # the budget

    @property
    def _full(self) -> bool:
        return "card" in self.tables

    def lookup(self, hand: CardsLike, seat: int | str, to_beat: int = 0) -> "pd.Series[Any]":
        """The row for a hand. `to_beat` is the highest bid so far in Dirty Clubs, 0 for none."""
        return row_for(self._game, self.rules, self.tables, hand, seat, to_beat).iloc[0]

    def plot_card(self, *, ax: "Axes | None" = None) -> "Axes":
        """The card as a coloured grid."""
        from clubs_sim.display.figures import CARD, axes_for
        from clubs_sim.display.sheet import draw_card

        title = self._title("bid card")
        sheet = card_sheet(self._game, self.rules, self.tables, title, self._played_by())
        return draw_card(axes_for(ax, CARD), sheet)

    def save(self, path: PathLike, table: str | None = None) -> None:
        """As for any result; and a `.pdf`, `.png` or `.svg` is the card on one sheet."""
        if parse_path(path).suffix.lower() in PICTURE_KINDS:
            from clubs_sim.display.figures import CARD, figure_of, save_figure

            save_figure(figure_of([(CARD, self.plot_card)]), path)
        else:
            super().save(path, table)

    def _heading(self) -> BidTableHeading:
        return BidTableHeading(**self._players_fields(), full=self._full, hands=self._hands)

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
        return {"card": self.plot_card}

    def _commands_to_play(self) -> list[str]:
        return [self._command("bids", {"full": self._full, "hands": self._hands})]

    def _page(self) -> Page:
        title = self._title("bid card")
        return card_page(self._game, self.rules, self.tables, title, self._played_by())


def bid_card(table: BidTable, *, ax: "Axes | None" = None) -> "Axes":
    """A bid table as a coloured grid. Its lettering is fitted to the size that `ax` has now."""
    if not isinstance(table, BidTable):
        raise InputError(f"this plot needs a bid table, not {plotting.described(table)}")
    return table.plot_card(ax=ax)
