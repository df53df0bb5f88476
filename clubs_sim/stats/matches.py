"""The tables of matches and whole games. In a match, a group of rotations is one sample."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clubs_sim.stats.intervals import Doubles, Estimate, plain_mean, ratio, share
from clubs_sim.stats.tables import Histogram, Tables, frame
from clubs_sim.stats.tallies import Tallies


def match_tables(
    tallies: Mapping[str, Histogram], strategies: Sequence[str], whole_games: bool
) -> Tables:
    players = len(strategies)
    products = np.zeros((2 + 2 * players,) * 2)
    for cell, total in tallies["products"].items():
        products[cell] = total
    pick = np.eye(len(products))
    games, hands, points, wins = (
        players * pick[0],
        pick[1],
        pick[2 : 2 + players],
        pick[2 + players :],
    )
    first, second = np.array(list(combinations(range(players), 2))).T
    names = np.array(strategies, object)

    standings = {"player": np.arange(players) + 1, "strategy": names}
    standings |= ratio(products, points, hands).columns("points")
    gaps = {"player": first + 1, "against": second + 1}
    gaps |= _settled(ratio(products, points[first] - points[second], hands), "points")
    if not whole_games:
        others = {"scores": frame(tallies["scores"], ["player", "score"])}
    else:
        shares, few = _win_shares(products, wins, games)
        standings |= shares.columns("p_win")
        paired = ratio(products, wins[first] - wins[second], games)
        widest = (
            paired.value,
            shares.low[first] - shares.high[second],
            shares.high[first] - shares.low[second],
        )
        gaps |= _settled(Estimate(*np.where(few[first] & few[second], widest, paired)), "p_win")
        others = _game_tables(tallies, ratio(products, hands[None], games))
    return {"standings": pd.DataFrame(standings), "differences": pd.DataFrame(gaps), **others}


def _settled(gap: Estimate, name: str) -> dict[str, NDArray[np.generic]]:
    return gap.columns(name) | {f"{name}_settled": (gap.low > 0) | (gap.high < 0)}


@np.errstate(invalid="ignore")
def _win_shares(
    products: Doubles, wins: Doubles, games: Doubles
) -> tuple[Estimate, NDArray[np.bool_]]:
    """Where wins or losses are few, the groups show too little spread, and Wilson takes over."""
    paired, won, played = ratio(products, wins, games), wins @ products[0], games @ products[0]
    cautious = share(won, played, played / products[0, 0])
    few = (np.minimum(won, played - won) < 30) | (products[0, 0] < 30)
    return Estimate(*np.where(few, cautious, paired)), few


def _game_tables(tallies: Mapping[str, Histogram], length: Estimate) -> Tables:
    lengths = frame(tallies["lengths"], ["finished", "hands"])
    games, unfinished = lengths["count"].sum(), lengths["count"][lengths["finished"] == 0].sum()
    summary = {"games": [games], "unfinished": [unfinished], **length.columns("hands")}
    return {
        "games": pd.DataFrame(summary),
        "lengths": lengths.groupby("hands", as_index=False)[["count"]].sum(),
        "totals": frame(tallies["totals"], ["player", "total"]),
    }


def starting_tables(tallies: Tallies, players: int) -> Tables:
    """Of games that all began with the players in the same seats."""
    lengths = frame(tallies["lengths"], ["finished", "hands"])
    counts, hands, wins = lengths["count"], lengths["hands"], tallies.array("wins", players + 1)[1:]
    games = int(counts.sum())
    length = plain_mean(games, counts @ hands, counts @ hands**2)
    seats = {"seat": np.arange(players) + 1, "count": wins.astype(np.int64), "samples": games}
    summary = {"games": [games], "unfinished": [int(counts[lengths["finished"] == 0].sum())]}
    return {
        "starting_seats": pd.DataFrame(seats | share(wins, games).columns("p_win")),
        "games": pd.DataFrame(summary | length.columns("hands")),
    }
