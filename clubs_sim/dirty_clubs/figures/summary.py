"""A Dirty Clubs simulation on one screen."""

import pandas as pd

from clubs_sim.display.page import Section, estimate, percent, rows_of, text_table
from clubs_sim.stats.tables import Tables

POINTS = "off your score"


_RARE_SHARE = 0.004


def findings(tables: Tables) -> list[str]:
    kinds = {row["outcome"]: percent(row, "p") for row in rows_of(tables["outcomes"])}
    best = max(rows_of(tables["seats"]), key=lambda row: row["points"])
    found = [
        "Hands: {dirty} dirty, {void} void, {walkover} walkovers.".format_map(kinds),
        f"Seat {best['seat']} does best: {estimate(best, 'points')} off its score a hand.",
    ]
    if bids := rows_of(tables["bid_success"]):
        usual = max(bids, key=lambda row: row["samples"])
        found.append(
            f"The auction is most often won at {usual['bid']}, "
            f"and that bid is made {percent(usual, 'p_made')} of the time."
        )
    return found


def sections(tables: Tables) -> list[Section]:
    return [_bids(tables), _tricks(tables["trick_odds"]), _scores(tables)]


def _bids(tables: Tables) -> Section:
    rows = []
    for row in rows_of(tables["bid_success"]):
        by_seat = tables["bid_success_by_seat"].query("bid == @row['bid']").set_index("seat")
        made = by_seat["p_made"].reindex(tables["seats"]["seat"])
        rows.append(
            {
                "bid": row["bid"],
                "hands": f"{row['samples']:,}",
                "made": percent(row, "p_made"),
                POINTS: estimate(row, "points"),
                "% made by seat": " ".join(
                    "  -" if pd.isna(p) else f"{100 * p:3.0f}" for p in made
                ),
            }
        )
    return Section("Winning bids", text_table(rows))


def _tricks(odds: pd.DataFrame) -> Section:
    rows = []
    in_role = odds.groupby("role")["count"].transform("sum")
    for (role, trumps), group in odds[odds["samples"] >= _RARE_SHARE * in_role].groupby(
        ["role", "trumps"]
    ):
        margin = max((group["p_high"] - group["p"]).max(), (group["p"] - group["p_low"]).max())
        chances = {f"{row['tricks']}": f"{100 * row['p']:.1f}" for row in rows_of(group)}
        rows.append({"role": role, "trumps": trumps, **chances, "±": f"{100 * margin + 0.05:.1f}"})
    return Section(
        "Chance of taking 0 to 5 tricks, in %", text_table(rows), "Rare holdings are left out."
    )


def _scores(tables: Tables) -> Section:
    chances = tables["scores"].pivot_table(index="seat", columns="score", values="p", fill_value=0)
    rows = [
        {
            "seat": row["seat"],
            POINTS: estimate(row, "points"),
            **{f"{score:+}".replace("+0", "0"): f"{100 * p:.1f}" for score, p in by_score.items()},
        }
        for row, by_score in zip(rows_of(tables["seats"]), rows_of(chances), strict=True)
    ]
    return Section("Scores by seat, in % (lower is better)", text_table(rows))
