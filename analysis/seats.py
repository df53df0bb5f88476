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
    for rules in (cs.DirtyClubs(), cs.Clubs()):
        strong, casual = (_wins(page, rules, strategy) for strategy in OPPONENTS)
        best, theirs = (max(wins, key=lambda row: row["p_win"]) for wins in (strong, casual))
        page.say(
            f"**In four-player {rules.title}, it is best to start in seat {best['seat']}.** Among "
            f"`strong` players that seat wins {shown(best, 'p_win')} of games, where 25% is a fair "
            f"share. Among `casual` players, seat {theirs['seat']} does best, with "
            f"{shown(theirs, 'p_win')}."
        )
    page.say(
        "Seat 1 is on the dealer's left, so it bids first and leads first. A seat matters much "
        "more to one hand than to a game, because the deal moves round. The tables below give "
        "each seat's average points in a hand. In Dirty Clubs those come off its score."
    )
    for strategy in OPPONENTS:
        page.say(f"## Among `{strategy}` players")
        page.table(_points(page, rules, strategy) for rules in TABLES)
    page.say("## The scores of each seat")
    for rules in (cs.DirtyClubs(), cs.Clubs()):
        with page.figure(rules.game, f"Scores by seat in {rules.title}") as ax:
            cs.simulate(rules, page.count(3e5), seed=SEED).plot_scores(ax=ax)
