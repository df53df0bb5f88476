"""Tallies: named histograms of whole numbers. They add up exactly, in any order."""

from collections import Counter
from collections.abc import Mapping
from operator import contains
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from clubs_sim.inputs.errors import quoted, require

Cell = tuple[int, ...]
Axes = Mapping[str, int | range]  # a tally's, by name: a length, or the cells if not from 0


def _ranges(axes: Axes) -> list[range]:
    return [range(axis) if isinstance(axis, int) else axis for axis in axes.values()]


def empty_counts(tallies: Mapping[str, Axes]) -> dict[str, NDArray[np.int64]]:
    """Arrays for a kernel to count in."""
    return {
        name: np.zeros(list(map(len, _ranges(axes))), np.int64) for name, axes in tallies.items()
    }


class Tallies(dict[str, Counter[Cell]]):
    def __missing__(self, name: str) -> Counter[Cell]:
        return self.setdefault(name, Counter())

    @classmethod
    def of(
        cls, arrays: Mapping[str, NDArray[np.int64]], axes: Mapping[str, Axes] | None = None
    ) -> Self:
        tallies = cls()
        for name, counts in arrays.items():
            cells = np.unravel_index(np.flatnonzero(counts != 0), counts.shape)
            starts = [[axis.start] for axis in _ranges(axes[name])] if axes else 0
            keys = zip(*np.add(cells, starts).tolist(), strict=True)
            tallies[name].update(dict(zip(keys, counts[cells].tolist(), strict=True)))
        return tallies

    def add(self, other: "Tallies") -> Self:
        for name, counts in other.items():
            self[name].update(counts)
        return self

    def count(self, name: str, *columns: NDArray[np.int64]) -> None:
        """Add one to a cell for each row of `columns`, whose values may be negative."""
        lows = [int(column.min(initial=0)) for column in columns]
        shifted = [column - low for column, low in zip(columns, lows, strict=True)]
        shape = [int(column.max(initial=0)) + 1 for column in shifted]
        found, counts = np.unique(np.ravel_multi_index(shifted, shape), return_counts=True)
        cells = np.stack(np.unravel_index(found, shape), axis=1) + lows
        self[name].update(dict(zip(map(tuple, cells.tolist()), counts.tolist(), strict=True)))

    def array(self, name: str, *shape: int) -> NDArray[np.float64]:
        dense = np.zeros(shape)
        for cell, count in self[name].items():
            dense[cell] = count
        return dense

    def totals(self, name: str, axis: int) -> Counter[int]:
        """A tally's counts, summed over all its other axes."""
        sums: Counter[int] = Counter()
        for cell, count in self[name].items():
            sums[cell[axis]] += count
        return sums

    def check_cells(self, axes: Mapping[str, Axes]) -> None:
        """Every tally must be one of `axes`, with its cells inside."""
        for name, counts in self.items():
            require(name in axes, f"it has an unknown tally, {quoted(name)}")
            ranges = _ranges(axes[name])
            for cell in counts:
                fits = len(cell) == len(ranges) and all(map(contains, ranges, cell))
                require(fits, f"the tally {name} has no cell {quoted(cell)}")

    def check_sum(self, name: str, expected: int, seats: int = 0) -> None:
        """A histogram must count `expected` things; with `seats`, for each on its first axis."""
        adds_up = self[name].total() == expected
        if seats:
            adds_up = self.totals(name, 0) == Counter(dict.fromkeys(range(1, seats + 1), expected))
        positive = all(count > 0 for count in self[name].values())
        require(adds_up and positive, f"the tally {name} does not add up to its deals")

    def rows(self) -> dict[str, list[list[int]]]:
        """Plain data, in a fixed order: each cell, followed by its count."""
        return {
            name: [[*cell, count] for cell, count in sorted(counts.items()) if count]
            for name, counts in sorted(self.items())
            if any(counts.values())
        }


class Chunk(NamedTuple):
    """What a range of deals comes to."""

    tallies: Tallies
    records: bytes = b""
