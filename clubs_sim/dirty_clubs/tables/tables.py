"""The tables of a Dirty Clubs simulation."""

import pandas as pd

from clubs_sim.dirty_clubs.play.scoring import points_range
from clubs_sim.dirty_clubs.play.state import BIDDER, DEFENDER, DIRTY, IDLE, ROLES
from clubs_sim.dirty_clubs.rules import HAND_SIZE, DirtyClubs
from clubs_sim.dirty_clubs.tables.card_odds import card_odds
from clubs_sim.dirty_clubs.tables.tallies import AXES, SCORE_OFFSET
from clubs_sim.stats.tables import Tables, distribution, frame, means, shares, with_moments
from clubs_sim.stats.tallies import Tallies


def tables(rules: DirtyClubs, tallies: Tallies, hands: int) -> Tables:
    seats, scores, auctions = (
        frame(tallies[n], list(AXES[n])) for n in ("seats", "scores", "auctions")
    )
    scores["score"] -= SCORE_OFFSET
    auctions["score"] -= SCORE_OFFSET
    limits = points_range(rules)

    bids = with_moments(auctions, -auctions["score"]).query("bid > 0")
    bids = bids.assign(made=bids["count"] * (bids["score"] < 0))
    bid_seats = bids.groupby("seat")["count"].sum()
    by_seat = with_moments(scores, -scores["score"])
    by_seat["bids"] = by_seat["seat"].map(bid_seats).fillna(0) * ~by_seat["seat"].duplicated()

    playing = seats[seats["role"].isin([BIDDER, DEFENDER, DIRTY])]
    first_seat = seats[seats["seat"] == 1].groupby("role")["count"].sum()
    kinds = {
        "dirty": int(first_seat.get(DIRTY, 0)),
        "void": int(first_seat.get(IDLE, 0)),
        "walkover": int(bids["count"][bids["walkover"] == 1].sum()),
    }
    return {
        "bid_success": means(bids, ["bid"], limits, {"p_made": "made"}),
        "bid_success_by_seat": means(bids, ["seat", "bid"], limits, {"p_made": "made"}),
        "trick_odds": _trick_odds(playing, ["role", "trumps"]),
        "trick_odds_by_bauers": _trick_odds(playing, ["role", "trumps", "bauers"]),
        "trick_odds_by_seat": _trick_odds(
            playing.assign(company=1), ["role", "seat", "trumps", "bauers"]
        ),
        "card_odds": card_odds(tallies["cards"]),
        "scores": distribution(scores, ["seat"], "score"),
        "scores_by_bid": distribution(bids, ["bid"], "score"),
        "seats": means(by_seat, ["seat"], limits, {"p_bidder": "bids"}),
        "outcomes": shares("outcome", kinds, hands),
    }


def _trick_odds(seats: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    odds = distribution(seats, keys, "tricks", range(HAND_SIZE + 1))
    return odds.assign(role=[ROLES[role] for role in odds["role"]])
