"""`replay`: were these hands legal, and how do they score?"""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from clubs_sim.display.page import Page, Row, Section, rows_of, text_table
from clubs_sim.games import game_and_rules
from clubs_sim.inputs.errors import Interrupted, require
from clubs_sim.inputs.names import counted
from clubs_sim.model.hand import Record
from clubs_sim.records.position import Position
from clubs_sim.records.reading import Records, is_many
from clubs_sim.records.referee import verdicts
from clubs_sim.storage.result import Result
from clubs_sim.storage.shapes import (
    Count,
    Heading,
    Label,
    TableShape,
)

COLUMNS = ["line", "game", "over", "tricks", "score", "foul"]
ROWS_SHOWN = 20


class ReplayHeading(Heading, kw_only=True, tag="replay"):
    hands: Count  # its table may hold only some of them
    fouls: Count
    partial: bool = False


@dataclass(eq=False, repr=False)
class Replay(Result):
    _heading: ReplayHeading

    @staticmethod
    def _shapes(_heading: ReplayHeading) -> dict[str, TableShape]:
        kinds = Count, str, bool, list[Count], list[int] | None, Label
        return {"records": dict(zip(COLUMNS, kinds, strict=True))}

    def _stopped(self) -> str:
        return f"after {self._heading.hands:,} hands" if self._heading.partial else ""

    def _check(self) -> None:
        fouls = self.tables["records"]["foul"]
        counted = len(fouls), int(fouls.notna().sum())
        require(
            counted == (self._heading.hands, self._heading.fouls),
            "its rows do not add up to its hands",
        )

    def _page(self) -> Page:
        hands, fouls = self._heading.hands, self._heading.fouls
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
        replayed = f"{counted(hands, 'hand')} replayed"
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
    return Replay(ReplayHeading(hands=hands, fouls=fouls, partial=is_partial), {"records": table})


def replay(records: Records | Position | Iterable[Record | Position]) -> Result:
    """Check hands against the rules, and score them. A foul is a row, not an error.

    Parameters
    ----------
    records : path, dict, Position, or a list of dicts and Positions
        A file of records in JSON Lines, one hand, or several.

    Returns
    -------
    Result
        Its table `records` has a row for each hand: `line`, `game`, `over`, `tricks`, `score`,
        and `foul`, which is the first thing that was wrong, or None.

    Examples
    --------
    >>> deal = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
    >>> rules, moves = cs.DirtyClubs(players=3), "5 hearts, pass, pass, drop, drop"
    >>> position = cs.Position(rules, deal, upcard="AD", moves=moves)
    >>> cs.replay(position).tables["records"].score[0]
    [-5, 0, 0]
    """
    rows: list[Row] = []

    def result(is_partial: bool) -> Result:
        return replay_of(rows, len(rows), sum(bool(row["foul"]) for row in rows), is_partial)

    try:
        rows.extend(verdicts(without_positions(records), game_and_rules))
    except KeyboardInterrupt:
        raise Interrupted(result(is_partial=True) if rows else None) from None
    return result(is_partial=False)


def without_positions(records: object) -> object:
    """The same, with each `Position` as its record."""
    return map(_as_record, records) if is_many(records) else _as_record(records)


def _as_record(hand: object) -> object:
    return hand.record() if isinstance(hand, Position) else hand
