"""Checking many records at once. Those in the standard form are replayed by the engine.

What is wrong with one that it does not confirm is for `records.verdict` to say.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import cast

import msgspec
import numpy as np

from clubs_sim.cards.notation import parse_cards
from clubs_sim.display.page import Row
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.game import Game
from clubs_sim.model.move_words import MoveWords
from clubs_sim.model.options import Rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.state import FOUL, INVALID, MAX_SEATS, OVER
from clubs_sim.records.reading import FindGame, numbered, open_record, verdict
from clubs_sim.records.recording import Move, StandardRecord

_LONGEST_MOVE = 60  # characters: no legal move has as many, and no more are remembered


def confirmed(game: Game, rules: Rules, records: Sequence[StandardRecord]) -> Iterator[Row | None]:
    """For each record: its verdict if it is a whole legal hand with true claims, or else None."""
    batch = Batch.of(game.layout, game.fresh_state(rules), len(records))
    is_sound = _deal(game, rules, records, batch) & _play(game, rules, records, batch)
    outcomes = is_sound.tolist(), batch["tricks"].tolist(), batch["score"].tolist()
    for record, is_legal, tricks, score in zip(records, *outcomes, strict=True):
        if is_legal and record.tricks in (None, tricks) and record.score in (None, score):
            yield {"game": rules.game, "over": True, "tricks": tricks, "score": score, "foul": None}
        else:
            yield None


def _deal(game: Game, rules: Rules, records: Sequence[StandardRecord], batch: Batch) -> Flags:
    """Lay out the cards. Returns which hands have all theirs; the others are over at once."""
    piles, deck = game.deck.piles(rules), game.deck.size(rules)

    def cards_of(record: StandardRecord) -> list[int]:
        texts = [
            *map(" ".join, record.deal),
            *([record.upcard] if record.upcard is not None else []),
        ]
        cards: list[int] = []
        if len(record.deal) == rules.players and len(texts) == len(piles) and record.totals is None:
            try:
                for text in texts:
                    cards.append(parse_cards(text, sum(cards), deck))
            except InputError:
                cards = []
        return cards or [0] * len(piles)

    dealt = np.array([cards_of(record) for record in records])
    is_whole: Flags = np.all(np.bitwise_count(dealt) == [pile.size for pile in piles], axis=1)
    for pile, cards in zip(piles, dealt.T, strict=True):
        batch[pile.field, pile.seat] = cards
    batch["phase"] = np.where(is_whole, batch["phase"], OVER)
    return is_whole


def _play(game: Game, rules: Rules, records: Sequence[StandardRecord], batch: Batch) -> Flags:
    """Returns which hands were ended by their last move, and without a foul."""
    script, numbers = [], _Numbers()
    for record in records:
        script.append([*map(numbers.__getitem__, record.moves), 0])
    lengths = np.array([len(moves) for moves in script])
    written = np.fromiter(chain.from_iterable(script), np.int64, lengths.sum())
    starts = lengths.cumsum() - lengths
    seats = np.array([seat if 0 < seat <= MAX_SEATS else 0 for seat, _ in numbers])
    meanings = {phase: np.full(len(numbers), -1) for phase in game.phases}
    texts, fouled = [text for _, text in numbers], np.zeros(batch.size, bool)

    def end_fouled_hands(batch: Batch) -> None:
        fouled[batch["phase"] & FOUL != 0] = True
        batch["phase"] = np.where(fouled, OVER, batch["phase"])

    engine = Engine(game, rules, [])
    for phase in engine.turns(batch, end_fouled_hands):
        due = written[starts + batch["moves_made"]] * (batch["phase"] == phase.flag)
        known = meanings[phase]
        for number in set(due[known[due] < 0].tolist()):
            known[number] = _standard_move(game, phase, texts[number][:_LONGEST_MOVE])
        moves: Ints = np.where(seats[due] == batch["seat"], known[due], INVALID)
        if phase.shows_cards and (twins := game.deck.twins):
            moves = twins.held(batch["hand"], moves)
        batch["move"] = moves
    engine.score(batch)
    is_played_out: Flags = batch["moves_made"] == lengths - 1
    return is_played_out & ~fouled


class _Numbers(dict[Move, int]):
    """Numbers the distinct moves as they come. Number 0 follows the last move of a record."""

    def __init__(self) -> None:
        super().__init__({(0, ""): 0})

    def __missing__(self, move: Move) -> int:
        return self.setdefault(move, len(self))


@lru_cache(maxsize=2**15)
def _standard_move(game: Game, phase: Phase, text: str) -> int:
    """The move that is written just so, which means the same in every position; or INVALID."""
    with suppress(InputError):
        reading = phase.read(MoveWords(text, is_one_move=True), game.layout.state())
        if reading and not reading.move >> game.layout.word_bits:
            return reading.move if phase.text(reading.move) == text else INVALID
    return INVALID


_AT_ONCE = 2048
_WORTH_THE_ENGINE = 2000  # fewer records are judged before it has started
_WORTH_A_BATCH = 32


def verdicts(records: object, find_game: FindGame) -> Iterator[Row]:
    """A row for each record, in constant memory."""
    lines, unit = numbered(records)
    referee = _Referee(find_game, unit)
    try:
        for line, record in lines:
            referee.take(line, record)
            if len(referee.waiting) == _AT_ONCE:
                yield from referee.rows()
    except InputError:
        yield from referee.rows()  # an earlier record may have a fault of its own
        raise
    yield from referee.rows()


def _in_standard_form(record: object) -> StandardRecord | None:
    if isinstance(record, dict) and isinstance(record.get("moves"), list):  # a set would convert
        with suppress(msgspec.ValidationError, UnicodeError):
            return msgspec.convert(record, StandardRecord)
    return None


class _Referee:
    """Judges a record at once, or if it has the standard form lets it wait for others."""

    def __init__(self, find_game: FindGame, unit: str) -> None:
        self._find_game, self._unit, self.taken = find_game, unit, 0
        self.waiting: dict[int, Row | StandardRecord] = {}  # by line

    def take(self, line: int, record: object) -> None:
        self.taken += 1
        self.waiting[line] = _in_standard_form(record) or self._judged(line, record)

    def rows(self) -> Iterator[Row]:
        waiting, self.waiting = self.waiting, {}
        if self.taken >= _WORTH_THE_ENGINE:
            waiting |= self._confirmed(waiting)
        for line, entry in waiting.items():
            is_open = isinstance(entry, StandardRecord)
            row = self._judged(line, msgspec.to_builtins(entry)) if is_open else cast(Row, entry)
            yield {"line": line, **row}

    def _judged(self, line: int, record: object) -> Row:
        try:
            return verdict(*open_record(record, self._find_game))
        except InputError as error:
            raise InputError(f"{self._unit} {line}: {error}") from None

    def _confirmed(self, waiting: Mapping[int, Row | StandardRecord]) -> dict[int, Row]:
        by_rules: dict[tuple[str, str], dict[int, StandardRecord]] = defaultdict(dict)
        for line, entry in waiting.items():
            if isinstance(entry, StandardRecord):
                by_rules[entry.game, repr(entry.rules)][line] = entry
        rows: dict[int, Row] = {}
        for alike in (each for each in by_rules.values() if len(each) >= _WORTH_A_BATCH):
            records = list(alike.values())
            try:
                game, rules = self._find_game({**records[0].rules, "game": records[0].game})
            except InputError:
                continue
            found = zip(alike, confirmed(game, rules, records), strict=True)
            rows |= {line: row for line, row in found if row}
        return rows
