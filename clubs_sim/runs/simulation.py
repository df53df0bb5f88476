"""Playing many single hands: for their tallies, their records, or a row for each seat."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, cast

import numpy as np
import pandas as pd

from clubs_sim.engine.batch import Batch, batches
from clubs_sim.engine.conveyor import count_whole_batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.model.arrays import Columns, Ints
from clubs_sim.model.figures import FLAG
from clubs_sim.model.game import Game
from clubs_sim.runs.plays import CARD_LABELS, plays_of
from clubs_sim.runs.recording import Move, play_recorded
from clubs_sim.stats.tallies import Tallies, empty_counts

RECORDED_HANDS = 4096  # the most in a chunk, whose records wait in memory


class Source(Protocol):
    def deal(self, first: int, hands: int) -> Batch:
        """Hands that are ready to play. Each depends only on its own index."""


class Chunk(NamedTuple):
    tallies: Tallies
    records: bytes = b""


@dataclass(frozen=True)
class Simulation:
    engine: Engine
    source: Source
    moves_so_far: list[Move]

    def tally(self, first: int, hands: int, recording: bool = False) -> Chunk:
        figures = self.engine.game.figures
        counts = empty_counts(figures.axes)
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
            figures.tally(batch, counts)
        return Chunk(Tallies.of(counts, figures.axes), lines)

    def rows(self, first: int, hands: int, seats: Sequence[int] = ()) -> Columns:
        """One row for each deal and seat."""
        batch = self.source.deal(first, hands)
        self.engine.finish(batch)
        describe, indexes = self.engine.game.figures.columns, batch.indexes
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
    categories = {**game.figures.categories, "card": CARD_LABELS}
    named = {
        name: pd.arrays.BooleanArray(codes > 0, codes < 0)
        if labels is FLAG
        else pd.Categorical.from_codes(codes, pd.Index(labels))
        for name, labels in categories.items()
        if (codes := cast("Ints | None", columns.get(name))) is not None
    }
    return pd.DataFrame({**columns, **named}, copy=False)
