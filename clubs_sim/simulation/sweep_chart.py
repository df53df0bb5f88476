"""Charts of a sweep: one figure against the varied options."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from clubs_sim.display.drawing import UNLISTED, WHISKERS, Handle, finish, legend, line_style
from clubs_sim.display.page import score_words
from clubs_sim.simulation.sweep_page import SweepWords, value_text

_MOST_TICKS = 12


def draw_sweep(ax: Axes, words: SweepWords, kind: str, caption: Sequence[str]) -> Axes:
    """Values are evenly spaced, in the order given."""
    name, scale, title, y_label = {
        "length": ("hands", 1, "How long a game lasts", "hands in a game"),
        "seats": ("p_win", 100, "Games won from each starting seat", "% of games won"),
        "bids": ("p_made", 100, "How often bids are made", "% of bids made"),
        "points": (
            "points",
            words.sign,
            "What a seat, or a side, scores in a hand",
            f"average score ({score_words(words.sign)})",
        ),
    }[kind]
    if kind == "seats":
        table, along, apart = words.tables["starting_seats"], words.options, "seat"
    else:
        table, along, apart = words.settings, words.options[:1], "".join(words.options[1:])
    keys = table[along].map(value_text).agg(", ".join, axis=1)
    places, labels = pd.factorize(keys)
    series = list(table.assign(x=places).groupby(apart or (lambda _: ""), sort=False))
    handles: list[Handle] = []
    for place, (_, rows) in enumerate(series):
        x, style = rows["x"] + 0.05 * (place - (len(series) - 1) / 2), line_style(place)
        handles += ax.plot(x, scale * rows[name], marker="o", markersize=4, **style)
        low, high = (scale * rows[name + end] for end in ("_low", "_high"))
        ax.vlines(x, low, high, color=style["color"], linewidth=1, label=UNLISTED)
    step = -(-len(labels) // _MOST_TICKS)
    slant = 45 * (sum(map(len, labels[::step])) > 45)
    ax.set_xticks(np.arange(len(labels))[::step], labels[::step], rotation=slant)
    ax.set_xlim(-0.3, len(labels) - 0.7)
    bottom, top = ax.get_ylim()
    ax.set_ylim(min(0, bottom), 100 if kind == "bids" else max(0, 1.05 * top))
    if apart:
        legend(ax, handles, [f"{apart} {value_text(value)}" for value, _ in series])
    return finish(ax, title, [*caption, WHISKERS], ", ".join(along), y_label)
