"""Reading hand records, and checking them against the rules."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Real
from typing import NamedTuple, TypeGuard

from clubs_sim.cards.deals import split_seats
from clubs_sim.cards.notation import as_list
from clubs_sim.display.page import Row
from clubs_sim.inputs.errors import IllegalMoveError, InputError, quoted
from clubs_sim.inputs.files import PathLike, read_lines
from clubs_sim.inputs.names import option_name
from clubs_sim.inputs.numbers import whole_number
from clubs_sim.model.deal_text import listed_totals
from clubs_sim.model.game import Game
from clubs_sim.model.hand import RECORD_FORMAT, Hand, Record
from clubs_sim.model.options import Rules
from clubs_sim.model.written_moves import Moves, checked_moves, play_all

FindGame = Callable[[Mapping[str, object]], tuple[Game, Rules]]
Records = PathLike | Record | Iterable[Record]


def read_records(path: PathLike) -> Iterator[tuple[int, object]]:
    """Each record with its line number, in constant memory."""
    for number, line in read_lines(path):
        if line.strip():
            try:
                yield number, json.loads(line)
            except json.JSONDecodeError as error:
                raise InputError(
                    f"{path}, line {number}: not a whole JSON record ({error.msg}: column "
                    f"{error.colno}); is it cut off? Each record takes exactly one line. Mend or "
                    "delete this one, and the others can be read"
                ) from None
            except (ValueError, RecursionError):
                raise InputError(
                    f"{path}, line {number}: not a record; it nests too deep, or has a huge number"
                ) from None


def _by_seat(record: Record, key: str, players: int) -> list[object]:
    value = record.get(key)
    if (entries := as_list(value)) is None or len(entries) != players:
        raise InputError(
            f"'{key}' must be a list with an entry for each of {players} seats, not {quoted(value)}"
        )
    return entries


class Opened(NamedTuple):
    hand: Hand
    moves: Moves
    claims: dict[str, list[int]]  # the outcomes that the record gives


def open_record(record: object, find_game: FindGame) -> Opened:
    """At its first move, with all its cards."""
    opened = as_dealt(fields_of(record), find_game)
    opened.hand.require_all_cards()
    opened.hand.begin()
    return opened


def fields_of(record: object) -> Row:
    """Under their standard names, and without the empty ones."""
    if not isinstance(record, Mapping):
        raise InputError(
            f"a record is a JSON object with 'game', 'deal' and 'moves', not {quoted(record)}"
        )
    return {
        option_name(key): value
        for key, value in record.items()
        if isinstance(key, str) and value is not None
    }


def as_dealt(record: Row, find_game: FindGame) -> Opened:
    """From `fields_of` a record. Not yet begun, and perhaps with unknown cards."""
    form = record.get("format", RECORD_FORMAT)
    if not isinstance(form, str | Real) or form not in (RECORD_FORMAT, str(RECORD_FORMAT)):
        raise InputError(f"record format {quoted(record['format'])} is unknown; upgrade clubs-sim")
    options = record.get("rules", {})
    if not isinstance(record.get("game"), str) or not isinstance(options, Mapping):
        raise InputError("a record needs 'game', and its 'rules' must be an object of options")
    game, rules = find_game({**options, "game": record["game"]})
    if isinstance(record.get("deal"), str):
        record["deal"] = [cards.typed for cards in split_seats(record["deal"])]
    seats = [cards.named for cards in split_seats(_by_seat(record, "deal", rules.players))]
    hand = Hand.dealt(game, rules, seats, record.get("upcard") or None)
    if "totals" in record:
        hand.set_totals(listed_totals(record["totals"]))
    claims: dict[str, list[int]] = {
        key: [whole_number(n, key, -(10**6), 10**6) for n in _by_seat(record, key, rules.players)]
        for key in ("tricks", "score")
        if key in record
    }
    return Opened(hand, checked_moves(record.get("moves")), claims)


def verdict(hand: Hand, moves: Moves, claims: Mapping[str, list[int]]) -> Row:
    """Play the moves. The row tells the outcome, or the first thing that was wrong."""
    foul = None
    try:
        play_all(hand, moves)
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


def is_many(records: object) -> TypeGuard[Iterable[object]]:
    is_one = isinstance(records, str | bytes | Mapping) or getattr(records, "ndim", 1) != 1
    return isinstance(records, Iterable) and not is_one


def numbered(records: object) -> tuple[Iterator[tuple[int, object]], str]:
    """The records of a file or a list, or one alone; and what a message calls their numbers."""
    if isinstance(records, str | os.PathLike) and "\0" not in str(records):
        return _at_least_one(read_records(records), f"{records}"), f"{records}, line"
    listed = records if is_many(records) else [records]
    return _at_least_one(enumerate(listed, 1), "the list"), "record"


def _at_least_one(
    records: Iterator[tuple[int, object]], source: str
) -> Iterator[tuple[int, object]]:
    if (first := next(records, None)) is None:
        raise InputError(f"there are no records in {source}")
    yield first
    yield from records
