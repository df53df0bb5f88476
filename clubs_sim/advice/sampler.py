"""An endless, numbered supply of deals that fit one position, for a simulation to play on."""

import numpy as np

from clubs_sim.advice.hidden_cards import Positions
from clubs_sim.engine.batch import BATCH_HANDS, Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.stopping import checkpoint
from clubs_sim.model.chance import Purpose, seeded
from clubs_sim.model.state import HandState

_PILOT_GUESSES = 16_384
_LEAST_ACCEPTED = 1 / 300


class Sampler:
    """Keeps a guess if the assumed players would have bid as they did, or nearly so.

    "Nearly" is the least total surprise that one guess in 300 stays within. It is 0 unless the
    moves are very rare, or such as the assumed players never make.
    """

    def __init__(self, engine: Engine, state: HandState, seed: int) -> None:
        self._positions = Positions(engine, [seeded(state, seed)])
        pilot = Positions(engine, [seeded(state, seed, Purpose.PILOT)])
        indexes = np.arange(_PILOT_GUESSES if pilot.hinted[0] else 1)
        _, surprise = pilot.guess(np.zeros_like(indexes), indexes, np.zeros_like(indexes))
        self.tolerance = int(np.sort(surprise)[int(_LEAST_ACCEPTED * len(surprise))])
        self.accepted = float(np.mean(surprise <= self.tolerance))

    def deal(self, first: int, hands: int) -> Batch:
        """For each index, the first of its own guesses that is kept."""
        waiting, tried, found = np.arange(hands), 0, None
        while len(waiting):
            # Few attempts at a time waste little, but the last few indexes may as well have many.
            tries = max(
                1, min(int(0.25 / self.accepted), BATCH_HANDS // len(waiting)), 512 // len(waiting)
            )
            tries = tries if self.accepted < 1 else 1
            lanes, attempts = waiting.repeat(tries), np.tile(np.arange(tries) + tried, len(waiting))
            cards, surprise = self._positions.guess(np.zeros_like(lanes), first + lanes, attempts)
            kept = np.flatnonzero(surprise <= self.tolerance)
            done, earliest = np.unique(lanes[kept], return_index=True)
            found = np.zeros((hands, cards.shape[1]), np.int64) if found is None else found
            found[done] = cards[kept[earliest]]
            waiting, tried = waiting[found[waiting, 0] == 0], tried + tries
            checkpoint()
        assert found is not None
        return self._positions.completed(np.zeros(hands, np.int64), found, first + np.arange(hands))
