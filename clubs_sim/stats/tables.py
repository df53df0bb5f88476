"""Tidy tables from histograms."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import pandas as pd

from clubs_sim.stats.intervals import bounded_mean, share

Key = TypeVar("Key")
Histogram = Mapping[tuple[int, ...], int]
Tables = dict[str, pd.DataFrame]


def frame(histogram: Histogram, axes: Sequence[str]) -> pd.DataFrame:
    """One row for each cell that is not empty, with its `count`."""
    rows = [(*cell, count) for cell, count in sorted(histogram.items()) if count]
    return pd.DataFrame(rows, columns=[*axes, "count"], dtype="int64")


def sums(histogram: Histogram, axes: Sequence[str], names: Sequence[str]) -> pd.DataFrame:
    """For a histogram whose last axis picks one of several sums: a column for each."""
    rows: dict[tuple[int, ...], list[float]] = {}
    for (*cell, which), total in sorted(histogram.items()):
        if total:
            rows.setdefault(tuple(cell), [0.0] * len(names))[which] = float(total)
    table = pd.DataFrame(
        [(*cell, *totals) for cell, totals in rows.items()], columns=[*axes, *names]
    )
    return table.astype(dict.fromkeys(axes, "int64") | dict.fromkeys(names, "float64"))


def with_moments(counts: pd.DataFrame, points: pd.Series) -> pd.DataFrame:
    """Add the sums that `means` reads to a histogram."""
    weight = counts["count"].astype(float)
    return counts.assign(samples=weight, total=weight * points, squares=weight * points**2)


def means(
    rows: pd.DataFrame,
    keys: list[str],
    limits: tuple[int, int],
    chances: Mapping[str, str],
    company: str | int = 1,
) -> pd.DataFrame:
    """For each key: `samples`, the `chances` (a name for each count column), and `points`.

    `company` is a number, or the column that sums it over the samples.
    """
    summed = rows.groupby(keys, as_index=False, observed=True).sum(numeric_only=True)
    n = summed["samples"]
    crowd = summed[company] / n if isinstance(company, str) else company
    table = summed[keys].assign(samples=n.astype("int64"))
    for name, column in chances.items():
        table = table.assign(**share(summed[column], n, crowd).columns(name))
    points = bounded_mean(n, summed["total"], summed["squares"], limits, crowd)
    return table.assign(**points.columns("points"))


def distribution(
    counts: pd.DataFrame, keys: list[str], outcome: str, values: Sequence[int] | None = None
) -> pd.DataFrame:
    """For each key, the chance `p` of each outcome; with `values`, also of those never seen."""
    company = counts["count"].astype(float) * counts.get("company", 1)
    groups = counts.assign(company=company).groupby(keys, as_index=False, observed=True)
    totals = groups.agg(samples=("count", "sum"), company=("company", "sum"))
    table = counts.groupby([*keys, outcome], as_index=False, observed=True)[["count"]].sum()
    if values is not None:
        cells = totals[keys].merge(pd.DataFrame({outcome: values}), how="cross")
        table = cells.merge(table, how="left").fillna({"count": 0}).astype({"count": "int64"})
    table = table.merge(totals, on=keys)
    chance = share(table["count"], table["samples"], table.pop("company") / table["samples"])
    return table.assign(**chance.columns("p"))


def shares(key: str, counts: Mapping[Key, int], samples: int) -> pd.DataFrame:
    """The chance `p` of each of some events that happen at most once a sample."""
    table = pd.DataFrame({key: list(counts), "count": list(counts.values()), "samples": samples})
    table = table if samples else table[:0]
    return table.assign(**share(table["count"], samples).columns("p"))
