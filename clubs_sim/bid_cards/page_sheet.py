"""A short page on one sheet of paper, in the largest letters that fit."""

import numpy as np
from matplotlib.axes import Axes

from clubs_sim.bid_cards.pen import Pen, blank_sheet, ink_on, shades
from clubs_sim.display.lettering import width_of
from clubs_sim.display.page import Page, Section

_SIZES = 11 * 0.95 ** np.arange(40)
_ROW, _PADDING = 1.75, 1.2  # in font sizes


def draw_page(ax: Axes, page: Page) -> Axes:
    width, height = blank_sheet(ax)
    size = next((s for s in _SIZES if _write(Pen(None, width), page, s) <= height), _SIZES[-1])
    _write(Pen(ax, width), page, size)
    return ax


def _write(pen: Pen, page: Page, size: float) -> float:
    def paragraphs(texts: list[str], letters: float = size) -> None:
        for text in filter(None, texts):
            pen.y += size / 2
            pen.paragraph(text, letters)

    pen.title(page.title, 1.5 * size)
    paragraphs([page.subtitle], 0.85 * size)
    paragraphs(page.findings)
    for section in page.sections:
        pen.y += size
        pen.paragraph(section.title, 1.15 * size, bold=True)
        pen.y += size / 4
        _table(pen, section, size)
        paragraphs(section.note.split("\n"))
    paragraphs(page.notes)
    return pen.y


def _table(pen: Pen, section: Section, size: float) -> None:
    table = section.table
    ems = np.array([1.1 * max(map(width_of, [str(n), *c])) + _PADDING for n, c in table.items()])
    size = min(size, pen.width / ems.sum())
    widths, height = size * ems + (pen.width - size * ems.sum()) / len(ems), _ROW * size
    for down, cells in enumerate([table.columns, *table.to_numpy()], -1):
        for across, (name, text) in enumerate(zip(table.columns, cells, strict=True)):
            is_shaded = section.shades is not None and name in section.shades and down >= 0 and text
            fill = np.full(3, 0.9 if down < 0 else 1.0)
            if is_shaded and section.shades is not None:
                fill = shades(section.shades[name][down])
            left, width = widths[:across].sum(), widths[across]
            pen.boxes(
                [(left, pen.y)], width, height, facecolor=fill, edgecolor="0.6", linewidth=0.4
            )
            x, side = (left + width / 2, "center") if across else (size * _PADDING / 2, "left")
            weight = 700 if down < 0 or is_shaded else 400
            pen.write(x, pen.y + height / 2, text, size, ha=side, color=ink_on(fill), weight=weight)
        pen.y += height
