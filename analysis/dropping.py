"""Dirty Clubs: when should I drop out, and what do the deck and the no-trick penalty change?"""

import clubs_sim as cs
from analysis.page import OPPONENTS, SEED, Page, Row, mean_of, rows, shown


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
    stay, casual = (
        cs.bid_table(rules, hands=page.count(3.5e6), opponents=others, seed=SEED).tables["stay"]
        for others in OPPONENTS
    )
    dropped = [
        each["samples"][~each["stay"]].sum() / each["samples"].sum() for each in (stay, casual)
    ]
    page.say(
        "**Under the standard rules, always stay in, for it never costs a point. If taking no "
        f"trick costs {rules.no_trick_penalty}, drop about {dropped[0]:.0%} of your hands: those "
        "with no bauer and little else.** That is with four players, and `strong` opponents. "
        f"Against `casual` ones, drop about {dropped[1]:.0%}.",
        "The table is for that penalty, against `strong` players. A cell has the verdict, and then "
        "what staying in takes off your score on average, where dropping out takes off nothing. It "
        "can be right to stay though that figure is below zero, because you may also set the "
        "bidder, and if all drop, the bidder gets five tricks. A ? marks a close call.",
    )
    lines: dict[tuple[int, int, int], dict[str, object]] = {}
    for row in stay.query("trumps <= 3 and samples >= 100").to_dict("records"):
        held = row["trumps"], row["bauers"], row["side_aces"]
        line = lines.setdefault(
            held, dict(zip(("trumps", "bauers", "side aces"), held, strict=True))
        )
        verdict = (
            ("stay" if row["stay"] else "**drop**")
            + ("?: " if row["close"] else ": ")
            + shown(row, "points")
        )
        line["against 3 or more" if row["high_bid"] else "against 1 or 2"] = verdict
    page.table(lines.values())

    page.say(
        "## The deck and the penalty",
        "With four `strong` players, the size of the deck changes little. A no-trick penalty makes "
        "many defenders drop out, so bids go higher, and games last longer. `strong` drops a few "
        "more hands than the table above does, as it sees more than those three counts.",
    )
    variants = [cs.DirtyClubs(deck=d, no_trick_penalty=p) for p in (0, 2, 5) for d in (24, 28, 32)]
    page.table(_game(variant, page) for variant in page.some(variants))
    runs = [cs.simulate(each, page.count(2e5), seed=SEED) for each in (cs.DirtyClubs(), rules)]
    with page.figure("scores", "Scores without and with the no-trick penalty") as ax:
        cs.plots.scores(*runs, labels=["no penalty", f"penalty {rules.no_trick_penalty}"], ax=ax)
