"""Distributions of whole numbers, drawn over each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from clubs_sim.display.drawing import WHISKERS, Handle, bars, finish, legend, line_style
from clubs_sim.display.page import quantiles

_MOST_BINS, _MOST_BARS, _MOST_TICKS = 110, 100, 16
_TAIL = 0.0005  # the share at each end that may be left off a wide plot


@dataclass(frozen=True)
class Series:
    label: str
    counts: pd.DataFrame  # `value` and `count`; perhaps `p` and its interval


def bin_width(span: int, grain: int) -> int:
    """A round multiple of `grain`, so that each bin holds as many likely values as the next."""
    widths = (step * int(10**power) for power in count() for step in (1, 2, 4, 5))
    return next(w for w in widths if w % grain == 0 and span <= w * _MOST_BINS)


def _range_shown(series: Sequence[Series]) -> tuple[int, int]:
    values = pd.concat([one.counts["value"] for one in series])
    if values.max() - values.min() <= _MOST_TICKS:
        return int(values.min()), int(values.max())
    ends = [quantiles(one.counts, "value", _TAIL, 1 - _TAIL) for one in series]
    return min(low for low, _ in ends), max(high for _, high in ends)


def draw_distributions(
    ax: Axes,
    series: Sequence[Series],
    grain: int,
    title: str,
    caption: Sequence[str],
    x_label: str,
    unit: str,
) -> Axes:
    """Bins are multiples of `grain` wide, and `unit` is what was counted."""
    series, y_label = [one for one in series if len(one.counts)], f"% of {unit}"
    if not series:
        return finish(ax, title, caption, x_label, y_label)
    low, high = _range_shown(series)
    width = bin_width(high - low, grain)
    bins = np.arange(low // width, high // width + 1)
    as_bars = width == 1 and len(bins) * len(series) <= _MOST_BARS
    handles: list[Handle] = []
    left_off, whiskers = 0.0, False
    for place, one in enumerate(series):
        counts = one.counts["count"].groupby(one.counts["value"] // width).sum()
        shares = counts.reindex(bins, fill_value=0) / counts.sum()
        left_off = max(left_off, counts[~counts.index.isin(bins)].sum() / counts.sum())
        if as_bars:
            # Intervals do not add, so only those of single values are shown.
            has_interval = "p_low" in one.counts and one.counts["value"].is_unique
            ends = ["p_low", "p_high"] if has_interval else []
            rows = one.counts.set_index("value")[ends].reindex(bins) if ends else pd.DataFrame()
            handles.append(bars(ax, bins, rows.assign(p=shares), "p", 100, place, len(series)))
            whiskers |= has_interval
        else:
            edges = np.append(bins, bins[-1] + 1) * width - 0.5
            handles.append(ax.stairs(100 * shares.to_numpy(), edges, **line_style(place)))
    ticks = _MOST_TICKS if len(bins) <= _MOST_TICKS and width == 1 else 8
    ax.xaxis.set_major_locator(MaxNLocator(ticks, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    if as_bars:
        ax.set_xlim(low - 0.6, high + 0.6)
    ax.set_ylim(bottom=0)
    if any(one.label for one in series):
        legend(ax, handles, [one.label for one in series])
    notes = [WHISKERS] * whiskers
    if left_off:
        notes.append(f"Tails of under {2 * _TAIL:.1%} are left off.")
    y_label += f", in bins of {width}" * (width > 1)
    return finish(ax, title, [*caption, " ".join(notes)], x_label, y_label)
