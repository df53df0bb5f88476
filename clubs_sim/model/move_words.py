"""Written moves, word by word. The phase that is due takes the words of one move from the front.

Spaces and commas may part either moves or the words of one. A semicolon or a new line ends a move.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from clubs_sim.cards import words
from clubs_sim.cards.grammar import is_cards, not_a_card
from clubs_sim.cards.notation import parse_cards, parse_suit
from clubs_sim.cards.sets import Cards
from clubs_sim.cards.words import SUIT_LETTERS
from clubs_sim.inputs.errors import InputError, quoted

_PRINTED_PAIR = re.compile(r"""[\[(]\s*(\d)\s*,\s*(?=["'])""")  # [2, "pass"], as in a record
_PLAY, _LEAD = ("PLAY", "PLAYS", "PLAYED"), ("LEAD", "LEADS", "LED")


class Reading(NamedTuple):
    move: int
    promised: Mapping[int, int] = {}  # the seat's move in a later phase, should it get that turn


class _Word(NamedTuple):
    typed: str
    plain: str
    gap: str  # what stands before it: "", "," or ";"


class MoveWords:
    def __init__(self, text: str, is_one_move: bool = False, later: Iterable[str] = ()) -> None:
        """`later` are the moves that follow this text, if they were given apart."""
        self._later = later
        self.is_one_move = is_one_move
        self.is_punctuated = is_one_move  # so a space is unlikely to part two moves
        self.has_bare_cards = False  # a card has been played without a verb
        self._words: list[_Word] = []
        self._start = self._place = 0
        gap = ""
        for word in words.split(_PRINTED_PAIR.sub(r" \1: ", text)):
            if word not in words.SEPARATORS:
                self._words.append(_Word(word, words.plain(word), gap))
                self.is_punctuated |= bool(gap)
                gap = ""
            elif not is_one_move:
                gap = "," if word == "," and gap != ";" else ";"

    def __bool__(self) -> bool:
        return self._place < len(self._words)

    def begin_move(self) -> None:
        self._start = self._place

    def peek(self, ahead: int = 0) -> str:
        """A coming word in its plain form; "" if the move must end before it."""
        last = self._place + ahead
        if last >= len(self._words):
            return ""
        for place in range(max(self._place, self._start + 1), last + 1):
            if self._words[place].gap == ";":
                return ""
        return self._words[last].plain

    def at_break(self, ahead: int = 0) -> bool:
        """Whether a separator, or the end, comes before that word."""
        place = self._place + ahead
        return place >= len(self._words) or bool(self._words[place].gap)

    def phrase(self) -> list[str]:
        """The coming words in their plain form, up to the next separator."""
        found = [self.peek()]
        while not self.at_break(len(found)):
            found.append(self.peek(len(found)))
        return found

    def later_cards(self) -> Cards:
        """Those that are named, each in one word, after the coming phrase."""
        later = [word.typed for word in self._words[self._place + len(self.phrase()) :]]
        cards = 0
        for word in [*later, *words.split(" ".join(self._later))]:
            with suppress(InputError):
                cards |= parse_cards(word)
        return cards

    def take(self, count: int = 1) -> str:
        """Pass some words, and give them as they were typed."""
        self._place += count
        return self._typed(self._place - count, self._place)

    def accept(self, spellings: Collection[str]) -> bool:
        """Pass the next word if it is one of these."""
        found = self.peek().removesuffix(":") in spellings
        self._place += found
        return found

    def expected(self, what: str) -> InputError:
        """The error for a next word that is wrong, or missing."""
        if not self.peek() or self.at_break():
            return InputError(f"{what} must follow")
        return InputError(f"{quoted(self.take())} is not {what}")

    def this_move(self) -> str:
        """For a message: the words that were taken, or else those that could not be."""
        end = len(self._words) if self.is_one_move else self._place
        if end == self._start:
            end += 1
            while self.is_punctuated and not self.at_break(end - self._place):
                end += 1
        return self._typed(self._start, end)

    def _typed(self, start: int, end: int) -> str:
        return " ".join(word.typed for word in self._words[start:end])

    def seat(self, players: int) -> int | None:
        """The seat that a move is marked with: `2:`, `seat 2` or `dealer`."""
        if self.accept(("DEALER",)):
            seat: int | None = players
        else:
            is_named = self.accept(("SEAT",))
            seat = words.number(self.peek().removesuffix(":"))
            if seat is None and is_named:
                raise self.expected("a seat's number")
            if seat is None or not (is_named or self.peek().endswith(":")):
                return None
            self.take()
        if self.peek():
            self.begin_move()
        return seat

    def suit(self, after: Collection[str] = ()) -> int | None:
        """A suit if one comes next, perhaps after one of some linking words."""
        linked = self.peek() in after
        if (letter := words.SUITS.get(self.peek(linked))) is None:
            return None
        self.take(1 + linked)
        return SUIT_LETTERS.index(letter)

    def no_trump(self) -> bool:
        """Pass the next words if they say that, as `NT` and `no trump` do."""
        is_spelt_out = self.peek() == "NO" and self.peek(1) in ("TRUMP", "TRUMPS")
        self._place += 2 * is_spelt_out
        return is_spelt_out or self.accept(words.NO_TRUMP)

    def required_suit(self) -> int:
        if (suit := self.suit()) is not None:
            return suit
        if not self.peek() or self.at_break():
            raise self.expected("a suit")
        return parse_suit(self.take())

    def card_length(self) -> int:
        """How many of the next words spell a card, as `JH` or `jack of hearts` do; or 0."""
        if self.peek() not in words.RANKS:
            return int(is_cards(self.peek()))
        length = 3 if self.peek(1) == "OF" else 2
        return length if self.peek(length - 1) in words.SUITS else 0

    def next_cards(self) -> Cards:
        """The cards that `card_length` measures, without passing them."""
        return parse_cards(self._typed(self._place, self._place + self.card_length()))

    def take_cards(self) -> str:
        if length := self.card_length():
            return self.take(length)
        if not self.peek() or self.at_break():
            raise self.expected("a card")
        raise not_a_card(self.take())

    def has_play_verb(self) -> bool:
        return self.peek().removesuffix(":") in _PLAY + _LEAD

    def played_card(self, is_lead: bool) -> Cards | None:
        """`play JD`, `lead JD` or `JD`; None for another kind of move."""
        if self.accept(_LEAD):
            if not is_lead:
                self.take(self.card_length())
                raise InputError("this trick has been led already")
        elif not self.accept(_PLAY):
            if not self.card_length():
                return None
            self.has_bare_cards = True
        return parse_cards(self.take_cards())
