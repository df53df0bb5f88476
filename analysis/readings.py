"""How far do these answers move under other readings of the rules, and against other opponents?"""

from dataclasses import replace
from typing import Any

import pandas as pd

import clubs_sim as cs
from analysis.page import SEED, Page, Row, Rules, mean_of

_READINGS: dict[Rules, dict[str, Any]] = {
    cs.DirtyClubs(): {
        "min_bid": 2,
        "dealer_may_match": True,
        "stick_the_dealer": True,
        "bidder_leads": True,
        "set_costs_bid": True,
    },
    cs.Clubs(): {"natural_club_first": True, "second_joker_wins": True, "partners": True},
}
_CARD_HANDS = {"dirty-clubs": 7e5, "clubs": 3e5}


def _changed(card: pd.DataFrame, standard: pd.DataFrame) -> str:
    """The share of hands, seats and bids to beat where a clear row of each card has another bid."""
    keys = list(standard.columns[: standard.columns.get_loc("share")])
    both = card.merge(standard, on=keys, suffixes=("", "_standard"))
    unclear = both[["close", "close_standard", "few_samples", "few_samples_standard"]].any(axis=1)
    weight = (
        both["share"]
        * both["samples_standard"]
        / both.groupby([k for k in keys if k != "to_beat"])["samples_standard"].transform("sum")
    )
    return f"{weight[~unclear & (both['bid'] != both['bid_standard'])].sum() / weight.sum():.0%}"


def _answers(page: Page, rules: Rules, strategy: str) -> tuple[Row, pd.DataFrame]:
    seats = cs.sample(rules, page.count(2e5, 400), seed=SEED, strategies=strategy)
    points = seats.pivot(index="deal", columns="seat", values="points")
    answers = {
        "points a hand": mean_of(points.mean(axis=1)),
        "seat 1 over the dealer": mean_of(points[1] - points[rules.players]),
    }
    if isinstance(rules, cs.DirtyClubs):
        bidders = seats[seats["role"] == "bidder"]
        answers |= {"winning bid": mean_of(bidders["bid"]), "made": mean_of(bidders["made"], True)}
    else:
        shares = seats.groupby("deal")[["natural_club", "contract"]].mean()
        answers |= {
            name.replace("_", " "): mean_of(shares[name], True)
            for name in ("natural_club", "contract")
        }
    card = cs.bid_table(
        rules, strategies=strategy, hands=page.count(_CARD_HANDS[rules.game]), seed=SEED
    )
    return answers, card.tables["bids"]


def study(page: Page) -> None:
    page.say(
        "Four players, all `strong` unless the row names another strategy. The last column is how "
        "often the bid card clearly says something else than the standard one."
    )
    for standard, readings in _READINGS.items():
        cases = {"standard": (standard, "strong")}
        cases |= {
            f"{k}={v}".lower(): (replace(standard, **{k: v}), "strong") for k, v in readings.items()
        }
        cases |= {f"all {strategy}": (standard, strategy) for strategy in ("basic", "random")}
        found = {name: _answers(page, *case) for name, case in cases.items()}
        changes = {name: _changed(card, found["standard"][1]) for name, (_, card) in found.items()}
        most = max(changes, key=lambda name: float(changes[name].rstrip("%")))
        page.say(
            f"## {standard.title}",
            f"The card moves most with {most}: in {changes[most]} of decisions.",
        )
        page.table(
            {"case": name, **answers, "bid changes": changes[name]}
            for name, (answers, _) in found.items()
        )
        strategies = ["strong", "basic", "random"]
        runs = [cs.simulate(standard, page.count(1e5), seed=SEED, strategies=s) for s in strategies]
        with page.figure(standard.game, f"Scores in {standard.title} by strategy") as ax:
            cs.plots.scores(*runs, ax=ax)
