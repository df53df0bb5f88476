"""The bid card as a coloured grid, with its title, legend and notes, all within one Axes."""

from itertools import groupby

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from numpy.typing import NDArray

from clubs_sim.bid_cards.pen import Pen, blank_sheet, ink_on, shades
from clubs_sim.bid_cards.sheet_content import Grid
from clubs_sim.display.lettering import LEADING, ink, width_of, wrapped

_FULL_WIDTH, _FULL_HEIGHT = 500, 700  # points; in less room, the lettering shrinks
_TALLEST_ROW, _LARGEST_LETTERS = 22, 9.5


def draw_card(ax: Axes, grid: Grid) -> Axes:
    width, height = blank_sheet(ax)
    size = 8.5 * min(1, width / _FULL_WIDTH, height / _FULL_HEIGHT)
    colours = shades(np.linspace(0, 1, len(grid.legend)))
    pen = Pen(ax, width)
    pen.title(grid.title, 1.5 * size)
    pen.paragraph(grid.subtitle, size)
    _legend(pen, grid.legend, colours, size)
    notes = sum(len(wrapped(note, width, size)) for note in grid.notes) * LEADING * size
    if grid.cells.size:
        _cells(pen, grid, colours, height - pen.y - notes - size)
    pen.y += size
    for note in grid.notes:
        pen.paragraph(note, size)
    return ax


def _legend(pen: Pen, labels: list[str], colours: NDArray[np.float64], size: float) -> None:
    x, pen.y = 0.0, pen.y + size
    for label, colour in zip(labels, colours, strict=True):
        needed = size * (2 + width_of(label))
        if x and x + needed > pen.width:
            x, pen.y = 0, pen.y + 1.6 * size
        pen.boxes([(x, pen.y)], 1.6 * size, size, facecolor=colour, edgecolor="0.5", linewidth=0.4)
        pen.write(x + 2 * size, pen.y + size / 2, label, size)
        x += needed + 1.2 * size
    pen.y += 2 * size


def _cells(pen: Pen, grid: Grid, colours: NDArray[np.float64], height: float) -> None:
    names, texts = [str(name) for name in grid.cells.index], grid.cells.fillna("").to_numpy(str)
    columns = [c if isinstance(c, tuple) else (c, "") for c in grid.cells.columns]
    labels, levels = [str(label) for _, label in columns], grid.levels.to_numpy(int)
    headings = 1 + any(labels)
    row = min(height / (len(names) + headings), _TALLEST_ROW)
    # The largest letters with which the row names and all columns fit the width.
    name_ems = max(map(width_of, names)) + 0.8
    cell_ems = max(map(width_of, {*map(str, texts.flat), *labels})) + 0.6
    size = min(pen.width / (name_ems + cell_ems * len(columns)), 0.68 * row, _LARGEST_LETTERS)
    left, top = size * name_ems, pen.y + headings * row
    column, bottom = (pen.width - left) / len(columns), top + row * len(names)

    for place, name in enumerate(names):
        pen.write(0, top + row * (place + 0.5), name, size)
    for place, label in enumerate(labels):
        pen.write(left + column * (place + 0.5), top - row / 2, label, size, ha="center")
    corners, fills = [], []
    for (down, across), level in np.ndenumerate(levels):
        x, y = left + column * across, top + row * down
        fill = colours[level][:3] if level >= 0 else to_rgb(rcParams["figure.facecolor"])
        corners.append((x, y))
        fills.append(fill)
        if text := str(texts[down, across]):
            pen.write(x + column / 2, y + row / 2, text, size, ha="center", color=ink_on(fill))
    pen.boxes(corners, column, row, facecolors=fills, edgecolor="0.75", linewidth=0.3)
    rules = [(0.0, top + row * place) for place in range(len(names) + 1)]
    pen.boxes(rules, left, 0, edgecolor="0.8", linewidth=0.3)

    x = left
    for group, members in groupby(group for group, _ in columns):
        span = column * len(list(members))
        _group_name(pen, str(group), x + span / 2, span, row, size)
        frame = {"facecolor": "none", "edgecolor": ink(), "linewidth": 0.8}
        pen.boxes([(x, pen.y)], span, bottom - pen.y, **frame)
        x += span
    pen.y = bottom


def _group_name(pen: Pen, name: str, centre: float, span: float, row: float, size: float) -> None:
    """Over a single narrow column, it takes two lines."""
    lines = wrapped(name, span, 1.15 * size) or [""]
    size = min(size, span / (1.15 * max(map(width_of, lines)) + 0.1), 0.85 * row / len(lines))
    for place, line in enumerate(lines):
        y = pen.y + row / 2 + 1.05 * size * (place - (len(lines) - 1) / 2)
        pen.write(centre, y, line, size, ha="center", weight=700)
