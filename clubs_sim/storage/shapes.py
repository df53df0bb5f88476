"""What the declarations of all results are made of. docs/formats.md describes the files.

A saved result is its *heading*, which says what was asked, and its tables or tallies. Each kind
declares its heading once, and msgspec reads and writes that. A field with a default is left out
while it has that value.
"""

from collections.abc import Mapping
from types import GenericAlias
from typing import Annotated

from msgspec import Meta, Struct, ValidationError, convert

from clubs_sim.display.page import Row
from clubs_sim.display.text import from_records
from clubs_sim.inputs.errors import require
from clubs_sim.stats.tables import Tables

Count = Annotated[int, Meta(ge=0, le=2**62)]
Seat = Annotated[int, Meta(ge=1, le=6)]
Objective = Annotated[str, Meta(pattern="^(win|points)$")]
Figure = float | None  # null where there is no sample
Chance = Annotated[float, Meta(ge=0, le=1)] | None
Label = str | None
TableShape = Mapping[str, object]  # the type of each column's cells; further columns may follow


class Heading(Struct, kw_only=True, omit_defaults=True, tag_field="kind"):
    pass


class OfGame(Heading, kw_only=True):
    game: str
    rules: dict[str, bool | int]


def estimates(kind: object, names: str) -> dict[str, object]:
    """The columns of some figures, each with its interval."""
    return {name + end: kind for name in names.split() for end in ("", "_low", "_high")}


class _Contents(Struct):
    tables: dict[str, list[dict[str, object] | list[object]]]  # a bid table's rows are lists
    columns: dict[str, list[str]]


def tables_in(entry: Row, declared: Mapping[str, TableShape]) -> Tables:
    """All of a saved result's tables, checked. It must have those that are declared."""
    contents, tables = convert(entry, _Contents), {}
    for name in dict.fromkeys([*contents.tables, *declared]):
        require(name in contents.tables and name in contents.columns, f"it has no table {name}")
        columns, shape = contents.columns[name], declared.get(name, {})
        rows = [_in_order(row, columns) for row in contents.tables[name]]
        require(all(len(row) == len(columns) for row in rows), f"a row of {name} is not whole")
        for column in shape:
            require(columns.count(column) == 1, f"the table {name} needs one column {column}")
        for place, column in enumerate(columns):
            kind = GenericAlias(list, shape.get(column, bool | float | Label))
            try:
                convert([row[place] for row in rows], kind)
            except ValidationError as error:
                raise ValueError(f"{error}, in the column {column} of {name}") from None
        tables[name] = from_records(rows, columns)
    return tables


def _in_order(row: dict[str, object] | list[object], columns: list[str]) -> list[object]:
    return [row[name] for name in columns if name in row] if isinstance(row, dict) else row
