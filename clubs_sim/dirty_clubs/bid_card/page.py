"""The bid cards of Dirty Clubs in words: the pocket card, then the detailed one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, product

import numpy as np
import pandas as pd

from clubs_sim.cards.seats import seat_name
from clubs_sim.dirty_clubs.bid_card.holder import needed_to_stay
from clubs_sim.dirty_clubs.bid_card.pocket import (
    IN_CLUBS,
    LIMITS,
    NEAR_THE_END,
    WELL_AHEAD,
)
from clubs_sim.dirty_clubs.bid_card.studies import HIGH_BID, NEVER
from clubs_sim.dirty_clubs.rules import HAND_SIZE, DirtyClubs
from clubs_sim.display.page import Page, Row, Section, percent, rows_of, text_table
from clubs_sim.inputs.names import counted
from clubs_sim.stats.tables import Tables

CHOOSING_TRUMP = (
    "Your suit, which you will name as trump, is the one that would give you most trumps. Its jack "
    "is the right bauer, and the other jack of its colour is the left bauer; count both among the "
    "trumps. Side aces are those of other suits. Between equal suits, prefer both bauers, then the "
    "right, then the left, then more side aces, then the higher top card."
)

_ACES = "no side ace", "1 side ace", "2+ side aces"
_FEW_ACES = "side aces\n0", "\n1", "\n2+"
_IN_CLUBS = "in clubs\n0", " \n1", " \n2+"
_HOLDING = ["trumps", "bauers", "side_aces"]
_COLUMNS = (
    "Seat 1 is on the dealer's left. Under each seat, find the highest bid so far, or - if there "
    "is none. The cell is your bid, and - is a pass."
)


def bauers_text(row: Row) -> str:
    one = "right bauer" if row["right_bauer"] else "left bauer"
    return ("no bauer", one, "both bauers")[int(row["bauers"])]


def pocket_page(rules: DirtyClubs, tables: Tables) -> Page:
    pocket, openings = tables["pocket"], tables["openings"].set_index("limit")["opening"]

    def cell(row: Row, column: str) -> str:
        limit, mark = row[column], "!" if row["bluff"] else ""
        span = f"{openings[limit]}-{limit}" if limit and openings[limit] < limit else limit
        return f"{span or 'pass'}{mark}"

    suit = "Name your longest suit, with its bauers. In a tie, take the lower row, then more aces."
    columns: dict[str, Sequence[str]] = {"limit": _ACES}
    if IN_CLUBS in pocket:
        tie = "clubs" if pocket["prefers_clubs"].any() else "the other"
        suit = f"Look up clubs, and the other suit furthest down. Name the higher; if equal, {tie}."
        columns = {"limit": _FEW_ACES, IN_CLUBS: _IN_CLUBS}
    table = _by_holding("", pocket, columns, cell)
    low, high = next(((o, n) for n, o in openings.items() if o < n in set(pocket["limit"])), (0, 0))
    span = f"{low}-{high}: bid {low}, or {high} if need be. " if high else ""
    notes = [suit, f"{span}If too low, pass. The dealer bids the least that wins."]
    if rules.drop_out:
        notes.append(staying_line(needed_to_stay(tables)))
    return Page("", sections=[table], notes=notes)


def staying_line(needed: int) -> str:
    if not needed:
        return "Against a bidder, always stay in."
    return f"Stay in with {needed} points: right bauer 3, left 2, other trumps and aces 1."


def _by_holding(
    title: str,
    pocket: pd.DataFrame,
    columns: Mapping[str, Sequence[str]],
    cell: Callable[[Row, str], str],
) -> Section:
    """A row for each holding of trumps. Each of `columns` has a title for each number of aces."""
    cells: dict[str, dict[str, str]] = {}
    shades: dict[str, dict[str, float]] = {}
    for row, (column, titles) in product(rows_of(pocket), columns.items()):
        held, aces = f"{row['trumps']}, {bauers_text(row)}", titles[row["side_aces"]]
        cells.setdefault(held, {"trumps": held})[aces] = cell(row, column)
        shades.setdefault(held, {})[aces] = row[column] / HAND_SIZE
    table = text_table(list(cells.values()))[["trumps", *chain(*columns.values())]]
    return Section(title, table, shades=pd.DataFrame(shades.values()))


def back_page(rules: DirtyClubs, tables: Tables) -> Page:
    pocket, sections = tables["pocket"], []
    if marks := _marks(pocket):
        limits = _by_holding("How high you may go", pocket, {"limit": _ACES}, _limit_text)
        sections.append(replace(limits, note="\n".join(marks)))
    if "stay_grid" in tables:
        sections.append(staying(tables["stay_grid"]))
    return Page("", sections=sections)


def _limit_text(row: Row, _column: str) -> str:
    text = str(row["limit"] or "pass")
    if row["limit_when_pressed"] > row["limit"]:
        text += "↑"
    if row["limit_when_ahead"] < row["limit"]:
        text += "↓"
    if row["bluff"]:
        text += "!"
    if row["casual_limit"] != row["limit"]:
        text += f" ({row['casual_limit'] or 'pass'})"
    return text


def _marks(pocket: pd.DataFrame) -> list[str]:
    lines = []
    if any(pocket["casual_limit"] != pocket["limit"]):
        lines.append(
            "Against casual players, who bid what they hold and never bluff, take the "
            "plain limit in brackets, if there is one."
        )
    if any(pocket[list(LIMITS)].nunique(axis=1) > 1):
        lines += [
            f"From behind: add one for a ↑ if someone's total is {NEAR_THE_END} or less, and lower "
            "than yours.",
            f"From ahead: if your total is {WELL_AHEAD} or more below every other, "
            "take one off for a ↓.",
        ]
    if pocket["bluff"].any():
        lines.append("A limit with a ! is a bluff: a bid that high works only if all drop.")
    return lines


def staying(grid: pd.DataFrame) -> Section:
    verdicts = {0: "stay", 1: "stay with a side ace", 2: "stay with 2 side aces", NEVER: "drop"}
    rows: dict[str, dict[str, str]] = {}
    for row in rows_of(grid):
        bid = (
            f"the bid is {HIGH_BID} or more" if row["high_bid"] else f"the bid is under {HIGH_BID}"
        )
        cells = rows.setdefault(row["holding"], {"in the bidder's suit": row["holding"]})
        cells[bid] = verdicts[row["side_aces"]]
    note = "Without those side aces, drop. This table takes no account of the score."
    return Section("Stay or drop", text_table(list(rows.values())), note)


def hand_label(row: Row) -> str:
    aces = counted(row["side_aces"], "side ace")
    return f"{counted(row['trumps'], 'trump')}, {bauers_text(row)}, {aces}"


def column_label(row: Row) -> str:
    return str(row["to_beat"] or "-")


def cell(row: Row, mark: str) -> str:
    return f"{row['bid'] or '-'}{mark}"


def legend(bids: pd.DataFrame) -> dict[int | str, str]:
    return {bid: f"bid {bid}" if bid else "pass" for bid in range(6)}


def _short_label(row: Row) -> str:
    bauers = ("- ", "R " if row["right_bauer"] else "L ", "RL")[row["bauers"]]
    return f"{row['trumps']} {bauers} {row['side_aces']}"


def sections(tables: Tables, marks: Sequence[str]) -> list[Section]:
    bids = tables["bids"].assign(mark=marks)
    players, step = int(bids["seat"].max()), 3 if bids["seat"].max() <= 4 else 2
    headings = {
        seat: f"{seat_name(seat, players)}\n"
        + "".join(f"{b or '-':<{step}}" for b in group["to_beat"].unique()).rstrip()
        for seat in range(1, players + 1)
        for group in [bids[bids["seat"] == seat]]
    }
    rows: dict[str, dict[str, str]] = {}
    for row in rows_of(bids):
        line = rows.setdefault(_short_label(row), {"T B  A": _short_label(row)})
        heading = headings[row["seat"]]
        line[heading] = line.get(heading, "") + f"{cell(row, row['mark']):{step}}"
    lines = [{heading: text.rstrip() for heading, text in line.items()} for line in rows.values()]
    note = f"T is your trumps, B your bauers (right or left), and A your side aces. {_COLUMNS}"
    note += " As CSV, it has each cell's figures."
    return [Section("What to bid", text_table(lines), note), *_stay_section(tables)]


def _stay_section(tables: Tables) -> list[Section]:
    """For a card that was saved without a pocket card, which now has this."""
    if "stay" not in tables or "stay_grid" in tables:
        return []
    rows: dict[tuple[int, ...], dict[str, object]] = {}
    for row in rows_of(tables["stay"].query("trumps <= 3 and samples >= 30")):
        line = rows.setdefault(
            tuple(row[key] for key in _HOLDING), {k.replace("_", " "): row[k] for k in _HOLDING}
        )
        verdict = f"{'stay' if row['stay'] else 'drop'}{'?' if row['close'] else ' '}"
        line["against 3 or more" if row["high_bid"] else "against 1 or 2"] = (
            f"{verdict} {-row['points']:+z.1f}"
        )
    note = "With the score for staying; low is good, and dropping gives 0. With four trumps, stay."
    return [Section("Stay or drop", text_table(list(rows.values())), note)]


def notes(tables: Tables) -> list[str]:
    [upcard] = rows_of(tables["upcard"])
    found = [CHOOSING_TRUMP]
    if "pocket" in tables and any(
        tables["pocket"]["limit_when_ahead"] != tables["pocket"]["limit"]
    ):
        found.append(
            "Well ahead, or behind someone who is about to go out, see the limits on its back."
        )
    if IN_CLUBS in tables.get("pocket", ()):
        found.append("It takes all suits together. The pocket card has clubs apart.")
    if not np.isnan(upcard["points"]):
        found.append(
            "A bauer of your suit as the upcard is out of play. That changes your chance of making "
            f"the bid by {percent(upcard, 'p_made', 0, '+')}."
        )
    return found


def sheet_notes(tables: Tables) -> list[str]:
    """What the printed sheet adds, having no room for a second table."""
    found = [_COLUMNS]
    if "stay" in tables and "stay_grid" not in tables:  # saved without a pocket card
        drops = tables["stay"].query("not stay and samples >= 30")
        for high_bid, group in drops.groupby("high_bid"):
            worst = group.groupby(["trumps", "bauers"], as_index=False)[["side_aces"]].max()
            hands = "; ".join(
                "{trumps} trumps, {bauers} bauers, up to {side_aces} aces".format_map(r)
                for r in rows_of(worst)
            )
            found.append(
                f"Against a bid of {'3 or more' if high_bid else '1 or 2'}, drop with: {hands}."
            )
    return found
