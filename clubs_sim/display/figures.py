"""Figures that need no display, and their bytes."""

import io
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Final

from matplotlib import rcParams, style
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec

from clubs_sim.display.page import Plot

POCKET, SHEET = "card", "-card"  # the name of a plot on an index card; how that of a sheet ends
CHART_INCHES = (5.6, 4.3)  # small, so that the lettering can still be read on a phone
SHEET_INCHES = (8.26, 11.0)  # as narrow as A4 and as short as Letter

POCKET_INCHES = (4.13, 5.83)  # A6
_FILE_SETTINGS = {"axes.titlelocation": "left", "svg.hashsalt": "clubs-sim", "pdf.fonttype": 42}
_FONT_LISTS: Final = ("font.family", "font.sans-serif", "font.serif", "font.monospace")
_UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def _laid_out(figure: Figure, name: str, across: int = 1, down: int = 1) -> GridSpec:
    """Size a figure for so many panels of the plot with this name, and give their places."""
    is_sheet = name.endswith(POCKET)
    width, height = POCKET_INCHES if name == POCKET else SHEET_INCHES if is_sheet else CHART_INCHES
    figure.set_size_inches(width * across, height * down)
    figure.set_layout_engine("none" if is_sheet else "constrained")
    if is_sheet:
        return figure.add_gridspec(down, across, left=0.06, right=0.94, bottom=0.05, top=0.95)
    return figure.add_gridspec(down, across)


def axes_for(ax: Axes | None, name: str = "") -> Axes:
    """The caller's axes, or those of a new pyplot figure."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    figure = pyplot.figure()
    return figure.add_subplot(_laid_out(figure, name)[0])


def figure_of(panels: Sequence[tuple[str, Plot]]) -> Figure:
    """Named plots, two abreast. It is unknown to pyplot, so there is nothing to close."""
    name = max((name for name, _ in panels if name.endswith(POCKET)), key=len, default="")
    with _file_style():
        figure = Figure()
        places = _laid_out(figure, name, min(len(panels), 2), -(-len(panels) // 2))
        for place, (_, plot) in enumerate(panels):
            plot(ax=figure.add_subplot(places[place]))
    return figure


def _file_style() -> AbstractContextManager[None]:
    """Of the user's style, files take only the fonts, which may have been chosen for a script."""
    fonts: dict[str, list[str]] = {key: rcParams[key] for key in _FONT_LISTS}
    return style.context(["default", _FILE_SETTINGS, fonts])


def figure_bytes(figure: Figure, form: str) -> bytes:
    """As png, svg or pdf. Equal figures give equal bytes: no date, and no random names."""
    out = io.BytesIO()
    with _file_style():
        figure.savefig(out, format=form, dpi=180, metadata=_UNDATED[form])
    return out.getvalue()


def _pdf_bytes(pages: Sequence[Figure]) -> bytes:
    out = io.BytesIO()
    with _file_style(), PdfPages(out, metadata=_UNDATED["pdf"]) as document:
        for page in pages:
            document.savefig(page)
    return out.getvalue()


def picture_content(figure: Figure, kind: str, later_pages: Sequence[Figure] = ()) -> bytes:
    """For a file with this ending. Only a PDF has room for later pages."""
    return _pdf_bytes([figure, *later_pages]) if kind == ".pdf" else figure_bytes(figure, kind[1:])
