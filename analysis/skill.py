"""How much is skill?"""

import math

import numpy as np
from scipy.stats import binom

import clubs_sim as cs
from analysis.page import SEED, Page, Row, Rules, rows, shown

_RUNGS = [("basic", "random"), ("strong", "basic"), ("search", "basic"), ("search", "strong")]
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
    games = page.count(_SEARCH_GAMES[rules.game] if one == "search" else 40_000, least=4)
    match = cs.match(
        rules,
        [one] + [others] * (rules.players - 1),
        games=games,
        max_hands=page.count(500, 2),
        seed=SEED,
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
    page.say(
        "One player among three weaker ones, in duplicate games. The last column is how many "
        "ordinary games it takes until, four times in five, the better player has won clearly "
        "more than a fair share."
    )
    for rules in (cs.DirtyClubs(), cs.Clubs()):
        matches, table = zip(*(_rung(page, rules, *rung) for rung in _RUNGS), strict=True)
        page.say(
            f"## {rules.title}",
            f"`strong` wins {table[1]['wins']} of games among `basic` players, where "
            f"{1 / rules.players:.0%} is fair. Games needed to tell: {table[1]['games to tell']}.",
        )
        page.table(table)
        with page.figure(rules.game, f"Final totals of strong among basic in {rules.title}") as ax:
            matches[1].plot_totals(ax=ax)
