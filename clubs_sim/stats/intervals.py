"""95% intervals that keep their promise on rare rows too.

`company` is how many samples of a row may come from one deal, on average. Such samples are not
independent, so each row is treated as if it had that many times fewer: the worst case.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Z = 1.959964
Doubles = NDArray[np.float64]

_WORST_CASES = 2  # imagined samples at the end of the range


class Estimate(NamedTuple):
    value: Doubles
    low: Doubles
    high: Doubles

    def columns(self, name: str) -> dict[str, Doubles]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    def times(self, factor: ArrayLike) -> "Estimate":
        return Estimate(*(part * np.asarray(factor) for part in self))


def _floats(*values: ArrayLike) -> list[Doubles]:
    return [np.asarray(value, np.float64) for value in values]


@np.errstate(divide="ignore", invalid="ignore")
def share(count: ArrayLike, samples: ArrayLike, company: ArrayLike = 1) -> Estimate:
    """Wilson's interval, with the continuity correction."""
    count, samples, company = _floats(count, samples, company)
    p, n = count / samples, samples / company

    def bound(side: int) -> Doubles:
        shifted = np.clip(p + side * 0.5 / n, 0, 1)
        spread = Z * np.sqrt(shifted * (1 - shifted) / n + Z**2 / (4 * n**2))
        return np.asarray(
            np.clip((shifted + Z**2 / (2 * n) + side * spread) / (1 + Z**2 / n), 0, 1)
        )

    return Estimate(p, np.where(p == 0, 0, bound(-1)), np.where(p == 1, 1, bound(1)))


@np.errstate(divide="ignore", invalid="ignore")
def bounded_mean(
    samples: ArrayLike,
    total: ArrayLike,
    squares: ArrayLike,
    limits: tuple[float, float],
    company: ArrayLike = 1,
) -> Estimate:
    """The mean of values within `limits`.

    Each end of the interval allows for two unseen samples at that end of the range. A plain
    t-interval would be far too sure of a bid that has merely not been set yet.
    """
    samples, total, squares, company = _floats(samples, total, squares, company)

    def bound(side: int, limit: float) -> Doubles:
        n = samples / company + _WORST_CASES
        mean = (total / company + _WORST_CASES * limit) / n
        variance = np.maximum((squares / company + _WORST_CASES * limit**2) / n - mean**2, 0)
        return np.asarray(np.clip(mean + side * Z * np.sqrt(variance / (n - 1)), *limits))

    value = total / samples
    low, high = np.minimum(bound(-1, limits[0]), value), np.maximum(bound(1, limits[1]), value)
    return Estimate(value, low, high)


def around(value: ArrayLike, error: ArrayLike) -> Estimate:
    """The normal interval for a standard error."""
    value, error = _floats(value, error)
    return Estimate(value, value - Z * error, value + Z * error)


@np.errstate(divide="ignore", invalid="ignore")
def plain_mean(samples: ArrayLike, total: ArrayLike, squares: ArrayLike) -> Estimate:
    """Student's interval, for differences, whose range is too wide to be of use."""
    samples, total, squares = _floats(samples, total, squares)
    variance = np.maximum(squares - total**2 / samples, 0) / (samples - 1)
    return around(total / samples, _student(samples) * np.sqrt(variance / samples))


def _student(samples: Doubles) -> Doubles:
    """How much wider Student's interval is than the normal one; NaN for a single sample."""
    from scipy.special import stdtrit

    return np.asarray(stdtrit(samples - 1, 0.975) / Z)


@np.errstate(divide="ignore", invalid="ignore")
def ratio(products: Doubles, above: Doubles, below: Doubles) -> Estimate:
    """The ratio of two weighted sums over independent groups, by the delta method.

    `products` sums x xᵀ over the groups, where x[0] is 1. Each row of `above` weights x.
    """
    groups, denominator = products[0, 0], below @ products[0]
    value = above @ products[0] / denominator
    residual = above - np.outer(value, below)
    variance = np.maximum(np.sum(residual @ products * residual, axis=1), 0) * groups / (groups - 1)
    return around(value, _student(groups) * np.sqrt(variance) / denominator)


def effects(
    design: Doubles, samples: Doubles, total: Doubles, squares: Doubles, company: int
) -> Estimate:
    """Least-squares slopes from grouped data, with sandwich errors. NaN if they are not settled."""
    moments = design.T @ (design * samples[:, None])
    inverse = np.linalg.pinv(moments)
    slopes = inverse @ design.T @ total
    fitted = design @ slopes
    residuals = np.maximum(squares - 2 * fitted * total + samples * fitted**2, 0)
    variance = np.diag(inverse @ design.T @ (design * residuals[:, None]) @ inverse)
    settled = np.isclose(np.diag(inverse @ moments), 1) & (samples @ (design != 0) >= 30)
    return around(np.where(settled, slopes, np.nan), np.sqrt(company * np.maximum(variance, 0)))
