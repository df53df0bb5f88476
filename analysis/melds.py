"""Clubs: what are melds and wild cards worth, and when does a wide bid beat an exact one?"""

import numpy as np

import clubs_sim as cs
from analysis.page import OPPONENTS, SEED, Page, mean_of, rows, shown
from clubs_sim.clubs.kit import Params, View, bid_of


def fixed_bid(view: View, params: Params) -> int:
    return bid_of(int(params[0]), int(params[1]), int(params[2]))


_WIDE, _EXACT = (4, 4, 5), [(0, 0, 1), (1, 0, 1), (0, 1, 1), (1, 1, 1), (2, 0, 1), (0, 0, 2)]
_HOLDINGS = {
    "fours": "four of a kind",
    "threes": "three of a kind",
    "pairs": "a pair",
    "jokers": "a joker",
    "twos": "a two",
}


def _name(bid: tuple[int, ...]) -> str:
    return "{}P{}T{}C".format(*bid)


def _wide_or_exact(page: Page, seat: int, others: str) -> dict[object, dict[str, object]]:
    """All bids play the same deals. The exact one is picked on half, and measured on the rest."""
    hands, bidder, points = page.count(1.5e5, 400), cs.Strategy("fixed", bid=fixed_bid), {}
    for bid in (_WIDE, *_EXACT):
        players = [bidder.with_params(bid) if n == seat else others for n in (1, 2, 3, 4)]
        own = cs.sample(cs.Clubs(), hands, seed=SEED, strategies=players).query("seat == @seat")
        points[_name(bid)] = own["points"]
    held = np.select([own["fours"] > 0, own["threes"] > 0], ["a four", "a three"], "pairs at most")
    joker = np.where(own["jokers"] > 0, "yes", "no")
    table: dict[object, dict[str, object]] = {}
    for (best, has_joker), deals in own.assign(**points).groupby([held, joker]):
        exact = deals[::2][list(map(_name, _EXACT))].mean().idxmax()
        gaps = deals[1::2][_name(_WIDE)] - deals[1::2][exact]
        table[best, has_joker] = {
            "dealt": best,
            "a joker": has_joker,
            "share of hands": f"{len(deals) / hands:.1%}",
            f"among `{others}`": f"{mean_of(gaps)} over {exact}",
        }
    return table


def study(page: Page) -> None:
    run, casual = (
        cs.simulate(cs.Clubs(), page.count(1e6), seed=SEED, strategies=each) for each in OPPONENTS
    )
    worth, theirs = (
        {row["holding"]: row for row in rows(r, "holding_values")} for r in (run, casual)
    )
    page.say(
        f"**A joker is worth about {worth['jokers']['points']:.0f} points, and a two only "
        f"{worth['twos']['points']:.0f}. Four of a kind is worth {worth['fours']['points']:.0f}. "
        "Bid exactly if you hold four of a kind, or a joker in an early seat; otherwise bid "
        f"wide.** Among `casual` players a joker is worth {theirs['jokers']['points']:.0f}, and "
        "an exact bid with one pays more.",
        "## What the cards are worth",
        "The table gives the points that one more of each adds to a hand, in place of odd cards. "
        "All four players play alike.",
    )
    page.table(
        {"dealt": words, "among `strong`": shown(worth[name], "points")}
        | {"among `casual`": shown(theirs[name], "points")}
        for name, words in _HOLDINGS.items()
    )
    page.say(
        "A two is worth less to `casual`, whose small bids leave little room for wild melds.",
        "## What melds earn",
        "These are averages among `strong` players. A meld beyond its owner's bid earns nothing. "
        "Wild clubs earn more than natural ones only because they are more often of high ranks, "
        "and the bonuses that a natural club brings are not counted here.",
    )
    page.table(
        {"meld": row["kind"], "laid per seat": shown(row, "per_seat"), "earns": shown(row, "value")}
        for row in rows(run, "meld_kinds")
    )
    with page.figure("values", "What a meld earns, by rank and kind") as ax:
        run.plot_meld_values(ax=ax)
    page.say(
        "## Wide or exact",
        f"An exact bid is meant to be made. The wide bid `{_name(_WIDE)}` is not, but lets every "
        "meld count. Here one seat makes each bid in turn on the same deals, and `strong` plays "
        "toward it. The figures are the points that the wide bid gains over the best exact one, so "
        "below zero, bid exactly. Without a four or a joker, that exact bid is itself a long shot "
        "that lets several melds count. The likelier one on [the pocket card](bids.md) gives up "
        "more.",
    )
    for seat in page.some((1, 4), 1):
        page.say(f"In seat {seat}:")
        strong, others = (_wide_or_exact(page, seat, each) for each in OPPONENTS)
        page.table(row | others[hand] for hand, row in strong.items())
