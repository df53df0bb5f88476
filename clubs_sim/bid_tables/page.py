"""A bid card as a page and as a printed sheet. Each game's `bid_card/page.py` has the words."""

import numpy as np
import pandas as pd

from clubs_sim.bid_tables.making import FEW_SAMPLES
from clubs_sim.display.page import Page, estimate, percent, rows_of
from clubs_sim.display.sheet_content import Grid
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.stats.tables import Tables


def card_page(game: Game, rules: Rules, tables: Tables, title: str, subtitle: str) -> Page:
    page, card = game.bid_card.page, _card_in(tables)
    usual, names = card.query("seat == 1").groupby("bid")["share"].sum(), page.legend(card)
    shares = ", ".join(
        f"{names[row['bid']]} with {row['share']:.0%}"
        for row in rows_of(usual.nlargest(3).reset_index())
    )
    findings = [f"Of its hands, seat 1 should {shares}."]
    if "card" in tables:
        findings.append(_about_full_table(tables["bids"]))
    sections = page.sections(tables | {"bids": card}, _marks(card))
    return Page(title, subtitle, findings, sections, _notes(game, rules, tables))


def card_sheet(game: Game, rules: Rules, tables: Tables, title: str, subtitle: str) -> Grid:
    page, card = game.bid_card.page, _card_in(tables)
    legend = page.legend(card)
    cells: dict[tuple[str, str], dict[str, str]] = {}
    levels: dict[tuple[str, str], dict[str, int]] = {}
    for row, mark in zip(rows_of(card), _marks(card), strict=True):
        column, label = page.column_label(row), page.hand_label(row)
        cells.setdefault(column, {})[label] = page.cell(row, mark)
        levels.setdefault(column, {})[label] = list(legend).index(row["bid"])
    return Grid(
        title,
        subtitle,
        pd.DataFrame(cells).fillna(""),
        pd.DataFrame(levels).fillna(-1).astype(int),
        list(legend.values()),
        (page.sheet_notes(tables) if page.sheet_notes else []) + _notes(game, rules, tables),
    )


def _card_in(tables: Tables) -> pd.DataFrame:
    """A full table keeps the card that it started from."""
    return tables.get("card", tables["bids"])


def _marks(card: pd.DataFrame) -> list[str]:
    return list(np.select([card["few_samples"], card["close"]], ["*", "?"], "").tolist())


def _margins(table: pd.DataFrame) -> "pd.Series[float]":
    return (table["points_high"] - table["points_low"]) / 2


def _about_full_table(table: pd.DataFrame) -> str:
    margin = np.average(_margins(table).fillna(0), weights=table["samples"])
    return (
        f"The full table has {len(table):,} rows, for {table['hand'].nunique():,} hands "
        "and their mirror images in hearts and diamonds; save it as a .csv file. Its "
        f"points are within ±{margin:.2f}, on average over its samples. "
        f"{table['few_samples'].mean():.0%} of the rows, mostly of rare auctions, have "
        f"fewer than {FEW_SAMPLES}. Below is the card that it started from."
    )


def _notes(game: Game, rules: Rules, tables: Tables) -> list[str]:
    digits, margin = game.figures.wording.digits, _margins(_card_in(tables)).median()
    return [
        *game.bid_card.page.notes(tables),
        f"? is a close call, and * has fewer than {FEW_SAMPLES} samples. "
        f"Half the cells are within ±{margin:.{digits}f} points.",
        *_check_sentences(tables["checks"], digits + 1, len(game.scoring.sides(rules))),
    ]


def _check_sentences(checks: pd.DataFrame, digits: int, sides: int) -> list[str]:
    over_basic, loss, bolder = rows_of(checks)
    verdict = (
        "more than"
        if bolder["value_low"] > 1 / sides
        else "less than"
        if bolder["value_high"] < 1 / sides
        else "about"
    )
    sentences = [
        f"On fresh deals, the card gains {estimate(over_basic, 'value', digits)} points a hand "
        f"over basic bidding. It loses at least {estimate(loss, 'value', digits)} against "
        "playing out the likely bids first, as advise does.",
        f"It plays for points, not for the game. Among players of this card, a bolder bidder wins "
        f"{percent(bolder, 'value')} of games: {verdict} its fair share of {1 / sides:.1%}.",
    ]
    return sentences[:1] if np.isnan(bolder["value"]) else sentences
