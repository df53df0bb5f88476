"""The grammar of written cards.

    hand  = group ...
    group = ranks suit          JH   AKQh   JhJd9c   ace king of hearts
          | suit [:] ranks      ♥J   ♠AK    S: A K   D: -
          | joker
          | S.H.D.C             AK.J9.7.   (Portable Bridge Notation)

A word is first reduced to its shape, such as "rrs" for `AKh`. A rank that could belong to either
of two suits, or to none, is refused.
"""

import re
from functools import lru_cache

from clubs_sim.cards.words import JOKER, RANK_LETTERS, RANKS, SEPARATORS, SUITS, plain, split
from clubs_sim.inputs.errors import InputError, quoted

_PIECE = re.compile(r"JOKER|JO|^OJ$|10|.", re.DOTALL)
_WHOLE_CARDS = re.compile(r"(?:(?:j|r+s)[-.+]?)+")
_SUITS_FIRST = re.compile(r"(?:j|s:?(?:-|r*))+")
_PBN_SUIT = rf"(?:-|(?:10|[{RANK_LETTERS}])*)"
_PBN = re.compile(rf"{_PBN_SUIT}(?:\.{_PBN_SUIT}){{3}}")


def card_names_in(text: str) -> list[str]:
    """The standard name of each card that is written, in order."""
    reader = _Reader()
    for word in split(text):
        if word not in SEPARATORS:
            reader.read(word)
    return reader.finished()


def is_cards(word: str) -> bool:
    """Whether one word is one or more cards, without help from its neighbours."""
    return bool(re.fullmatch(r"(?:j|r+s)+|(?:j|sr+)+", _pieces(word)[0]))


def is_pbn(word: str) -> bool:
    return bool(_PBN.fullmatch(plain(word)))


def not_a_card(word: str, why: str = "") -> InputError:
    advice = (
        "write a rank (2-9, T or 10, J, Q, K, A) and a suit (C, D, H, S), such as JH, "
        "or JO for a joker"
    )
    return InputError(f"{quoted(word)} is not a card; {why or advice}")


@lru_cache(maxsize=1024)
def _pieces(word: str) -> tuple[str, tuple[str, ...]]:
    """A word's shape, and the rank, suit, joker or mark behind each letter of it."""
    name, colon, _ = plain(word).partition(":")
    if name in RANKS or name in SUITS or name in ("VOID", "NONE"):
        parts = [name, *colon]
    else:
        parts = _PIECE.findall(name + colon)
    kinds = [_kind(part) for part in parts]
    return "".join(kind for kind, _ in kinds), tuple(value for _, value in kinds)


def _kind(part: str) -> tuple[str, str]:
    if part in RANKS:
        return "r", RANKS[part]
    if part in SUITS:
        return "s", SUITS[part]
    if part in ("JOKER", "JO", "OJ"):
        return "j", JOKER
    return ("-", "") if part in ("VOID", "NONE") else (part if part in ":-.+" else "x", "")


class _Reader:
    def __init__(self) -> None:
        self._names: list[str] = []
        self._waiting: list[str] = []  # words of ranks whose suit is still to come
        self._suit = ""  # a suit that came first, and takes the ranks that follow
        self._has_colon = False
        self._loose = ""  # the last word, if it was ranks that such a suit took
        self._suits_seen: set[str] = set()
        self._bare_suits: list[str] = []  # words that end in a suit with no rank so far
        self._is_bare = False
        self._has_pbn = False

    def read(self, word: str) -> None:
        shape, values = _pieces(word)
        loose, self._loose = self._loose, ""
        if set(shape) == {"r"}:
            self._ranks(word, values)
        elif self._waiting:
            self._suit_for_waiting(word, shape, values)
        elif shape == "-":
            self._close_suit(is_void=True)
        elif _WHOLE_CARDS.fullmatch(shape):
            if loose and shape[0] == "r" and not self._has_colon:
                raise InputError(
                    f"{quoted(loose)} could be of the suit before it or of the suit after it; "
                    "write its suit beside it"
                )
            self._close_suit()
            self._whole_cards(shape, values)
        elif _SUITS_FIRST.fullmatch(shape):
            self._suits_first(word, shape, values)
        elif "." in word and set(shape) <= set("r.-"):
            self._pbn(word)
        elif shape[:1] == shape[-1:] != "x" and set(shape) == {"r", "s"}:
            raise not_a_card(word, "put the suits all after their ranks, or all before them")
        else:
            raise not_a_card(word)

    def finished(self) -> list[str]:
        if self._waiting:
            raise self._no_suit()
        self._close_suit()
        # Only a list of all four suits shows that one without ranks is a void, and not a slip.
        if self._bare_suits and len(self._suits_seen) < 4:
            raise not_a_card(self._bare_suits[0], "a suit in it has no rank (write - for a void)")
        return self._names

    def _no_suit(self) -> InputError:
        return not_a_card(self._waiting[-1], "it needs a suit (C, D, H, S), as in JH or AKQh")

    def _ranks(self, word: str, ranks: tuple[str, ...]) -> None:
        if self._suit:
            self._add_to_suit(ranks)
            self._loose = word
        else:
            self._waiting.append(word)

    def _suit_for_waiting(self, word: str, shape: str, values: tuple[str, ...]) -> None:
        if shape == "s":
            self._names += [rank + values[0] for w in self._waiting for rank in _pieces(w)[1]]
            self._waiting = []
        elif plain(word) != "OF":
            raise not_a_card(word) if "x" in shape else self._no_suit()

    def _whole_cards(self, shape: str, values: tuple[str, ...]) -> None:
        for group in re.finditer("j|r+s", shape):
            *ranks, last = values[group.start() : group.end()]
            self._names += [rank + last for rank in ranks] or [JOKER]

    def _suits_first(self, word: str, shape: str, values: tuple[str, ...]) -> None:
        for kind, value in zip(shape, values, strict=True):
            if kind == "r":
                self._add_to_suit((value,))
            elif kind == ":":
                self._has_colon = True
            else:
                self._close_suit(is_void=kind == "-")
            if kind == "j":
                self._names.append(JOKER)
            elif kind == "s":
                self._suit, self._is_bare = value, True
                self._suits_seen.add(value)
                self._bare_suits.append(word)

    def _add_to_suit(self, ranks: tuple[str, ...]) -> None:
        self._names += [rank + self._suit for rank in ranks]
        self._account_for_suit()

    def _account_for_suit(self) -> None:
        if self._is_bare:
            self._bare_suits.pop()
            self._is_bare = False

    def _close_suit(self, is_void: bool = False) -> None:
        if is_void or self._has_colon:
            self._account_for_suit()
        self._suit, self._has_colon, self._is_bare = "", False, False

    def _pbn(self, word: str) -> None:
        if not is_pbn(word):
            raise InputError(
                f"{quoted(word)} does not show which suit is which; with dots, write all four, "
                "as spades.hearts.diamonds.clubs, such as AK.J9.7.-"
            )
        if self._has_pbn:
            raise InputError(f"{quoted(word)} is a second hand; separate seats with /")
        self._close_suit()
        self._has_pbn = True
        suits = plain(word).replace("10", "T").replace("-", "").split(".")
        self._names += [r + suit for ranks, suit in zip(suits, "SHDC", strict=True) for r in ranks]
