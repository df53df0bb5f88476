"""`bid_table`: what to bid with any hand."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from clubs_sim.bid_tables.checks import card_checks, check_sentences, extra_tables
from clubs_sim.bid_tables.making import FEW_SAMPLES, Progress, bid_card, full_table
from clubs_sim.cards.notation import SUIT_LETTERS, CardsLike
from clubs_sim.display.page import Page, rows_of
from clubs_sim.display.sheet_content import Grid
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.files import PICTURE_KINDS, PathLike
from clubs_sim.inputs.numbers import parse_count, parse_seed
from clubs_sim.model.deal_text import parse_deal, seat_number
from clubs_sim.model.options import Rules
from clubs_sim.results import plotting
from clubs_sim.results.result import Result
from clubs_sim.runs.chunks import Workers
from clubs_sim.strategies.lookup import quick_players_for, strategy_facts
from clubs_sim.strategies.strategy import DEFAULT, Strategies

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_CARD_HANDS, MAX_FULL_HANDS = 10**9, 10**10  # beyond, one task's samples would not fit in memory

_MARKS = f"? is a close call, and * has fewer than {FEW_SAMPLES} samples."


@dataclass(eq=False, repr=False, kw_only=True)
class BidTable(Result):
    """The result of `bid_table`. It can be played, as a strategy."""

    _kind = "bid table"
    _command_name = "bids"
    rules: Rules

    @property
    def _card(self) -> pd.DataFrame:
        return self.tables["card" if self._facts["full"] else "bids"]

    def lookup(self, hand: CardsLike, seat: int | str, to_beat: int = 0) -> "pd.Series[Any]":
        """The row for a hand. `to_beat` is the highest bid so far in Dirty Clubs, 0 for none."""
        game, number = game_of(self.rules), seat_number(self.rules, seat)
        dealt = parse_deal(game, self.rules, hand=hand, seat=number)
        if dealt.unknown_in(number):
            raise InputError("a look-up needs all the cards of the hand")
        cards, card, table = dealt.state.dealt[number], game.part("bid_card"), self.tables["bids"]
        if self._facts["full"]:
            rows = game.part("full_table").rows_for(table, cards)
        else:
            rows = table[(table[card.FEATURES] == list(card.features_of(cards))).all(axis=1)]
            if "trump" in card.FUNCTIONS:
                rows = rows.assign(trump=SUIT_LETTERS[card.ranked_suits(cards)[1]])
        rows = rows[(rows["seat"] == number) & (rows.get("to_beat", 0) == to_beat)]
        if rows.empty:
            raise InputError(f"seat {number} has no bid to choose with {to_beat!r} to beat")
        row: pd.Series[Any] = rows.iloc[0]
        return row

    def plot_card(self, *, ax: "Axes | None" = None) -> "Axes":
        """The card as a coloured grid."""
        return plotting.bid_card(self, ax=ax)

    def save(self, path: PathLike, table: str | None = None) -> None:
        """As for any result; and a `.pdf`, `.png` or `.svg` is the card on one sheet."""
        if Path(path).suffix.lower() in PICTURE_KINDS:
            plotting.save_card(self, path)
        else:
            super().save(path, table)

    def _saved(self) -> dict[str, Any]:
        # Rows as lists: a full table has over a million of them.
        rows = {
            name: json.loads(t.to_json(orient="values", double_precision=12))
            for name, t in self.tables.items()
        }
        columns = {name: list(table.columns) for name, table in self.tables.items()}
        return self._heading() | {"tables": rows, "columns": columns}

    def _plots(self) -> dict[str, Any]:
        return {"card": self.plot_card}

    def _options(self) -> dict[str, Any]:
        return {"full": self._facts["full"], "hands": self._facts["hands"]}

    def _marks(self) -> "pd.Series[str]":
        return pd.Series(
            np.select([self._card["few_samples"], self._card["close"]], ["*", "?"], "")
        )

    def _notes(self) -> list[str]:
        game, tables = game_of(self.rules), self.tables
        digits = game.part("summary").DIGITS
        margins = (self._card["points_high"] - self._card["points_low"]) / 2
        notes = [
            *game.part("card_page").notes(tables),
            f"{_MARKS} Half the cells are within ±{margins.median():.{digits}f} points.",
        ]
        return notes

    def _checks(self) -> list[str]:
        game = game_of(self.rules)
        digits, sides = game.part("summary").DIGITS + 1, len(game.sides(self.rules))
        return check_sentences(self.tables["checks"], digits, sides)

    def _page(self) -> Page:
        page, opening = game_of(self.rules).part("card_page"), self._card.query("seat == 1")
        usual, names = opening.groupby("bid")["share"].sum().nlargest(3), page.legend(self._card)
        shares = ", ".join(f"{names[bid]} with {share:.0%}" for bid, share in usual.items())
        findings = [f"Of its hands, seat 1 should {shares}."]
        if self._facts["full"]:
            table = self.tables["bids"]
            margins = (table["points_high"] - table["points_low"]) / 2
            margin = np.average(margins.fillna(0), weights=table["samples"])
            findings += [
                f"The full table has {len(table):,} rows, for {table['hand'].nunique():,} hands "
                "and their mirror images in hearts and diamonds; --out FILE.csv saves it. Its "
                f"points are within ±{margin:.2f}, on average over its samples. "
                f"{table['few_samples'].mean():.0%} of the rows, mostly of rare auctions, have "
                f"fewer than {FEW_SAMPLES}. Below is the card that it started from."
            ]
        sections = page.sections(self.tables | {"bids": self._card}, self._marks())
        return Page(
            self._title("bid card"),
            self._played_by(),
            findings,
            sections,
            self._notes() + self._checks(),
        )

    def _grid(self) -> Grid:
        page = game_of(self.rules).part("card_page")
        legend = page.legend(self._card)
        cells: dict[tuple[str, str], dict[str, str]] = {}
        levels: dict[tuple[str, str], dict[str, int]] = {}
        for row, mark in zip(rows_of(self._card), self._marks(), strict=True):
            column, label = page.column_label(row), page.hand_label(row)
            cells.setdefault(column, {})[label] = page.cell(row, mark)
            levels.setdefault(column, {})[label] = list(legend).index(row["bid"])
        return Grid(
            self._title("bid card"),
            self._played_by(),
            pd.DataFrame(cells).fillna(""),
            pd.DataFrame(levels).fillna(-1).astype(int),
            list(legend.values()),
            page.sheet_notes(self.tables) + self._notes() + self._checks(),
        )


def bid_table(
    rules: Rules,
    *,
    strategies: Strategies = DEFAULT,
    full: bool = False,
    hands: int | float | str | None = None,
    seed: int | None = None,
    threads: int | None = None,
    executor: Any = None,
    progress: Progress | None = None,
) -> BidTable:
    """The best bid for each kind of hand, or with `full` each hand, against `strategies`.

    `hands` is roughly how many to play out. The bidder plays its cards as `strong` does.
    """
    game, workers, seed = game_of(rules), Workers.of(threads, executor), parse_seed(seed)
    card = game.part("bid_card")
    if full and not card.HAS_FULL_TABLE:
        raise InputError(f"{rules.title} has too many hands for --full; leave it out")
    usual = game.part("full_table").HANDS if full else card.HANDS
    budget = parse_count(
        usual if hands is None else hands, "hands", high=MAX_FULL_HANDS if full else MAX_CARD_HANDS
    )
    players = quick_players_for(game, rules, strategies)
    engine, report = Engine(game, rules, players), progress or (lambda done, total: None)

    card_hands = min(card.HANDS, budget) if full else budget
    tables = {"bids": bid_card(engine, seed, card_hands, workers, report)}
    effort = card_hands / card.HANDS
    tables |= extra_tables(engine, tables["bids"], effort, seed, workers)
    tables["checks"] = card_checks(engine, tables["bids"], effort, seed, workers)
    if full:
        every = full_table(engine, seed, budget, tables["bids"], workers, report)
        tables |= {"bids": every, "card": tables["bids"]}
    facts = strategy_facts(players, strategies) | {"full": bool(full), "hands": budget}
    return BidTable(
        rules=rules, seed=seed, strategies=[p.name for p in players], _facts=facts, _stored=tables
    )
