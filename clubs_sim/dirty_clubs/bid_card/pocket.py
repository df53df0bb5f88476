"""The pocket card of Dirty Clubs: a limit for each class of hand, and what to open with.

A seat passes unless it can bid within its limit. It then bids the *opening* for that limit, or
more if it must. The dealer bids the least that it may. For the back of the card, a class may go one
higher when its holder is `PRESSED`, and one lower when `AHEAD`.

`fit` adds up what every limit and opening would have earned in the trials. It then finds the best
limits for given openings, and the best openings for those limits, in turn. No limit allows a bid
that mostly fails unless everybody drops.
"""

from itertools import permutations, product
from math import prod
from typing import NamedTuple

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
IN_CLUBS = "limit_in_clubs"  # a column, where nobody may drop when clubs are named
_ANY_SUIT, _OTHER_SUITS, _CLUBS = range(3)  # the variants of trials
NEAR_THE_END, WELL_AHEAD = 3, 3  # in points

_WORTH_A_NUMBER = 0.15  # points a hand: what earns a cell a second limit for casual opponents
_WORTH_A_MARK = 0.02  # and an arrow
_WORTH_AN_OPENING = 0.001  # and what moves an opening from where the search began
_FIRST_OPENINGS = (0, 1, 2, 2, 3, 4), (0, 1, 2, 3, 4, 5), (0, 1, 2, 3, 3, 3)
HONEST = 1 / 3  # the least share of its hands against a rival in which a bid must be made
_SURE_SAMPLES, _PRIOR_SAMPLES = 24, 8  # that a trial surely has, and that its like stand for
CASUAL = 0.3  # the weight of trials among `casual`, for the pocket card is for real tables
_ROUNDS = 2  # of improving the limits and then the openings
_NEAR = 2  # how far apart two classes may be to be compared; the order of the others follows
_GAIN_SCALE, _STEP_COST = 1e7, 1e-3  # so that only a tie is settled by the cost of a step
_LEVELS = np.arange(BIDS)  # of a limit or an opening, from a pass up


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


def _bids(rules: DirtyClubs, rows: pd.DataFrame, limits: Ints | int, openings: Ints | int) -> Ints:
    """What each row bids with such a limit and opening."""
    lines = np.array([allowed(rules, seat) for seat in range(1, rules.players + 1)])
    legal = lines[rows["seat"].to_numpy() - 1, rows["to_beat"].to_numpy()]
    least, must_bid = legal[:, 1:].argmax(axis=1) + 1, ~legal[:, 0]
    does_bid = legal.any(axis=1) & ((limits >= least) | must_bid)
    return np.where(does_bid, np.maximum(least, openings), 0)


def moved(rules: DirtyClubs, limits: Ints, by: int) -> Ints:
    """One higher than a pass is the lowest bid."""
    level = np.maximum(limits, rules.min_bid - 1) + by
    return np.where(level < rules.min_bid, 0, np.minimum(level, HAND_SIZE))


def candidates(rules: DirtyClubs, tables: Tables, rows: pd.DataFrame, boldness: int) -> Ints:
    cells = classes_of(rows).merge(tables["pocket"], on=FEATURES, how="left")[list(LIMITS)]
    limits = moved(rules, cells.to_numpy()[np.arange(len(rows)), rows["context"]], boldness)
    table = tables["openings"][["opening", "dealers_opening"]].to_numpy()
    usual, dealers = np.vstack([[0, 0], table])[limits].T  # the table has no row for a pass
    is_dealer = rows["seat"].to_numpy() == rules.players
    return _bids(rules, rows, limits, np.asarray(np.where(is_dealer, dealers, usual)))


class _Sums(NamedTuple):
    """Over the trials, by their weights. Each is [column, is dealer, class, limit, opening]."""

    weight: Doubles
    gap: Doubles
    variance: Doubles  # of the gap

    def opened(self, openings: Ints) -> "_Sums":
        """With openings by [is dealer, limit]. Each is then [column, class, limit]."""
        usual, dealers = openings
        return _Sums._make(
            each[:, 0][..., _LEVELS, usual] + each[:, 1][..., _LEVELS, dealers] for each in self
        )


class _Card(NamedTuple):
    limits: Ints  # [class]
    openings: Ints  # [is dealer, limit]
    worth: float


def fit(rules: DirtyClubs, trials: pd.DataFrame, among_casual: pd.DataFrame) -> Tables:
    every_kind = kinds(rules, 1)
    pocket = classes_of(every_kind).assign(share=every_kind["share"])
    pocket = pocket.groupby(FEATURES, as_index=False).sum()
    classes = pocket[FEATURES]
    is_apart = (trials["variant"] == _CLUBS).any()
    on_other_pads = trials["context"] > trials.groupby("seat")["context"].transform("min")

    def fitted(variant: int) -> tuple[_Sums, _Sums, Ints]:
        own = trials[(trials["variant"] == variant) & ~on_other_pads]
        casual = among_casual[among_casual["variant"] == variant]
        highest = _honest_limits(rules, classes, own, casual)
        both = pd.concat([own, casual.assign(weight=CASUAL * casual["weight"])])
        return _sums(rules, classes, both), _sums(rules, classes, casual), highest

    sums, casual, highest = fitted(_OTHER_SUITS if is_apart else _ANY_SUIT)
    cards = [_improved(rules, classes, sums, highest, start) for start in _FIRST_OPENINGS]
    limits, openings, _ = max(cards, key=lambda card: round(card.worth, 6))
    by_pad = _sums(rules, classes, trials[on_other_pads]).opened(openings)
    casual_limits = _casual_limits(rules, classes, casual.opened(openings), highest, limits)
    pocket = pocket.assign(
        **dict(zip(LIMITS, _by_pad(rules, by_pad, limits, highest), strict=True)),
        casual_limit=casual_limits,
        bluff=False,
    )
    if is_apart:
        in_clubs, _, highest = fitted(_CLUBS)
        own = _limits(rules, classes, in_clubs.opened(openings), highest)
        gains = [
            _gain_over_passing(each.opened(openings), chosen) @ pocket["share"]
            for each, chosen in ((in_clubs, own), (sums, limits))
        ]
        pocket = pocket.assign(**{IN_CLUBS: own}, prefers_clubs=gains[0] > gains[1])
    opening, dealers = np.maximum(openings[:, 1:], rules.min_bid)
    table = {"limit": range(1, BIDS), "opening": opening, "dealers_opening": dealers}
    return {"pocket": pocket, "openings": pd.DataFrame(table)}


def _gain_over_passing(opened: _Sums, limits: Ints) -> Doubles:
    """For each class."""
    gap, weight = _usual(opened.gap), _usual(opened.weight)[:, 0]
    return np.asarray((gap[np.arange(len(limits)), limits] - gap[:, 0]) / np.maximum(weight, 1e-12))


def _class_numbers(classes: pd.DataFrame, trials: pd.DataFrame) -> Ints:
    return classes_of(trials).merge(classes.reset_index(), how="left")["index"].to_numpy(np.int64)


def _honest_limits(
    rules: DirtyClubs, classes: pd.DataFrame, trials: pd.DataFrame, among_casual: pd.DataFrame
) -> Ints:
    """For each class, the highest limit up to which no bid needs everybody to drop.

    Casual players stay in with much, so among them any bid must be made often enough. Among the
    card's own opponents it must be no bluff. A bid is hardest to make over the next lower one.
    """
    is_honest = np.ones((len(classes), BIDS), bool)
    for each in trials, among_casual:
        cells = _class_numbers(classes, each) * BIDS + each["candidate"].to_numpy()
        counts = each["samples"].clip(upper=_SURE_SAMPLES).to_numpy()
        endings = each[["has_bid", "made", "walkover"]].to_numpy().T * counts
        is_hardest = (each["candidate"] == each["to_beat"] + 1).to_numpy()
        pooled, hardest = (
            np.array([np.bincount(cells, ending * which, is_honest.size) for ending in endings])
            for which in (1, is_hardest)
        )
        hardest += _PRIOR_SAMPLES * pooled / np.maximum(pooled[0], 1)
        for has_bid, made, walkover in pooled, hardest:
            fails = np.array(list(map(is_bluff, has_bid, made, walkover)))
            if each is among_casual:
                fails |= made - walkover < HONEST * (has_bid - walkover)
            is_honest &= ~fails.reshape(is_honest.shape)
    is_honest[:, : rules.min_bid] = True
    return np.asarray(np.logical_and.accumulate(is_honest, axis=1).sum(axis=1) - 1)


def _sums(rules: DirtyClubs, classes: pd.DataFrame, trials: pd.DataFrame) -> _Sums:
    numbers = _class_numbers(classes, trials)
    is_dealer = trials["seat"].to_numpy() == rules.players
    shape = len(LIMITS), 2, len(classes)
    cells = np.ravel_multi_index((trials["context"].to_numpy(), is_dealer, numbers), shape)
    weight, gap, error = trials[["weight", "gap", "error"]].to_numpy().T
    tried = trials["candidate"].to_numpy()
    sums = _Sums._make(np.zeros((*shape, BIDS, BIDS)) for _ in _Sums._fields)
    for limit, opening in product(range(BIDS), repeat=2):
        # Only the trials of the bid that this limit and opening would make count for them.
        share = weight * (tried == _bids(rules, trials, limit, min(opening, limit)))
        parts = share, share * gap, (share * error) ** 2
        for total, part in zip(sums, parts, strict=True):
            total[..., limit, opening] = np.bincount(cells, part, prod(shape)).reshape(shape)
    return sums


def _improved(
    rules: DirtyClubs, classes: pd.DataFrame, sums: _Sums, highest: Ints, start: tuple[int, ...]
) -> _Card:
    """The card that improving limits and openings in turn leads to, from these openings."""
    openings = first = np.array([start, np.minimum(start, 1)])  # the dealer need only top the rest
    is_possible = (_LEVELS > 0) & (_LEVELS[:, None] >= _LEVELS)  # [limit, opening]
    for _ in range(_ROUNDS):
        limits = _limits(rules, classes, sums.opened(openings), highest)
        has_limit = limits[:, None] == _LEVELS
        worth = np.einsum("mdclo,cl->dlo", sums.gap, has_limit)  # [is dealer, limit, opening]
        steady = worth + _WORTH_AN_OPENING * (first[:, :, None] == _LEVELS)
        best = np.where(is_possible, steady, -np.inf).argmax(axis=2)
        openings = np.maximum.accumulate(best, axis=1)  # a higher limit never opens lower
        openings[1] = first[1]
    return _Card(limits, openings, float(np.take_along_axis(worth, openings[:, :, None], 2).sum()))


def _usual(figure: Doubles) -> Doubles:
    """[class, limit], in whichever contexts the trials were."""
    return np.asarray(figure.sum(axis=0))


def _limits(rules: DirtyClubs, classes: pd.DataFrame, opened: _Sums, highest: Ints) -> Ints:
    return moved(rules, best_limits(classes, _usual(opened.gap), highest), 0)


def _by_pad(rules: DirtyClubs, opened: _Sums, best: Ints, highest: Ints) -> Ints:
    """[column, class]. A column that no trial speaks for is like the usual one."""
    limits, every = np.tile(best, (len(LIMITS), 1)), np.arange(len(best))
    for column, step in (PRESSED, 1), (AHEAD, -1):
        other = moved(rules, best, step)
        gain = opened.gap[column, every, other] - opened.gap[column, every, best]
        is_better = (gain > _WORTH_A_MARK * opened.weight[column, :, 0]) & (other <= highest)
        limits[column, is_better] = other[is_better]
    return limits


def best_limits(classes: pd.DataFrame, worth: Doubles, highest: Ints) -> Ints:
    """Such that a better hand never has a lower one. `worth` is [class, limit].

    A linear program has a variable for each *step* of a class from one limit to the next. A step
    needs the one below it, and the same step of each better class.
    """
    from scipy.optimize import linprog

    bauers = classes["bauers"] + classes["right_bauer"]
    rank = np.column_stack([classes["trumps"], bauers, classes["side_aces"]])
    steps = np.arange(len(classes) * HAND_SIZE).reshape(-1, HAND_SIZE)
    needs = [(steps[:, 1:].ravel(), steps[:, :-1].ravel())]
    for worse, better in permutations(range(len(classes)), 2):
        ahead = rank[better] - rank[worse]
        if (ahead >= 0).all() and ahead.sum() <= _NEAR:
            needs.append((steps[worse], steps[better]))
    needing, needed = map(np.concatenate, zip(*needs, strict=True))
    order = np.eye(steps.size)[needing] - np.eye(steps.size)[needed]
    costs = _STEP_COST - _GAIN_SCALE * np.diff(worth, axis=1).ravel()
    bounds = [(0, int(step < most)) for most in highest for step in range(HAND_SIZE)]
    taken = linprog(costs, order, np.zeros(len(order)), bounds=bounds).x
    assert taken is not None, "passing with every hand is always a solution"
    return np.asarray(np.rint(taken).reshape(steps.shape).sum(axis=1).astype(np.int64))


def _casual_limits(
    rules: DirtyClubs, classes: pd.DataFrame, opened: _Sums, highest: Ints, usual: Ints
) -> Ints:
    """The best among casual players, where the usual limit clearly loses much to it."""
    weight, gap, variance = (_usual(each) for each in (opened.weight, opened.gap, opened.variance))
    best, every = moved(rules, best_limits(classes, gap, highest), 0), np.arange(len(classes))
    loss = gap[every, best] - gap[every, usual]
    noise = Z * np.sqrt(variance[every, best] + variance[every, usual])
    return np.where(loss > np.maximum(_WORTH_A_NUMBER * weight[:, 0], noise), best, usual)
