"""The pocket card of Dirty Clubs: a limit for each class of hand, and what to open with.

A seat passes unless it can bid within its limit. It then bids the *opening* for that limit, or
more if it must. A class may go one higher when its holder is `PRESSED`, and one lower when `AHEAD`.
"""

from itertools import permutations, product

import numpy as np
import pandas as pd

from clubs_sim.cards.bits import where
from clubs_sim.dirty_clubs.bid_card.bidding import BIDS, FEATURES, KINDS, allowed, kinds, place_of
from clubs_sim.dirty_clubs.play.state import View
from clubs_sim.dirty_clubs.rules import HAND_SIZE, DirtyClubs
from clubs_sim.model.arrays import Ints, Params
from clubs_sim.model.parts import is_bluff
from clubs_sim.model.state import MAX_SEATS
from clubs_sim.players.scalar import looked_up
from clubs_sim.stats.intervals import Doubles, Z
from clubs_sim.stats.tables import Tables

MOST_ACES = 2  # more count as so many
USUAL, PRESSED, AHEAD = range(3)
LIMITS = "limit", "limit_when_pressed", "limit_when_ahead"  # the columns for those
NEAR_THE_END, WELL_AHEAD = 3, 3  # in points

_WORTH_A_NUMBER = 0.15  # points a hand: what earns a cell a second limit for casual opponents
_WORTH_A_MARK = 0.02  # and an arrow
_WORTH_AN_OPENING = 0.001  # and what moves an opening from where the search began
_FIRST_OPENINGS = (0, 1, 2, 2, 3, 4), (0, 1, 2, 3, 4, 5), (0, 1, 2, 3, 3, 3)
_UNUSUAL = 0.3  # the weight of a seat's trials in another context, beside its usual ones


def context(view: View, params: Params) -> int:
    """A seat is pressed by a rival who is ahead of it and about to go out."""
    own, rival = view.totals[view.seat], 1 << 30
    for seat in range(1, MAX_SEATS + 1):
        is_rival = (seat != view.seat) & (seat <= view.players)
        rival = where(is_rival & (view.totals[seat] < rival), view.totals[seat], rival)
    is_pressed = (rival <= NEAR_THE_END) & (rival < own)
    return where(is_pressed, PRESSED, where(rival - own >= WELL_AHEAD, AHEAD, USUAL))


def bid(view: View, params: Params) -> int:
    return looked_up(params, context(view, params) * view.players * BIDS * KINDS + place_of(view))


def classes_of(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[FEATURES].assign(side_aces=rows["side_aces"].clip(upper=MOST_ACES))


def _columns(rules: DirtyClubs, rows: pd.DataFrame) -> Ints:
    """Which of `LIMITS` holds. To have the first lead is as good a reason to bid as any."""
    leads = (rows["seat"] == 1) & (not rules.bidder_leads)
    return np.where(leads & (rows["context"] == USUAL), PRESSED, rows["context"])


def _bids(rules: DirtyClubs, rows: pd.DataFrame, limits: Ints | int, openings: Ints | int) -> Ints:
    lines = np.array([allowed(rules, seat) for seat in range(1, rules.players + 1)])
    legal = lines[rows["seat"].to_numpy() - 1, rows["to_beat"].to_numpy()]
    least, must_bid = legal[:, 1:].argmax(axis=1) + 1, ~legal[:, 0]
    bids = legal.any(axis=1) & ((limits >= least) | must_bid)
    return np.where(bids, np.maximum(least, openings), 0)


def _moved(rules: DirtyClubs, limits: Ints, by: int) -> Ints:
    """One higher than a pass is the lowest bid."""
    moved = np.maximum(limits, rules.min_bid - 1) + by
    return np.where(moved < rules.min_bid, 0, np.minimum(moved, HAND_SIZE))


def candidates(rules: DirtyClubs, tables: Tables, rows: pd.DataFrame, boldness: int) -> Ints:
    cells = classes_of(rows).merge(tables["pocket"], on=FEATURES, how="left")[list(LIMITS)]
    limits = _moved(rules, cells.to_numpy()[np.arange(len(rows)), _columns(rules, rows)], boldness)
    openings = np.pad(tables["openings"].to_numpy()[:, 1:], [(1, 0), (0, 0)])
    return _bids(rules, rows, limits, openings[limits, 1 * (rows["seat"] == rules.players)])


def _sums(rules: DirtyClubs, classes: pd.DataFrame, trials: pd.DataFrame) -> Doubles:
    """Over the trials, by their weights: [figure, column, is dealer, class, limit, opening].

    The figures are 1, the gap, its variance, and how bids of the whole limit end.
    """
    numbers = classes_of(trials).merge(classes.reset_index(), how="left")["index"].to_numpy()
    is_dealer = trials["seat"].to_numpy() == rules.players
    cells = (_columns(rules, trials) * 2 + is_dealer) * len(classes) + numbers
    weight, gap, error = trials[["weight", "gap", "error"]].to_numpy().T
    flags = trials[["has_bid", "made", "walkover"]].to_numpy().T
    tried, found = trials["candidate"].to_numpy(), np.zeros((6, 6 * len(classes), BIDS, BIDS))
    for limit, opening in product(range(BIDS), repeat=2):
        share = weight * (tried == _bids(rules, trials, limit, min(opening, limit)))
        parts = share, share * gap, (share * error) ** 2, *(share * flags * (tried == limit))
        found[:, :, limit, opening] = [np.bincount(cells, part, found.shape[1]) for part in parts]
    return found.reshape(6, len(LIMITS), 2, len(classes), BIDS, BIDS)


def _opened(sums: Doubles, openings: Ints) -> Doubles:
    """From [..., is dealer, class, limit, opening] to [..., class, limit]."""
    limits = np.arange(BIDS)
    return np.asarray(sum(sums[..., n, :, :, :][..., limits, openings[n]] for n in (0, 1)))


def _best_limits(classes: pd.DataFrame, worth: Doubles) -> Ints:
    """Such that a better hand never has a lower one. A linear program finds each limit's steps."""
    from scipy.optimize import linprog

    rank = np.array(
        [classes["trumps"], classes["bauers"] + classes["right_bauer"], classes["side_aces"]]
    ).T
    steps = np.arange(len(classes) * HAND_SIZE).reshape(-1, HAND_SIZE)
    pairs = [(steps[:, 1:].ravel(), steps[:, :-1].ravel())]
    for worse, better in permutations(range(len(classes)), 2):
        if (rank[worse] <= rank[better]).all() and (rank[better] - rank[worse]).sum() <= 2:
            pairs.append((steps[worse], steps[better]))
    needing, needed = map(np.concatenate, zip(*pairs, strict=True))
    order = np.eye(steps.size)[needing] - np.eye(steps.size)[needed]
    costs = 1e-3 - 1e7 * np.diff(worth, axis=1).ravel()  # between equals, the lower limit
    taken = linprog(costs, order, np.zeros(len(order)), bounds=(0, 1)).x
    assert taken is not None, "passing with every hand is always a solution"
    return np.asarray(np.rint(taken).reshape(steps.shape).sum(axis=1).astype(np.int64))


def _all_limits(rules: DirtyClubs, classes: pd.DataFrame, sums: Doubles, openings: Ints) -> Ints:
    """[column, class]. A column that no trial speaks for is like the usual one."""
    weights, gaps = _opened(sums[:2], openings)
    usual = _best_limits(classes, gaps[USUAL] if weights[USUAL].any() else gaps.sum(axis=0))
    every, found = np.arange(len(classes)), [_moved(rules, usual, 0)]
    for column, step in (PRESSED, 1), (AHEAD, -1):
        other = _moved(rules, usual, step)
        gain = gaps[column, every, other] - gaps[column, every, usual]
        is_better = gain > _WORTH_A_MARK * weights[column, :, 0]
        found.append(np.where(is_better, other, found[0]))
    return np.array(found)


def _fitted(
    rules: DirtyClubs, classes: pd.DataFrame, sums: Doubles, start: tuple[int, ...]
) -> tuple[float, Ints, Ints]:
    """The worth, limits and openings that improving each in turn leads to."""
    openings = first = np.array([start, np.minimum(start, 1)])
    bids = np.arange(BIDS)
    for _ in range(2):
        limits = _all_limits(rules, classes, sums, openings)
        worth = np.einsum("mdclo,mcl->dlo", sums[1], limits[:, :, None] == bids)
        steady = worth + _WORTH_AN_OPENING * (bids == first[:, :, None])
        chosen = np.where((bids <= bids[:, None]) & (bids > 0), steady, -np.inf).argmax(axis=2)
        openings = np.maximum.accumulate(chosen, axis=1)
    return float(np.take_along_axis(worth, openings[:, :, None], 2).sum()), limits, openings


def fit(rules: DirtyClubs, trials: pd.DataFrame, among_casual: pd.DataFrame) -> Tables:
    every_kind = kinds(rules, 1)
    pocket = classes_of(every_kind).assign(share=every_kind["share"])
    pocket = pocket.groupby(FEATURES, as_index=False).sum()
    classes, every = pocket[FEATURES], np.arange(len(pocket))
    is_unusual = trials["context"] > trials.groupby("seat")["context"].transform("min")
    ours = _sums(rules, classes, trials.assign(weight=trials["weight"] * _UNUSUAL**is_unusual))
    fits = [_fitted(rules, classes, ours, start) for start in _FIRST_OPENINGS]
    _, limits, openings = max(fits, key=lambda each: round(each[0], 6))

    theirs = _opened(_sums(rules, classes, among_casual)[:3], openings)
    weight, gap, variance = theirs[:, USUAL] if theirs[0, USUAL].any() else theirs.sum(axis=1)
    usual, other = limits[USUAL], _moved(rules, _best_limits(classes, gap), 0)
    noise = Z * np.sqrt(variance[every, other] + variance[every, usual])
    loss = gap[every, other] - gap[every, usual]
    is_costly = loss > np.maximum(_WORTH_A_NUMBER * weight[:, 0], noise)
    at_limit = _opened(ours[3:], openings)[:, np.arange(len(LIMITS))[:, None], every, limits]
    opening, dealers = np.maximum(openings[:, 1:], rules.min_bid)
    return {
        "pocket": pocket.assign(
            **dict(zip(LIMITS, limits, strict=True)),
            casual_limit=np.where(is_costly, other, usual),
            bluff=list(map(is_bluff, *at_limit.sum(axis=1))),
        ),
        "openings": pd.DataFrame(
            {"limit": range(1, BIDS), "opening": opening, "dealers_opening": dealers}
        ),
    }
