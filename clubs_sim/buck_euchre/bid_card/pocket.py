"""The pocket card of Buck Euchre: for each turn and holding of trumps, the side aces for a call.

A *turn* is a seat in a round. When a jack is up, the seats before the dealer share one more.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from clubs_sim.buck_euchre.bid_card.calls import CALL, CODES, WITHOUT, call_from
from clubs_sim.buck_euchre.kit import ACES, JACKS, PASS, View, count, where
from clubs_sim.buck_euchre.players.plain import basic_discard
from clubs_sim.buck_euchre.rules import BuckEuchre
from clubs_sim.dirty_clubs.bid_card.bidding import BIDS, FEATURES
from clubs_sim.dirty_clubs.bid_card.holder import needed_to_stay, points_to_stay
from clubs_sim.dirty_clubs.bid_card.pocket import CASUAL, HONEST, MOST_ACES, best_limits, classes_of
from clubs_sim.model.arrays import Ints, Params
from clubs_sim.model.player import Decision
from clubs_sim.stats.tables import Tables

JACK_UP = 0  # as a turn's seat
TURN, HOLDING = ["round", "seat"], ["trumps", "bauers", "right_bauer"]
NEVER = MOST_ACES + 1  # as the side aces that it takes
_ENOUGH_TO_JUDGE = 50  # hands against a rival, to say that a call mostly fails


def context(view: View, params: Params) -> int:
    return (view.upcard & JACKS != 0) & (view.turned_down == 0) & (view.seat != view.players)


def bid(view: View, params: Params) -> int:
    return call_from(view, params, context(view, params) * view.players * CODES)


def _by_turn(rules: BuckEuchre, rows: pd.DataFrame) -> pd.DataFrame:
    is_jack = (rows["context"] == 1) & (rows["round"] == 1) & (rows["seat"] < rules.players)
    return rows.assign(seat=rows["seat"].mask(is_jack, JACK_UP), **classes_of(rows))


def fit(rules: BuckEuchre, trials: pd.DataFrame, among_casual: pd.DataFrame) -> Tables:
    casual = among_casual.assign(weight=CASUAL * among_casual["weight"], is_casual=True)
    both = _by_turn(rules, pd.concat([trials.assign(is_casual=False), casual], ignore_index=True))
    both["worth"] = both["weight"] * both["gap"]
    turns = [_with_no_trump(turn, _needed(turn)) for _, turn in both.groupby(TURN)]
    return {"pocket": pd.concat(turns, ignore_index=True)}


def _with_no_trump(turn: pd.DataFrame, needed: pd.DataFrame) -> pd.DataFrame:
    """Whether three top cards should name it at this turn, where the suit is not good enough."""
    tops = turn[
        (turn["top_cards"] == 1) & (_candidates(turn, needed.assign(no_trump=0), 0) == PASS)
    ]
    worth = tops.groupby("candidate")["worth"].sum()
    return needed.assign(no_trump=worth.get(WITHOUT, -np.inf) > worth.get(PASS, 0))


def _needed(turn: pd.DataFrame) -> pd.DataFrame:
    """For one turn. A better hand never needs more, and no call needs everybody to drop."""
    worth = turn.pivot_table("worth", FEATURES, "candidate", "sum", fill_value=0)
    classes = worth.index.to_frame(index=False)
    calls = turn[turn["is_casual"] & (turn["candidate"] == CALL)].set_index(FEATURES)
    ends = calls[["has_bid", "made"]].sub(calls["walkover"], axis=0).mul(calls["samples"], axis=0)
    played = ends.groupby(FEATURES).sum().reindex(worth.index, fill_value=0)
    fails = (played["has_bid"] >= _ENOUGH_TO_JUDGE) & (played["made"] < HONEST * played["has_bid"])
    does_call = np.ones(len(classes), np.int64)  # as a dealer does who is stuck
    if PASS in worth:
        by_limit = worth.reindex(columns=range(BIDS), fill_value=0).to_numpy()
        does_call = best_limits(classes, by_limit, 1 - fails.to_numpy())
    aces = classes.assign(side_aces=classes["side_aces"].where(does_call == 1, NEVER))
    needed = aces.groupby(HOLDING)["side_aces"].min().reset_index()
    return needed.assign(**turn[TURN].iloc[0])[[*TURN, *HOLDING, "side_aces"]]


def _candidates(rows: pd.DataFrame, pocket: pd.DataFrame, boldness: int) -> Ints:
    cells = rows[TURN + HOLDING].merge(pocket, how="left").fillna({"side_aces": NEVER})
    calls = rows["side_aces"].to_numpy() + boldness >= cells["side_aces"].to_numpy()
    is_without = (rows["top_cards"].to_numpy() == 1) & (cells["no_trump"].to_numpy() == 1)
    return np.where(calls, CALL, np.where(is_without, WITHOUT, PASS))


def candidates(rules: BuckEuchre, tables: Tables, rows: pd.DataFrame, boldness: int) -> Ints:
    chosen = _candidates(_by_turn(rules, rows), tables["pocket"], boldness)
    is_stuck = rules.stick_the_dealer & (rows["seat"] == rules.players) & (rows["round"] == 2)
    return np.maximum(chosen, is_stuck.to_numpy())


def _stay(view: View, params: Params) -> bool:
    has_ace = count(view.hand & ACES) >= min(params[0], 1)
    return where(view.trumps, points_to_stay(view) >= params[0], has_ace)


def habits(rules: BuckEuchre, tables: Tables) -> tuple[Mapping[str, Decision], Params]:
    return {"stay": _stay, "discard": basic_discard}, np.array([needed_to_stay(tables)], float)
