"""Drawing the plots of runs and matches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import cast

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from clubs_sim.display.drawing import (
    UNLISTED,
    WHISKERS,
    Colour,
    Handle,
    as_label,
    bars,
    finish,
    legend,
    line_style,
    shades,
)
from clubs_sim.display.lettering import ink, plain, room, wrapped
from clubs_sim.display.page import quantiles
from clubs_sim.inputs.names import counted
from clubs_sim.model.tabulation import FEWEST_SHOWN, RARE_SHARE, is_usual
from clubs_sim.stats.intervals import Doubles

_BIDS_SHOWN = 6
_GREY = "#444444"
_RANKS = "23456789TJQKA"
_ROLES = {
    "bidder": "The bidder's tricks",
    "defender": "A defender's tricks",
    "dirty": "Tricks in a dirty hand",
}
_MARKERS = {"bidder": "o", "defender": "s", "dirty": "D"}
Groups = list[tuple[str, pd.DataFrame]]  # the parts of a result's table, each with its name
_HOLDERS = {"bidder": "the bidder", "defender": "a defender", "dirty": "in a dirty hand"}


@dataclass(frozen=True)
class Series:
    label: str
    counts: pd.DataFrame  # for a distribution: `value` and `count`; perhaps `p` and its interval
    colour: Colour | None = None
    keys: tuple[tuple[str, Colour], ...] = ()  # for a short legend: its result, and its part


def split(results: Sequence[Series], groups: Sequence[Groups]) -> list[Series]:
    """Each result's table in its named parts. Several results are told apart by their colours."""
    names = list(dict.fromkeys(name for named in groups for name, _ in named))
    is_crowded = len(results) > 1 and max(map(len, groups)) > 1
    greys, series = shades(_GREY, len(names)), []
    for place, (result, named) in enumerate(zip(results, groups, strict=True)):
        colour = result.colour or (line_style(place)["color"] if is_crowded else None)
        tints = shades(colour, len(names)) if len(named) > 1 else [colour] * len(names)
        for name, rows in named:
            label, part = ": ".join(filter(None, [result.label, name])), names.index(name)
            keys = ((result.label, str(colour)), (name, str(greys[part]))) if is_crowded else ()
            series.append(Series(label, rows, tints[part], keys))
    return series


def _side_by_side(
    ax: Axes, series: Sequence[Series], x: Callable[[pd.DataFrame], ArrayLike], name: str
) -> None:
    """Bars of a chance, in percent."""
    handles = [
        bars(ax, x(one.counts), one.counts, name, 100, place, len(series), one.colour)
        for place, one in enumerate(series)
    ]
    ax.set_ylim(0, min(108, 1.03 * ax.get_ylim()[1]))
    ax.set_yticks([tick for tick in ax.get_yticks() if tick <= min(100, ax.get_ylim()[1])])
    _name(ax, handles, series)


def draw_bid_success(ax: Axes, results: Sequence[Series], caption: Sequence[str], bid: str) -> Axes:
    tables, series = [one.counts for one in results], []
    for one, table in zip(results, tables, strict=True):
        usual = table[is_usual(table["samples"])]
        series.append(
            replace(one, counts=usual.assign(of=usual["samples"] / table["samples"].sum()))
        )
    common = pd.concat([one.counts for one in series]).groupby("bid")["of"].sum()
    is_numbered = pd.api.types.is_numeric_dtype(common.index)
    bids = list((common if is_numbered else common.nlargest(_BIDS_SHOWN)).index)
    series = [replace(one, counts=one.counts[one.counts["bid"].isin(bids)]) for one in series]
    if bids:
        ax.set_ylim(0, 108)
        _side_by_side(ax, series, lambda rows: [*map(bids.index, rows["bid"])], "p_made")
    labels = {name: str(name) for name in bids}
    for place, one in enumerate(series):
        rows, shift = one.counts.set_index("bid"), 0.8 * ((place + 0.5) / len(series) - 0.5)
        for number, name in enumerate(bids):
            labels[name] += f"\n{rows['of'][name]:.1%}" if name in rows.index else "\n-"
            if name in rows.index and len(series) <= _MOST_OUTLINES:
                top, chance = rows["p_made_high"][name], rows["p_made"][name]
                ax.text(number + shift, 100 * top + 1.5, f"{chance:.0%}", ha="center", fontsize=8.5)
    ax.set_xticks(range(len(bids)), labels.values(), fontsize=8.5)
    more = " Rarer bids are left out." if any(len(t) > len(bids) for t in tables) else ""
    x_label, y_label = f"{bid} (below it, how common it is)", "% made (higher is better)"
    return finish(ax, "How often bids are made", [*caption, WHISKERS + more], x_label, y_label)


def draw_trick_odds(ax: Axes, results: Sequence[Series], caption: Sequence[str], role: str) -> Axes:
    odds = [one.counts[one.counts["role"] == role] for one in results]
    usual = [each[each["samples"] >= RARE_SHARE * each["count"].sum()] for each in odds]
    groups = [
        [(counted(cast(int, tricks), "trick"), rows) for tricks, rows in each.groupby("tricks")]
        for each in usual
    ]
    _side_by_side(ax, split(results, groups), lambda rows: rows["trumps"], "p")
    ax.set_xticks(pd.concat(usual)["trumps"].unique())
    is_cut = sum(map(len, usual)) < sum(map(len, odds))
    note = WHISKERS + (" Rare holdings are left out." if is_cut else "")
    title = f"{_ROLES[role]} (more is better)"
    return finish(ax, title, [*caption, note], "trumps held", "% of hands with that many trumps")


def draw_card_odds(
    ax: Axes, results: Sequence[Series], caption: Sequence[str], is_led: bool
) -> Axes:
    name, samples = ("p_trick_when_led", "samples_led") if is_led else ("p_trick", "samples")
    table = pd.concat([one.counts for one in results])
    fullest = table["role"].mode()[:1]  # that role's rows have the cards in their order
    cards = list(dict.fromkeys([*table["card"][table["role"].isin(fullest)], *table["card"]]))
    shown = [one.counts[one.counts[samples] >= FEWEST_SHOWN] for one in results]
    groups = [[(_HOLDERS[str(role)], rows) for role, rows in s.groupby("role")] for s in shown]
    series, handles = split(results, groups), list[Handle]()
    for place, one in enumerate(series):
        rows, colour = one.counts, line_style(place, one.colour)["color"]
        y, marker = rows["card"].map(cards.index), _MARKERS[rows["role"].iloc[0]]
        low, high = (100 * rows[name + end] for end in ("_low", "_high"))
        ax.hlines(y, low, high, colour, linewidth=1, label=UNLISTED)
        handles += ax.plot(100 * rows[name], y, marker, color=colour, markersize=5)
    ax.set_yticks(range(len(cards)), cards, fontsize=8.5)
    ax.set(xlim=(-2, 102), ylim=(len(cards) - 0.5, -0.7))
    legend(ax, handles, [one.label for one in series])
    title = "How often a lead takes the trick" if is_led else "How often a card takes a trick"
    ax.grid(axis="x", linewidth=0.5, alpha=0.5)
    return finish(
        ax, title, caption, f"% of the times that it is {'led' if is_led else 'held'}", ""
    )


def draw_meld_values(ax: Axes, results: Sequence[Series], caption: Sequence[str]) -> Axes:
    tables = [one.counts for one in results]
    tables = [each[each["count"] >= min(FEWEST_SHOWN, each["count"].median())] for each in tables]
    ranks = [rank for rank in _RANKS if any(rank in set(each["rank"]) for each in tables)]
    groups = [[(str(kind), rows) for kind, rows in t.groupby("kind", sort=False)] for t in tables]
    series, handles = split(results, groups), list[Handle]()
    # Eight for ten has the twos to itself, and needs no place beside the others.
    is_apart = [set(one.counts["rank"]) == {"2"} for one in series]
    for place, one in enumerate(series):
        of, own = is_apart.count(is_apart[place]), is_apart[:place].count(is_apart[place])
        colour, x = one.colour or line_style(place)["color"], one.counts["rank"].map(ranks.index)
        room_for = max(of, is_apart.count(False))
        handles.append(
            bars(
                ax,
                x + 0.4 * (room_for - of) / room_for,
                one.counts,
                "value",
                1,
                own,
                room_for,
                colour,
            )
        )
    ax.set_xticks(range(len(ranks)), ranks)
    _name(ax, handles, series)
    title, y_label = "What a meld earns", "points (higher is better)"
    return finish(
        ax, title, [*caption, f"A meld beyond the bid earns nothing. {WHISKERS}"], "rank", y_label
    )


Shares = Sequence["pd.Series[float]"]  # for each series, by bin

_MOST_BINS, _MOST_BARS, _MOST_TICKS = 110, 100, 16
_MOST_OUTLINES, _MOST_SCALED, _LABEL_SIZE = 2, 6, 9
_TAIL = 0.0005  # the share at each end that may be left off a wide plot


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
        handles.append(
            bars(ax, bins, rows.assign(p=each), "p", 100, place, len(series), one.colour)
        )
    ax.set_xlim(bins[0] - 0.6, bins[-1] + 0.6)
    _name(ax, handles, series)


def _as_outlines(ax: Axes, series: Sequence[Series], shares: Shares, edges: Doubles) -> None:
    outlines = [
        ax.stairs(100 * each, edges, **line_style(n, series[n].colour))
        for n, each in enumerate(shares)
    ]
    _name(ax, outlines, series)


def _name(ax: Axes, handles: Sequence[Handle], series: Sequence[Series]) -> None:
    ax.set_ylim(bottom=0)
    keys = dict(chain(*zip(*(one.keys for one in series), strict=True)))
    if 0 < len(keys) < len(series):
        legend(ax, [Patch(color=colour) for colour in keys.values()], list(keys))
    elif any(one.label for one in series):
        legend(ax, handles, [one.label for one in series])


def _as_rows(ax: Axes, series: Sequence[Series], shares: Shares, edges: Doubles) -> None:
    """Small multiples on one scale, the first at the top."""
    tallest = 100 * max(each.max() for each in shares)
    tick = MaxNLocator(3, steps=[1, 2, 5, 10]).tick_values(0, tallest)[1]
    floors = 1.3 * tallest * np.arange(len(series))[::-1]
    for place, (one, each, floor) in enumerate(zip(series, shares, floors, strict=True)):
        colour, mean = (
            line_style(place, one.colour)["color"],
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
