"""Dirty Clubs: when should I drop out, and what do the deck and the no-trick penalty change?"""

import clubs_sim as cs
from analysis.page import SEED, Page, Row, mean_of, rows, shown


def _game(rules: cs.DirtyClubs, page: Page) -> Row:
    seats = cs.sample(rules, page.count(2e5, 400), seed=SEED)
    bidders = seats[seats["role"] == "bidder"]
    asked = seats[seats["role"].isin(["defender", "dropped"])]
    [games] = rows(cs.match(rules, games=page.count(8000), seed=SEED), "games")
    return {
        "deck": rules.deck,
        "no-trick penalty": rules.no_trick_penalty,
        "winning bid": mean_of(bidders["bid"]),
        "made": mean_of(bidders["made"], percent=True),
        "defenders who drop": mean_of(
            asked["role"].eq("dropped").groupby(asked["deal"]).mean(), True
        ),
        "points a hand": mean_of(seats.groupby("deal")["points"].mean()),
        "hands in a game": shown(games, "hands"),
    }


def study(page: Page) -> None:
    rules = cs.DirtyClubs(no_trick_penalty=5)
    stay = cs.bid_table(rules, hands=page.count(3.5e6), seed=SEED).tables["stay"]
    dropped = stay["samples"][~stay["stay"]].sum() / stay["samples"].sum()
    page.say(
        "Without a no-trick penalty, staying never costs a point, so stay. With the published "
        f"penalty of {rules.no_trick_penalty} and four players, drop {dropped:.0%} of your hands. "
        "The table gives what staying takes off your score; dropping gives 0. The verdict "
        "goes by the chance of winning, so it also counts what the bidder loses, and ? is close."
    )
    lines: dict[tuple[int, int, int], dict[str, object]] = {}
    for row in stay.query("trumps <= 3 and samples >= 100").to_dict("records"):
        held = row["trumps"], row["bauers"], row["side_aces"]
        line = lines.setdefault(
            held, dict(zip(("trumps", "bauers", "side aces"), held, strict=True))
        )
        verdict = (
            f"{'stay' if row['stay'] else '**drop**'}{'?' * row['close']}: {shown(row, 'points')}"
        )
        line["against 3 or more" if row["high_bid"] else "against 1 or 2"] = verdict
    page.table(lines.values())

    page.say("## The deck and the penalty", "Four `strong` players.")
    variants = [cs.DirtyClubs(deck=d, no_trick_penalty=p) for p in (0, 2, 5) for d in (24, 28, 32)]
    page.table(_game(variant, page) for variant in variants)
    runs = [cs.simulate(each, page.count(2e5), seed=SEED) for each in (cs.DirtyClubs(), rules)]
    with page.figure("scores", "Scores without and with the no-trick penalty") as ax:
        cs.plots.scores(*runs, labels=["no penalty", f"penalty {rules.no_trick_penalty}"], ax=ax)
