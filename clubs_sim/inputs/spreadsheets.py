"""Reading CSV as spreadsheets save it: any separator, titles above, and any letter case."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING

from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.inputs.files import PathLike, read_lines
from clubs_sim.inputs.names import option_name

if TYPE_CHECKING:
    from _csv import Reader

Cells = dict[str, str]

MAX_ROWS = 10_000_000
_MOST_TITLE_LINES = 50
_WHOLE = re.compile(r"'?\+?(\d{1,6})(?:[.,]0*)?", re.ASCII)
_SWITCHES = {"true": 1, "yes": 1, "false": 0, "no": 0}


def _rows(lines: Iterable[str], separator: str, strict: bool = False) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _header(top: list[str], needed: Sequence[str]) -> tuple[int, str] | None:
    """How many lines stand above the header, and its separator."""
    for above, line in enumerate(top[: _MOST_TITLE_LINES + 1]):
        for separator in ",;\t|":
            # An open quote is a name of several lines, or else a slip in a title.
            rows = _rows(top[above:], separator, strict=line.count('"') % 2 == 1)
            with suppress(csv.Error):
                if set(needed) <= set(map(option_name, next(rows))):
                    return above, separator
    return None


def read_sheet(
    path: PathLike, needed: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, Cells]]:
    """Each row below the header that has the `needed` columns, with its line number."""
    lines = (f"{line}\n" for _, line in read_lines(path))
    top = list(islice(lines, 2 * _MOST_TITLE_LINES))
    if (header := _header(top, needed)) is None:
        raise InputError(f"{path} has no header line with the columns {' and '.join(needed)}")
    above, separator = header
    rows = _rows(chain(top[above:], lines), separator)
    names, used = [option_name(name) for name in next(rows)], [*needed, *optional]
    for name in used:
        if names.count(name) > 1:
            raise InputError(f"{path}, line {above + 1}: the column {name} stands twice; keep one")
    usual = _usual_length(top[above + rows.line_num :], separator, len(names))
    last_needed = max(map(names.index, needed)) + 1
    try:
        for cells in rows:
            values, number = [cell.strip() for cell in cells], above + rows.line_num
            if number > MAX_ROWS:
                raise InputError(f"{path} is over the limit of {MAX_ROWS:,} rows")
            row = dict(zip(names, values, strict=False))
            if not any(values) or values[0].startswith("#"):
                continue
            is_heading = option_name(values[0]) in filter(None, names)
            if is_heading and not _WHOLE.fullmatch(row.get(needed[0], "")):
                continue
            if any(values[len(names) :]) and _may_have_shifted(row, used):
                raise csv.Error(f"more cells than columns; quote any that holds {separator!r}")
            # A row that was typed in may well stop at the last cell that counts.
            if len(values) < usual and not len(values) == last_needed < usual - 1:
                raise csv.Error(
                    f"{len(values)} cells, where other rows have {usual}; if one is left out, "
                    f"keep its {separator!r}"
                )
            yield number, row
    except csv.Error as error:
        raise InputError(f"{path}, line {above + rows.line_num}: {error}") from None


def _usual_length(lines: list[str], separator: str, columns: int) -> int:
    """Of most of the first rows. Some programs leave out the empty cells at the end of a row."""
    with suppress(csv.Error, IndexError):
        lengths = Counter(len(row) for row in _rows(lines, separator) if len(row) > 1)
        return min(lengths.most_common()[0][0], columns)
    return 0


def _may_have_shifted(row: Cells, used: Sequence[str]) -> bool:
    """Whether a row that is too long has what may be half of `0,25` before a cell that counts."""
    pairs = pairwise(row)
    return any(left not in used and name in used and row[left].isdigit() for left, name in pairs)


def sheet_number(text: str, column: str) -> int:
    """A whole number, though it be shown as 2.0 or 2,00, or as a tick box."""
    if match := _WHOLE.fullmatch(text):
        return int(match[1])
    if text.lower() in _SWITCHES:
        return _SWITCHES[text.lower()]
    raise InputError(f"{column} must be a whole number, not {quoted(text)}")
