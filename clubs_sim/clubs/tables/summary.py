"""A Clubs simulation on one screen."""

import re

import pandas as pd

from clubs_sim.display.page import Section, estimate, percent, quantiles, rows_of, text_table
from clubs_sim.model.tabulation import BY_SEAT_NOTE, is_usual, made_by_seat
from clubs_sim.stats.tables import Tables

POINTS = "points"

_BIDS_SHOWN = 6
_MOST_MEANT = 4  # melds, in a bid that a player hopes to make
_WHY_WIDE = (
    "It is hardly ever made, and is not meant to be: only the melds that you bid can score, so a "
    "large bid gives up the contract bonus to let every meld count."
)
_ONE_OF = {
    "fours": "four of a kind",
    "threes": "three of a kind",
    "pairs": "pair",
    "wilds": "wild card",
    "twos": "deuce (a 2)",
    "jokers": "joker",
}


def findings(tables: Tables) -> list[str]:
    [stalled], lengths = rows_of(tables["outcomes"]), tables["lengths"]
    best = max(rows_of(tables["seats"]), key=lambda row: row["points"])
    usual = max(rows_of(tables["bid_success"]), key=lambda row: row["samples"])
    stalls = (
        f"; {percent(stalled, 'p', 3)} of hands reach the limit on tricks"
        if stalled["p"] > 0
        else ""
    )
    return [
        f"A hand lasts {lengths['tricks'] @ lengths['p']:.1f} tricks on average{stalls}.",
        f"Seat {best['seat']} does best: {estimate(best, 'points', 1)} points a hand.",
        "A bid counts pairs (P), tresses of three cards (T) and clubs of four (C).",
        f"The most common bid is {usual['bid']}, worth {estimate(usual, 'points', 1)} points.",
        *([_WHY_WIDE] if usual["p_made"] < 0.01 and _is_wide(usual["bid"]) else []),
    ]


def _is_wide(name: str) -> bool:
    return sum(map(int, re.findall(r"\d+", name))) > _MOST_MEANT


def sections(tables: Tables) -> list[Section]:
    return [_bids(tables), _melds(tables), _holdings(tables["holding_values"]), _scores(tables)]


def _bids(tables: Tables) -> Section:
    bids = tables["bid_success"]
    rows = [
        {
            "bid": row["bid"],
            "share": f"{row['samples'] / bids['samples'].sum():.1%}",
            "made": percent(row, "p_made"),
            POINTS: estimate(row, "points", 1),
            **made_by_seat(tables, row["bid"]),
        }
        for row in rows_of(bids[is_usual(bids["samples"])].nlargest(_BIDS_SHOWN, "samples"))
    ]
    note = BY_SEAT_NOTE
    return Section(
        "The usual bids: how common they are, and how often they succeed", text_table(rows), note
    )


def _melds(tables: Tables) -> Section:
    values, rows = tables["meld_values"], []
    for row in rows_of(tables["meld_kinds"]):
        of_kind = values[values["kind"] == row["kind"]]
        earned = {}
        for title, ranks in (("3-9", "3456789"), ("T Q K", "TQK"), ("J A", "JA")):
            some = of_kind[of_kind["rank"].isin(list(ranks))]
            earned[title] = (
                f"{some['value'] @ some['count'] / some['count'].sum():.1f}" if len(some) else "-"
            )
        laid = estimate(row, "per_seat", 3)
        rows.append(
            {
                "meld": row["kind"],
                "laid per seat": laid,
                "earns": estimate(row, "value", 1),
                **earned,
            }
        )
    note = (
        "These are averages, in which a meld beyond its owner's bid earns nothing. The kinds "
        "differ in all partly because they are laid in different ranks."
    )
    return Section("What a meld earns, in all and by its rank", text_table(rows), note)


def _holdings(values: pd.DataFrame) -> Section:
    rows = [
        {
            "dealt": _ONE_OF[row["holding"]],
            POINTS: estimate(row, "points", 1, "+"),
            "chance of a natural club": percent(row, "p_natural_club", 1, "+"),
        }
        for row in rows_of(values)
        if row["holding"] != "wilds" or "jokers" not in set(values["holding"])
    ]
    return Section(
        "What it is worth to be dealt one more, in place of unmatched cards", text_table(rows)
    )


def _scores(tables: Tables) -> Section:
    rows = []
    for row in rows_of(tables["seats"]):
        scores = tables["scores"].query("seat == @row['seat']")
        rows.append(
            {
                "seat": row["seat"],
                POINTS: estimate(row, "points", 1),
                "natural club": percent(row, "p_natural_club"),
                "out": percent(row, "p_out"),
                "poor, middling, good score": ", ".join(
                    map(str, quantiles(scores, "score", 0.1, 0.5, 0.9))
                ),
            }
        )
    note = "One score in ten is below the poor one, and one in ten above the good one."
    return Section("Scores by seat (higher is better)", text_table(rows), note)
