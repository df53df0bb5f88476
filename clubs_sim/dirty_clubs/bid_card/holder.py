"""A player who does just what the printed pocket card of Dirty Clubs says."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from clubs_sim.cards.bits import where
from clubs_sim.cards.sets import ACES, CLUBS, DIAMONDS, HEARTS, JACKS, SPADES
from clubs_sim.dirty_clubs.bid_card import pocket
from clubs_sim.dirty_clubs.bid_card.bidding import BIDS, FEATURES, KINDS, kind_features, rating
from clubs_sim.dirty_clubs.play.auction import lowest_bid, must_bid
from clubs_sim.dirty_clubs.play.ranking import count, right_bauer
from clubs_sim.dirty_clubs.play.state import PASS, View
from clubs_sim.dirty_clubs.rules import DirtyClubs
from clubs_sim.model.arrays import Params
from clubs_sim.model.player import Decision
from clubs_sim.players.scalar import looked_up
from clubs_sim.stats.tables import Tables

# Its params: the limit of each kind of hand, the same in clubs, and then these.
_OPENINGS = 2 * KINDS
_CLUBS_APART, _PREFERS_CLUBS, _NEEDED_TO_STAY = (_OPENINGS + BIDS + n for n in range(3))


def needed_to_stay(tables: Tables) -> int:
    """On how many to stay in: a trump or an ace counts 1, the left bauer 2, and the right 3."""
    if "stay" not in tables:
        return 0
    stay = tables["stay"].query("bauers == 0")  # it does not tell the two bauers apart
    held = stay["trumps"] + stay["side_aces"]
    worth = stay["samples"] * stay["points"].abs() * np.where(stay["stay"], 1, -1)
    return int(np.argmax([worth[held >= least].sum() for least in range(4)]))


def holder(
    rules: DirtyClubs, tables: Tables, boldness: int
) -> tuple[Mapping[str, Decision], Params]:
    kinds = pd.DataFrame(map(kind_features, range(KINDS)), columns=FEATURES)
    cells = pocket.classes_of(kinds).merge(tables["pocket"], how="left")
    in_clubs = cells.get(pocket.IN_CLUBS, cells["limit"])
    limits = (
        pocket.moved(rules, each.fillna(0).to_numpy(int), boldness) * each.notna()
        for each in (cells["limit"], in_clubs)
    )
    prefers = "prefers_clubs" in cells and tables["pocket"]["prefers_clubs"].any()
    habits = pocket.IN_CLUBS in cells, prefers, needed_to_stay(tables)
    params = np.concatenate([*limits, [0], tables["openings"]["opening"], habits])
    return {"bid": bid, "trump": trump, "stay": stay}, params.astype(float)


def _suit_and_limit(view: View, params: Params) -> tuple[int, int]:
    hand = view.hand
    clubs = rating(hand, CLUBS)
    other = max(rating(hand, DIAMONDS), rating(hand, HEARTS), rating(hand, SPADES))
    limit, in_clubs = looked_up(params, other >> 6), looked_up(params, KINDS + (clubs >> 6))
    is_higher = (in_clubs > 0) & (in_clubs + looked_up(params, _PREFERS_CLUBS) > limit)
    is_clubs = where(looked_up(params, _CLUBS_APART), is_higher, clubs > other)
    return where(is_clubs, CLUBS, other & 3), where(is_clubs, in_clubs, limit)


def bid(view: View, params: Params) -> int:
    limit, least = _suit_and_limit(view, params)[1], lowest_bid(view)
    opening = where(view.seat == view.players, 0, looked_up(params, _OPENINGS + limit))
    return where((limit >= least) | must_bid(view), max(least, opening), PASS)


def trump(view: View, params: Params) -> int:
    return _suit_and_limit(view, params)[0]


def stay(view: View, params: Params) -> bool:
    return points_to_stay(view) >= looked_up(params, _NEEDED_TO_STAY)


def points_to_stay(view: View) -> int:
    hand, trumps = view.hand, view.trumps
    bauers = count(hand & trumps & JACKS) + count(hand & right_bauer(view.trump))
    return count(hand & (trumps | ACES)) + bauers
