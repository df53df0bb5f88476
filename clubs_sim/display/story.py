"""A hand as it is told: round by round, with a column for each seat."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from clubs_sim.cards.words import SUIT_LETTERS, SUIT_NAMES

# From the least to the worst, each with its plural and its sign.
MARKS = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}
SIGNS = dict(zip(MARKS, ("?!", "?", "??"), strict=True))

_CARD = re.compile(r"\b(JO|[AKQJT2-9][CDHS])\b")
_LONE_SUIT = re.compile(r"\b[CDHS]\b")
_SYMBOLS = dict(zip(SUIT_LETTERS, "♣♦♥♠", strict=True))


def spoken(text: str) -> str:
    """With a suit's name where a move has only its letter, as in `trump H` and `play JO H`."""
    return _LONE_SUIT.sub(lambda letter: SUIT_NAMES[SUIT_LETTERS.index(letter[0])], text)


class Entry(NamedTuple):
    """One move, and what its seat had before it."""

    number: int
    text: str
    held: list[str]  # groups of cards
    trick: list[str]
    headline: str


@dataclass
class Round:
    title: str
    name: str  # tells it from other rounds of that title
    entries: dict[int, Entry]  # by seat
    leader: int = 0  # of a trick
    winner: int = 0


@dataclass(frozen=True)
class Story:
    """Its lists go by seat. Those that are not known are empty."""

    line: int
    game_number: int
    player_at: list[int]
    headline: str
    totals: list[int]
    dealt: dict[int, list[str]]
    rounds: list[Round]
    scores: list[int]
    outcomes: list[str]


class Piece(NamedTuple):
    """Of a text: some words, or one card."""

    text: str
    is_card: bool

    @property
    def is_red(self) -> bool:
        return self.is_card and self.text[1] in "DH"

    @property
    def rank(self) -> str:
        return self.text[0].replace("T", "10") if self.symbol else self.text

    @property
    def symbol(self) -> str:
        return _SYMBOLS.get(self.text[1], "")


def pieces_of(text: str) -> list[Piece]:
    return [Piece(part, bool(place % 2)) for place, part in enumerate(_CARD.split(text)) if part]
