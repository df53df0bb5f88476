"""The result of `replay`."""

from dataclasses import dataclass

import pandas as pd

from clubs_sim.display.page import Page, Row, Section, rows_of, text_table
from clubs_sim.inputs.errors import require
from clubs_sim.results.result import Result
from clubs_sim.results.saved.shapes import ReplayHeading

COLUMNS = ["line", "game", "over", "tricks", "score", "foul"]
ROWS_SHOWN = 20


@dataclass(eq=False, repr=False, kw_only=True)
class Replay(Result):
    _hands: int  # its table may hold only some of them
    _fouls: int
    _is_partial: bool = False

    def _stopped(self) -> str:
        return f"after {self._hands:,} hands" if self._is_partial else ""

    def _heading(self) -> ReplayHeading:
        return ReplayHeading(hands=self._hands, fouls=self._fouls, partial=self._is_partial)

    def _check(self) -> None:
        fouls = self.tables["records"]["foul"]
        counted = len(fouls), int(fouls.notna().sum())
        require(counted == (self._hands, self._fouls), "its rows do not add up to its hands")

    def _page(self) -> Page:
        hands, fouls = self._hands, self._fouls
        rows = rows_of(self.tables["records"])
        legal = [row for row in rows if not row["foul"]][:ROWS_SHOWN]
        wrong = [f"Line {row['line']}: {row['foul']}" for row in rows if row["foul"]][:ROWS_SHOWN]
        scores = [
            {
                "line": row["line"],
                "tricks": " ".join(map(str, row["tricks"])),
                "score": " ".join(map(str, row["score"] or ["unfinished"])),
            }
            for row in legal
        ]
        cut = hands > len(legal) + len(wrong)
        replayed = f"{hands:,} hand{'s' * (hands != 1)} replayed"
        return Page(
            f"{replayed}: {hands - fouls:,} legal, {fouls:,} with a foul",
            findings=wrong,
            sections=[Section("Legal hands, in seat order", text_table(scores))] if scores else [],
            notes=["Only the first are shown; as CSV, the table has all."] if cut else [],
        )


def replay_of(rows: list[Row], hands: int, fouls: int, is_partial: bool = False) -> Replay:
    table = pd.DataFrame(rows, columns=COLUMNS, dtype=object).astype(
        {"line": "int64", "over": bool}
    )
    return Replay(
        rules=None, _hands=hands, _fouls=fouls, _is_partial=is_partial, _stored={"records": table}
    )
