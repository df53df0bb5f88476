"""Drawing the plots of runs and matches."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import cast

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from clubs_sim.display.drawing import (
    UNLISTED,
    WHISKERS,
    Handle,
    as_label,
    bars,
    finish,
    legend,
    line_style,
)
from clubs_sim.display.lettering import ink, plain, room, wrapped
from clubs_sim.display.page import quantiles
from clubs_sim.inputs.names import counted
from clubs_sim.model.tabulation import FEWEST_SHOWN, RARE_SHARE, is_usual
from clubs_sim.stats.intervals import Doubles

_BIDS_SHOWN = 6
_RANKS = "23456789TJQKA"
_ROLES = {
    "bidder": "The bidder's tricks",
    "defender": "A defender's tricks",
    "dirty": "Tricks in a dirty hand",
}
_HOLDERS = {"bidder": "the bidder", "defender": "a defender", "dirty": "in a dirty hand"}


def draw_bid_success(ax: Axes, table: pd.DataFrame, caption: Sequence[str], bid: str) -> Axes:
    numbered = pd.api.types.is_numeric_dtype(table["bid"])
    usual = table[is_usual(table["samples"])]
    shown = usual if numbered else usual.nlargest(_BIDS_SHOWN, "samples")
    places, shares = range(len(shown)), shown["samples"] / table["samples"].sum()
    if len(shown):
        bars(ax, places, shown, "p_made", 100)
    for place, chance, top in zip(places, shown["p_made"], shown["p_made_high"], strict=True):
        ax.text(place, 100 * top + 1.5, f"{chance:.0%}", ha="center", fontsize=8.5)
    labels = [f"{name}\n{share:.1%}" for name, share in zip(shown["bid"], shares, strict=True)]
    ax.set_xticks(places, labels, fontsize=8.5)
    ax.set(ylim=(0, 108), yticks=range(0, 101, 20))
    more = " Rarer bids are left out." if len(shown) < len(table) else ""
    x_label, y_label = f"{bid} (below it, how common it is)", "% made (higher is better)"
    return finish(ax, "How often bids are made", [*caption, WHISKERS + more], x_label, y_label)


def draw_trick_odds(ax: Axes, table: pd.DataFrame, caption: Sequence[str], role: str) -> Axes:
    odds = table[table["role"] == role]
    usual = odds[odds["samples"] >= RARE_SHARE * odds["count"].sum()]
    by_tricks = list(usual.groupby("tricks"))
    handles = [
        bars(ax, rows["trumps"], rows, "p", 100, place, len(by_tricks))
        for place, (_, rows) in enumerate(by_tricks)
    ]
    ax.set_xticks(usual["trumps"].unique())
    ax.set_ylim(0, min(100, ax.get_ylim()[1]))
    legend(ax, handles, [counted(cast(int, tricks), "trick") for tricks, _ in by_tricks])
    note = WHISKERS + (" Rare holdings are left out." if len(usual) < len(odds) else "")
    title = f"{_ROLES[role]} (more is better)"
    return finish(ax, title, [*caption, note], "trumps held", "% of hands with that many trumps")


def draw_card_odds(ax: Axes, table: pd.DataFrame, caption: Sequence[str], is_led: bool) -> Axes:
    name, samples = ("p_trick_when_led", "samples_led") if is_led else ("p_trick", "samples")
    fullest = table["role"].mode()[:1]  # that role's rows have the cards in their order
    cards = list(dict.fromkeys([*table["card"][table["role"].isin(fullest)], *table["card"]]))
    by_role = list(table[table[samples] >= FEWEST_SHOWN].groupby("role"))
    handles: list[Handle] = []
    for place, (_, rows) in enumerate(by_role):
        y, colour = rows["card"].map(cards.index), line_style(place)["color"]
        low, high = (100 * rows[name + end] for end in ("_low", "_high"))
        ax.hlines(y, low, high, colour, linewidth=1, label=UNLISTED)
        handles += ax.plot(100 * rows[name], y, "osD"[place], color=colour, markersize=5)
    ax.set_yticks(range(len(cards)), cards, fontsize=8.5)
    ax.set(xlim=(-2, 102), ylim=(len(cards) - 0.5, -0.7))
    legend(ax, handles, [_HOLDERS[str(role)] for role, _ in by_role])
    title = "How often a lead takes the trick" if is_led else "How often a card takes a trick"
    ax.grid(axis="x", linewidth=0.5, alpha=0.5)
    return finish(
        ax, title, caption, f"% of the times that it is {'led' if is_led else 'held'}", ""
    )


def draw_meld_values(ax: Axes, table: pd.DataFrame, caption: Sequence[str]) -> Axes:
    table = table[table["count"] >= min(FEWEST_SHOWN, table["count"].median())]
    ranks = [rank for rank in _RANKS if rank in set(table["rank"])]
    kinds = list(table["kind"].unique())
    # A kind that has its ranks to itself needs no place beside the others.
    shares_rank = table["rank"].duplicated(keep=False)
    beside = [kind for kind in kinds if shares_rank[table["kind"] == kind].any()]
    kinds = beside + [kind for kind in kinds if kind not in beside]
    handles = []
    for place, kind in enumerate(kinds):
        rows, of = table[table["kind"] == kind], max(len(beside), 1)
        centring = 0 if kind in beside else 0.8 / of * (place - (of - 1) / 2)
        x = [ranks.index(rank) - centring for rank in rows["rank"]]
        handles.append(bars(ax, x, rows, "value", 1, place, of))
    ax.set_xticks(range(len(ranks)), ranks)
    legend(ax, handles, kinds)
    title, y_label = "What a meld earns", "points (higher is better)"
    return finish(
        ax, title, [*caption, f"A meld beyond the bid earns nothing. {WHISKERS}"], "rank", y_label
    )


Shares = Sequence["pd.Series[float]"]  # for each series, by bin

_MOST_BINS, _MOST_BARS, _MOST_TICKS = 110, 100, 16
_MOST_OUTLINES, _MOST_SCALED, _LABEL_SIZE = 2, 6, 9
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
    counts = [one.counts["count"].groupby(one.counts["value"] // width).sum() for one in series]
    shares = [each.reindex(bins, fill_value=0) / each.sum() for each in counts]
    edges, notes = np.append(bins, bins[-1] + 1) * width - 0.5, []
    ticks = _MOST_TICKS if len(bins) <= _MOST_TICKS and width == 1 else 8
    ax.xaxis.set_major_locator(MaxNLocator(ticks, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    if width == 1 and len(bins) * len(series) <= _MOST_BARS:
        _as_bars(ax, series, shares)
        notes += [WHISKERS] if any(map(_has_interval, series)) else []
    elif len(series) <= _MOST_OUTLINES:
        _as_outlines(ax, series, shares, edges)
    else:
        _as_rows(ax, series, shares, edges)
        notes.append("Dashes mark the averages.")
    if any(not each.index.isin(bins).all() for each in counts):
        notes.append(f"Tails of under {2 * _TAIL:.1%} are left off.")
    y_label += f", in bins of {width}" if width > 1 else ""
    return finish(ax, title, [*caption, " ".join(notes)], x_label, y_label)


def _has_interval(one: Series) -> bool:
    """Intervals do not add, so only those of single values are shown."""
    return "p_low" in one.counts and one.counts["value"].is_unique


def _as_bars(ax: Axes, series: Sequence[Series], shares: Shares) -> None:
    bins, handles = shares[0].index, []
    for place, (one, each) in enumerate(zip(series, shares, strict=True)):
        ends = ["p_low", "p_high"] if _has_interval(one) else []
        rows = one.counts.set_index("value")[ends].reindex(bins) if ends else pd.DataFrame()
        handles.append(bars(ax, bins, rows.assign(p=each), "p", 100, place, len(series)))
    ax.set_xlim(bins[0] - 0.6, bins[-1] + 0.6)
    _name(ax, handles, series)


def _as_outlines(ax: Axes, series: Sequence[Series], shares: Shares, edges: Doubles) -> None:
    outlines = [ax.stairs(100 * each, edges, **line_style(n)) for n, each in enumerate(shares)]
    _name(ax, outlines, series)


def _name(ax: Axes, handles: Sequence[Handle], series: Sequence[Series]) -> None:
    ax.set_ylim(bottom=0)
    if any(one.label for one in series):
        legend(ax, handles, [one.label for one in series])


def _as_rows(ax: Axes, series: Sequence[Series], shares: Shares, edges: Doubles) -> None:
    """Small multiples on one scale, the first at the top."""
    tallest = 100 * max(each.max() for each in shares)
    tick = MaxNLocator(3, steps=[1, 2, 5, 10]).tick_values(0, tallest)[1]
    floors = 1.3 * tallest * np.arange(len(series))[::-1]
    for place, (one, each, floor) in enumerate(zip(series, shares, floors, strict=True)):
        colour, mean = (
            line_style(place)["color"],
            np.average(one.counts["value"], weights=one.counts["count"]),
        )
        ax.stairs(
            floor + 100 * each,
            edges,
            baseline=floor,
            fill=True,
            color=colour,
            label=as_label(one.label),
        )
        ax.vlines(
            mean, floor, floor + 0.9 * tallest, ink(), "dashed", linewidth=0.9, label=UNLISTED
        )
        label = f"{one.label}: average {mean:z.{int(np.ptp(edges) < 100)}f}"
        is_high = mean > edges.mean()  # the label goes to the emptier side
        ax.text(
            edges[0] if is_high else edges[-1],
            floor + 0.62 * tallest,
            "\n".join(wrapped(label, 0.6 * room(ax)[0], _LABEL_SIZE)),
            ha="left" if is_high else "right",
            va="bottom",
            bbox={"facecolor": ax.get_facecolor(), "alpha": 0.75, "linewidth": 0, "pad": 1},
            fontsize=_LABEL_SIZE,
            **plain(),
        )
    steps = [0, tick] if len(series) <= _MOST_SCALED else [0]
    ax.set_yticks(np.add.outer(floors, steps).ravel(), [f"{s:g}" for s in steps] * len(series))
    ax.set_ylim(0, floors[0] + 1.15 * tallest)
