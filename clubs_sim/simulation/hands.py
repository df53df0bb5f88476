"""Playing many single hands: for their tallies, their records, or a row for each seat or play."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, cast

import numpy as np
import pandas as pd

from clubs_sim.cards.notation import CARD_NAMES
from clubs_sim.engine.batch import Batch, batches
from clubs_sim.engine.conveyor import count_whole_batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.model.arrays import Columns, Ints
from clubs_sim.model.game import Game
from clubs_sim.model.hand import Hand
from clubs_sim.model.parts import pile_cards
from clubs_sim.model.tabulation import FLAG
from clubs_sim.model.written_moves import play
from clubs_sim.records.recording import Move, play_recorded
from clubs_sim.stats.tallies import Chunk, Tallies, empty_counts

CARD_LABELS = list(dict.fromkeys(CARD_NAMES))  # the two jokers share one

_FIELDS = "seat", "move", "trick", "beating"


def plays_of(engine: Engine, batch: Batch, moves_so_far: Sequence[Move]) -> Columns:
    """Finish the hands. The rows go deal by deal, in the order of play."""
    turns = [np.empty((1 + len(_FIELDS), 0), np.int64), *_made_before(engine, batch, moves_so_far)]
    for phase in engine.turns(batch):
        engine.ask(batch, phase)
        if phase.is_play:
            lanes = np.flatnonzero(batch["phase"] == phase.flag)
            turns.append(np.stack([lanes, *(batch[field][lanes] for field in _FIELDS)]))
    engine.finish(batch)
    plays = np.concatenate(turns, axis=1)
    lanes, seats, moves, before, beating = plays[:, plays[0].astype(np.uint16).argsort(stable=True)]

    is_lead = before == 0
    tricks = is_lead.cumsum()  # counted over the whole batch
    earlier = np.concatenate([[0], tricks])[np.searchsorted(lanes, np.arange(batch.size))]
    # Of the cards that were winning when they were played, the last takes the trick.
    ahead, won = np.flatnonzero(is_lead | (moves & beating != 0)), np.zeros(len(lanes), bool)
    won[ahead[np.diff(tricks[ahead], append=-1) != 0]] = True
    cards = np.bitwise_count((moves & -moves) - 1).astype(np.int64)
    return {
        "deal": batch.indexes[lanes],
        "trick": (tricks - earlier[lanes]).astype(np.int16),
        "seat": seats.astype(np.int8),
        "order": (np.bitwise_count(before) + 1).astype(np.int8),
        "card": np.minimum(cards, len(CARD_LABELS) - 1).astype(np.int8),
        "won": won,
        **engine.game.tabulation.play_columns(batch, lanes, seats, cards),
    }


def _made_before(engine: Engine, batch: Batch, moves: Sequence[Move]) -> Iterator[Ints]:
    """The plays among the moves that all the hands began with."""
    game, rules, state = engine.game, engine.rules, batch.state(0)
    piles = [pile_cards(state, pile) for pile in game.deck.piles(rules)]
    hand = Hand.dealt(game, rules, piles[: rules.players], *piles[rules.players :])
    hand.begin()
    for move in moves:
        phase, trick, beating = hand.phase, hand.state.trick, hand.state.beating
        play(hand, move)
        if phase.is_play:
            alike = move[0], hand.history[-1].move, trick, beating
            yield np.stack(np.broadcast_arrays(np.arange(batch.size), *alike))


RECORDED_HANDS = 4096  # the most in a chunk, whose records wait in memory


class Source(Protocol):
    def deal(self, first: int, hands: int) -> Batch:
        """Hands that are ready to play. Each depends only on its own index."""


@dataclass(frozen=True)
class Simulation:
    engine: Engine
    source: Source
    moves_so_far: list[Move]

    def tally(self, first: int, hands: int, recording: bool = False) -> Chunk:
        tabulation = self.engine.game.tabulation
        counts = empty_counts(tabulation.axes)
        lines = b""
        if isinstance(self.source, Dealer) and not recording:
            done = count_whole_batches(self.engine, self.source, first, hands, [*counts.values()])
            first, hands = first + done, hands - done
        for piece in batches(first, hands):
            batch = self.source.deal(*piece)
            if recording:
                lines += play_recorded(self.engine, batch, self.moves_so_far)
            else:
                self.engine.finish(batch)
            tabulation.tally(batch, counts)
        return Chunk(Tallies.of(counts, tabulation.axes), lines)

    def rows(self, first: int, hands: int, seats: Sequence[int] = ()) -> Columns:
        """One row for each deal and seat."""
        batch = self.source.deal(first, hands)
        self.engine.finish(batch)
        describe, indexes = self.engine.game.tabulation.columns, batch.indexes
        parts: list[Columns] = [
            {
                "deal": indexes,
                "seat": np.full(hands, seat, np.int8),
                "cards": batch["dealt", seat],
                **describe(batch, seat),
                **{
                    name: batch[name, seat].astype(np.int32)
                    for name in ("tricks", "score", "points")
                },
            }
            for seat in seats or range(1, batch.players + 1)
        ]
        return {name: np.stack([s[name] for s in parts], axis=1).ravel() for name in parts[0]}

    def plays(self, first: int, hands: int) -> Columns:
        """One row for each card played."""
        return plays_of(self.engine, self.source.deal(first, hands), self.moves_so_far)


def as_frame(game: Game, columns: Columns) -> pd.DataFrame:
    categories = {**game.tabulation.categories, "card": CARD_LABELS}
    named = {
        name: pd.arrays.BooleanArray(codes > 0, codes < 0)
        if labels is FLAG
        else pd.Categorical.from_codes(codes, pd.Index(labels))
        for name, labels in categories.items()
        if (codes := cast("Ints | None", columns.get(name))) is not None
    }
    return pd.DataFrame({**columns, **named}, copy=False)
