"""A bid card's two pages: the pocket card, and the detailed one. Each game has its own words.

The detailed card has a *back*, with what the pocket card has no room for. A card that release 1.0
saved has neither that nor a pocket card.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from clubs_sim.bid_cards.making import FEW_SAMPLES
from clubs_sim.cards.seats import seat_name
from clubs_sim.display.page import Page, Row, Section, estimate, percent, rows_of
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules, house_rules
from clubs_sim.stats.tables import Tables


@dataclass(frozen=True, kw_only=True)
class Grid(Section):
    """A table that fills a sheet. Its columns are (group, label), and the first names the rows."""

    legend: dict[str, float]  # what each shade stands for


@dataclass(frozen=True)
class CardPages:
    game: Game
    rules: Rules
    tables: Tables
    purpose: str  # what the card is for, and against whom
    pad: str  # the totals that it is for, if any
    opponents: str
    caveats: list[str]

    @property
    def _card(self) -> pd.DataFrame:
        """A full table keeps the card that it started from."""
        return self.tables.get("card", self.tables["bids"])

    @property
    def _checks(self) -> dict[str, Row]:
        rows = rows_of(self.tables.get("wins", self.tables["checks"]))
        return {row["check"]: row for row in rows if not np.isnan(row["value"])}

    def _heading(self, name: str) -> tuple[str, str]:
        changed = house_rules(self.rules)
        rules = f"House rules: {'; '.join(changed)}." if changed else "Standard rules."
        return (
            f"{self.rules.title}, {self.rules.players} players: {name}",
            f"{rules} {self.purpose}",
        )

    def pocket(self) -> Page:
        page = self.game.bid_card.pocket.page(self.rules, self.tables)
        rules = "; ".join(house_rules(self.rules)) or "standard rules"
        pad = f" For totals of {self.pad}." if self.pad else ""
        subtitle = f"{rules[0].upper()}{rules[1:]}.{pad}"
        return replace(page, title=self._heading("pocket bid card")[0], subtitle=subtitle)

    def pocket_on_screen(self) -> Page:
        return replace(self.pocket(), findings=[*self.caveats, *self._about_full_table()])

    def back(self) -> Page:
        page = self.game.bid_card.pocket.back(self.rules, self.tables)
        title, subtitle = self._heading("back of the detailed card")
        return replace(
            page, title=title, subtitle=subtitle, notes=[*page.notes, *self._pocket_verdict()]
        )

    def detailed(self) -> Page:
        sections = self.game.bid_card.page.sections(
            self.tables | {"bids": self._card}, self._marks()
        )
        findings = [] if "pocket" in self.tables else self._about_full_table()
        return Page(*self._heading("detailed bid card"), findings, sections, self._detailed_notes())

    def detailed_sheet(self) -> Page:
        """The detailed card as it is printed, with a cell for each seat and kind of hand."""
        page, card = self.game.bid_card.page, self._card
        legend = page.legend(card)
        shade_of = dict(zip(legend, np.linspace(0, 1, len(legend)).tolist(), strict=True))
        cells: dict[tuple[str, str], dict[str, str]] = {}
        shades: dict[tuple[str, str], dict[str, float]] = {}
        for row, mark in zip(rows_of(card), self._marks(), strict=True):
            column = seat_name(row["seat"], self.rules.players), page.column_label(row)
            cells.setdefault(column, {})[label := page.hand_label(row)] = page.cell(row, mark)
            shades.setdefault(column, {})[label] = shade_of[row["bid"]]
        table = pd.DataFrame(cells).fillna("")
        table.insert(0, ("", ""), table.index)
        key = {words: shade_of[bid] for bid, words in legend.items()}
        grid = Grid("", table, shades=pd.DataFrame(shades), legend=key)
        notes = (page.sheet_notes(self.tables) if page.sheet_notes else []) + self._detailed_notes()
        return Page(*self._heading("detailed bid card"), sections=[grid], notes=notes)

    def _marks(self) -> list[str]:
        card = self._card
        card = card if "bluff" in card else card.assign(bluff=False, casual_bid=card["bid"])
        marked = [
            card["few_samples"],
            card["bluff"],
            card["casual_bid"] != card["bid"],
            card["close"],
        ]
        return list(np.select(marked, ["*", "!", "^", "?"], "").tolist())

    def _detailed_notes(self) -> list[str]:
        meanings = {
            "?": "? is a close call.",
            "*": f"* was tried in fewer than {FEW_SAMPLES} deals.",
            "!": "! is a bluff: it works only if all drop.",
            "^": "^ loses much against casual players; the CSV has the bid for them.",
        }
        marks = " ".join(words for mark, words in meanings.items() if mark in self._marks())
        notes = self.game.bid_card.page.notes(self.tables)
        if marks:
            notes.append(marks)
        notes += self.caveats
        if wins := self._checks.get("p_win_of_detailed_card"):
            won = percent(wins, "value")
            notes.append(f"A seat that bids by it wins {won} of games among {self.opponents}.")
        elif gain := self._checks.get("gain_over_basic_bidding"):
            amount = estimate(gain, "value", self.game.presentation.digits + 1)
            notes.append(f"On fresh deals, it gains {amount} points a hand over basic bidding.")
        return notes

    def _pocket_verdict(self) -> list[str]:
        checks = self._checks
        if gain := checks.get("p_win_gain_over_strong"):
            return [
                "Bidding this one hand by the pocket card, and not as strong would, changes a "
                f"seat's chance of winning by {percent(gain, 'value', 2, '+')}."
            ]
        if not (own := checks.get("p_win_of_pocket_card")):
            return ["Too few trial games ended to say how often the pocket card wins."]
        fair, also, steps = 1 / len(self.game.scoring.sides(self.rules)), "", ""
        if (casual := checks.get("p_win_among_casual")) and self.opponents != "casual players":
            also = f" and {casual['value']:.0%} among casual ones"
        bolder, timid = checks.get("p_win_of_bolder_card"), checks.get("p_win_of_timid_card")
        if bolder and timid:
            steps = (
                f"; bidding a step higher, it wins {bolder['value']:.1%}, "
                f"and a step lower {timid['value']:.1%}"
            )
        return [
            f"A seat that goes by the pocket card and plays well wins {percent(own, 'value')} "
            f"of games among {self.opponents}{also}, where {fair:.0%} is a fair share{steps}."
        ]

    def _about_full_table(self) -> list[str]:
        if "card" not in self.tables:
            return []
        table = self.tables["bids"]
        has_fallback = "pocket" in self.tables
        fallback = ", and have the detailed card's bid and figures" if has_fallback else ""
        return [
            f"The full table has {len(table):,} rows, for {table['hand'].nunique():,} hands "
            "and their mirror images in hearts and diamonds; save it as a .csv file. "
            f"{table['few_samples'].mean():.0%} of the rows, mostly of rare auctions, were tried "
            f"in fewer than {FEW_SAMPLES} deals. They are marked few_samples{fallback}."
        ]
