"""Tidy tables from histograms."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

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


class _Groups:
    """Rows by their keys, in order. On tables this small, pandas takes ten times as long."""

    def __init__(self, rows: pd.DataFrame, keys: Sequence[str]) -> None:
        columns = [rows[key].to_numpy() for key in keys]
        codes = np.column_stack([np.unique(each, return_inverse=True)[1] for each in columns])
        _, firsts, self.of_row = np.unique(codes, return_index=True, return_inverse=True, axis=0)
        self.keys = {key: each[firsts] for key, each in zip(keys, columns, strict=True)}
        self.size = len(firsts)

    def sum(self, values: ArrayLike) -> NDArray[np.float64]:
        return np.bincount(self.of_row, np.asarray(values, float), self.size).astype(float)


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
    groups = _Groups(rows, keys)
    n, total, squares = (groups.sum(rows[name]) for name in ("samples", "total", "squares"))
    crowd = groups.sum(rows[company]) / n if isinstance(company, str) else company
    columns = {**groups.keys, "samples": n.astype(np.int64)}
    for name, column in chances.items():
        columns |= share(groups.sum(rows[column]), n, crowd).columns(name)
    return pd.DataFrame(columns | bounded_mean(n, total, squares, limits, crowd).columns("points"))


def distribution(
    counts: pd.DataFrame, keys: list[str], outcome: str, values: Sequence[int] | None = None
) -> pd.DataFrame:
    """For each key, the chance `p` of each outcome; with `values`, also of those never seen."""
    groups, count = _Groups(counts, keys), counts["count"].to_numpy()
    outcomes = np.unique(counts[outcome].to_numpy() if values is None else values)
    cells = np.zeros((groups.size, len(outcomes)), np.int64)
    np.add.at(cells, (groups.of_row, np.searchsorted(outcomes, counts[outcome])), count)
    group, place = np.nonzero(cells if values is None else cells >= 0)
    samples = cells.sum(axis=1)[group]
    company = groups.sum(count.astype(float) * counts.get("company", 1))[group] / samples
    columns = {key: each[group] for key, each in groups.keys.items()}
    columns |= {outcome: outcomes[place], "count": cells[group, place], "samples": samples}
    return pd.DataFrame(columns | share(cells[group, place], samples, company).columns("p"))


def shares(key: str, counts: Mapping[Key, int], samples: int) -> pd.DataFrame:
    """The chance `p` of each of some events that happen at most once a sample."""
    table = pd.DataFrame({key: list(counts), "count": list(counts.values()), "samples": samples})
    table = table if samples else table[:0]
    return table.assign(**share(table["count"], samples).columns("p"))
