"""How far do these answers move under other readings of the rules, and against other opponents?"""

from dataclasses import replace
from typing import Any

import pandas as pd

import clubs_sim as cs
from analysis.page import OPPONENTS, SEED, Page, Row, Rules, mean_of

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
    return answers, _card(page, rules, strategy, SEED)


def _card(page: Page, rules: Rules, strategy: str, seed: int) -> pd.DataFrame:
    hands = page.count(_CARD_HANDS[rules.game])
    return cs.bid_table(rules, strategies=strategy, hands=hands, seed=seed).tables["bids"]


def _cases(page: Page, standard: Rules) -> list[Row]:
    cases = {"standard": (standard, "strong"), "all `casual`": (standard, "casual")}
    cases["all `basic`"] = standard, "basic"
    for name, value in _READINGS[standard].items():
        cases[f"`{name}={value}`".lower()] = replace(standard, **{name: value}), "strong"
    found = {name: _answers(page, *cases[name]) for name in page.some(list(cases))}
    usual, again = found["standard"][1], _card(page, standard, "strong", SEED + 1)
    return [
        {
            "case": name,
            **answers,
            "bids that change": _changed(again if card is usual else card, usual),
        }
        for name, (answers, card) in found.items()
    ]


def study(page: Page) -> None:
    page.say(
        "**The doubtful rules change little, and who is playing changes more.** Under any one of "
        "the other readings, the bid card stays much the same. `casual` players bid lower than "
        "`strong` ones in Dirty Clubs and are set less, and in Clubs they lay far more natural "
        "clubs. So trust the bid cards more than the averages of a run.",
        "The published rules leave some cases open, and the rule pages mark how we read them. "
        "Each row changes one such reading, or else the players, of whom there are four. The "
        "last column is how often the detailed bid card then clearly says something else. In the "
        "first row, it is for a second card under the standard rules, and so shows what mere "
        "chance does.",
    )
    for standard in _READINGS:
        page.say(f"## {standard.title}")
        page.table(_cases(page, standard))
        runs = [cs.simulate(standard, page.count(1e5), seed=SEED, strategies=s) for s in OPPONENTS]
        with page.figure(standard.game, f"Scores in {standard.title} by strategy") as ax:
            cs.plots.scores(*runs, ax=ax)
