"""The pocket card of Dirty Clubs in words, for a player who knows only the rules."""

import pandas as pd

from clubs_sim.dirty_clubs.bid_card.pocket import LIMITS, MOST_ACES, NEAR_THE_END, WELL_AHEAD
from clubs_sim.dirty_clubs.bid_card.staying import HIGH_BID, NEVER
from clubs_sim.dirty_clubs.rules import HAND_SIZE, DirtyClubs
from clubs_sim.display.page import Page, Row, Section, rows_of, text_table
from clubs_sim.stats.tables import Tables

CHOOSING_TRUMP = (
    "Your suit, which you will name as trump, is the one that would give you most trumps. Its jack "
    "is the right bauer, and the other jack of its colour is the left bauer; count both among the "
    "trumps. Side aces are those of other suits. Between equal suits, prefer both bauers, then the "
    "right, then the left, then more side aces, then the higher top card."
)

_ACES = "no side ace", "1 side ace", "2+ side aces"


def bauers_text(row: Row) -> str:
    one = "right bauer" if row["right_bauer"] else "left bauer"
    return ("no bauer", one, "both bauers")[int(row["bauers"])]


def page(rules: DirtyClubs, tables: Tables) -> Page:
    pocket = tables["pocket"]
    steps = ["1. The cell for your hand is your limit.", *_marks(rules, pocket)]
    limits = _limits(pocket, [*steps, _opening(rules, tables["openings"])])
    if "stay_grid" in tables:
        return Page("", findings=[CHOOSING_TRUMP], sections=[limits, _staying(tables["stay_grid"])])
    stay = ["Always stay in: it costs nothing."] * rules.drop_out
    return Page("", findings=[CHOOSING_TRUMP], sections=[limits], notes=stay)


def _limits(pocket: pd.DataFrame, notes: list[str]) -> Section:
    cells: dict[str, dict[str, str]] = {}
    shades: dict[str, dict[str, float]] = {}
    for row in rows_of(pocket):
        held, aces = f"{row['trumps']} trumps, {bauers_text(row)}", _ACES[row["side_aces"]]
        text = str(row["limit"] or "pass") + "↑" * (row["limit_when_pressed"] > row["limit"])
        text += "↓" * (row["limit_when_ahead"] < row["limit"]) + "!" * row["bluff"]
        text += f" ({row['casual_limit'] or 'pass'})" * (row["casual_limit"] != row["limit"])
        cells.setdefault(held, {"in your suit": held})[aces] = text
        shades.setdefault(held, {})[aces] = row["limit"] / HAND_SIZE
    table = text_table(list(cells.values()))[["in your suit", *_ACES[: MOST_ACES + 1]]]
    return Section("How high you may go", table, "\n".join(notes), pd.DataFrame(shades.values()))


def _marks(rules: DirtyClubs, pocket: pd.DataFrame) -> list[str]:
    lines = []
    if any(pocket["casual_limit"] != pocket["limit"]):
        lines.append(
            "Against casual players, who bid what they hold and stay in with any hope, take the "
            "plain limit in brackets, if there is one."
        )
    if any(pocket[list(LIMITS)].nunique(axis=1) > 1):
        leading = " In seat 1, on the dealer's left, add it even if you are not behind."
        lines += [
            f"From behind: add one for a ↑ if someone's total is {NEAR_THE_END} or less, and lower "
            "than yours." + leading * (not rules.bidder_leads),
            f"From ahead: if your total is {WELL_AHEAD} or more below every other, add nothing, "
            "and take one off for a ↓.",
        ]
    if pocket["bluff"].any():
        lines.append("A limit with a ! is a bluff: a bid that high works only if all drop.")
    return lines


def _opening_words(openings: dict[int, int]) -> str:
    if set(openings.values()) == {min(openings)}:
        return "bid the least that you may"
    if all(limit == opening for limit, opening in openings.items()):
        return "bid your limit at once"
    parts: list[str] = []
    for opening in dict.fromkeys(openings.values()):
        low, *more = (limit for limit in openings if openings[limit] == opening)
        limits = f"{low} {'or' if len(more) == 1 else 'to'} {more[-1]}" if more else low
        parts.append(f"{opening} if {'it' if parts else 'your limit'} is {limits}")
    return f"bid {', '.join(parts[:-1])}, and {parts[-1]}; go higher only to top another bid"


def _opening(rules: DirtyClubs, table: pd.DataFrame) -> str:
    rows = rows_of(table[table["limit"] >= rules.min_bid])
    usual, dealers = (
        _opening_words({row["limit"]: row[column] for row in rows})
        for column in ("opening", "dealers_opening")
    )
    line = f"2. Pass if you would have to bid above your limit. Otherwise {usual}."
    return line + f" As dealer, {dealers}." * (dealers != usual)


def _staying(grid: pd.DataFrame) -> Section:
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
