"""A page painted on a sheet of paper that is one Axes, in the largest letters that fit."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps, rcParams
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb

from clubs_sim.bid_cards.page import Grid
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
from clubs_sim.display.page import Page, Section
from clubs_sim.stats.intervals import Doubles

Colour = tuple[float, float, float]

_SHRINKING = 0.95 ** np.arange(40)
_TALLEST_ROW = 1.75  # in font sizes
_BOLD = 1.15  # how much wider bold letters may be
_COLOURS = colormaps["YlGnBu"]
_LUMINANCE = (0.30, 0.59, 0.11)


class _Style(NamedTuple):
    largest: float  # font size, in points
    lowest_row: float  # in font sizes: rows are squeezed so far before all the letters shrink
    letters: float  # in a table, as a share of a row's height
    padding: float  # of a column, in the size of its letters
    has_bold_cells: bool  # those that are shaded
    title: float = 1.5  # in font sizes
    notes: float = 1


_ROOMY = _Style(11, _TALLEST_ROW, 1 / _TALLEST_ROW, padding=1.2, has_bold_cells=True)
_SMALL = _Style(9.5, 1.6, 0.62, padding=0.7, has_bold_cells=True, title=1.05, notes=0.8)
_SMALL_SHEET = 400  # points across, at most
_DENSE = _Style(8.5, 1.15, 0.68, padding=0.6, has_bold_cells=False)


class _Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


@dataclass
class _Pen:
    ax: Axes | None  # without one, it only finds out how far down it gets
    width: float
    y: float = 0

    @cached_property
    def _usual(self) -> dict[str, Any]:
        return {"color": ink(), "va": "center_baseline", "in_layout": False} | plain()

    def write(self, x: float, y: float, text: str, size: float, **style: Any) -> None:
        if self.ax and text:
            self.ax.text(x, y, legible(text), fontsize=size, **self._usual | style)

    def title(self, text: str, size: float) -> None:
        """The first thing on the sheet. It is the axes' title, so that a user's replaces it."""
        lines = wrapped(text, self.width, _BOLD * size)
        self.y += LEADING * size * len(lines)
        if self.ax and not has_title(self.ax):
            style: dict[str, Any] = {"fontsize": size, "weight": 700, "va": "center_baseline"}
            self.ax.set_title("\n".join(lines), y=1, pad=-self.y / 2, **style)

    def paragraph(self, text: str, size: float, bold: bool = False) -> None:
        for line in wrapped(text, self.width, size * (_BOLD if bold else 1)):
            self.write(0, self.y + LEADING * size / 2, line, size, weight=700 if bold else 400)
            self.y += LEADING * size

    def boxes(self, boxes: list[_Box], **style: Any) -> None:
        if self.ax:
            shapes = [[(x, y), (x + w, y), (x + w, y + h), (x, y + h)] for x, y, w, h in boxes]
            self.ax.add_collection(PolyCollection(shapes, clip_on=False, **style), autolim=False)


def draw_sheet(ax: Axes, page: Page) -> Axes:
    """The axes' units become points, from the top left corner."""
    width, height = room(ax)
    ax.set(xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()
    style = _DENSE if any(isinstance(each, Grid) for each in page.sections) else _ROOMY
    style = _SMALL if style is _ROOMY and width < _SMALL_SHEET else style
    rows = sum(len(_headings(each)) + len(each.table) for each in page.sections)
    for size in style.largest * _SHRINKING:
        left = height - _paint(_Pen(None, width), page, style, size, row=0)
        if left >= rows * style.lowest_row * size:
            break
    row = np.clip(left / max(rows, 1), style.lowest_row * size, _TALLEST_ROW * size)
    _paint(_Pen(ax, width), page, style, size, row)
    return ax


def _paint(pen: _Pen, page: Page, style: _Style, size: float, row: float) -> float:
    """Returns how far down it got. Rows of no height leave the tables out."""

    def paragraphs(texts: list[str], letters: float = size) -> None:
        for text in filter(None, texts):
            pen.y += size / 2
            pen.paragraph(text, letters)

    pen.title(page.title, style.title * size)
    paragraphs([page.subtitle], 0.85 * size)
    paragraphs(page.findings)
    for section in page.sections:
        pen.y += size
        pen.paragraph(section.title, 1.15 * size, bold=True)
        if isinstance(section, Grid):
            _legend(pen, section.legend, size)
        pen.y += size / 4
        if row:
            _table(pen, section, style, row)
        paragraphs(section.note.split("\n"))
    paragraphs(page.notes, style.notes * size)
    return pen.y


def _legend(pen: _Pen, legend: dict[str, float], size: float) -> None:
    x = 0.0
    for label, shade in legend.items():
        needed = size * (2 + width_of(label))
        if x and x + needed > pen.width:
            x, pen.y = 0, pen.y + 1.6 * size
        swatch = _Box(x, pen.y, 1.6 * size, size)
        pen.boxes([swatch], facecolor=_colour_of(shade), edgecolor="0.5", linewidth=0.4)
        pen.write(x + 2 * size, pen.y + size / 2, label, size)
        x += needed + 1.2 * size
    pen.y += 1.75 * size


def _headings(section: Section) -> list[list[str]]:
    """The rows above a table's cells: a grid's groups, and the names of the columns."""
    columns = section.table.columns
    levels = ([str(name) for name in columns.get_level_values(n)] for n in range(columns.nlevels))
    if columns.nlevels == 1:
        lines = zip_longest(*(str(name).split("\n") for name in columns), fillvalue="")
        return list(map(list, lines))
    return [names for names in levels if any(names)]


def _widths(section: Section, style: _Style) -> Doubles:
    """What each column needs, in font sizes. A group's name makes do with what it gets."""
    table = section.table
    names = table.columns.get_level_values(-1)
    columns = zip(names, table.to_numpy().T, strict=True)
    ems = np.array(
        [max(map(width_of, {*str(name).split("\n"), *cells})) for name, cells in columns]
    )
    if isinstance(section, Grid):
        ems[1:] = ems[1:].max()
    return np.asarray(ems * (1.1 if style.has_bold_cells else 1) + style.padding)


def _table(pen: _Pen, section: Section, style: _Style, row: float) -> None:
    table, ems, top = section.table, _widths(section, style), pen.y
    size = min(style.letters * row, pen.width / ems.sum())
    edges = np.cumsum([0, *(size * ems + (pen.width - size * ems.sum()) / len(ems))])
    paper = to_rgb(rcParams["figure.facecolor"])
    fills: dict[_Box, Colour] = {}

    def cell(first: int, stop: int, fill: Colour) -> _Box:
        box = _Box(edges[first], pen.y, edges[stop] - edges[first], row)
        fills[box] = fill
        return box

    def write(box: _Box, text: str, **look: Any) -> None:
        x, side = (box.width / 2, "center") if box.left else (size * style.padding / 2, "left")
        pen.write(box.left + x, box.top + row / 2, text, size, ha=side, **look)

    groups, grey = [], _tinted(paper)
    for level, names in enumerate(_headings(section)):
        if isinstance(section, Grid) and level == 0:
            for name, first, stop in _runs(names):
                groups.append(cell(first, stop, grey))
                _group_name(pen, groups[-1], name, size)
        else:
            for column, name in enumerate(names):
                write(cell(column, column + 1, grey), name, weight=700)
        pen.y += row
    for texts, shades in zip(table.to_numpy(), _shades(section), strict=True):
        for column, (text, shade) in enumerate(zip(texts, shades, strict=True)):
            if np.isnan(shade):
                write(cell(column, column + 1, paper), text)
            else:
                fill, weight = _colour_of(shade), 700 if style.has_bold_cells else 400
                write(cell(column, column + 1, fill), text, color=_ink_on(fill), weight=weight)
        pen.y += row
    pen.boxes(list(fills), facecolors=list(fills.values()), edgecolor="0.65", linewidth=0.4)
    frames = [group._replace(height=pen.y - top) for group in groups]
    pen.boxes(frames, facecolor="none", edgecolor=ink(), linewidth=0.8)


def _runs(names: list[str]) -> list[tuple[str, int, int]]:
    """Each name, with where its repeats start and stop."""
    runs = ((name, list(places)) for name, places in groupby(range(len(names)), names.__getitem__))
    return [(name, places[0], places[-1] + 1) for name, places in runs]


def _group_name(pen: _Pen, box: _Box, name: str, size: float) -> None:
    """Over a single narrow column, it takes two lines."""
    lines = wrapped(name, box.width, _BOLD * size) or [""]
    widest = _BOLD * max(map(width_of, lines)) + 0.1
    size = min(size, box.width / widest, 0.85 * box.height / len(lines))
    for place, line in enumerate(lines):
        y = box.top + box.height / 2 + 1.05 * size * (place - (len(lines) - 1) / 2)
        pen.write(box.left + box.width / 2, y, line, size, ha="center", weight=700)


def _shades(section: Section) -> Doubles:
    """For each cell, or NaN."""
    if section.shades is None:
        return np.full(section.table.shape, np.nan)
    return section.shades.reindex(columns=section.table.columns).to_numpy(float)


def _colour_of(shade: float) -> Colour:
    """Light to dark for 0 to 1, so that the order survives colour blindness and a grey printer."""
    return to_rgb(_COLOURS(0.8 * shade))


def _tinted(paper: Colour) -> Colour:
    red, green, blue = 0.9 * np.array(paper) + 0.1 * np.array(to_rgb(ink()))
    return red, green, blue


def _ink_on(fill: Colour) -> str:
    return "black" if np.dot(fill, _LUMINANCE) > 0.5 else "white"
