"""How much is skill?"""

import math

import numpy as np
from scipy.stats import binom

import clubs_sim as cs
from analysis.page import Page, Row, Rules, rows, shown

_RUNGS = [("strong", "casual"), ("casual", "basic"), ("basic", "random"), ("search", "strong")]
_GAMES, _LADDER_SEED = 30_000, 2**50  # as in the manual, so that the two pages agree
_SEARCH_GAMES = {"dirty-clubs": 400, "clubs": 80}


def games_to_tell(won: float, fair: float) -> float:
    """Ordinary games until the better player shows at the 5% level, four times in five."""
    few = np.arange(1, 200)  # too few for the normal approximation
    enough = np.asarray(binom.sf(binom.isf(0.025, few, fair), few, won)) >= 0.8
    if enough.any():
        return float(few[enough.argmax()])
    spread = 1.96 * math.sqrt(fair * (1 - fair)) + 0.84 * math.sqrt(won * (1 - won))
    return (spread / (won - fair)) ** 2 if won > fair else math.inf


def _rung(page: Page, rules: Rules, one: str, others: str) -> tuple[cs.Match, Row]:
    games = page.count(_SEARCH_GAMES[rules.game] if one == "search" else _GAMES, least=4)
    match = cs.match(
        rules,
        [one] + [others] * (rules.players - 1),
        games=games,
        max_hands=page.count(500, 2),
        seed=_LADDER_SEED,
    )
    standing, gap, fair = (
        rows(match, "standings")[0],
        rows(match, "differences")[0],
        1 / rules.players,
    )
    clear = standing["p_win_low"] > fair
    bound = games_to_tell(min(standing["p_win_high"], 1), fair)
    return match, {
        "one": one,
        "among three": others,
        "games": f"{games:,}",
        "wins": shown(standing, "p_win"),
        "lead in points a hand": shown(gap, "points"),
        "games to tell": f"{math.ceil(games_to_tell(standing['p_win'], fair)):,}"
        if clear
        else f"over {bound:,.0f}",
    }


def study(page: Page) -> None:
    dirty, clubs = (
        [_rung(page, rules, *rung) for rung in page.some(_RUNGS)]
        for rules in (cs.DirtyClubs(), cs.Clubs())
    )
    page.say(
        "**Dirty Clubs is mostly luck over an evening, and Clubs is mostly skill.** Among three "
        f"`casual` players, it takes a `strong` one {dirty[0][1]['games to tell']} games of Dirty "
        f"Clubs to show that it is better, and {clubs[0][1]['games to tell']} of Clubs.",
        "Each row seats one player among three others, where 25% of the games is a fair share. The "
        "last column is how many games it takes until, four times in five, the one has won clearly "
        'more than that. Where it says "over", too few games were played to show a lead.',
        "In Dirty Clubs, points a hand tell only part of it. The better player wins more auctions, "
        "so its scores swing more, and that too helps it to be first of four.",
    )
    for rungs in (dirty, clubs):
        match = rungs[0][0]
        page.say(f"## {match.rules.title}")
        page.table(row for _, row in rungs)
        with page.figure(match.rules.game, "Final totals of strong among casual") as ax:
            match.plot_totals(ax=ax)
