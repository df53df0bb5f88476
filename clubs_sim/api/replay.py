"""`replay`: were these hands legal, and how do they score?"""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from clubs_sim.display.page import Page, Section, rows_of, text_table
from clubs_sim.games import game_and_rules
from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.files import PathLike
from clubs_sim.results.result import Result
from clubs_sim.runs.records import open_record, read_records, verdict

Records = PathLike | Mapping[str, Any] | Iterable[Mapping[str, Any]]

COLUMNS = ["line", "game", "over", "tricks", "score", "foul"]
ROWS_SHOWN = 20


@dataclass(eq=False, repr=False, kw_only=True)
class Replay(Result):
    _kind = "replay"
    _command_name = "replay"

    def _page(self) -> Page:
        hands, fouls = self._facts["hands"], self._facts["fouls"]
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
            notes=["Only the first are shown; --format csv has all."] if cut else [],
        )


def verdicts(records: Records) -> Iterator[dict[str, Any]]:
    """A row for each record, in constant memory."""
    numbered: Iterable[tuple[int, Any]]
    if isinstance(records, str | os.PathLike):
        numbered, source, unit = read_records(records), f"{records}", f"{records}, line"
    else:
        listed = [records] if isinstance(records, Mapping) else records
        numbered, source, unit = enumerate(listed, 1), "the list", "record"
    line = 0
    for line, record in numbered:
        try:
            yield {"line": line, **verdict(*open_record(record, game_and_rules))}
        except InputError as error:
            raise InputError(f"{unit} {line}: {error}") from None
    if not line:
        raise InputError(f"there are no records in {source}")


def replay_of(rows: list[dict[str, Any]], hands: int, fouls: int) -> Replay:
    table = pd.DataFrame(rows, columns=COLUMNS, dtype=object).astype(
        {"line": "int64", "over": bool}
    )
    return Replay(rules=None, _facts={"hands": hands, "fouls": fouls}, _stored={"records": table})


def replay(records: Records) -> Result:
    """Check and score a records file, one record, or a list. A foul is a row, not an error."""
    rows = list(verdicts(records))
    return replay_of(rows, len(rows), sum(bool(row["foul"]) for row in rows))
