"""The tables of advice. Each figure is a plain mean, and each gap the difference of two of them."""

import numpy as np
import pandas as pd

from clubs_sim.advice.race import gaps_to
from clubs_sim.advice.trials import HAS_BID, MADE, ONE, POINTS, TRICKS, WIN, Outcomes, Trial
from clubs_sim.stats.intervals import Estimate, bounded_mean, share


def in_order(outcomes: list[Outcomes], measure: int) -> list[int]:
    """The best first. The other objective settles a tie."""
    return sorted(
        range(len(outcomes)),
        key=lambda n: [-round(outcomes[n].mean(each), 12) for each in (measure, WIN, POINTS)],
    )


def moves_table(
    trial: Trial, labels: pd.DataFrame, outcomes: list[Outcomes], measure: int
) -> pd.DataFrame:
    order = in_order(outcomes, measure)
    outcomes = [outcomes[number] for number in order]
    products = np.array([each.products for each in outcomes])
    sums, samples = products[:, ONE].T, products[:, ONE, ONE]
    gaps = {each: gaps_to(outcomes, 0, each) for each in (WIN, POINTS)}
    # A move that is ranked above one that may be best cannot be called clearly worse.
    too_close = np.maximum.accumulate(gaps[measure].high[::-1] >= 0)[::-1]
    gaps[measure].high[too_close] = np.maximum(gaps[measure].high[too_close], 0)
    limits = trial.engine.game.scoring.points_range(trial.engine.rules)
    points = bounded_mean(samples, sums[POINTS], products[:, POINTS, POINTS], limits)
    return (labels.iloc[order].reset_index(drop=True)).assign(
        samples=samples.astype(np.int64),
        **_win_chance(trial, outcomes).columns("p_win"),
        **points.columns("points"),
        too_close=too_close & (np.arange(len(order)) > 0),
        **share(sums[MADE], sums[HAS_BID]).columns("p_made"),
        **share(sums[HAS_BID], samples).columns("p_bidder"),
        tricks=sums[TRICKS] / samples,
        **gaps[WIN].columns("p_win_gap"),
        **gaps[POINTS].columns("points_gap"),
    )


def _win_chance(trial: Trial, outcomes: list[Outcomes]) -> Estimate:
    """Its interval allows for the error of the fit too, which all moves have much in common."""
    n, total, squares = np.array([o.products[[ONE, ONE, WIN], [ONE, WIN, WIN]] for o in outcomes]).T
    value, low, high = bounded_mean(n, total, squares, (0, 1))
    margin = trial.chances.margin(value)
    below, above = np.hypot(value - low, margin), np.hypot(high - value, margin)
    return Estimate(value, np.maximum(value - below, 0), np.minimum(value + above, 1))


def tricks_table(labels: pd.DataFrame, outcomes: list[Outcomes], measure: int) -> pd.DataFrame:
    order = in_order(outcomes, measure)
    counts = [np.bincount(outcomes[n].each[TRICKS].astype(np.int64), minlength=6) for n in order]
    lengths = list(map(len, counts))
    tricks = (labels.iloc[np.repeat(order, lengths)].reset_index(drop=True)).assign(
        tricks=np.concatenate(list(map(np.arange, lengths))),
        count=np.concatenate(counts),
        samples=np.repeat([outcomes[n].samples for n in order], lengths),
    )
    return tricks.assign(**share(tricks["count"], tricks["samples"]).columns("p"))
