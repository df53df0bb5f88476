"""What does `honest-bids` do to Clubs?"""

import clubs_sim as cs
from analysis.page import OPPONENTS, SEED, Page, Row, is_exact, mean_of, rows, shown

_PENALTIES = [0, 5, 10, 20]
_HOPELESS = 0.05  # a bid that is made less often than this


def _measured(page: Page, rules: cs.Clubs, strategy: str) -> Row:
    seats = cs.sample(rules, page.count(2e5, 400), seed=SEED, strategies=strategy)
    seats["wide"] = ~seats["bid"].map(is_exact).astype(bool)
    usual, made = seats["bid"].mode()[0], seats.groupby("bid", observed=True)["contract"].mean()
    deals = seats.groupby("deal")[["wide", "contract", "natural_club", "points"]].mean()
    [games] = rows(cs.match(rules, strategy, seed=SEED, **page.games(20_000)), "games")
    return {
        "most common bid": usual,
        "that bid is made": f"{made[usual]:.1%}",
        "wide bids": mean_of(deals["wide"], percent=True),
        "hopeless bids": f"{(seats['bid'].map(made).astype(float) < _HOPELESS).mean():.0%}",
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
    before, after = found["strong", "standard"], found["strong", "honest"]
    page.say(
        "**It makes hopeless bids smaller, but does not make them honest.** Among `strong` "
        f"players, bids of five melds or more fall from {before['wide bids']} of all bids to "
        f"{after['wide bids']}. But a player without hope of a natural club still bids only to let "
        f"melds score, most often {after['most common bid']}, which is made "
        f"{after['that bid is made']} of the time. So *hopeless* bids, those that are made under "
        f"{_HOPELESS:.0%} of the time, are {after['hopeless bids']} of all, where they were "
        f"{before['hopeless bids']}. Scores are lower, so a game lasts a little longer.",
        "`casual` players never bid wide, so for them the rule only lowers the scores.",
        "`honest-bids` is a house rule under which each meld that you bid and do not lay costs 10 "
        "points. The table is for four players, who all play in the way that its column says.",
    )
    page.table(
        {"": measure} | {f"`{who}`, {rules}": row[measure] for (who, rules), row in found.items()}
        for measure in found["strong", "standard"]
    )
    page.say("## Other sizes of penalty", "Half the penalty already does most of the work.")
    vary = {"shortfall_penalty": page.some(_PENALTIES)}
    sweep = cs.sweep(cs.Clubs(), vary, page.count(1e5), seed=SEED, **page.games(10_000))
    bids = sweep.tables["bid_success"]
    wide = bids["samples"].mask(bids["bid"].map(is_exact), 0).groupby(bids["shortfall_penalty"])
    shares = wide.sum() / bids.groupby("shortfall_penalty")["samples"].sum()
    page.table([{"penalty": "wide bids"} | {str(n): f"{share:.0%}" for n, share in shares.items()}])
    with page.figure("length", "How long a game lasts, by the size of the penalty") as ax:
        cs.plots.sweep(sweep, "length", ax=ax)
