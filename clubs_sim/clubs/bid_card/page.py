"""The bid cards of Clubs in words: the pocket card, then the detailed one."""

import math
from collections.abc import Sequence

import pandas as pd

from clubs_sim.cards.seats import seat_name
from clubs_sim.clubs.advice import BIDS, WIDE
from clubs_sim.clubs.bid_card.pocket import MAKEABLE, SMALL_BID
from clubs_sim.clubs.play.notation import bid_name
from clubs_sim.clubs.rules import Clubs
from clubs_sim.clubs.tallies import HOLDINGS
from clubs_sim.display.page import Page, Row, Section, rows_of, text_table
from clubs_sim.stats.tables import Tables

LETTERS = (
    "In a bid, P is pairs, T is tresses (three of a kind) and C is clubs (four of a kind). So "
    "1P0T1C bids one pair, no tres and one club."
)
WIDE_BID = (
    f"{bid_name(WIDE)} is a wide bid. It cannot be made, but it lets nearly every meld score."
)
_COUNTING = (
    "Take the first table that fits your jokers, and in it the first row that fits. A triple is "
    "three cards of one rank. Jokers and 2s do not count toward a triple or four of a kind."
)
_COLUMNS = {
    (0, False): "no joker",
    (1, False): "1 joker",
    (1, True): "1 joker*",
    (2, False): "2 jokers",
}
_HOLDINGS = {  # each with the broader classes that it falls in
    "four of a kind": [],
    "a triple and a 2": ["a triple", "a 2", "anything else"],
    "a triple": ["anything else"],
    "a 2": ["anything else"],
    "anything else": [],
}
_TITLES = {
    (0, False): "No joker",
    (1, True): f"One joker, after any bid whose numbers add up to {SMALL_BID} or less",
    (1, False): "One joker, otherwise",
    (2, False): "Both jokers",
}


def pocket_page(rules: Clubs, tables: Tables) -> Page:
    pocket, rows = tables["pocket"], []
    for holding, fits in _HOLDINGS.items():
        row = {"you hold": holding}
        for (jokers, is_late), title in _COLUMNS.items():
            own = pocket.query(f"jokers == {jokers} and after_small_bid == {is_late}")
            row[title] = own["bid"][own["holding"].isin([holding, *fits])].iloc[0]
        rows.append(row)
    # Under some rules a bid of four melds does the work of a wide one.
    hopeless = pocket.groupby("bid")["p_made"].max().loc[lambda best: best < MAKEABLE].index
    notes = [
        "Take the first row that fits. A triple is three of a rank, not wild.",
        f"* If someone has bid {SMALL_BID} melds or fewer. P pairs, T tresses, C clubs.",
    ]
    if len(hopeless):
        notes.append(f"Bid {' or '.join(hopeless[:2])} only to let your melds score; it will fail.")
    return Page("", sections=[Section("", text_table(rows))], notes=notes)


def back_page(rules: Clubs, tables: Tables) -> Page:
    pocket = tables["pocket"]
    has_exact = any(pocket["exact_bid"] != pocket["bid"])
    has_casual = any(pocket["casual_bid"] != pocket["bid"])
    notes = ['"Made" is how often the bid is made.']
    if (pocket[["bid", "casual_bid"]] == bid_name(WIDE)).any(axis=None):
        notes.append(WIDE_BID)
    if has_exact:
        notes.append(
            "A bid that is hardly ever made is there to let melds score. Beside it stands the best "
            "one that can be made, with how often it is, and how many points a hand it gives up."
        )
    if has_casual:
        notes.append("Casual players, our model of amateurs, bid what they hope to lay.")
    sections = []
    for case, title in _TITLES.items():
        rows = [r for r in rows_of(pocket) if (r["jokers"], r["after_small_bid"]) == case]
        sections.append(Section(title, text_table([_cells(row, has_casual) for row in rows])))
    return Page("", findings=[_COUNTING, LETTERS], sections=sections, notes=notes)


def _share(chance: float) -> str:
    return "-" if math.isnan(chance) else "under 1%" if chance < 0.01 else f"{chance:.0%}"


def _cells(row: Row, has_casual: bool) -> dict[str, str]:
    is_wide = row["bid"] == bid_name(WIDE)
    cells = {"you hold": row["holding"], "bid": row["bid"]}
    cells["made"] = "never" if is_wide else _share(row["p_made"])
    if has_casual:
        is_same = row["casual_bid"] == row["bid"]
        cells["against casual"] = "the same" if is_same else row["casual_bid"]
    if row["exact_bid"] != row["bid"] and row["samples"]:
        loss = f"gives up {max(row['exact_loss'], 0):.0f}"
        cells["or a bid to make"] = f"{row['exact_bid']}: {_share(row['p_exact_made'])}, {loss}"
    return cells


def _ranges(row: Row) -> tuple[str, str, str]:
    fours, threes, pairs = (row[name] for name in HOLDINGS[:3])
    few = "0-1" if fours or threes == 2 else "0-2"
    return (
        "1+" if fours else "0",
        f"{threes}+" if threes + fours == 2 else str(threes),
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
    found = [counting, f"{LETTERS} {WIDE_BID}"]
    return [*found, cases] if "pocket" in tables else found
