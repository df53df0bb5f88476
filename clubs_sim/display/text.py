"""Pages and tables as plain text, Markdown, CSV and JSON."""

import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from clubs_sim.display.page import Page, Row, Section
from clubs_sim.inputs.names import printable

_FORMULA = re.compile(r"\s*[=+\-@]")
_LONG_TEXT = 24
_MOSTLY_EMPTY = ("foul", "mark", "why")  # columns of text, even if they hold none
_PLAIN_SIGNS = str.maketrans({"±": "+-", "↑": "^", "↓": "v"})


def to_ascii(text: str) -> str:
    return text.translate(_PLAIN_SIGNS).encode("ascii", "replace").decode()


def to_text(page: Page, width: int = 80, bold: bool = False, ascii_only: bool = False) -> str:
    out = io.StringIO()
    console = Console(
        file=out,
        width=width,
        force_terminal=bold,
        color_system="standard" if bold else None,
        # Left to guess its surroundings, rich would draw into a notebook or a Windows console.
        force_jupyter=False,
        legacy_windows=False,
    )
    ruled = bold and not ascii_only

    def text(words: str, style: str = "") -> Text:
        return Text(printable(to_ascii(words) if ascii_only else words), style)

    def table_of(cells: pd.DataFrame) -> Table:
        table = Table(box=box.SIMPLE_HEAD if ruled else None, pad_edge=False, show_edge=False)
        for place, (name, column) in enumerate(cells.items()):
            is_long = max(map(len, column), default=0) > _LONG_TEXT
            is_laid_out = "\n" in str(name)  # its cells line up with a second line of heading
            table.add_column(
                text(str(name)),
                justify="left" if place == 0 or is_long or is_laid_out else "right",
                overflow="fold",
                width=None if is_long else _least_width(column),
                no_wrap=not is_long,
            )
        for row in cells.itertuples(index=False):
            table.add_row(*map(text, row))
        return table

    console.print(text(page.title, "bold"))
    for line in filter(None, [page.subtitle, *page.findings]):
        console.print(text(line))
    for section in page.sections:
        console.print(text(f"\n{section.title}".rstrip(), "bold"))
        if section.lead:
            console.print(text(section.lead))
        if section.table.empty:
            console.print("(none)")
        else:
            cells = section.table
            if ascii_only:
                cells = cells.map(to_ascii).rename(columns=lambda name: to_ascii(str(name)))
            for number, part in enumerate(_fitting_parts(cells, width, gap=3 if ruled else 2)):
                console.line(bool(number))
                console.print(table_of(part))
        if section.note:
            console.print(text(section.note, "dim"))
    if page.notes:
        console.print(text("\n" + "\n".join(page.notes)))
    return "".join(line.rstrip() + "\n" for line in out.getvalue().splitlines())


def _least_width(column: "pd.Series[str]") -> int:
    """Long text may wrap, but a figure must stay on its line."""
    heading = max(map(cell_len, str(column.name).split("\n")))
    return max(heading, min(max(map(cell_len, column)), _LONG_TEXT))


def _fitting_parts(cells: pd.DataFrame, width: int, gap: int) -> Iterator[pd.DataFrame]:
    """A table in parts that fit the width. Each repeats the columns that tell the rows apart."""
    widths = [_least_width(column) + gap for _, column in cells.items()]
    keys = 1
    while keys < len(widths) and sum(widths[: keys + 1]) < width // 2:
        if not cells.iloc[:, :keys].duplicated().any():
            break
        keys += 1
    part = list(range(keys))
    for place in range(keys, len(widths)):
        if len(part) > keys and sum(widths[n] for n in [*part, place]) - gap > width:
            yield cells.iloc[:, part]
            part = part[:keys]
        part.append(place)
    yield cells.iloc[:, part]


def table_page(summary: Page, notices: list[str], name: str, table: pd.DataFrame) -> Page:
    """One table in full, under its result's heading."""
    return Page(summary.title, summary.subtitle, notices, [Section(name, table.map(_cell_text))])


def _cell_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if pd.isna(value):
        return "-"
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
    return str(value)


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*\[\]<>|&]|(?<!\w)_|_(?!\w))", r"\\\1", printable(text)).replace("\n", " ")


def markdown_table(table: pd.DataFrame) -> str:
    def line(cells: Iterable[object]) -> str:
        return "| " + " | ".join(_escaped(str(cell)) for cell in cells) + " |"

    rule = "| --- |" + " ---: |" * (len(table.columns) - 1)
    return "\n".join([line(table.columns), rule, *map(line, table.itertuples(index=False))])


def to_markdown(page: Page) -> str:
    blocks = [f"## {_escaped(page.title)}", *map(_escaped, [page.subtitle, *page.findings])]
    for section in page.sections:
        table = markdown_table(section.table) if len(section.table) else "(none)"
        blocks += [
            section.title and f"### {_escaped(section.title)}",
            *map(_escaped, section.lead.split("\n")),
            table,
        ]
        blocks += map(_escaped, section.note.split("\n"))
    return "\n\n".join(filter(None, [*blocks, *map(_escaped, page.notes)])) + "\n"


def to_csv(table: pd.DataFrame) -> str:
    def cell(value: object) -> object:
        if isinstance(value, list):
            # In brackets, a list of numbers is taken for neither a date nor a formula.
            is_text = any(isinstance(item, str) for item in value)
            value = ", ".join(map(str, value)) if is_text else json.dumps(value)
        if isinstance(value, float) and math.isfinite(value):
            return f"{value:.8g}"
        # A spreadsheet would run such text as a formula.
        return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value

    texts = {
        str(name): pd.Series(map(cell, column), table.index, dtype=object)
        for name, column in table.items()
        if not pd.api.types.is_numeric_dtype(column)
    }
    return table.assign(**texts).to_csv(index=False, lineterminator="\n", float_format="%.8g")


def to_records(table: pd.DataFrame) -> list[Row]:
    """Rows that are valid JSON. Figures are rounded, so that no last bit differs by machine."""

    def plain(value: object) -> object:
        if isinstance(value, float):
            return float(f"{value:.10g}") if math.isfinite(value) else None
        return None if value is pd.NA else value

    return [{str(k): plain(v) for k, v in row.items()} for row in table.to_dict("records")]


def with_plain_text(table: pd.DataFrame) -> pd.DataFrame:
    """Text as objects, and None where it is missing, whichever version of pandas made it."""
    texts = {
        str(name): column.astype(object).where(column.notna(), None)
        for name, column in table.items()
        if isinstance(column.dtype, pd.StringDtype)
    }
    return table.assign(**texts) if texts else table


def from_records(rows: Sequence[object], columns: list[str]) -> pd.DataFrame:
    """JSON's null is a missing figure in a column of figures, and None in one of text."""
    table = pd.DataFrame(rows, columns=columns, dtype=object)
    figures = [
        str(name)
        for name, column in table.items()
        if name not in _MOSTLY_EMPTY and not any(isinstance(value, str | list) for value in column)
    ]
    return table.assign(**{name: pd.to_numeric(table[name].infer_objects()) for name in figures})
