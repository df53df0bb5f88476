"""Bid tables as players: they bid from the table, and play the cards as `strong` does."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clubs_sim.cards.notation import parse_cards, parse_suit
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.inputs.files import PathLike
from clubs_sim.inputs.spreadsheets import Row, read_sheet, sheet_number
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.players.scalar import ScalarPlayer
from clubs_sim.results.saved_file import read_saved


def card_player(
    game: Game, rules: Rules, card: pd.DataFrame, column: str = "bid", name: str = "card"
) -> ScalarPlayer:
    module = game.part("bid_card")
    return ScalarPlayer(
        name,
        module.FUNCTIONS,
        module.as_params(rules, card, column),
        game.players["strong"],
        "card 1",
    )


def table_player(game: Game, rules: Rules, source: Any, name: str) -> ScalarPlayer:
    """From a `BidTable`, or its file. Every row is checked against `rules`."""
    rows = (
        _rows_in(source)
        if isinstance(source, str | Path)
        else _rows_of(source.tables.get("bids"), name)
    )
    card, checked, is_full = game.part("bid_card"), {}, False
    legal = _contexts(card, rules)
    for place, row in rows:
        try:
            is_full = card.HAS_FULL_TABLE and "hand" in row and card.FEATURES[0] not in row
            key, entry = _checked(game, rules, row, is_full, legal)
            if key in checked:
                raise InputError("an earlier row is for the same hand and seat; keep one")
        except InputError as error:
            raise InputError(
                f"{source if isinstance(source, str) else name}, {place}: {error}"
            ) from None
        checked[key] = entry
    if is_full:
        return _full_player(game, rules, checked, legal, name)
    for context in legal:
        kinds = card.kinds(rules, context[0]).query("share > 0")[card.FEATURES]
        for key in ((*context, *kind) for kind in kinds.itertuples(index=False)):
            if key not in checked:
                wanted = ", ".join(
                    f"{column} {value}" for column, value in zip(card.KEYS, key, strict=True)
                )
                raise InputError(
                    f"{name} has no row for {wanted}; it may be cut off, or for other rules"
                )
    known = {
        (*c, *k)
        for c in legal
        for k in card.kinds(rules, c[0])[card.FEATURES].itertuples(index=False)
    }
    table = pd.DataFrame(
        [(*k, *v) for k, v in checked.items() if k in known], columns=[*card.KEYS, "bid"]
    )
    return card_player(game, rules, table, name=name)


def _contexts(card: Any, rules: Rules) -> dict[tuple[int, ...], None]:
    """The seats, each with the bids to beat if the game has any, that need a row."""
    return {
        (seat, int(line))[: 1 + len(card.contexts())]: None
        for seat in range(1, rules.players + 1)
        for line in np.flatnonzero(card.allowed(rules, seat).any(axis=1))
    }


def _checked(
    game: Game, rules: Rules, row: Row, is_full: bool, legal: Any
) -> tuple[Any, tuple[Any, ...]]:
    card = game.part("bid_card")
    numbered = ["seat", *card.contexts(), *([] if is_full else card.FEATURES)]
    for column in [*numbered, "bid", *["trump"] * is_full]:
        if not row.get(column):
            raise InputError(f"'{column}' is missing; a table for {rules.title} needs it")
    key = tuple(sheet_number(row[column], column) for column in numbered)
    if key[: 1 + len(card.contexts())] not in legal:
        situation = ", ".join(
            f"{c} {v}" for c, v in zip(["seat", *card.contexts()], key, strict=False)
        )
        raise InputError(
            f"{situation} does not occur under these rules; give those that the table was made for"
        )
    bid = card.parse_bid(rules, key, row["bid"])
    if not is_full:
        return key, (bid,)
    return (_hand(row["hand"], game.deck_size(rules), game.piles(rules)[0].size), *key), (
        bid,
        _suit(row["trump"]),
    )


@lru_cache(maxsize=16)
def _hand(text: str, deck: int, size: int) -> int:
    if (cards := parse_cards(text, deck=deck)).bit_count() != size:
        raise InputError(f"a hand has {size} cards, unlike {quoted(text)}")
    return cards


@lru_cache(maxsize=16)
def _suit(text: str) -> int:
    return parse_suit(text)


def _full_player(
    game: Game, rules: Rules, checked: dict[Any, Any], legal: Any, name: str
) -> ScalarPlayer:
    full = game.part("full_table")
    rows = np.hstack(
        [np.array(list(checked), np.int64), np.array(list(checked.values()), np.int64)]
    )
    params = full.as_params(rules, rows)
    if lacking := full.first_gap(rules, rows, list(legal)):
        raise InputError(f"{name} has no row for {lacking}; it may be cut off, or for other rules")
    return ScalarPlayer(name, full.FUNCTIONS, params, game.players["strong"], "full table 1")


def _rows_of(table: pd.DataFrame | None, name: str) -> Iterator[tuple[str, Row]]:
    if table is None:
        raise InputError(f"{name} is a result, but not a bid table")
    for number, values in enumerate(table.itertuples(index=False), 1):
        yield f"row {number}", dict(zip(table.columns, map(str, values), strict=True))


def _rows_in(path: PathLike) -> Iterator[tuple[str, Row]]:
    if Path(path).suffix.lower() != ".json":
        return ((f"line {number}", row) for number, row in read_sheet(path, ("seat", "bid")))
    entry = read_saved(path)[0]
    try:
        table = pd.DataFrame(entry["tables"]["bids"], columns=entry["columns"]["bids"])
    except (LookupError, TypeError, ValueError):
        table = None
    return _rows_of(table, str(path))
