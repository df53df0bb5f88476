"""Checking many records at once. Those in the standard form are replayed by the engine."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import cast

import msgspec

from clubs_sim.display.page import Row
from clubs_sim.inputs.errors import InputError
from clubs_sim.runs.batch_replay import confirmed
from clubs_sim.runs.recording import StandardRecord
from clubs_sim.runs.records import FindGame, numbered, open_record, verdict

_AT_ONCE = 2048
_WORTH_THE_ENGINE = 2000  # fewer records are judged before it has started
_WORTH_A_BATCH = 32


def verdicts(records: object, find_game: FindGame) -> Iterator[Row]:
    """A row for each record, in constant memory."""
    lines, unit = numbered(records)
    referee = _Referee(find_game, unit)
    try:
        for line, record in lines:
            referee.take(line, record)
            if len(referee.waiting) == _AT_ONCE:
                yield from referee.rows()
    except InputError:
        yield from referee.rows()  # an earlier record may have a fault of its own
        raise
    yield from referee.rows()


def _in_standard_form(record: object) -> StandardRecord | None:
    if isinstance(record, dict) and isinstance(record.get("moves"), list):  # a set would convert
        with suppress(msgspec.ValidationError, UnicodeError):
            return msgspec.convert(record, StandardRecord)
    return None


class _Referee:
    """Judges a record at once, or if it has the standard form lets it wait for others."""

    def __init__(self, find_game: FindGame, unit: str) -> None:
        self._find_game, self._unit, self.taken = find_game, unit, 0
        self.waiting: dict[int, Row | StandardRecord] = {}  # by line

    def take(self, line: int, record: object) -> None:
        self.taken += 1
        self.waiting[line] = _in_standard_form(record) or self._judged(line, record)

    def rows(self) -> Iterator[Row]:
        waiting, self.waiting = self.waiting, {}
        if self.taken >= _WORTH_THE_ENGINE:
            waiting |= self._confirmed(waiting)
        for line, entry in waiting.items():
            is_open = isinstance(entry, StandardRecord)
            row = self._judged(line, msgspec.to_builtins(entry)) if is_open else cast(Row, entry)
            yield {"line": line, **row}

    def _judged(self, line: int, record: object) -> Row:
        try:
            return verdict(*open_record(record, self._find_game))
        except InputError as error:
            raise InputError(f"{self._unit} {line}: {error}") from None

    def _confirmed(self, waiting: Mapping[int, Row | StandardRecord]) -> dict[int, Row]:
        by_rules: dict[tuple[str, str], dict[int, StandardRecord]] = defaultdict(dict)
        for line, entry in waiting.items():
            if isinstance(entry, StandardRecord):
                by_rules[entry.game, repr(entry.rules)][line] = entry
        rows: dict[int, Row] = {}
        for alike in (each for each in by_rules.values() if len(each) >= _WORTH_A_BATCH):
            records = list(alike.values())
            try:
                game, rules = self._find_game({**records[0].rules, "game": records[0].game})
            except InputError:
                continue
            found = zip(alike, confirmed(game, rules, records), strict=True)
            rows |= {line: row for line, row in found if row}
        return rows
