"""Reading hand records, and checking them against the rules."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from clubs_sim.display.page import Row
from clubs_sim.inputs.errors import IllegalMoveError, InputError, quoted
from clubs_sim.inputs.files import PathLike, read_lines
from clubs_sim.inputs.names import option_name
from clubs_sim.inputs.numbers import whole_number
from clubs_sim.model.game import Game
from clubs_sim.model.hand import RECORD_FORMAT, Hand, Record
from clubs_sim.model.options import Rules

FindGame = Callable[[Mapping[str, object]], tuple[Game, Rules]]
Records = PathLike | Record | Iterable[Record]
Moves = list[tuple[int | None, str]]


def read_records(path: PathLike) -> Iterator[tuple[int, object]]:
    """Each record with its line number, in constant memory."""
    for number, line in read_lines(path):
        if line.strip():
            try:
                yield number, json.loads(line)
            except json.JSONDecodeError as error:
                raise InputError(
                    f"{path}, line {number}: not a whole JSON record ({error.msg}: column "
                    f"{error.colno}); is it cut off? Each record takes exactly one line"
                ) from None
            except (ValueError, RecursionError):
                raise InputError(
                    f"{path}, line {number}: not a record; it nests too deep, or has a huge number"
                ) from None


def _listed(record: Record, key: str, length: int | None = None) -> list[Any]:
    value = record.get(key)
    if not isinstance(value, list | tuple) or length not in (None, len(value)):
        wanted = "a list" if length is None else f"a list with an entry for each of {length} seats"
        raise InputError(f"'{key}' must be {wanted}, not {quoted(value)}")
    return list(value)


def _move(entry: object) -> tuple[int | None, str]:
    match entry:
        case str():
            return None, entry
        case [seat, str(text)]:
            return whole_number(seat, "a move's seat", -99, 99), text
    raise InputError(f'a move is written like [1, "play JD"], not {quoted(entry)}')


def open_record(record: object, find_game: FindGame) -> tuple[Hand, Moves, dict[str, list[int]]]:
    """The hand as dealt, its moves, and the outcomes that the record claims."""
    if not isinstance(record, Mapping):
        raise InputError(
            f"a record is a JSON object with 'game', 'deal' and 'moves', not {quoted(record)}"
        )
    record = {option_name(str(key)): value for key, value in record.items() if value is not None}
    if record.get("format", RECORD_FORMAT) not in (RECORD_FORMAT, str(RECORD_FORMAT)):
        raise InputError(f"record format {quoted(record['format'])} is unknown; upgrade clubs-sim")
    options = record.get("rules", {})
    if "game" not in record or not isinstance(options, Mapping):
        raise InputError("a record needs 'game', and its 'rules' must be an object of options")
    game, rules = find_game({**options, "game": record["game"]})
    hand = Hand.dealt(game, rules, _listed(record, "deal", rules.players), record.get("upcard"))
    hand.require_all_cards()
    if "totals" in record:
        hand.set_totals(_listed(record, "totals"))
    hand.begin()
    claims: dict[str, list[int]] = {
        key: [whole_number(n, key, -(10**6), 10**6) for n in _listed(record, key, rules.players)]
        for key in ("tricks", "score")
        if key in record
    }
    return hand, [_move(entry) for entry in _listed({"moves": [], **record}, "moves")], claims


def verdict(hand: Hand, moves: Moves, claims: Mapping[str, list[int]]) -> Row:
    """Play the moves. The row tells the outcome, or the first thing that was wrong."""
    foul = None
    try:
        hand.play_all(moves)
    except IllegalMoveError as error:
        foul = str(error)
    outcome = {"tricks": hand.per_seat("tricks"), "score": hand.per_seat("score")}
    if claims.get("score") and not (hand.over or foul):
        waiting = f"seat {hand.state.seat} has still to {hand.phase.decision}"
        foul = f"the record gives a score, but {waiting}"
    for key, claimed in claims.items():
        if claimed != outcome[key] and not foul:
            foul = f"the record gives {key} {claimed}, but the moves give {outcome[key]}"
    return {
        "game": hand.rules.game,
        "over": hand.over,
        "tricks": outcome["tricks"],
        "score": outcome["score"] if hand.over else None,
        "foul": foul,
    }


def verdicts(records: Records, find_game: FindGame) -> Iterator[Row]:
    """A row for each record, in constant memory."""
    numbered: Iterable[tuple[int, object]]
    if isinstance(records, str | os.PathLike):
        numbered, source, unit = read_records(records), f"{records}", f"{records}, line"
    else:
        listed = [records] if isinstance(records, Mapping) else records
        numbered, source, unit = enumerate(listed, 1), "the list", "record"
    line = 0
    for line, record in numbered:
        try:
            yield {"line": line, **verdict(*open_record(record, find_game))}
        except InputError as error:
            raise InputError(f"{unit} {line}: {error}") from None
    if not line:
        raise InputError(f"there are no records in {source}")
