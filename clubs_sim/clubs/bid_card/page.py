"""What goes on and around the bid card of Clubs."""

from collections.abc import Sequence

import pandas as pd

from clubs_sim.clubs.advice.candidates import BIDS, WIDE
from clubs_sim.clubs.figures.tallies import HOLDINGS
from clubs_sim.clubs.play.notation import bid_name
from clubs_sim.display.page import Row, Section, rows_of, text_table
from clubs_sim.stats.tables import Tables

BASELINE = bid_name(BIDS[0])


def _ranges(row: Row) -> tuple[str, str, str, str]:
    fours, threes, pairs, wilds = (row[name] for name in HOLDINGS)
    few = "0-1" if fours or threes == 2 else "0-2"
    return (
        "1+" if fours else "0",
        f"{threes}{'+' * (threes + fours == 2)}",
        f"{pairs}+" if pairs else few,
        f"{wilds}{'+' * (wilds == 2)}",
    )


def hand_label(row: Row) -> str:
    counts = ", ".join(
        f"{held} {name.removesuffix('s') if held == '1' else name}"
        for held, name in zip(_ranges(row), HOLDINGS, strict=True)
    )
    return f"{counts}, joker" if row["jokers"] else counts


def column_label(row: Row) -> tuple[str, str]:
    return f"seat {row['seat']}", "bid, made, points"


def cell(row: Row, mark: str) -> str:
    return f"{row['bid']}{mark} {100 * row['p_made']:.0f}% {row['points']:z.0f}"


def legend(bids: pd.DataFrame) -> dict[int | str, str]:
    names = map(bid_name, (WIDE, *sorted(BIDS[:-1], key=lambda bid: (bid & 15, bid))))
    return {name: f"bid {name}" for name in names if name in set(bids["bid"])}


def sections(tables: Tables, marks: Sequence[str]) -> list[Section]:
    bids = tables["bids"].assign(mark=marks)
    rows: dict[str, dict[str, str]] = {}
    roomy = int(bids["seat"].max()) <= 4
    for row in rows_of(bids):
        held = "{:2} {:2} {:3} {:2}".format(*_ranges(row)) + "J" * row["jokers"]
        made = f"{100 * row['p_made']:3.0f}" * roomy
        line = rows.setdefault(held, {"4s 3s prs w": held})
        line[f"seat {row['seat']}"] = (
            f"{row['bid']}{row['mark'] or ' '}{made} {row['points']:z3.0f}"
        )
    note = (
        "By the fours, threes, pairs and wild cards dealt (J: a joker among them): the bid, "
        f"{'its chance in %, ' * roomy}and the points to expect. As CSV, it adds the chance "
        f"of a natural club and the gain over {BASELINE}."
    )
    return [Section("What to bid", text_table(list(rows.values())), note)]


def notes(tables: Tables) -> list[str]:
    return [
        f"Twos and jokers count only as wild cards. {bid_name(WIDE)} is a wide bid: it gives up "
        "the contract, and lets nearly every meld count."
    ]
