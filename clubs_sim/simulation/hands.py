"""Playing many single hands: for their tallies, their records, or their rows."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from clubs_sim.engine.batch import batches
from clubs_sim.engine.conveyor import count_whole_batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.hidden_cards.sampler import Sampler
from clubs_sim.model.arrays import Columns
from clubs_sim.model.tabulation import MoveRows
from clubs_sim.records.recording import Move, play_recorded
from clubs_sim.simulation.listed_deals import ListSource
from clubs_sim.simulation.rows import play_for_rows
from clubs_sim.stats.tallies import Chunk, Tallies, empty_counts

RECORDED_HANDS = 4096  # the most in a chunk, whose records wait in memory
CONDITION = "condition"  # the tally of the deals that failed one, and that passed


@dataclass(frozen=True)
class Simulation:
    engine: Engine
    source: Dealer | Sampler | ListSource  # each hand that it deals depends only on its number
    moves_so_far: list[Move]
    has_condition: bool = False

    def tally(self, first: int, hands: int, recording: bool = False) -> Chunk:
        tabulation, source = self.engine.game.tabulation, self.source
        counts, lines, condition = empty_counts(tabulation.axes), b"", Counter[tuple[int, ...]]()
        if isinstance(source, Dealer) and not recording:
            done = count_whole_batches(self.engine, source, first, hands, [*counts.values()])
            first, hands = first + done, hands - done
        for piece in batches(first, hands):
            if isinstance(source, Dealer) or not self.has_condition:
                batch = source.deal(*piece)
            else:
                batch, (tested, passed) = source.tested(*piece)
                condition += Counter({(0,): tested - passed, (1,): passed})
            if recording:
                lines += play_recorded(self.engine, batch, self.moves_so_far)
            else:
                self.engine.finish(batch)
            tabulation.tally(batch, counts)
        tallies = Tallies.of(counts, tabulation.axes)
        return Chunk(tallies.add(Tallies({CONDITION: condition} if condition else {})), lines)

    def rows(self, kind: MoveRows | None, first: int, hands: int) -> Columns:
        batch = self.source.deal(first, hands)
        lanes, rows = play_for_rows(self.engine, batch, kind, self.moves_so_far)
        if not isinstance(self.source, ListSource):
            return {"deal": batch.indexes[lanes], **rows}
        deals, repeats = np.divmod(batch.indexes, self.source.repeats)
        return {"deal": deals[lanes], "repeat": repeats[lanes], **rows}
