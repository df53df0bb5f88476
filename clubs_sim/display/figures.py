"""Figures that need no display, and their bytes."""

import io
from collections.abc import Callable, Sequence
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

Plot = Callable[..., Any]  # takes `ax=`

CARD = "card"  # the name of the one plot that takes a whole sheet
CHART_INCHES = (5.6, 4.3)  # small, so that the lettering can still be read on a phone
SHEET_INCHES = (8.26, 11.0)  # as narrow as A4 and as short as Letter
SHEET_MARGINS: dict[str, Any] = {"left": 0.06, "right": 0.94, "bottom": 0.05, "top": 0.95}

_UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def figure_options(name: str, across: int = 1, down: int = 1) -> dict[str, Any]:
    """The size and layout of a figure for so many panels of the plot with this name."""
    width, height = SHEET_INCHES if name == CARD else CHART_INCHES
    layout = "none" if name == CARD else "constrained"
    return {"figsize": (width * across, height * down), "layout": layout}


def figure_of(panels: Sequence[tuple[str, Plot]]) -> Figure:
    """Named plots, two abreast. It is unknown to pyplot, so there is nothing to close."""
    name = CARD if any(name == CARD for name, _ in panels) else ""
    across, down = min(len(panels), 2), -(-len(panels) // 2)
    figure = Figure(**figure_options(name, across, down))
    places = figure.add_gridspec(down, across, **(SHEET_MARGINS if name == CARD else {}))
    for place, (_, plot) in enumerate(panels):
        plot(ax=figure.add_subplot(places[place]))
    return figure


def figure_bytes(figure: Figure, form: str) -> bytes:
    """As png, svg or pdf. Equal figures give equal bytes: no date, and no random names."""
    out = io.BytesIO()
    with rc_context({"svg.hashsalt": "clubs-sim", "savefig.bbox": "standard", "pdf.fonttype": 42}):
        figure.savefig(out, format=form, dpi=180, metadata=_UNDATED[form])
    return out.getvalue()
