"""Bid tables as players: they bid from the table, and play the cards as `strong` does."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from clubs_sim.cards.notation import parse_cards, parse_suit
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.inputs.files import PathLike
from clubs_sim.inputs.spreadsheets import Cells, read_sheet, sheet_number
from clubs_sim.model.bid_card import BidCard, FullTable
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules, changed_options, plain_rules
from clubs_sim.players.scalar import ScalarPlayer

Key = tuple[int, ...]
Entry = tuple[int | str, ...]  # the bid, and in a full table its suit
PlacedRows = Iterable[tuple[str, Cells]]  # each with its place, for messages

_CUT_OFF = "it may be cut off, or for other rules"


def card_player(
    game: Game, rules: Rules, card: pd.DataFrame, column: str = "bid", name: str = "card"
) -> ScalarPlayer:
    params = game.bid_card.as_params(rules, card, column)
    return ScalarPlayer(name, game.bid_card.decisions, params, game.strong, "card 1")


def rows_of_sheet(game: Game, path: PathLike) -> PlacedRows:
    card = game.bid_card
    optional = [*card.keys, "rules", *(["hand", "trump"] if card.full else [])]
    for number, row in read_sheet(path, ("seat", "bid"), optional):
        if row.get("samples", "").isalpha():  # the column after it is of true and false
            raise InputError(
                f"{path}, line {number}: its cells have moved left; put back the lost one"
            )
        yield f"{path}, line {number}", row


def rows_of_table(table: pd.DataFrame, name: str) -> Iterator[tuple[str, Cells]]:
    columns = list(table.columns)  # an Index is slow to go through
    for number, values in enumerate(table.itertuples(index=False), 1):
        yield f"{name}, row {number}", dict(zip(columns, map(str, values), strict=True))


def table_player(game: Game, rules: Rules, rows: PlacedRows, name: str) -> ScalarPlayer:
    """Every row is checked against `rules`, and none that they need may be missing."""
    card, full = game.bid_card, None
    situations, entries, made_for = _situations(card, rules), {}, None
    for place, row in rows:
        try:
            full = card.full if "hand" in row and card.features[0] not in row else None
            if made_for is None and row.get("rules"):
                made_for = _rules_in(row["rules"], rules)
            key, entry = _checked(game, rules, row, full is not None, situations)
            if key in entries:
                raise InputError("an earlier row is for the same hand and seat; keep one")
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        entries[key] = entry
    if full:
        player = _full_player(game, rules, full, entries, situations, name)
        return replace(player, made_for=made_for, is_table=True)
    known = []
    for situation in situations:
        for *kind, share in card.kinds(rules, situation[0]).itertuples(index=False):
            if (key := (*situation, *kind)) in entries:
                known.append((*key, *entries[key]))
            elif share:
                raise InputError(f"{name} has no row for {_in_words(card.keys, key)}; {_CUT_OFF}")
    player = card_player(game, rules, pd.DataFrame(known, columns=[*card.keys, "bid"]), name=name)
    return replace(player, made_for=made_for, is_table=True)


def rules_cell(rules: Rules) -> str:
    """How a sheet says which rules it is for, such as `players=4 min_bid=2`."""
    return " ".join(f"{name}={value}".lower() for name, value in changed_options(rules).items())


def _rules_in(cell: str, like: Rules) -> Rules:
    kind: Callable[..., Rules] = type(plain_rules(like))  # it checks the values itself
    return kind(**dict(option.partition("=")[::2] for option in cell.lower().split()))


def _in_words(columns: list[str], key: Key) -> str:
    return ", ".join(f"{column} {value}" for column, value in zip(columns, key, strict=False))


def _situations(card: BidCard, rules: Rules) -> list[Key]:
    """The seats, each with the bids to beat if the game has any, that need a row."""
    return [
        (seat, int(line))[: len(card.situation)]
        for seat in range(1, rules.players + 1)
        for line in np.flatnonzero(card.allowed(rules, seat).any(axis=1))
    ]


def _checked(
    game: Game, rules: Rules, row: Cells, is_full: bool, situations: list[Key]
) -> tuple[Key, Entry]:
    card = game.bid_card
    numbered = card.situation if is_full else card.keys
    chosen = ["bid", "trump"] if is_full else ["bid"]
    for column in numbered + chosen:
        if not row.get(column):
            raise InputError(f"'{column}' is missing; a table for {rules.title} needs it")
    key = tuple(sheet_number(row[column], column) for column in numbered)
    if key[: len(card.situation)] not in situations:
        raise InputError(
            f"{_in_words(card.situation, key)} does not occur under these rules; "
            "give those that the table was made for"
        )
    bid = card.parse_bid(rules, key, row["bid"])
    if not is_full:
        return key, (bid,)
    hand = _hand(row["hand"], game.deck.size(rules), game.deck.piles(rules)[0].size)
    return (hand, *key), (bid, _suit(row["trump"]))


@lru_cache(maxsize=16)
def _hand(text: str, deck: int, size: int) -> int:
    if (cards := parse_cards(text, deck=deck)).bit_count() != size:
        raise InputError(f"a hand has {size} cards, unlike {quoted(text)}")
    return cards


@lru_cache(maxsize=16)
def _suit(text: str) -> int:
    return parse_suit(text)


def _full_player(
    game: Game,
    rules: Rules,
    full: FullTable,
    entries: dict[Key, Entry],
    situations: list[Key],
    name: str,
) -> ScalarPlayer:
    rows = np.hstack(
        [np.array(list(entries), np.int64), np.array(list(entries.values()), np.int64)]
    )
    if lacking := full.first_gap(rules, rows, situations):
        raise InputError(f"{name} has no row for {lacking}; {_CUT_OFF}")
    params = full.as_params(rules, rows)
    return ScalarPlayer(name, full.decisions, params, game.strong, "full table 1")
