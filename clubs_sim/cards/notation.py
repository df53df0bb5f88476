"""Cards as people type them, and as we print them."""

import re
from collections.abc import Iterable, Iterator

from clubs_sim.cards.sets import ACE, FIRST_JOKER, JOKERS, SECOND_JOKER, Cards, deck_of
from clubs_sim.inputs.errors import InputError, quoted

RANK_LETTERS = "AKQJT98765432"
SUIT_LETTERS = "CDHS"
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
CARD_NAMES = (*(rank + suit for rank in RANK_LETTERS for suit in SUIT_LETTERS), "JO", "JO")

CardsLike = str | Iterable[str]

_CARD_BY_NAME = {name: 1 << bit for bit, name in enumerate(CARD_NAMES[:53])}
_SYMBOLS = str.maketrans(
    dict(zip("♣♧♦♢♥♡❤♠♤,;", "CCDDHHHSS  ", strict=True))
    | {"🃏": "JO", "\ufe0f": "", "\ufe0e": ""}  # emoji carry an invisible style mark
)


def words(text: str) -> list[str]:
    """Upper-case words, with suit symbols as letters and commas as spaces."""
    return text.upper().translate(_SYMBOLS).split()


def parse_card(word: str) -> Cards:
    """One card from one of `words`. Any joker reads as the first."""
    name = word.replace("10", "T").replace("JOKER", "JO")
    card = _CARD_BY_NAME.get(name) or _CARD_BY_NAME.get(name[::-1])
    if card is None:
        raise InputError(
            f"{quoted(word)} is not a card; write a rank (2-9, T or 10, J, Q, K, A) and a suit "
            "(C, D, H, S), such as JH, or JO for a joker"
        )
    return card


def parse_cards(cards: CardsLike, taken: Cards = 0, deck: int = 54) -> Cards:
    """A set of cards from the deck, none of them repeated or already `taken`."""
    found = 0
    for word in words(cards if isinstance(cards, str) else _joined(cards)):
        card = parse_card(word)
        if card & ~deck_of(deck):
            lowest_rank = RANK_LETTERS[deck // 4 - 1].replace("T", "10")
            raise InputError(
                f"{cards_text(card)} is not in the {deck}-card deck, "
                f"which runs from {lowest_rank} to ace"
            )
        if card == FIRST_JOKER and (taken | found) & FIRST_JOKER:
            card = SECOND_JOKER
        if card & (taken | found) & JOKERS:
            raise InputError("a third joker is named, but the deck has only two")
        if card & (taken | found):
            raise InputError(f"{cards_text(card)} is named twice, but the deck has only one")
        found |= card
    return found


def _joined(cards: object) -> str:
    if isinstance(cards, Iterable) and not isinstance(cards, dict):
        return " ".join(map(str, cards))
    raise InputError(f"cards are written like 'JH TD 9C', not {quoted(cards)}")


def parse_suit(text: str) -> int:
    name = "".join(words(text)).lower()
    for suit, full in enumerate(SUIT_NAMES):
        if name in (full[0], full[:-1], full):
            return suit
    raise InputError(f"{quoted(text)} is not a suit; write C, D, H or S")


def parse_rank(word: str) -> int:
    letter = word.replace("10", "T")
    if not re.fullmatch(f"[{RANK_LETTERS}]", letter):
        raise InputError(f"{quoted(word)} is not a rank; write 2-9, T, J, Q, K or A")
    return ACE - RANK_LETTERS.index(letter)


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
