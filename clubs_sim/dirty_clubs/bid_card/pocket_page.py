"""The pocket card of Dirty Clubs in words, for a player who knows only the rules."""

import pandas as pd

from clubs_sim.dirty_clubs.bid_card.pocket import LIMITS, MOST_ACES, NEAR_THE_END, WELL_AHEAD
from clubs_sim.dirty_clubs.bid_card.staying import HIGH_BID, NEVER
from clubs_sim.dirty_clubs.rules import HAND_SIZE, DirtyClubs
from clubs_sim.display.page import Page, Row, Section, rows_of, text_table
from clubs_sim.stats.tables import Tables

RULE_WORDS = {
    "deck": "a deck of {} cards",
    "start_score": "everyone starts on {}",
    "set_penalty": "a failed bid costs {}",
    "set_costs_bid": "a failed bid costs the number bid",
    "no_trick_penalty": "staying in for no trick costs {}",
    "min_bid": "the lowest bid is {}",
    "dealer_may_match": "the dealer may match the highest bid",
    "stick_the_dealer": "the dealer must bid if all others pass",
    "bidder_leads": "the bidder leads",
    "drop_out": "nobody may drop out",
    "called_clubs_dirty": "nobody may drop out when clubs are named",
}
CHOOSING_TRUMP = (
    "Your suit is the one that would give you most trumps. Its jack is the right bauer, and the "
    "other jack of its colour is the left bauer, which counts as a trump too. Side aces are those "
    "of other suits. Between equal suits, take the one with the better bauers, then more side "
    "aces, then the higher top card."
)

_ACES = "no side ace", "1 side ace", "2 or more"


def bauers_text(row: Row) -> str:
    one = "right bauer" if row["right_bauer"] else "left bauer"
    return ("no bauer", one, "both bauers")[int(row["bauers"])]


def page(rules: DirtyClubs, tables: Tables) -> Page:
    notes = [_opening(rules, tables["openings"]), *_marks(rules, tables["pocket"])]
    limits = _limits(tables["pocket"], notes)
    if "stay_grid" in tables:
        return Page("", findings=[CHOOSING_TRUMP], sections=[limits, _staying(tables["stay_grid"])])
    stay = ["Always stay in: it costs nothing."] * rules.drop_out
    return Page("", findings=[CHOOSING_TRUMP], sections=[limits], notes=stay)


def _limits(pocket: pd.DataFrame, lines: list[str]) -> Section:
    cells: dict[str, dict[str, str]] = {}
    shades: dict[str, dict[str, float]] = {}
    for row in rows_of(pocket):
        held, aces = f"{row['trumps']} trumps, {bauers_text(row)}", _ACES[row["side_aces"]]
        text = str(row["limit"] or "pass") + "+" * (row["limit_when_pressed"] > row["limit"])
        text += "-" * (row["limit_when_ahead"] < row["limit"]) + "!" * row["bluff"]
        text += f" ({row['casual_limit'] or 'pass'})" * (row["casual_limit"] != row["limit"])
        cells.setdefault(held, {"in your suit": held})[aces] = text
        shades.setdefault(held, {})[aces] = row["limit"] / HAND_SIZE
    notes = ["The number is your limit. If you would have to bid more than that, pass.", *lines]
    if pocket["bluff"].any():
        notes.append("! is a bluff: bidding that much works only if all drop.")
    if (pocket["casual_limit"] != pocket["limit"]).any():
        notes.append("Against casual players, who play as people do, use the limit in brackets.")
    table = text_table(list(cells.values()))[["in your suit", *_ACES[: MOST_ACES + 1]]]
    return Section("How high you may go", table, "\n".join(notes), pd.DataFrame(shades.values()))


def _opening_words(openings: dict[int, int]) -> str:
    if set(openings.values()) == {min(openings)}:
        return "bid the least that you may"
    if all(limit == opening for limit, opening in openings.items()):
        return "bid your limit at once"
    parts = []
    for opening in dict.fromkeys(openings.values()):
        limits = [str(limit) for limit in openings if openings[limit] == opening]
        parts.append(f"{opening} with a limit of {' or '.join(limits)}")
    return f"open {', '.join(parts[:-1])} and {parts[-1]}, and bid more only to top another bid"


def _opening(rules: DirtyClubs, table: pd.DataFrame) -> str:
    rows = rows_of(table[table["limit"] >= rules.min_bid])
    usual, dealers = (
        _opening_words({row["limit"]: row[column] for row in rows})
        for column in ("opening", "dealers_opening")
    )
    return f"Otherwise {usual}." + f" As dealer, {dealers}." * (dealers != usual)


def _marks(rules: DirtyClubs, pocket: pd.DataFrame) -> list[str]:
    behind = (
        "From behind: a + raises your limit by one if someone who is ahead of you has "
        f"{NEAR_THE_END} points or fewer left."
    )
    leading = " It also does so on the dealer's left, where you lead the first trick."
    ahead = (
        f"From ahead: if you lead everyone by {WELL_AHEAD} points or more, a - lowers your limit "
        "by one, and a + never counts."
    )
    is_marked = any(pocket[list(LIMITS)].nunique(axis=1) > 1)
    return [behind + leading * (not rules.bidder_leads), ahead] * is_marked


def _staying(grid: pd.DataFrame) -> Section:
    verdicts = {0: "stay", 1: "only with a side ace", 2: "only with 2 side aces", NEVER: "drop"}
    rows: dict[str, dict[str, str]] = {}
    for row in rows_of(grid):
        held = row["holding"]
        bid = f"against {HIGH_BID} or more" if row["high_bid"] else "against a lower bid"
        rows.setdefault(held, {"in the bidder's suit": held})[bid] = verdicts[row["side_aces"]]
    return Section("Stay or drop", text_table(list(rows.values())))
