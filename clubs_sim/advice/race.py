"""A race: try some moves on the same deals, drop those that trail, and try the rest on more.

Advice, reviews, `search` and bid cards all race their moves, each with its own sampler and
schedule. Several *contests* can run side by side, such as the rows of a card. Arrays are then
[contest, move], and otherwise just [move].
"""

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from clubs_sim.advice.trials import Outcomes
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.stats.intervals import Doubles, Estimate, around

Size = TypeVar("Size")

TINY = 1e-9  # added to what may be nil, before dividing by it


class Gaps(NamedTuple):
    """Of the differences, deal by deal, between each move and the one that it is set against."""

    means: Doubles
    spreads: Doubles  # their standard deviations
    samples: Doubles

    @property
    def errors(self) -> Doubles:
        return np.asarray(self.spreads / np.sqrt(self.samples + TINY))

    @property
    def leads(self) -> Doubles:
        """In standard errors. A few samples may all agree, so a sampler gives spreads a floor."""
        return np.asarray(self.means * np.sqrt(self.samples) / self.spreads)


class Look(NamedTuple, Generic[Size]):
    """One step of a schedule."""

    size: Size  # tells the sampler how far to go
    bar: float | None = None  # a move stays if its lead is above this; below 0, it may trail
    places: int | None = None  # for so many at most, by their leads


def race(
    running: Flags,
    schedule: Iterable[Look[Size]],
    sample: Callable[[Flags, Size], Gaps],
    until: Callable[[Flags, Gaps], bool] | None = None,
) -> tuple[Flags, list[Gaps]]:
    """The moves that are still running at the end, and the gaps at each look."""
    seen = []
    for look in schedule:
        seen.append(gaps := sample(running, look.size))
        if look.bar is not None:
            running = running & (gaps.leads > look.bar)
        if look.places is not None:
            order = np.argsort(np.where(running, -gaps.leads, np.inf), kind="stable")
            running = running & (order.argsort() < look.places)
        if until and until(running, gaps):
            break
    return running, seen


def paired_gaps(differences: Iterable[Doubles], running: Flags) -> Gaps:
    """From [running move, sample] for each contest that has any. Other moves get NaN."""
    gaps = np.full((len(Gaps._fields), *running.shape), np.nan)
    gaps[:, running] = np.hstack(
        [(d.mean(axis=1), d.std(axis=1), np.full(len(d), d.shape[1])) for d in differences]
    )
    return Gaps(*gaps)


def scattered_gaps(differences: Doubles, contests: Ints, count: int) -> Gaps:
    """From [move, sample], with each sample's contest, and NaN where a move was not tried."""
    known = np.nan_to_num(differences)
    n, total, squares = (
        np.array([np.bincount(contests, each, count) for each in power], float).T
        for power in (~np.isnan(differences), known, known**2)
    )
    mean, square = total / np.maximum(n, 1), squares / np.maximum(n, 1)
    return Gaps(mean, np.sqrt(np.maximum(square - mean**2, 0)), n)


def gaps_to(outcomes: list[Outcomes], best: int, measure: int) -> Estimate:
    """The gaps to report, each a difference of two means over all the samples that a move has.

    Two moves share their first samples, which makes their gap surer than either figure.
    """
    errors, theirs = [], outcomes[best].each[measure].astype(float)
    for each in outcomes:
        own = each.each[measure].astype(float)
        shared, most = sorted([len(own), len(theirs)])
        together = np.cov(own[:shared], theirs[:shared])[0, 1]
        variance = own.var(ddof=1) / len(own) + theirs.var(ddof=1) / len(theirs)
        errors.append(max(variance - 2 * together / most, 0) ** 0.5)
    means = np.array([each.mean(measure) for each in outcomes])
    return around((means - means[best]).round(12), np.round(errors, 9))
