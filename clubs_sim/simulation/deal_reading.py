"""Reading `deals=`: a frame of deals, the rows of a sample, written deals, or a file of any."""

import csv
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

import numpy as np
import pandas as pd

from clubs_sim.cards.columns import one_set
from clubs_sim.cards.deals import SeatCards, split_seats
from clubs_sim.cards.notation import cards_text, parse_cards
from clubs_sim.cards.sets import FIRST_JOKER, JOKERS, Cards, deck_of
from clubs_sim.inputs.errors import InputError, argument, quoted
from clubs_sim.inputs.files import PathLike, read_lines
from clubs_sim.inputs.names import option_name
from clubs_sim.inputs.spreadsheets import read_sheet, sheet_number
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.deal_text import DealLike, parse_deal, pile_names, seat_number
from clubs_sim.model.game import Game
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.model.parts import pile_cards

DealsLike = pd.DataFrame | Iterable[DealLike] | PathLike

_SEAT_COLUMN = re.compile(r"cards_\d+")
_LARGEST_EXACT = 2**53  # as a float
_UPCARD = re.compile(r"(?i)[/|,;\s]*\bup ?card\b[:=\s]*")


@dataclass(frozen=True)
class Deals:
    cards: Ints  # [deal, pile]: those that are given
    file: str = ""
    lines: Ints | None = None  # of each in the file

    def name_of(self, place: int) -> str:
        if self.lines is None:
            return f"deal {place} of {argument('deals')}"
        return f"{self.file}, line {self.lines[place]}"


_NONE = Deals(np.zeros((0, 0), np.int64))


@contextmanager
def _naming(deals: Deals, place: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{deals.name_of(place)}: {error}") from None


def read_deals(hand: Hand, deals: object) -> Deals:
    """Each is checked, and also gets the cards that `hand` has."""
    game, rules = hand.game, hand.rules
    if isinstance(deals, pd.DataFrame):
        found = _from_frame(game, rules, deals, _NONE)
    elif isinstance(deals, str) and "?" in deals:
        found = _from_texts(game, rules, [deals], _NONE)
    elif isinstance(deals, str | os.PathLike):
        found = _from_file(game, rules, deals)
    elif isinstance(deals, Iterable) and not isinstance(deals, Set | Mapping | bytes):
        found = _from_texts(game, rules, deals, _NONE)
    else:
        raise InputError(
            f"{argument('deals')} is a frame, a list of deals or a file, not {quoted(deals)}"
        )
    if not len(found.cards):
        raise InputError(f"{found.file or argument('deals')} has no deals")
    _check(game, rules, found)
    if hand.placed:
        _check(game, rules, found := replace(found, cards=with_cards_of(hand, found.cards)))
    return found


def with_cards_of(hand: Hand, cards: Ints) -> Ints:
    """Jokers look alike, so each deal takes those of `hand` whichever way round adds least."""
    given = np.array([pile_cards(hand.state, pile) for pile in hand.game.deck.piles(hand.rules)])
    if not (twins := hand.game.deck.twins) or not hand.placed & twins.cards:
        return np.asarray(cards | given)
    swapped = np.where(np.bitwise_count(cards & twins.cards) == 1, cards ^ twins.cards, cards)

    def badness(each: Ints) -> Ints:
        return np.asarray(
            np.bitwise_count(each | given).sum(axis=1) + 8 * _is_doubled(each | given)
        )

    is_better = badness(swapped) < badness(cards)
    return np.asarray(np.where(is_better[:, None], swapped, cards) | given)


def _is_doubled(cards: Ints) -> Flags:
    """Whether a card is in two piles, for only then does adding them carry."""
    return np.asarray(cards.sum(axis=1) != np.bitwise_or.reduce(cards, axis=1))


def is_impossible(game: Game, rules: Rules, cards: Ints) -> Flags:
    seen, is_wrong = np.zeros(len(cards), np.int64), np.zeros(len(cards), bool)
    for pile, held in zip(game.deck.piles(rules), cards.T, strict=True):
        is_wrong |= (seen & held != 0) | (np.bitwise_count(held) > pile.size)
        seen |= held
    return np.asarray(is_wrong | (seen & ~deck_of(game.deck.size(rules)) != 0))


def _check(game: Game, rules: Rules, deals: Deals) -> None:
    """As text, both jokers read as the first. The reader of one deal words any error."""
    cards = deals.cards
    for place in np.flatnonzero(is_impossible(game, rules, cards)):
        if np.count_nonzero(cards[place] & JOKERS == FIRST_JOKER) == 2:
            cards[place, np.flatnonzero(cards[place] & FIRST_JOKER)[1]] ^= JOKERS
    for place in np.flatnonzero(is_impossible(game, rules, cards))[:1]:
        with _naming(deals, place):
            seats, upcard = cards[place, : rules.players].tolist(), cards[place, rules.players :]
            Hand.dealt(game, rules, seats, cards_text(int(upcard[0])) if upcard.any() else None)
            raise InputError("a joker is in two hands")


def _from_texts(game: Game, rules: Rules, texts: Iterable[object], source: Deals) -> Deals:
    sizes, cards = [pile.size for pile in game.deck.piles(rules)], []
    for place, deal in enumerate(texts):
        try:
            seats, upcard = _seats_and_upcard(deal)
            row = [_cards_in(seat.typed) for seat in seats]
            lacking = (c.bit_count() < n and not s.is_partial for c, n, s in zip(row, sizes, seats))  # noqa: B905
            if len(row) != rules.players or any(lacking) or (upcard and len(sizes) == len(row)):
                parse_deal(game, rules, [seat.typed for seat in seats], upcard or None)
            cards += [*row, _cards_in(upcard)][: len(sizes)]
        except InputError as error:
            raise InputError(f"{source.name_of(place)}: {error}") from None
    return replace(source, cards=np.array(cards, np.int64).reshape(-1, len(sizes)))


def _seats_and_upcard(deal: object) -> tuple[list[SeatCards], str]:
    """A written deal may end in its upcard, as in `? / ? / ? / upcard 9D`."""
    upcard = ""
    if isinstance(deal, str) and "up" in deal.lower():
        deal, upcard, *_ = [*_UPCARD.split(deal, maxsplit=1), ""]
    return split_seats(deal), upcard


@lru_cache(maxsize=2**18)
def _cards_in(text: str) -> Cards:
    return parse_cards(SeatCards(text).named if "?" in text else text)


def _from_frame(game: Game, rules: Rules, frame: pd.DataFrame, source: Deals) -> Deals:
    """A seat with no column, or with too few cards, is dealt the rest."""
    names, columns = pile_names(game.deck.piles(rules)), list(map(str, frame.columns))
    if len(set(columns)) < len(columns):
        raise InputError(f"the frame in {argument('deals')} has two columns of one name")
    if not any(map(_SEAT_COLUMN.fullmatch, columns)):
        if {"deal", "seat", "cards"} <= set(columns):
            return _from_rows(rules, names, frame, source)
        raise InputError(
            f"a frame of deals has the columns {', '.join(names)}, or the deal, seat and cards of "
            f"a sample; this has {quoted(columns)}"
        )
    for name in columns:
        if name not in names and (_SEAT_COLUMN.fullmatch(name) or name == "upcard"):
            raise InputError(f"a deal under these rules has {', '.join(names)}, and no {name}")
    cards = np.zeros((len(names), len(frame)), np.int64)
    for place, name in enumerate(names):
        if name in columns:
            cards[place] = _sets_in(frame[name], source, np.arange(len(frame)))
    return replace(source, cards=cards.T)


def _from_rows(rules: Rules, names: list[str], rows: pd.DataFrame, source: Deals) -> Deals:
    """A row for each deal and seat, as `sample` gives them."""
    places = pd.factorize(rows["deal"], use_na_sentinel=False)[0]
    if "repeat" in rows:
        repeats = pd.factorize(rows["repeat"], use_na_sentinel=False)[0]
        places = pd.factorize(places * len(rows) + repeats)[0]
    codes, seats = pd.factorize(rows["seat"], use_na_sentinel=False)
    piles = np.array([seat_number(rules, seat) - 1 for seat in seats.tolist()], np.int64)[codes]
    if source.lines is not None:
        source = replace(source, lines=source.lines[np.unique(places, return_index=True)[1]])
    cards = np.zeros((len(names), places.max(initial=-1) + 1), np.int64)
    given = {"cards": piles} | {n: 0 * piles - 1 for n in names[rules.players :] if n in rows}
    for name, pile in given.items():
        cards[pile, places] = sets = _sets_in(rows[name], source, places)
        for place in places[cards[pile, places] != sets][:1]:
            raise InputError(f"{source.name_of(place)}: its rows disagree about the {name}")
    return replace(source, cards=cards.T)


def _sets_in(column: "pd.Series[int]", source: Deals, places: Ints) -> Ints:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu":
        sets = np.asarray(column, np.int64)
        if not (sets >> 54).any():
            return sets
    try:
        codes, cells = pd.factorize(column)
    except TypeError:  # lists of cards
        codes, cells = np.arange(len(column)), pd.Index(column)
    found = [0] * (len(cells) + 1)  # a missing cell has the code -1
    for code, cell in enumerate(cells.tolist()):
        try:
            found[code] = _set_in(cell)
        except InputError as error:
            name = source.name_of(places[np.argmax(codes == code)])
            raise InputError(f"{name}, {column.name}: {error}") from None
    return np.array(found, np.int64)[codes]


def _set_in(cell: object) -> Cards:
    if isinstance(cell, str):
        return one_set(int(cell)) if re.fullmatch(r"[0-9]{1,17}", cell) else _cards_in(cell)
    if isinstance(cell, float) and cell.is_integer():
        if cell >= _LARGEST_EXACT:
            raise InputError("as a float, this card set has lost a card; use the dtype Int64")
        cell = int(cell)
    return one_set(cell)


def _written_deals(path: PathLike) -> Iterator[tuple[int, str]]:
    """With their lines' numbers. A spreadsheet may have quoted each, or given each seat a cell."""
    for number, line in read_lines(path):
        cells = [line]
        if separator := next((mark for mark in "\t;," if mark in line), '"' in line and ","):
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator))
        cells = list(filter(None, map(str.strip, cells)))
        is_heading = len(cells) == 1 and re.fullmatch(r"(?i)deals?|sep=.?", cells[0])
        if cells and not cells[0].startswith("#") and not is_heading:
            yield number, (" " if re.search(r"[/|]", line) else " / ").join(cells)


def _header(path: PathLike) -> list[str]:
    """The columns of a frame that was saved, if the file is one."""
    for _, line in islice(read_lines(path), 50):
        words = [option_name(word.strip('" ')) for word in re.split(r"[,;\t|]", line)]
        if {"seat", "cards"} <= set(words) or any(map(_SEAT_COLUMN.fullmatch, words)):
            return words
    return []


def _sheet(path: PathLike, source: Deals) -> tuple[pd.DataFrame, Deals] | None:
    """A frame that was saved, with its lines."""
    header = _header(path)
    known = ["deal", "repeat", "seat", "cards", "upcard", *filter(_SEAT_COLUMN.fullmatch, header)]
    if not (names := [name for name in known if name in header]):
        return None
    rows = list(read_sheet(path, names[-1:], names[:-1]))
    source = replace(source, lines=np.array([line for line, _ in rows]))
    frame = pd.DataFrame({name: [row.get(name, "") for _, row in rows] for name in names})
    if "seat" in names:
        for place in frame["seat"].drop_duplicates().index:
            with _naming(source, place):
                sheet_number(frame["seat"][place], "seat")
        frame["seat"] = [sheet_number(seat, "seat") for seat in frame["seat"]]
    return frame, source


def _from_file(game: Game, rules: Rules, path: PathLike) -> Deals:
    source = replace(_NONE, file=str(path))
    if sheet := _sheet(path, source):
        return _from_frame(game, rules, *sheet)
    lines = list(_written_deals(path))
    source = replace(source, lines=np.array([number for number, _ in lines]))
    return _from_texts(game, rules, (text for _, text in lines), source)


def first_deal(path: PathLike, is_needed: bool) -> str | None:
    """The seats of a file's first deal, from which a command can tell the game and its size."""
    if _header(path):
        if not is_needed:
            return None
        raise InputError(f"{path} is a table of deals; say which game with {argument('game')}")
    for number, text in _written_deals(path):
        with _naming(Deals(_NONE.cards, str(path), np.array([number])), 0):
            seats = _seats_and_upcard(text)[0]
            for seat in seats:
                _cards_in(seat.typed)
            if len(seats) < 3:
                raise InputError("write each seat's cards, with / between the seats")
            return " / ".join(seat.typed for seat in seats)
    raise InputError(f"{path} has no deals")
