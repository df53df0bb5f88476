"""What goes on and around the detailed bid card of Dirty Clubs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from clubs_sim.cards.seats import seat_name
from clubs_sim.dirty_clubs.bid_card.pocket_page import CHOOSING_TRUMP, bauers_text
from clubs_sim.display.page import Row, Section, percent, rows_of, text_table
from clubs_sim.stats.tables import Tables

_HOLDING = ["trumps", "bauers", "side_aces"]
_COLUMNS = (
    "Seat 1 is on the dealer's left. Under each seat, find the highest bid so far, or - if there "
    "is none. The cell is your bid, and - is a pass."
)


def hand_label(row: Row) -> str:
    aces = f"{row['side_aces']} side ace{'s' * (row['side_aces'] != 1)}"
    return f"{row['trumps']} trumps, {bauers_text(row)}, {aces}"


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
        found.append("Well ahead, or behind someone who is about to go out, use the pocket card.")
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
