"""Cards, suits and ranks as people give them, and as we print them."""

import operator
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import SupportsIndex

from clubs_sim.cards import words
from clubs_sim.cards.grammar import card_names_in
from clubs_sim.cards.sets import ACE, FIRST_JOKER, JOKERS, SECOND_JOKER, Cards, deck_of
from clubs_sim.cards.words import RANK_LETTERS, SUIT_LETTERS
from clubs_sim.inputs.errors import InputError, quoted

CARD_NAMES = (*(rank + suit for rank in RANK_LETTERS for suit in SUIT_LETTERS), "JO", "JO")

CardsLike = str | SupportsIndex | Iterable[str | SupportsIndex]  # a number is a card set

_CARD_BY_NAME = {name: 1 << bit for bit, name in enumerate(CARD_NAMES[:53])}
_MOST_ITEMS = 10_000


def as_integer(value: object) -> int | None:
    """Python's or numpy's integer as an `int`. True and False are none."""
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        return None
    try:
        return operator.index(value)
    except TypeError:  # an array
        return None


def as_list(value: object) -> list[object] | None:
    """The items of a list, an array, a column or the like; None for anything else."""
    if isinstance(value, list | tuple):
        return list(value)
    if not isinstance(value, Iterable) or getattr(value, "ndim", 1) != 1:
        return None
    if isinstance(value, str | bytes | bytearray | memoryview | Mapping):
        return None
    items = list(islice(value, _MOST_ITEMS + 1))
    return items if len(items) <= _MOST_ITEMS else None


def card_set(number: int) -> Cards:
    if not 0 <= number <= deck_of(len(CARD_NAMES)):
        raise InputError(f"{quoted(number)} is not a card set, which is from 0 to 2**54 - 1")
    return number


def as_text(cards: object) -> str:
    """Cards that are given in any way, as text that is still to be read."""
    items = as_list(cards)
    return " ".join(map(_item_text, [cards] if items is None else items))


def _item_text(item: object) -> str:
    if isinstance(item, str):
        return item
    if (number := as_integer(item)) is None:
        raise InputError(f"cards are written like 'JH TD 9C', not {quoted(item)}")
    return cards_text(card_set(number))


def parse_cards(cards: object, taken: Cards = 0, deck: int = 54) -> Cards:
    """A set of cards from the deck, none of them repeated or already `taken`."""
    text, found = cards if isinstance(cards, str) else as_text(cards), 0
    names = text.split()
    if not all(map(_CARD_BY_NAME.__contains__, names)):  # the standard form needs no grammar
        names = card_names_in(text)
    for name in names:
        card = _CARD_BY_NAME[name]
        if card >> deck:
            lowest_rank = RANK_LETTERS[deck // 4 - 1].replace("T", "10")
            raise InputError(
                f"{name} is not in the {deck}-card deck, which runs from {lowest_rank} to ace"
            )
        if card == FIRST_JOKER and (taken | found) & FIRST_JOKER:
            card = SECOND_JOKER
        if card & (taken | found) & JOKERS:
            raise InputError("a third joker is named, but the deck has only two")
        if card & (taken | found):
            raise InputError(f"{name} is named twice, but the deck has only one")
        found |= card
    return found


def _one_word(value: object) -> str:
    parts = words.split(value) if isinstance(value, str) else []
    return words.plain("".join(part for part in parts if part not in words.SEPARATORS))


def parse_suit(suit: object) -> int:
    """A suit by its letter, name or symbol, or by its number."""
    if (number := as_integer(suit)) is not None and 0 <= number < len(SUIT_LETTERS):
        return number
    if letter := words.SUITS.get(_one_word(suit)):
        return SUIT_LETTERS.index(letter)
    numbers = "" if number is None else ", or 0 to 3 in that order"
    raise InputError(f"{quoted(suit)} is not a suit; write C, D, H or S{numbers}")


def parse_trump(trump: object) -> int:
    """A suit, or 4 for no trump."""
    is_none = _one_word(trump).replace(" ", "") in words.NO_TRUMP
    return len(SUIT_LETTERS) if is_none else parse_suit(trump)


def parse_rank(rank: object) -> int:
    """A rank by its letter or name, or by its number."""
    word = _one_word(rank)
    if letter := words.RANKS.get(word):
        return ACE - RANK_LETTERS.index(letter)
    if (number := words.number(word) or as_integer(rank)) and 2 <= number <= ACE:
        return number
    raise InputError(f"{quoted(rank)} is not a rank; write 2-9, T, J, Q, K or A, or 2 to 14")


def rank_text(rank: int) -> str:
    return RANK_LETTERS[ACE - rank]


def each_card(cards: Cards) -> Iterator[Cards]:
    """The cards one by one, from the highest."""
    while cards:
        yield (card := cards & -cards)
        cards ^= card


def card_names(cards: Cards) -> list[str]:
    return [CARD_NAMES[card.bit_length() - 1] for card in each_card(cards)]


def cards_text(cards: Cards) -> str:
    return " ".join(card_names(cards))
