"""The words that hands and moves are written in, and their many spellings."""

import re
from functools import lru_cache

RANK_LETTERS = "AKQJT98765432"
SUIT_LETTERS = "CDHS"
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
RANK_NAMES = (
    "ace", "king", "queen", "jack", "ten", "nine", "eight", "seven", "six", "five", "four", "three",
    "two",
)  # fmt: skip
JOKER = "JO"

NUMBERS = {
    name: number
    for number, name in enumerate(
        re.findall(r"\w+", "ZERO ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN ELEVEN TWELVE")
    )
}
_RANK_NAMES = {"ACE": "A", "KING": "K", "QUEEN": "Q", "JACK": "J", "TEN": "T", "DEUCE": "2"} | {
    name: str(number) for name, number in NUMBERS.items() if 2 <= number <= 9
}
RANKS = (
    {letter: letter for letter in RANK_LETTERS}
    | {"10": "T", "SIXES": "6"}
    | {name + plural: letter for name, letter in _RANK_NAMES.items() for plural in ("", "S")}
)
SUITS = {
    spelling.upper(): letter
    for letter, name in zip(SUIT_LETTERS, SUIT_NAMES, strict=True)
    for spelling in (letter, name, name[:-1])
}

TRUMP_LETTERS = (*SUIT_LETTERS, "NT")
NO_TRUMP = ("NT", "NOTRUMP", "NOTRUMPS", "NO-TRUMP", "NO-TRUMPS", "NONE")

# Unicode has a row of sixteen for each suit, with a knight between the jack and the queen.
_PICTURES = {
    chr(0x1F0A1 + 16 * row + place): rank + suit
    for row, suit in enumerate("SHDC")
    for place, rank in enumerate("A23456789TJ-QK")
    if rank != "-"
} | dict.fromkeys("🂿🃏🃟", JOKER)
_SYMBOLS = str.maketrans(_PICTURES | dict(zip("♣♧♦♢♥♡❤♠♤–—−", "CCDDHHHSS---", strict=True)))
_INVISIBLE = re.compile("[\ufe0e\ufe0f\u200b\ufeff]")  # emoji carry a style mark
_PICTURE = "".join(_PICTURES)
# Brackets and quotes are dropped, so that a list that Python printed can be pasted.
_WORD = re.compile(
    r"\d{1,3}[)\]](?= *\w)"  # but the 1 of `1) pass` must not be taken for a bid
    rf"""|[,;\n{_PICTURE}]|[^\s,;:\[\](){{}}'"{_PICTURE}]+(?: *:)?|:"""
)
_MEANT_DOT = re.compile(rf"[-.\d{RANK_LETTERS}]+")  # `AK.` is a hand cut short, and `1.` is no bid
_FILLERS = ("AND", "THE", "THEN", "&", "+")

SEPARATORS = (",", ";", "\n")


def split(text: str) -> list[str]:
    """The words as they were typed, and the separators between them. A colon ends a word."""
    words = _WORD.findall(_INVISIBLE.sub("", text))
    return [word for word in words if word.upper() not in _FILLERS]


@lru_cache(maxsize=1024)
def plain(word: str) -> str:
    """A word in capitals, with letters for its symbols, and without a full stop."""
    letters = word.upper().translate(_SYMBOLS).replace(" ", "")
    return letters if _MEANT_DOT.fullmatch(letters) else letters.removesuffix(".") or letters


def number(word: str) -> int | None:
    """What a `plain` word counts, in digits or letters."""
    return int(word) if word.isdecimal() and len(word) < 10 else NUMBERS.get(word)
