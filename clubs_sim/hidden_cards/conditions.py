"""Conditions on a deal, as `where=` gives them: text that is parsed, or a user's function."""

import operator
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType
from typing import NamedTuple

import cloudpickle
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from clubs_sim.cards.notation import parse_suit
from clubs_sim.cards.words import SUIT_LETTERS
from clubs_sim.engine.batch import BATCH_HANDS, Batch
from clubs_sim.engine.compiler.fingerprints import code_version
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.dealt_columns import dealt_columns
from clubs_sim.engine.stopping import interruptible
from clubs_sim.engine.user_errors import raised_at
from clubs_sim.inputs.errors import InputError, argument, quoted
from clubs_sim.inputs.numbers import whole_number
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.deal_text import pile_names, seat_number
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.player import digest

DealTest = Callable[[pd.DataFrame], ArrayLike]
WhereLike = str | DealTest

_SIGNS: dict[str, Callable[[int, int], bool]] = {
    "<=": operator.le, ">=": operator.ge, "!=": operator.ne,
    "=": operator.eq, "<": operator.lt, ">": operator.gt,
}  # fmt: skip
_SPELLINGS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}
_COMPARISON = re.compile(rf"\s*(\w+)\s*({'|'.join([*_SPELLINGS, *_SIGNS])})\s*([^\s<=>]+)\s*")
_EXAMPLE = "'1: aces >= 2, jacks = 0; 2: jacks > 1'"
ANY_VALUE = 2**32 - 1


class Comparison(NamedTuple):
    seat: int
    column: str
    sign: str
    number: int


@dataclass(frozen=True)
class TextCondition:
    game: Game
    comparisons: tuple[Comparison, ...]

    @property
    def text(self) -> str:
        """In a standard form, so that equal conditions read alike."""
        by_seat: dict[int, list[str]] = {}
        for seat, column, sign, number in self.comparisons:
            is_suit = self.game.tabulation.dealt.columns[column].is_suit
            value = SUIT_LETTERS[number] if is_suit else number
            by_seat.setdefault(seat, []).append(f"{column} {sign} {value}")
        return "; ".join(f"{seat}: {', '.join(each)}" for seat, each in by_seat.items())

    @property
    def version(self) -> str:
        return ""

    @property
    def allowed(self) -> dict[int, list[int]]:
        """By seat, for each dealt column: a bit for each value that passes."""
        columns = self.game.tabulation.dealt.columns
        masks = {each.seat: dict.fromkeys(columns, ANY_VALUE) for each in self.comparisons}
        for seat, column, sign, number in self.comparisons:
            values = range(columns[column].most + 1)
            masks[seat][column] &= sum(_SIGNS[sign](value, number) << value for value in values)
        return {seat: list(each.values()) for seat, each in masks.items()}

    def passes(self, deals: Batch, is_known: Flags | None = None) -> Flags:
        """With `is_known` [deal, pile], it fails only those that no other cards could mend."""
        passing, columns = np.ones(deals.size, bool), self.game.tabulation.dealt.columns
        for seat, masks in self.allowed.items():
            values = dealt_columns(self.game, deals, seat)
            for (name, column), mask in zip(columns.items(), masks, strict=True):
                fails = np.int64(mask) >> values[name] & 1 == 0
                if is_known is not None:
                    piles = [seat - 1, -1] if column.needs_upcard else [seat - 1]
                    fails &= is_known[:, piles].all(axis=1)
                passing &= ~fails
        return passing


class FunctionCondition:
    def __init__(self, game: Game, rules: Rules, function: DealTest, version: str = "") -> None:
        self.game, self._rules, self._function = game, rules, function
        self._lock = threading.Lock()  # a user's function need not be safe for threads
        self.text = f"{getattr(function, '__name__', 'function').strip('<>')}(deals)"
        self.version = version or self._fingerprint()

    @interruptible
    def _fingerprint(self) -> str:
        """Its answers count too, for it may read data whose content we cannot see."""
        answers = self.passes(Dealer.fresh(self.game, self._rules, 0).deal(0, BATCH_HANDS))
        is_plain = isinstance(self._function, FunctionType)
        return digest(code_version(self._function) if is_plain else "", answers)  # type: ignore[arg-type]

    def passes(self, deals: Batch, is_known: Flags | None = None) -> Flags:
        """With `is_known` [deal, pile], it fails only whole deals."""
        piles = self.game.deck.piles(self._rules)
        cards: Ints = np.column_stack([deals[pile.field, pile.seat] for pile in piles])
        asked = np.ones(deals.size, bool) if is_known is None else is_known.all(axis=1)
        passing = np.ones(deals.size, bool)
        if asked.any():
            passing[asked] = self._answer(pd.DataFrame(cards[asked], columns=pile_names(piles)))
        return passing

    def _answer(self, frame: pd.DataFrame) -> Flags:
        with self._lock:
            try:
                answer = self._function(frame)
                flags = np.array(answer)
            except (Exception, SystemExit) as error:
                raise InputError(
                    f"the function in {argument('where')} raised {raised_at(error)}; it gets a "
                    f"frame with the columns {', '.join(frame.columns)}"
                ) from error
        if flags.dtype != bool or flags.shape != (len(frame),):
            raise InputError(
                f"the function in {argument('where')} must give True or False for each of its "
                f"frame's {len(frame):,} rows, not {flags.dtype} values of shape {flags.shape}"
            )
        return flags

    def __reduce__(self) -> tuple[object, ...]:
        try:
            function = cloudpickle.dumps(self._function)
        except Exception as error:
            raise InputError(
                f"the function in {argument('where')} cannot be sent to another process "
                f"({error}); use threads"
            ) from error
        return _unpickled, (self.game, self._rules, function, self.version)


def _unpickled(game: Game, rules: Rules, function: bytes, version: str) -> FunctionCondition:
    return FunctionCondition(game, rules, cloudpickle.loads(function), version)


Condition = TextCondition | FunctionCondition


def parse_condition(game: Game, rules: Rules, where: object) -> Condition | None:
    if where is None:
        return None
    if callable(where):
        return FunctionCondition(game, rules, where)
    if not isinstance(where, str) or not (parts := re.findall(r"[^;\n]*[^;\s]", where)):
        raise InputError(
            f"{argument('where')} is text such as {_EXAMPLE}, or a function, not {quoted(where)}"
        )
    found = {each for part in parts for each in _comparisons(game, rules, part.strip())}
    condition = TextCondition(game, tuple(sorted(found)))
    for seat, masks in condition.allowed.items():
        for (name, column), mask in zip(game.tabulation.dealt.columns.items(), masks, strict=True):
            if not mask:
                clash = tuple(each for each in condition.comparisons if each[:2] == (seat, name))
                raise InputError(
                    f"no deal can pass '{TextCondition(game, clash).text}'; "
                    f"{name} is one number from 0 to {column.most}"
                )
    return condition


def _comparisons(game: Game, rules: Rules, part: str) -> list[Comparison]:
    seat, colon, rest = part.partition(":")
    if not colon:
        if "upcard" in part.lower():
            raise InputError(f"give one upcard as {argument('upcard')}, or choose it by a function")
        raise InputError(f"{quoted(part)} needs its seat in front, as in {_EXAMPLE}")
    number, columns, found = seat_number(rules, seat), game.tabulation.dealt.columns, []
    for text in re.split(r"(?i),|&|\band\b", rest):
        if not (words := _COMPARISON.fullmatch(text)):
            raise InputError(
                f"{quoted(text.strip())} is not a comparison such as 'aces >= 2'; put , between "
                "comparisons and ; between seats. For more than that, Python takes a function"
            )
        if (name := words[1].lower()) not in columns:
            raise InputError(
                f"{quoted(words[1])} is not known of a seat before anyone moves; in {rules.title} "
                f"a condition can name {', '.join(columns)}"
            )
        if columns[name].is_suit:
            value = parse_suit(int(words[3]) if re.fullmatch("[0-9]", words[3]) else words[3])
        else:
            value = whole_number(words[3], f"the number after {name} {words[2]}", -99, 99)
        found.append(Comparison(number, name, _SPELLINGS.get(words[2], words[2]), value))
    return found
