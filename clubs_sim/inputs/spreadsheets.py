"""Reading CSV as spreadsheets save it: any separator, titles above, and any letter case."""

import csv
import re
from collections.abc import Iterator, Sequence

from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.inputs.files import PathLike, read_lines
from clubs_sim.inputs.names import option_name

Cells = dict[str, str]

MAX_ROWS = 10_000_000
_MOST_TITLE_LINES = 50
_WHOLE = re.compile(r"'?\+?(\d{1,6})(?:[.,]0*)?", re.ASCII)
_SWITCHES = {"true": 1, "yes": 1, "false": 0, "no": 0}


def _header(
    lines: Iterator[tuple[int, str]], needed: Sequence[str]
) -> tuple[int, str, list[str]] | None:
    for number, line in lines:
        for separator in ",;\t|":
            names = [option_name(name.strip(' "')) for name in line.split(separator)]
            if all(name in names for name in needed):
                return number, separator, names
        if number > _MOST_TITLE_LINES:
            break
    return None


def read_sheet(path: PathLike, needed: Sequence[str]) -> Iterator[tuple[int, Cells]]:
    """Each row below the header that has the `needed` columns, with its line number."""
    lines = read_lines(path)
    if (header := _header(lines, needed)) is None:
        raise InputError(f"{path} has no header line with the columns {' and '.join(needed)}")
    above, separator, names = header
    for name in needed:
        if names.count(name) > 1:
            raise InputError(f"{path}, line {above}: the column {name} stands twice; keep one")
    reader = csv.reader(
        (f"{line}\n" for _, line in lines), delimiter=separator, skipinitialspace=True
    )
    try:
        for cells in reader:
            values = [cell.strip() for cell in cells]
            if reader.line_num > MAX_ROWS:
                raise InputError(f"{path} is over the limit of {MAX_ROWS:,} rows")
            is_remark = not any(values) or values[0].startswith("#")
            if not is_remark and option_name(values[0]) not in filter(None, names):
                yield above + reader.line_num, dict(zip(names, values, strict=False))
    except csv.Error as error:
        raise InputError(f"{path}, line {above + reader.line_num}: {error}") from None


def sheet_number(text: str, column: str) -> int:
    """A whole number, though it be shown as 2.0 or 2,00, or as a tick box."""
    if match := _WHOLE.fullmatch(text):
        return int(match[1])
    if text.lower() in _SWITCHES:
        return _SWITCHES[text.lower()]
    raise InputError(f"{column} must be a whole number, not {quoted(text)}")
