"""What does `honest-bids` do to Clubs?"""

import re

import clubs_sim as cs
from analysis.page import OPPONENTS, SEED, Page, Row, mean_of, rows, shown

_PENALTIES = [0, 5, 10, 20]


def _measured(page: Page, rules: cs.Clubs, strategy: str) -> Row:
    seats = cs.sample(rules, page.count(2e5, 400), seed=SEED, strategies=strategy)
    melds_bid = seats["bid"].map(lambda bid: sum(map(int, re.findall(r"\d+", bid)))).astype(int)
    deals = (
        seats.assign(wide=melds_bid > 4)
        .groupby("deal")[["wide", "contract", "natural_club", "points"]]
        .mean()
    )
    size = page.games(20_000)
    [games] = rows(cs.match(rules, strategy, seed=SEED, **size), "games")
    return {
        "most common bid": seats["bid"].mode()[0],
        "bids of five melds or more": mean_of(deals["wide"], percent=True),
        "bids that are made": mean_of(deals["contract"], percent=True),
        "seats with a natural club": mean_of(deals["natural_club"], percent=True),
        "points a hand": mean_of(deals["points"]),
        "hands in a game": shown(games, "hands"),
    }


def study(page: Page) -> None:
    both = {"standard": cs.Clubs(), "honest": cs.Clubs(shortfall_penalty=10)}
    found = {
        (strategy, name): _measured(page, rules, strategy)
        for strategy in OPPONENTS
        for name, rules in both.items()
    }
    page.say("LEAD")
    page.table(
        {"": measure} | {f"`{who}`, {rules}": row[measure] for (who, rules), row in found.items()}
        for measure in found["strong", "standard"]
    )
    size = page.games(10_000)
    sweep = cs.sweep(
        cs.Clubs(), {"shortfall_penalty": _PENALTIES}, page.count(1e5), seed=SEED, **size
    )
    page.say(str(sweep))
    with page.figure("length", "How long a game lasts, by the size of the penalty") as ax:
        cs.plots.sweep(sweep, "length", ax=ax)
