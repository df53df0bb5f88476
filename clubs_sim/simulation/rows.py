"""Playing a batch of hands for its rows: one for each seat, for each card played, and so on."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import cast

import numpy as np
import pandas as pd

from clubs_sim.cards.notation import CARD_NAMES
from clubs_sim.cards.words import SUIT_LETTERS
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.dealt_columns import dealt_columns
from clubs_sim.engine.engine import Engine
from clubs_sim.inputs.errors import one_of
from clubs_sim.model.arrays import Columns, Hands, Ints
from clubs_sim.model.game import Game
from clubs_sim.model.hand import Hand
from clubs_sim.model.parts import pile_cards
from clubs_sim.model.tabulation import FLAG, MoveRows
from clubs_sim.model.written_moves import play
from clubs_sim.records.recording import Move, with_discard

_CARD_LABELS = list(dict.fromkeys(CARD_NAMES))  # the two jokers share one


def kind_of_rows(game: Game, per: object) -> MoveRows | None:
    """None for a row for each seat."""
    categories = {**game.tabulation.categories, "card": _CARD_LABELS}
    plays = MoveRows("play", ("trick", "beating"), partial(_plays, game), categories)
    kinds = {"seat": None, "play": plays, **game.tabulation.more_rows}
    return kinds[one_of("value of per", per, kinds)]


def play_for_rows(
    engine: Engine, batch: Batch, kind: MoveRows | None, moves_so_far: Sequence[Move] = ()
) -> tuple[Ints, Columns]:
    """Finish the hands. Gives each row's lane too, for the rows go hand by hand."""
    if kind is None:
        engine.finish(batch)
        return np.arange(batch.size).repeat(batch.players), _seats(engine.game, batch)
    rows = kind.columns(batch, _moves(engine, batch, kind, moves_so_far))
    return cast(Ints, rows.pop("lane")), rows


def _seats(game: Game, batch: Batch) -> Columns:
    parts: list[Columns] = [
        {
            "seat": np.full(batch.size, seat, np.int8),
            "cards": batch["dealt", seat],
            **{name: v.astype(np.int8) for name, v in dealt_columns(game, batch, seat).items()},
            **game.tabulation.columns(batch, seat),
            **{name: batch[name, seat].astype(np.int32) for name in ("tricks", "score", "points")},
        }
        for seat in range(1, batch.players + 1)
    ]
    return {name: np.stack([part[name] for part in parts], axis=1).ravel() for name in parts[0]}


def _moves(engine: Engine, batch: Batch, kind: MoveRows, before: Sequence[Move]) -> dict[str, Ints]:
    """Finish the hands, and give the moves of one decision: hand by hand, in the order of play."""
    fields = "seat", "move", *kind.fields
    turns = [np.empty((1 + len(fields), 0), np.int64), *_made_before(engine, batch, kind, before)]
    for phase in engine.turns(batch):
        engine.ask(batch, phase)
        if phase.decision == kind.decision:
            lanes = np.flatnonzero(batch["phase"] == phase.flag)
            turns.append(np.stack([lanes, *(batch[field][lanes] for field in fields)]))
    engine.finish(batch)
    moves = np.concatenate(turns, axis=1)
    in_order = moves[:, moves[0].astype(np.uint16).argsort(stable=True)]
    return dict(zip(("lane", *fields), in_order, strict=True))


def _made_before(
    engine: Engine, batch: Batch, kind: MoveRows, moves: Sequence[Move]
) -> Iterator[Ints]:
    """Those among the moves that all the hands began with."""
    if not moves:
        return
    game, rules, state = engine.game, engine.rules, batch.state(0)
    piles = [pile_cards(state, pile) for pile in game.deck.piles(rules)]
    hand = Hand.dealt(game, rules, piles[: rules.players], *piles[rules.players :])
    hand.begin()
    for move in with_discard(game, moves, state.laid_away):
        phase, before = hand.phase, [getattr(hand.state, field) for field in kind.fields]
        play(hand, move)
        if phase.decision == kind.decision:
            alike = move[0], hand.history[-1].move, *before
            yield np.stack(np.broadcast_arrays(np.arange(batch.size), *alike))


def _plays(game: Game, hands: Hands, plays: dict[str, Ints]) -> Columns:
    lanes, seats, moves, before = (plays[name] for name in ("lane", "seat", "move", "trick"))
    is_lead = before == 0
    tricks = is_lead.cumsum()  # counted over the whole batch
    earlier = np.concatenate([[0], tricks])[np.searchsorted(lanes, np.arange(hands.size))]
    # Of the cards that were winning when they were played, the last takes the trick.
    ahead = np.flatnonzero(is_lead | (moves & plays["beating"] != 0))
    won = np.zeros(len(lanes), bool)
    won[ahead[np.diff(tricks[ahead], append=-1) != 0]] = True
    cards = np.bitwise_count((moves & -moves) - 1).astype(np.int64)
    return {
        "lane": lanes,
        "trick": (tricks - earlier[lanes]).astype(np.int16),
        "seat": seats.astype(np.int8),
        "order": (np.bitwise_count(before) + 1).astype(np.int8),
        "card": np.minimum(cards, len(_CARD_LABELS) - 1).astype(np.int8),
        "won": won,
        **game.tabulation.play_columns(hands, lanes, seats, cards),
    }


def as_frame(game: Game, kind: MoveRows | None, columns: Columns) -> pd.DataFrame:
    suits = {
        name: list(SUIT_LETTERS)
        for name, each in game.tabulation.dealt.columns.items()
        if each.is_suit
    }
    categories: Mapping[str, list[str]] = (
        kind.categories if kind else {**game.tabulation.categories, **suits}
    )
    named = {
        name: pd.arrays.BooleanArray(codes > 0, codes < 0)
        if labels is FLAG
        else pd.Categorical.from_codes(codes, pd.Index(labels))
        for name, labels in categories.items()
        if (codes := cast("Ints | None", columns.get(name))) is not None
    }
    for name, values in columns.items():  # in a user's arithmetic, narrow numbers would wrap round
        if name not in named and values.dtype.kind == "i" and values.itemsize < 4:
            columns[name] = values.astype(np.int32)
    return pd.DataFrame({**columns, **named}, copy=False)
