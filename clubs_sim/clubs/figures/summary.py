"""A Clubs simulation on one screen."""

import pandas as pd

from clubs_sim.display.page import Section, estimate, percent, quantiles, rows_of, text_table
from clubs_sim.stats.tables import Tables

POINTS = "points"


_BIDS_SHOWN = 6
_ONE_OF = {
    "fours": "four of a kind",
    "threes": "three of a kind",
    "pairs": "pair",
    "wilds": "wild card",
}


def findings(tables: Tables) -> list[str]:
    [stalled], lengths = rows_of(tables["outcomes"]), tables["lengths"]
    best = max(rows_of(tables["seats"]), key=lambda row: row["points"])
    usual = max(rows_of(tables["bid_success"]), key=lambda row: row["samples"])
    return [
        f"A hand lasts {lengths['tricks'] @ lengths['p']:.1f} tricks on average; "
        f"{percent(stalled, 'p', 3)} stall.",
        f"Seat {best['seat']} does best: {estimate(best, 'points', 1)} points a hand.",
        f"The usual bid is {usual['bid']}, which earns {estimate(usual, 'points', 1)} points.",
    ]


def sections(tables: Tables) -> list[Section]:
    return [_bids(tables), _melds(tables), _holdings(tables["holding_values"]), _scores(tables)]


def _bids(tables: Tables) -> Section:
    bids, rows = tables["bid_success"], []
    for row in rows_of(bids.nlargest(_BIDS_SHOWN, "samples")):
        by_seat = tables["bid_success_by_seat"].query("bid == @row['bid']").set_index("seat")
        made = by_seat["p_made"].reindex(tables["seats"]["seat"])
        rows.append(
            {
                "bid": row["bid"],
                "share": f"{row['samples'] / bids['samples'].sum():.1%}",
                "made": percent(row, "p_made"),
                POINTS: estimate(row, "points", 1),
                "% made by seat": " ".join(
                    "  -" if pd.isna(p) else f"{100 * p:3.0f}" for p in made
                ),
            }
        )
    return Section("The most common bids", text_table(rows))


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
    return Section("Melds, and what one earns once excess is zeroed", text_table(rows))


def _holdings(values: pd.DataFrame) -> Section:
    rows = [
        {
            "dealt": _ONE_OF[row["holding"]],
            POINTS: estimate(row, "points", 1, "+"),
            "chance of a natural club": percent(row, "p_natural_club", 1, "+"),
        }
        for row in rows_of(values)
    ]
    return Section("What each is worth in place of odd cards", text_table(rows))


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
                "score: 10%, 50%, 90%": ", ".join(
                    map(str, quantiles(scores, "score", 0.1, 0.5, 0.9))
                ),
            }
        )
    return Section("Scores by seat (higher is better)", text_table(rows))
