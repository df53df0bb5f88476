"""What all charts share: colours, bars with intervals, the legend and the heading."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.container import BarContainer
from matplotlib.ticker import FixedLocator
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike

from clubs_sim.display.lettering import (
    LEADING,
    has_title,
    ink,
    legible,
    plain,
    room,
    width_of,
    wrapped,
)

Colour = str  # as #rrggbb or #rrggbbaa
Handle = Artist | BarContainer  # what a legend's entry stands for

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#555555", "#F0E442")
WHISKERS = "Whiskers are 95% intervals."
UNLISTED = "_nolegend_"  # the label of what no legend should take for a series

_HATCHES = ("", "////", "....", "xxxx")
_LINES = ("-", "--", ":", "-.")
_SMALL, _TITLE = 8.5, 11.5
_LEGEND_KEY = 4.0  # the room that an entry's swatch and gaps take, in font sizes


def line_style(place: int, colour: Colour | None = None) -> dict[str, Any]:
    lap, own = divmod(place, len(COLOURS))
    style = _LINES[lap % len(_LINES)]
    return {"color": colour or COLOURS[own], "linestyle": style, "linewidth": 1.5}


def shades(colour: Colour | None, count: int) -> list[Colour | None]:
    """For the series of one result, from its colour to a pale tint of that."""
    if colour is None:
        return [None] * count
    full, paler = to_rgb(colour), np.linspace(0, 0.7, count)
    tints = (np.add(full, np.subtract(1, full) * pale) for pale in paler)
    return [to_hex((red, green, blue)) + colour[7:] for red, green, blue in tints]


def bars(
    ax: Axes,
    x: ArrayLike,
    rows: pd.DataFrame,
    name: str,
    scale: float = 1,
    place: int = 0,
    of: int = 1,
    colour: Colour | None = None,
) -> BarContainer:
    """One of `of` series of bars, side by side about each x, with the interval if there is one."""
    width, heights = 0.8 / of, scale * rows[name].to_numpy(float)
    centres = np.asarray(x, float) + width * (place - (of - 1) / 2)
    lap, own = divmod(place, len(COLOURS))
    hatch = "" if colour else _HATCHES[lap % len(_HATCHES)]
    drawn = ax.bar(centres, heights, width, color=colour or COLOURS[own], hatch=hatch, linewidth=0)
    if f"{name}_low" in rows:
        low, high = (scale * rows[name + end].to_numpy(float) for end in ("_low", "_high"))
        ax.vlines(centres, low, high, color=ink(), linewidth=0.9, label=UNLISTED)
    return drawn


def as_label(name: str) -> str:
    """For a user's own `ax.legend()`, which reads $ as math and skips labels that start with _."""
    label = legible(name).replace("$", r"\$")
    return f"\N{ZERO WIDTH SPACE}{label}" if label.startswith("_") else label


def legend(ax: Axes, handles: Sequence[Handle], labels: Sequence[str]) -> None:
    """Inside the axes, so that no layout can clip it, and above the data, so that it hides none."""
    if not handles:
        return
    width, height = room(ax)
    lines = [wrapped(label, width - _LEGEND_KEY * _SMALL, _SMALL) or [""] for label in labels]
    widest = _SMALL * (_LEGEND_KEY + max(width_of(line) for entry in lines for line in entry))
    rows = -(-len(labels) // max(1, int(width // widest)))
    for handle, label in zip(handles, labels, strict=True):
        handle.set_label(as_label(label))
    box = ax.legend(
        handles=handles,
        loc="upper left",
        ncols=-(-len(labels) // rows),
        fontsize=_SMALL,
        frameon=False,
        columnspacing=1.2,
        handlelength=1.6,
        borderaxespad=0.2,
    )
    for text, entry in zip(box.get_texts(), lines, strict=True):
        text.set(text="\n".join(entry), **plain())
    taken = _SMALL * (1 + rows * (0.5 + LEADING * max(map(len, lines))))
    bottom, top = ax.get_ylim()
    if not isinstance(ax.yaxis.get_major_locator(), FixedLocator):
        ax.set_yticks([tick for tick in ax.get_yticks() if bottom <= tick <= top])
    ax.set_ylim(bottom, bottom + (top - bottom) / max(0.4, 1 - taken / (0.9 * height)))


def _keep_titles_above(ax: Axes, points: float) -> None:
    """Every `set_title` resets the pad, but matplotlib lifts a title clear of any inset."""
    raised = offset_copy(ax.transAxes, ax.get_figure(root=True), y=points, units="points")
    ax.inset_axes((0, 0, 1, 1), transform=raised, visible=False)


def finish(ax: Axes, title: str, caption: Sequence[str], x_label: str, y_label: str) -> Axes:
    """The caption goes under the title, a line or more for each of its parts.

    A title or an axis label that the user has given stays.
    """
    width, side = room(ax)[0], rcParams["axes.titlelocation"]
    lines = [line for part in caption for line in wrapped(part, width, _SMALL)]
    ax.annotate(
        "\n".join(lines),
        ({"left": 0, "center": 0.5, "right": 1}[side], 1),
        (0, 5),
        xycoords="axes fraction",
        textcoords="offset points",
        ha=side,
        va="bottom",
        fontsize=_SMALL,
        alpha=0.75,
        **plain(),
    )
    height = LEADING * _SMALL * len(lines)
    _keep_titles_above(ax, 7 + height)
    if not has_title(ax):
        heading = "\n".join(wrapped(title, width, 1.15 * _TITLE))
        ax.set_title(heading, pad=11 + height, fontsize=_TITLE, fontweight="bold")
    ax.set(xlabel=ax.get_xlabel() or x_label, ylabel=ax.get_ylabel() or y_label, axisbelow=True)
    ax.grid(axis="y", linewidth=0.5, alpha=0.5)
    ax.spines[["top", "right"]].set_visible(False)
    if not ax.has_data():
        ax.text(0.5, 0.5, "No such hands were played.", ha="center", transform=ax.transAxes)
        ax.set(xticks=[], yticks=[])
    return ax
