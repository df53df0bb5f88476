"""Which seat is best, and by how much?"""

import clubs_sim as cs
from analysis.page import OPPONENTS, SEED, TABLES, Page, Row, Rules, mean_of, name_of, rows, shown


def _points(page: Page, rules: Rules, strategy: str) -> Row:
    hands = cs.sample(rules, page.count(3e5), seed=SEED, strategies=strategy)
    points = hands.pivot(index="deal", columns="seat", values="points")
    return {"table": name_of(rules)} | {f"seat {seat}": mean_of(points[seat]) for seat in points}


def _wins(page: Page, rules: Rules, strategy: str) -> list[Row]:
    games = page.games(1e5)
    return rows(cs.odds(rules, strategies=strategy, seed=SEED, **games), "odds")


def study(page: Page) -> None:
    page.say(
        "**For one hand, seat 1 is usually the best.** It is on the dealer's left, so it bids "
        "first and leads first. Over a whole game that mostly evens out, because the deal moves "
        "round. Among `casual` players the same holds, and the seats differ more.",
        "This is the share of four-player games won from each seat of the first hand. In Clubs, "
        "seat 2 is the best start, because it is seat 1 in the next hand, when seat 1 has become "
        "the dealer.",
    )
    page.table(
        {"table": f"{rules.title}, all `{strategy}`"}
        | {f"seat {row['seat']}": shown(row, "p_win") for row in _wins(page, rules, strategy)}
        for rules in (cs.DirtyClubs(), cs.Clubs())
        for strategy in OPPONENTS
    )
    page.say(
        "The next two tables give each seat's average points in one hand. In Dirty Clubs, those "
        "come off its score."
    )
    for strategy in OPPONENTS:
        page.say(f"## Among `{strategy}` players")
        page.table(_points(page, rules, strategy) for rules in page.some(TABLES, 1))
    page.say("## The scores of each seat")
    for rules in (cs.DirtyClubs(), cs.Clubs()):
        with page.figure(rules.game, f"Scores by seat in {rules.title}") as ax:
            cs.simulate(rules, page.count(3e5), seed=SEED).plot_scores(ax=ax)
