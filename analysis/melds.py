"""Clubs: what are melds and wild cards worth, and when does a wide bid beat an exact one?"""

import numpy as np

import clubs_sim as cs
from analysis.page import SEED, Page, mean_of, rows, shown
from clubs_sim.clubs.kit import Params, View, bid_of


def fixed_bid(view: View, params: Params) -> int:
    return bid_of(int(params[0]), int(params[1]), int(params[2]))


_WIDE, _EXACT = (4, 4, 5), [(0, 0, 1), (1, 0, 1), (0, 1, 1), (1, 1, 1), (2, 0, 1), (0, 0, 2)]


def _name(bid: tuple[int, ...]) -> str:
    return "{}P{}T{}C".format(*bid)


def _wide_or_exact(page: Page, seat: int) -> None:
    """All bids play the same deals. The exact one is picked on half, and measured on the rest."""
    hands, bidder, points = page.count(2e5, 400), cs.Strategy("fixed", bid=fixed_bid), {}
    for bid in (_WIDE, *_EXACT):
        players = [bidder.with_params(bid) if n == seat else "strong" for n in (1, 2, 3, 4)]
        own = cs.sample(cs.Clubs(), hands, seed=SEED, strategies=players).query("seat == @seat")
        points[_name(bid)] = own["points"]
    held = np.select([own["fours"] > 0, own["threes"] > 0], ["a four", "a three"], "pairs at most")
    table = []
    for (best, wilds), deals in own.assign(**points).groupby([held, own["wilds"].clip(upper=2)]):
        exact = deals[::2][list(map(_name, _EXACT))].mean().idxmax()
        gaps = deals[1::2][_name(_WIDE)] - deals[1::2][exact]
        table.append(
            {
                "dealt": best,
                "wild cards": f"{wilds}{'+' * (wilds == 2)}",
                "of hands": f"{len(deals) / hands:.1%}",
                "best exact bid": exact,
                "wide bid gains": mean_of(gaps),
                "so bid": "wide" if gaps.mean() > 0 else "exact",
            }
        )
    page.say(f"Seat {seat}:")
    page.table(table)


def study(page: Page) -> None:
    run = cs.simulate(cs.Clubs(), page.count(1e6), seed=SEED)
    worth = {row["holding"]: row for row in rows(run, "holding_values")}
    page.say(
        f"Among four `strong` players, a dealt four of a kind is worth "
        f"{shown(worth['fours'], 'points')} "
        f"points more than odd cards, a three {shown(worth['threes'], 'points')}, a pair "
        f"{shown(worth['pairs'], 'points')} and a wild card {shown(worth['wilds'], 'points')}."
    )
    page.table(
        {"meld": row["kind"], "laid per seat": shown(row, "per_seat"), "earns": shown(row, "value")}
        for row in rows(run, "meld_kinds")
    )
    with page.figure("values", "What a meld earns, by rank and kind") as ax:
        run.plot_meld_values(ax=ax)
    page.say(
        "## Wide or exact", f"The wide bid is `{_name(_WIDE)}`. `strong` plays toward each bid."
    )
    for seat in (1, 4):
        _wide_or_exact(page, seat)
