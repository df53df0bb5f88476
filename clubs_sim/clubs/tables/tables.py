"""The tables of a Clubs simulation."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from clubs_sim.cards.notation import rank_text
from clubs_sim.cards.sets import rank_cards
from clubs_sim.clubs.play.bids import LEGAL_BIDS
from clubs_sim.clubs.play.notation import bid_name
from clubs_sim.clubs.play.scoring import card_value, points_range
from clubs_sim.clubs.rules import Clubs
from clubs_sim.clubs.tables.tallies import APART, AXES, HOLDINGS, SCORE_OFFSET, SUMS
from clubs_sim.stats.intervals import bounded_mean, effects, share
from clubs_sim.stats.tables import Tables, distribution, frame, means, shares, sums, with_moments
from clubs_sim.stats.tallies import Tallies

KINDS = ("pair", "tres", "wild club", "natural club", "eight for ten")

_KIND_BY_DIGIT = {2: 0, 3: 1, 11: 1, 12: 2, 4: 3}
_OWNERS = (2, 2, 2, 1, 1)  # how many seats can hold such a meld of one rank in one hand
_CHANCES = {"p_made": "made", "p_natural_club": "natural_club"}


def tables(rules: Clubs, tallies: Tallies, hands: int) -> Tables:
    scores, melds, lengths = (
        frame(tallies[n], list(AXES[n])) for n in ("scores", "melds", "lengths")
    )
    bids, dealt, apart = (
        sums(tallies[n], list(AXES[n])[:-1], SUMS) for n in ("bids", "holdings", "apart")
    )
    holdings, values = _holdings(dealt, HOLDINGS, rules), _holding_values(dealt, HOLDINGS, rules)
    if len(apart):
        holdings = pd.concat([holdings, _holdings(apart, APART[-2:], rules)], ignore_index=True)
        values = pd.concat([values, _holding_values(apart, APART, rules)[-2:]], ignore_index=True)
    scores["score"] -= SCORE_OFFSET
    by_bid = frame(tallies["bid_scores"], list(AXES["bid_scores"]))
    by_bid = by_bid.assign(score=5 * by_bid["fives"] - SCORE_OFFSET, company=rules.players)
    limits, seat_hands = points_range(rules), hands * rules.players
    melds = _named_melds(melds)
    stalled = int(lengths["count"][lengths["stalled"] == 1].sum())
    return {
        "bid_success": _named_bids(means(bids, ["bid"], limits, _CHANCES, "company")),
        "bid_success_by_seat": _named_bids(means(bids, ["seat", "bid"], limits, _CHANCES)),
        "meld_values": _meld_values(melds, seat_hands),
        "meld_kinds": _meld_kinds(melds, rules.players, hands),
        "holdings": holdings,
        "holding_values": values,
        "scores": distribution(scores, ["seat"], "score"),
        "scores_by_bid": _named_bids(distribution(by_bid, ["bid"], "score")),
        "seats": means(bids, ["seat"], limits, _CHANCES | {"p_out": "out"}),
        "lengths": shares("tricks", lengths.groupby("tricks")["count"].sum().to_dict(), hands),
        "outcomes": shares("outcome", {"stalled": stalled}, hands),
    }


def _named_bids(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(bid=[bid_name(LEGAL_BIDS[bid]) for bid in table["bid"]])


def _named_melds(melds: pd.DataFrame) -> pd.DataFrame:
    rows = list(zip(melds["digit"], melds["rank"], strict=True))
    return melds.assign(
        kind=np.array([len(KINDS) - 1 if r == 2 else _KIND_BY_DIGIT[d] for d, r in rows], int),
        worth=np.array([(digit & 7) * card_value(rank_cards(rank)) for digit, rank in rows], int),
    )


def _meld_values(melds: pd.DataFrame, seat_hands: int) -> pd.DataFrame:
    counted = melds.assign(counted=melds["count"] * melds["counted"])
    table = counted.groupby(["kind", "rank", "worth"], as_index=False)[["count", "counted"]].sum()
    owners = np.take(_OWNERS, table["kind"])
    p_counted = share(table.pop("counted"), table["count"], owners)
    return table.assign(
        kind=[KINDS[kind] for kind in table["kind"]],
        rank=[rank_text(rank) for rank in table["rank"]],
        samples=seat_hands,
        **share(table["count"], seat_hands, owners).columns("p_laid"),
        **p_counted.columns("p_counted"),
        **p_counted.times(table["worth"].to_numpy()).columns("value"),
    )


def _meld_kinds(melds: pd.DataFrame, players: int, hands: int) -> pd.DataFrame:
    table = with_moments(melds, melds["worth"] * melds["counted"]).groupby("kind").sum()
    # A hand has a dozen melds at most, and few of them of one kind.
    company = np.maximum(2 * table["count"] / max(hands, 1), 1) + 1
    value = bounded_mean(table["samples"], table["total"], table["squares"], (0, 80), company)
    cells = 12 * players * hands  # each seat may own a meld of each natural rank
    per_seat = share(table["count"], cells, company).times(12)
    return pd.DataFrame(
        {
            "kind": [KINDS[kind] for kind in table.index],
            "count": table["count"].to_numpy(),
            **per_seat.columns("per_seat"),
            **value.columns("value"),
        }
    )


def _holdings(dealt: pd.DataFrame, names: Sequence[str], rules: Clubs) -> pd.DataFrame:
    chances = {"p_natural_club": "natural_club"}
    parts = [
        means(dealt.assign(held=dealt[name]), ["held"], points_range(rules), chances, rules.players)
        for name in names
    ]
    return (
        pd.concat(parts, keys=names, names=["holding", None]).reset_index(0).reset_index(drop=True)
    )


def _holding_values(dealt: pd.DataFrame, names: Sequence[str], rules: Clubs) -> pd.DataFrame:
    """Each one's worth in place of odd cards: slopes with the seat and the others held fixed."""
    players = rules.players
    design = np.hstack([dealt[list(names)], np.eye(players)[dealt["seat"] - 1]]).astype(float)
    samples, total, squares, clubs = (dealt[name].to_numpy() for name in SUMS[:4])
    columns = effects(design, samples, total, squares, players).columns("points")
    columns |= effects(design, samples, clubs, clubs, players).columns("p_natural_club")
    return pd.DataFrame({"holding": names} | {n: c[: len(names)] for n, c in columns.items()})
