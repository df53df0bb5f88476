"""Playing a batch so that each hand's record can be written."""

import json
from collections.abc import Sequence
from typing import Literal

import msgspec
import numpy as np

from clubs_sim.cards.notation import CARD_NAMES
from clubs_sim.cards.sets import Cards
from clubs_sim.display.page import Row
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.model.arrays import Ints
from clubs_sim.model.game import Game
from clubs_sim.model.hand import RECORD_FORMAT
from clubs_sim.model.options import changed_options
from clubs_sim.model.phase import Phase
from clubs_sim.model.state import FACE_DOWN

Move = tuple[int, str]  # a seat, and what it did

_NAMES = np.array(CARD_NAMES, object)


class StandardRecord(
    msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, gc=False
):
    """A record just as `Hand.record` gives it, with the number of its deal."""

    format: Literal[1]
    game: str
    rules: dict[str, int | bool]
    deal: Sequence[Sequence[str]]
    upcard: str | None = None
    moves: Sequence[Move]
    totals: list[int] | None = None
    tricks: list[int] | None = None
    score: list[int] | None = None
    index: int | None = None


def as_lines(records: Sequence[Row]) -> bytes:
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()


def with_discard(game: Game, moves: Sequence[Move], card: Cards) -> list[Move]:
    """The moves that a run began with, and for a discard that was not seen, one hand's own."""
    names = {phase.text(FACE_DOWN): phase.text(card)} if (phase := game.discarding) else {}
    return [(seat, names.get(text, text)) for seat, text in moves]


def play_recorded(engine: Engine, batch: Batch, moves_so_far: list[Move]) -> bytes:
    """Finish the hands, and give their records as JSON Lines."""
    moves, rules = _moves_made(engine, batch), engine.rules
    piles = [
        _names(batch[pile.field, pile.seat], pile.size) for pile in engine.game.deck.piles(rules)
    ]
    deals, upcards = list(zip(*piles[: rules.players], strict=True)), piles[rules.players :]
    totals = batch["totals"].tolist() if batch.state(0).in_game else None
    tricks, scores = batch["tricks"].tolist(), batch["score"].tolist()
    options, discards = changed_options(rules), batch["laid_away"].tolist()
    begun = {card: with_discard(engine.game, moves_so_far, card) for card in set(discards)}
    return msgspec.json.Encoder().encode_lines(
        StandardRecord(
            format=RECORD_FORMAT,
            game=rules.game,
            rules=options,
            deal=deals[lane],
            upcard=upcards[0][lane][0] if upcards else None,
            moves=begun[discards[lane]] + moves[lane],
            totals=totals[lane] if totals else None,
            tricks=tricks[lane],
            score=scores[lane],
            index=index,
        )
        for lane, index in enumerate(batch.indexes.tolist())
    )


def _moves_made(engine: Engine, batch: Batch) -> list[list[Move]]:
    turns: dict[Phase, list[Ints]] = {}
    for turn, phase in enumerate(engine.turns(batch)):
        engine.ask(batch, phase)
        lanes = np.flatnonzero(batch["phase"] == phase.flag)
        made = lanes << 32 | turn, batch["seat"][lanes], batch["move"][lanes]
        turns.setdefault(phase, []).append(np.stack(made))
    engine.finish(batch)

    places, entries = [np.empty(0, np.int64)], [np.empty(0, object)]
    for phase, parts in turns.items():
        place, seats, moves = np.concatenate(parts, axis=1)
        distinct, which = np.unique(moves, return_inverse=True)
        texts = map(phase.text, distinct.tolist())
        each = [(seat, text) for text in texts for seat in range(1, batch.players + 1)]
        places.append(place)
        entries.append(np.fromiter(each, object)[which * batch.players + seats - 1])
    place = np.concatenate(places)
    in_order = np.concatenate(entries)[np.argsort(place, kind="stable")].tolist()
    ends = np.bincount(place >> 32, minlength=batch.size).cumsum().tolist()
    return [in_order[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _names(piles: Ints, size: int) -> list[tuple[str, ...]]:
    """The names of the cards in each of some piles of one size, from the highest."""
    places = []
    for _ in range(size):
        rest = piles & piles - 1
        places.append(_NAMES[np.bitwise_count(piles - rest - 1)].tolist())
        piles = rest
    return list(zip(*places, strict=True))
