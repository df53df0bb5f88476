"""A Markdown page with figures, and the wording of its numbers."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypedDict, TypeVar

import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

import clubs_sim as cs
from clubs_sim.clubs.play.bids import WIDE_FROM
from clubs_sim.display.drawing import COLOURS

SEED = 1
OPPONENTS = ("strong", "casual")
Rules = cs.DirtyClubs | cs.Clubs
Row = Mapping[Any, Any]
T = TypeVar("T")

_QUICK = 0.01

TABLES: list[Rules] = [cs.DirtyClubs(players=n) for n in (3, 4, 5, 6)]
TABLES += [cs.Clubs(players=n) for n in (3, 4, 5)]
CARD_HANDS = {"dirty-clubs": 3e6, "clubs": 9e5}


class Games(TypedDict):
    games: int
    max_hands: int


class Page:
    def __init__(self, folder: Path, name: str, question: str, size: float) -> None:
        self.folder, self._name, self._size = folder, name, size
        self._blocks = [f"# {question}"]
        folder.mkdir(parents=True, exist_ok=True)

    def count(self, full: float, least: int = 40) -> int:
        """A sample size, scaled for a quick run."""
        return max(least, int(full * self._size))

    def games(self, full: float, least: int = 40) -> Games:
        """How many to play. In a quick run they are also cut short."""
        return Games(games=self.count(full, least), max_hands=self.count(500, 12))

    def some(self, cases: Sequence[T], few: int = 2) -> Sequence[T]:
        """All of them, or in a quick run only the first few."""
        return cases if self._size >= _QUICK else cases[:few]

    def say(self, *paragraphs: str) -> None:
        self._blocks += paragraphs

    def table(self, rows: Iterable[Row]) -> None:
        cells = pd.DataFrame(list(rows), dtype=object).fillna("")
        lines: list[Any] = [
            cells.columns,
            ["---"] * len(cells.columns),
            *cells.itertuples(index=False),
        ]
        self.say("\n".join(f"| {' | '.join(map(str, line))} |" for line in lines))

    def picture(self, name: str, caption: str) -> Path:
        """Show a picture, which the caller saves at the returned path."""
        link = f"pictures/{self._name}-{name}.png"
        self.say(f"![{caption}]({link})")
        (self.folder / link).parent.mkdir(exist_ok=True)
        return self.folder / link

    @contextmanager
    def figure(self, name: str, caption: str) -> Iterator[Axes]:
        figure = Figure(figsize=(8, 4.5), layout="constrained")
        with rc_context({"axes.prop_cycle": cycler(color=COLOURS), "axes.titlelocation": "left"}):
            yield (ax := figure.subplots())
        ax.spines[["top", "right"]].set_visible(False)
        figure.savefig(self.picture(name, caption), dpi=100, metadata={"Software": None})

    def write(self) -> Path:
        self.say(
            f"Made by `python -m analysis {self._name}` from fixed seeds. ± is a 95% interval. "
            "[Strategies](../docs/strategies.md) describes `strong`, `casual` and the others."
        )
        path = self.folder / f"{self._name}.md"
        path.write_text("\n\n".join(self._blocks) + "\n", encoding="utf-8")
        return path


def name_of(rules: Rules) -> str:
    return f"{rules.title}, {rules.players} players"


def is_exact(bid: str) -> bool:
    return sum(map(int, re.findall(r"\d+", bid))) < WIDE_FROM


def rows(result: cs.Result, table: str) -> list[Row]:
    return list(result.tables[table].to_dict("records"))


def margin(row: Row, name: str) -> float:
    return float(row[f"{name}_high"] - row[f"{name}_low"]) / 2


def figure(value: float, half_width: float, percent: bool = False) -> str:
    """A value, with as many decimals as its interval supports."""
    if percent:
        value, half_width = 100 * value, 100 * half_width
    if not math.isfinite(value + half_width):
        return "-"
    if half_width == 0:
        return f"{value:g}{'%' if percent else ''}"
    digits = min(3, max(1 if percent else 0, -math.floor(math.log10(max(half_width, 1e-9)))))
    rounded_up = math.ceil(half_width * 10**digits) / 10**digits
    return f"{value:z.{digits}f}{'%' if percent else ''} ±{rounded_up:.{digits}f}"


def shown(row: Row, name: str) -> str:
    value, low, high = (row[name + end] for end in ("", "_low", "_high"))
    percent = name.split("_")[0] == "p"
    if percent and abs(low + high - 2 * value) > 0.02:  # too lopsided for a ±
        return f"{value:.0%} ({low:.0%} to {high:.0%})"
    return figure(value, margin(row, name), percent)


def mean_of(values: "pd.Series[Any]", percent: bool = False) -> str:
    """For values from different deals."""
    return figure(
        values.mean(), 1.96 * values.astype(float).std() / max(len(values), 1) ** 0.5, percent
    )
