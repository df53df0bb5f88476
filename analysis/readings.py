"""How far do these answers move under other readings of the rules, and against other opponents?"""

from dataclasses import replace
from typing import Any

import pandas as pd

import clubs_sim as cs
from analysis.page import CARD_HANDS, OPPONENTS, SEED, Page, Row, Rules, is_exact, mean_of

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


def _changed(card: pd.DataFrame, standard: pd.DataFrame, rules: Rules) -> str:
    """The share of hands to which two pocket cards give another limit, or another kind of bid."""
    if isinstance(rules, cs.DirtyClubs):
        ours, usual = (c["limit"].mask(c["limit"] < rules.min_bid, 0) for c in (card, standard))
    else:
        ours, usual = (c["bid"].map(is_exact) for c in (card, standard))
    return f"{card['share'][ours != usual].sum():.0%}"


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
    hands = page.count(CARD_HANDS[rules.game])
    return cs.bid_table(rules, strategies=strategy, hands=hands, seed=seed).tables["pocket"]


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
            "hands that change": _changed(again if card is usual else card, usual, cases[name][0]),
        }
        for name, (answers, card) in found.items()
    ]


def study(page: Page) -> None:
    page.say(
        "**Other readings move the averages little, but several change what to bid. So make a bid "
        "card for your own rules.** That matters most if the bidder leads, if a failed bid costs "
        "its number, if the second joker wins, and above all with partners, which is another game.",
        "Who is playing moves the averages more. `casual` players bid lower than `strong` ones in "
        "Dirty Clubs and are set less, and the card against them differs somewhat. In Clubs they "
        "lay far more natural clubs, and the card against them has more exact bids.",
        "The published rules leave some cases open, and the rule pages mark how we read them. "
        "Each row changes one such reading, or else the players, of whom there are four. The "
        "last column is the share of hands on which the pocket card then changes: to another limit "
        "in Dirty Clubs, or between an exact and a wide bid in Clubs. In the first row, it is for "
        "a second card under the standard rules, and so shows what mere chance does. One "
        "cell of a card can hold nearly a fifth of all hands.",
    )
    for standard in _READINGS:
        page.say(f"## {standard.title}")
        page.table(_cases(page, standard))
        runs = [cs.simulate(standard, page.count(1e5), seed=SEED, strategies=s) for s in OPPONENTS]
        with page.figure(standard.game, f"Scores in {standard.title} by strategy") as ax:
            cs.plots.scores(*runs, ax=ax)
