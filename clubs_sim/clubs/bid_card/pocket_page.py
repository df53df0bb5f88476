"""The pocket card of Clubs in words, for a player who knows only the rules."""

import math

from clubs_sim.clubs.advice import WIDE
from clubs_sim.clubs.bid_card.pocket import SMALL_BID
from clubs_sim.clubs.play.notation import bid_name
from clubs_sim.clubs.rules import Clubs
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
_TITLES = {
    (0, False): "No joker",
    (1, True): f"One joker, after any bid whose numbers add up to {SMALL_BID} or less",
    (1, False): "One joker, otherwise",
    (2, False): "Both jokers",
}


def page(rules: Clubs, tables: Tables) -> Page:
    pocket = tables["pocket"]
    has_exact = any(pocket["exact_bid"] != pocket["bid"])
    has_casual = any(pocket["casual_bid"] != pocket["bid"])
    notes = ['"Made" is how often the bid is made.']
    notes += [WIDE_BID] * bool((pocket[["bid", "casual_bid"]] == bid_name(WIDE)).any(axis=None))
    if has_exact:
        notes.append(
            "Beside a bid that is hardly ever made stands the best one that can be, with how often "
            "it is made, and how many points a hand it gives up."
        )
    if has_casual:
        notes.append("Casual players, like most people, bid what they expect to lay, and lay it.")
    sections = []
    for case, title in _TITLES.items():
        rows = [r for r in rows_of(pocket) if (r["jokers"], r["after_small_bid"]) == case]
        sections.append(Section(title, text_table([_cells(row, has_casual) for row in rows])))
    return Page("", findings=[_COUNTING, LETTERS], sections=sections, notes=notes)


def _share(chance: float) -> str:
    return "-" if math.isnan(chance) else f"{chance:.0%}"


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
