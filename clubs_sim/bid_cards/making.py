"""The bid card from its rows: weigh all bids, fit the pocket card, choose, and measure afresh."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from clubs_sim.bid_cards.chairs import Chair
from clubs_sim.bid_cards.passes import Passes
from clubs_sim.bid_cards.rows import FLAGS, Weighed
from clubs_sim.jobs.chunks import Workers
from clubs_sim.jobs.progress import Progress
from clubs_sim.model.arrays import Ints
from clubs_sim.model.bid_card import CONTEXTS, BidCard
from clubs_sim.model.parts import is_bluff
from clubs_sim.stats.intervals import Doubles, Z, bounded_mean, plain_mean, share
from clubs_sim.stats.tables import Tables

FEW_SAMPLES = 100
_CASUAL_EFFORT, _CONTEXT_EFFORTS = 0.25, {1: 0.4, 2: 0.15}  # beside that of the main pass
_LEAST_OFTEN = 0.002
_BORROWED_SAMPLES = 8  # so many of seat 1's count for a rare auction too


def figures_of(chair: Chair, sums: dict[str, Doubles]) -> dict[str, Doubles]:
    n, limits = sums["samples"], chair.engine.game.scoring.points_range(chair.engine.rules)
    points = bounded_mean(n, sums["points"], sums["points_squares"], limits)
    return share(sums["made"], sums["has_bid"]).columns("p_made") | points.columns("points")


def bid_card(chairs: list[Chair], hands: int, workers: Workers, progress: Progress) -> Tables:
    """The table `bids`, and those of the pocket card."""
    passes = Passes(chairs, hands, workers, progress)
    rules, card, casual = passes.rules, passes.card, passes.game.players["casual"]
    weighed = among_casual = passes.weighed(chairs)
    if any(chair.engine.players.count(casual) < rules.players - 1 for chair in chairs):
        among_casual = passes.weighed([chair.among(casual) for chair in chairs], _CASUAL_EFFORT)
    rows = _with_contexts(passes)
    trials = pd.concat([_trials(card, rows, weighed), *_trials_on_other_pads(passes)])
    pocket = card.pocket.fit(rules, trials, _trials(card, rows, among_casual))
    expected = card.pocket.candidates(rules, pocket, rows, 0)
    choice = weighed.choice(expected, card.doubt)
    if card.pocket.is_by_pad:
        bids = _table(passes, choice, weighed, among_casual)
    else:
        bids = _table_over_contexts(passes, expected, choice, weighed, among_casual)
    return {"bids": bids.sort_values(card.keys, ignore_index=True)} | pocket


def _with_contexts(passes: Passes) -> pd.DataFrame:
    """The rows that were weighed: in the one context that a seat's pad gives, or else in each."""
    if not passes.card.pocket.is_by_pad:
        return passes.rows.merge(pd.DataFrame({"context": range(CONTEXTS)}), how="cross")
    by_seat = np.array([chair.context_of(chair.totals) for chair in passes.chairs])
    return passes.rows.assign(context=by_seat[passes.rows["seat"] - 1])


def _trials_on_other_pads(passes: Passes) -> Iterator[pd.DataFrame]:
    """A pocket card for a whole game must also know how to bid from behind and from ahead."""
    chairs = passes.chairs
    if passes.card.pocket.is_by_pad and chairs[0].point and not chairs[0].totals:
        for context, effort in _CONTEXT_EFFORTS.items():
            weighed = passes.weighed([chair.in_context(context) for chair in chairs], effort)
            yield _trials(passes.card, passes.rows.assign(context=context), weighed)


def _table_over_contexts(
    passes: Passes, expected: Ints, choice: Ints, weighed: Weighed, among_casual: Weighed
) -> pd.DataFrame:
    """A row of the table is for all its contexts. It starts from the best of their pocket bids."""
    ordinary, is_only_context = choice[::CONTEXTS], weighed.often[::CONTEXTS] == 1
    weighed, options = weighed.merged(CONTEXTS), expected.reshape(-1, CONTEXTS)
    best = np.take_along_axis(weighed.gaps, options, 1).argmax(axis=1)
    overall = weighed.choice(options[np.arange(len(options)), best], passes.card.doubt)
    overall = np.where(is_only_context, ordinary, overall)
    table = _table(passes, overall, weighed, among_casual.merged(CONTEXTS))
    return table.assign(ordinary_bid=passes.card.labels(ordinary))


def _table(passes: Passes, choice: Ints, weighed: Weighed, among_casual: Weighed) -> pd.DataFrame:
    card = passes.card
    sums = passes.reported(choice)
    n, (low, high) = sums["samples"], passes.game.scoring.points_range(passes.rules)
    gain = bounded_mean(n, sums["gain"], sums["gain_squares"], (low - high, high - low))
    is_costly = among_casual.gaps[np.arange(len(choice)), choice] < -card.bold
    bids = passes.rows.assign(
        bid=card.labels(choice),
        bolder_bid=card.labels(weighed.bolder(choice, card.bold)),
        **figures_of(passes.chairs[0], sums),
        **gain.times(choice != 0).columns("gain"),
        **share(sums["extra"], n).columns(card.extra_chance),
        samples=n.astype(np.int64),
        close=weighed.close(card.close),
        few_samples=n < FEW_SAMPLES,
        **plain_mean(n, sums["win"], sums["win_squares"]).columns("p_win_gain"),
        casual_bid=card.labels(np.where(is_costly, among_casual.choice(choice, Z), choice)),
        bluff=list(map(is_bluff, sums["has_bid"], sums["made"], sums["walkover"])),
    )
    return bids.iloc[np.flatnonzero(weighed.allowed.any(axis=1))]


def _trials(card: BidCard, rows: pd.DataFrame, weighed: Weighed) -> pd.DataFrame:
    """As `Pocket` describes them."""
    row, candidate = np.nonzero(weighed.allowed)
    often = np.maximum(weighed.often, _LEAST_OFTEN if card.auction else 0)
    trials = rows.iloc[row].assign(
        candidate=candidate,
        weight=(rows["share"].to_numpy() * often)[row],
        gap=weighed.gaps[row, candidate],
        error=weighed.errors[row, candidate],
        **dict(zip(FLAGS, weighed.flags[:, row, candidate], strict=True)),
    )
    if card.auction:
        keys = [*card.features, "candidate"]
        first = trials[keys].merge(trials[trials["seat"] == 1], on=keys, how="left")
        own = weighed.samples[row] / (weighed.samples[row] + _BORROWED_SAMPLES)
        gap = own * trials["gap"].to_numpy() + (1 - own) * first["gap"].to_numpy()
        trials = trials.assign(gap=gap, error=own * trials["error"].to_numpy())
    return trials[trials["weight"] > 0].reset_index(drop=True)
