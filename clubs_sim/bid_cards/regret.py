"""What a bidder loses against one that plays out the likely bids first, as `search` does."""

from dataclasses import dataclass

import numpy as np

from clubs_sim.advice.search import leads, likely_moves, rebuilt, values_of
from clubs_sim.engine.batch import batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.jobs.chunks import Workers
from clubs_sim.matches.duels import in_points
from clubs_sim.model.state import HandState
from clubs_sim.stats.intervals import Doubles, Estimate, plain_mean

_POSITIONS_PER_TASK = 16
_CONVINCING = 0.7  # standard errors; the best of many noisy bids is otherwise often a worse one
_GUESSES_PER_SAMPLE = 8


@dataclass(frozen=True)
class _Regret:
    field: Engine
    bidder: Engine
    seed: int
    samples: int

    def __call__(self, first: int, hands: int) -> Doubles:
        """For each deal, one seat's expected gain from the looked-up bid, on fresh samples."""
        game, rules = self.field.game, self.field.rules
        start, phase = game.phases[:2]
        batch = Dealer.fresh(game, rules, self.seed).deal(first, hands)
        self.field.step(batch, start)
        cases: dict[int, tuple[HandState, list[int]]] = {}
        for seat in range(1, rules.players + 1):
            lanes = np.flatnonzero(
                (batch["phase"] == phase.flag) & (batch.indexes % rules.players == seat - 1)
            )
            theirs = batch.take(lanes)
            self.bidder.ask(theirs, phase)
            for lane, own in zip(lanes.tolist(), theirs["move"].tolist(), strict=True):
                state = rebuilt(batch.state(lane))
                cases[lane] = state, likely_moves(self.field, state, own)
            self.field.ask(batch, phase)
            self.field.step(batch, phase)
        for look, (samples, keep, bar) in enumerate(
            ((self.samples // 4, 3, -1.0), (self.samples, 1, _CONVINCING))
        ):
            ahead = map(leads, self._values(cases, samples, look))
            cases = {
                lane: (state, [bids[0], *rivals])
                for (lane, (state, bids)), lead in zip(cases.items(), ahead, strict=True)
                if (
                    rivals := [
                        bids[n] for n in np.argsort(-lead, kind="stable") if n and lead[n] > bar
                    ][:keep]
                )
            }
        gains = np.zeros(hands)
        gains[list(cases)] = [(v[1] - v[0]).mean() for v in self._values(cases, self.samples, 2)]
        return gains

    def _values(
        self, cases: dict[int, tuple[HandState, list[int]]], samples: int, look: int
    ) -> list[Doubles]:
        listed = [(state, bids, samples) for state, bids in cases.values()]
        phase = self.field.game.phases[1]
        return values_of(self.field, phase, listed, in_points, look, _GUESSES_PER_SAMPLE)


def regret(
    field: Engine, bidder: Engine, deals: int, samples: int, seed: int, workers: Workers
) -> Estimate:
    """Points a hand. It is a lower bound: more samples would find more."""
    work = _Regret(field, bidder, seed, samples)
    gains = np.concatenate(list(workers.map(work, batches(0, deals, _POSITIONS_PER_TASK))))
    return plain_mean(deals, gains.sum(), gains @ gains)
