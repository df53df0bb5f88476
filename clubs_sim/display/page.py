"""What a result has to say to a person, before it is laid out as text, Markdown or HTML."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, cast

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Row = dict[str, Any]  # of a table or of JSON, whose values have no static type


class Plot(Protocol):
    def __call__(self, *, ax: "Axes") -> "Axes": ...


@dataclass(frozen=True)
class Section:
    title: str
    table: pd.DataFrame  # of text, ready to show
    note: str = ""
    shades: pd.DataFrame | None = None  # from 0 to 1, for some columns of a printed table
    lead: str = ""  # lines that go before the table


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str = ""
    findings: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def rows_of(table: pd.DataFrame) -> list[Row]:
    return cast(list[Row], table.to_dict("records"))


def text_table(rows: Sequence[Mapping[str, object]]) -> pd.DataFrame:
    return pd.DataFrame([{name: str(cell) for name, cell in row.items()} for row in rows]).fillna(
        ""
    )


def estimate(row: Row, name: str, digits: int = 2, sign: str = "") -> str:
    """A figure with its interval: `1.25 ±0.02`, or `1.25 (0.40 to 1.30)` if that is lopsided."""
    value, low, high = (row[name + end] for end in ("", "_low", "_high"))
    return _with_interval(value, low, high, digits, sign, "")


def signed(row: Row, name: str, sign: int) -> Row:
    """The row with one estimate multiplied by a sign, as from points to a score."""
    low, high = (sign * row[name + end] for end in ("_low", "_high")[::sign])
    return row | {name: sign * row[name], f"{name}_low": low, f"{name}_high": high}


def score_words(sign: int) -> str:
    return f"{'high' if sign > 0 else 'low'} is good"


def percent(row: Row, name: str, digits: int = 1, sign: str = "") -> str:
    value, low, high = (100 * row[name + end] for end in ("", "_low", "_high"))
    return _with_interval(value, low, high, digits, sign, "%")


def _with_interval(value: float, low: float, high: float, digits: int, sign: str, unit: str) -> str:
    if math.isnan(value):
        return "-"
    text, step = f"{value:{sign}z.{digits}f}{unit}", 10.0**-digits
    if math.isnan(low):
        return f"{text} ±?"
    below, above = value - low, high - value
    if abs(below - above) > max(5 * step, 0.35 * max(below, above)):
        return f"{text} ({low:z.{max(digits - 1, 0)}f} to {high:z.{max(digits - 1, 0)}f})"
    return f"{text} ±{math.ceil(max(below, above) / step - 1e-9) * step:.{digits}f}"


def quantiles(counts: pd.DataFrame, outcome: str, *shares: float) -> list[int]:
    """The smallest outcomes that at least these shares of a histogram reach."""
    ordered = counts.sort_values(outcome)
    reached = ordered["count"].cumsum() / ordered["count"].sum()
    return [int(ordered[outcome][reached >= share].iloc[0]) for share in shares]
