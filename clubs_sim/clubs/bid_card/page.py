"""What goes on and around the detailed bid card of Clubs."""

from collections.abc import Sequence

import pandas as pd

from clubs_sim.cards.seats import seat_name
from clubs_sim.clubs.advice import BIDS, WIDE
from clubs_sim.clubs.bid_card.pocket import SMALL_BID
from clubs_sim.clubs.bid_card.pocket_page import LETTERS, WIDE_BID
from clubs_sim.clubs.play.notation import bid_name
from clubs_sim.clubs.tables.tallies import HOLDINGS
from clubs_sim.display.page import Row, Section, rows_of, text_table
from clubs_sim.stats.tables import Tables


def _ranges(row: Row) -> tuple[str, str, str]:
    fours, threes, pairs = (row[name] for name in HOLDINGS[:3])
    few = "0-1" if fours or threes == 2 else "0-2"
    return (
        "1+" if fours else "0",
        f"{threes}{'+' * (threes + fours == 2)}",
        f"{pairs}+" if pairs else few,
    )


def _wilds(row: Row) -> str:
    with_joker = "", "a joker alone", "a joker and more"
    return (with_joker if row["jokers"] else ("none", "1 two", "2+ twos"))[int(row["wilds"])]


def hand_label(row: Row) -> str:
    counts = [
        f"{held} {name.removesuffix('s') if held == '1' else name}"
        for held, name in zip(_ranges(row), HOLDINGS, strict=False)
        if held != "0"
    ]
    return f"{', '.join(counts)}; wild cards: {_wilds(row)}"


def column_label(row: Row) -> str:
    return ""


def cell(row: Row, mark: str) -> str:
    ordinary = row.get("ordinary_bid", row["bid"])
    text = f"{row['bid']}{mark}"
    return text if ordinary == row["bid"] else f"{text} ({ordinary})"


def legend(bids: pd.DataFrame) -> dict[int | str, str]:
    names = map(bid_name, (WIDE, *sorted(BIDS[:-1], key=lambda bid: (bid & 15, bid))))
    return {name: f"bid {name}" for name in names if name in set(bids["bid"])}


def sections(tables: Tables, marks: Sequence[str]) -> list[Section]:
    bids = tables["bids"].assign(mark=marks)
    rows: dict[str, dict[str, str]] = {}
    for row in rows_of(bids):
        wilds = ("", "J", "J+")[row["wilds"]] if row["jokers"] else ("-", "2", "2 2")[row["wilds"]]
        held = "{:2} {:2} {:5} {}".format(*_ranges(row), wilds)
        line = rows.setdefault(held, {"4s 3s pairs wild": held})
        line[seat_name(row["seat"], int(bids["seat"].max()))] = cell(row, row["mark"])
    note = "Wild cards: 2 is a two, 2 2 is more, J is a joker, and J+ is a joker and more."
    note += " As CSV, it has each cell's figures."
    return [Section("What to bid", text_table(list(rows.values())), note)]


def notes(tables: Tables) -> list[str]:
    counting = (
        "Count the ranks of which you hold four, exactly three and exactly two cards. Twos and "
        "jokers count only as wild cards. Seat 1 is on the dealer's left."
    )
    cases = (
        f"With one joker, use the bid in brackets if no bid so far adds up to {SMALL_BID} or less. "
        "If one does, or if you hold both jokers, the pocket card is the better guide."
    )
    return [counting, f"{LETTERS} {WIDE_BID}", *[cases] * ("pocket" in tables)]
