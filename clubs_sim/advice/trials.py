"""Playing a seat's candidate moves out on the same deals, and keeping what came of each."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clubs_sim.engine.batch import Batch, batches
from clubs_sim.engine.engine import Engine
from clubs_sim.hidden_cards.likely_deals import PILOT_GUESSES, LikelyDeals
from clubs_sim.hidden_cards.recalled import RecalledHand
from clubs_sim.hidden_cards.situation_deals import SituationDeals
from clubs_sim.jobs.chunks import Workers
from clubs_sim.matches.win_chances import WinChances
from clubs_sim.model.arrays import Ints
from clubs_sim.model.hand import Hand
from clubs_sim.model.parts import ForcedMoves
from clubs_sim.players.rollouts import forced_columns, keeping_promises, play_out
from clubs_sim.stats.intervals import Doubles

# What is measured of each hand. The game's own aspects follow.
WIN, POINTS, TRICKS, ONE, HAS_BID, MADE, WON_NOW, LOST_NOW, RIVAL_POINTS, ASPECTS = range(10)

_HANDS_PER_TASK = 4096
_LEAST_COST = 0.2  # of a rollout, in whole hands


class Outcomes(NamedTuple):
    """Of one candidate."""

    each: NDArray[np.float32]  # [measure, sample], up to TRICKS
    products: Doubles  # [measure, measure]: their sum over the samples

    @property
    def samples(self) -> int:
        return int(self.each.shape[1])

    def mean(self, measure: int) -> float:
        return float(self.products[ONE, measure] / self.samples)


def joined(parts: list[Outcomes]) -> Outcomes:
    each, products = zip(*parts, strict=True)
    return Outcomes(np.hstack(each), np.sum(products, axis=0))


@dataclass(frozen=True)
class Trial:
    engine: Engine
    deals: LikelyDeals
    chances: WinChances
    seat: int
    workers: Workers

    @classmethod
    def at(
        cls,
        origin: Hand,
        seat: int,
        engine: Engine,
        chances: WinChances,
        seed: int,
        workers: Workers,
        pilot: int = PILOT_GUESSES,
    ) -> "Trial":
        """On the deals that fit what is known in `origin`."""
        supply = SituationDeals if isinstance(origin, RecalledHand) else LikelyDeals
        deals = supply(engine, origin, seed, workers, pilot)
        return cls(keeping_promises(engine, origin), deals, chances, seat, workers)

    def affordable(self, candidates: int, budget: float) -> int:
        """How many samples fit in a budget of whole hands."""
        rollout = 1 - (1 - _LEAST_COST) * self.deals.played
        return int(budget / (candidates * rollout + self.deals.cost))

    def run(self, forced: list[ForcedMoves], deals: tuple[Ints, Ints]) -> list[Outcomes]:
        count = len(deals[0])
        tasks = 2 * -(-count * len(forced) // (2 * _HANDS_PER_TASK))  # the same on any threads
        work, plan = partial(self._play, forced, *deals), batches(0, count, -(-count // tasks))
        return [joined(list(parts)) for parts in zip(*self.workers.map(work, plan), strict=True)]

    def _play(
        self, forced: list[ForcedMoves], cards: Ints, numbers: Ints, first: int, count: int
    ) -> list[Outcomes]:
        some = np.tile(np.arange(first, first + count), len(forced))
        batch = self.deals.hands(cards[some], numbers[some])
        moves = {flag: column.repeat(count) for flag, column in forced_columns(forced).items()}
        play_out(self.engine, batch, self.seat, moves)
        measures = self._measures(batch).reshape(-1, len(forced), count).swapaxes(0, 1)
        return [Outcomes(each[:ONE].astype(np.float32), each @ each.T) for each in measures]

    def _measures(self, hands: Batch) -> Doubles:
        game, rules, seat = self.engine.game, self.engine.rules, self.seat
        chances, sides = self.chances.after(hands), game.side_matrix(rules)
        rivals, own = sides @ sides[seat - 1] == 0, chances[:, seat - 1]
        points = hands["points"]
        measures = own, points[:, seat - 1], hands["tricks", seat], np.ones(hands.size)
        ends = own == 1, own == 0, points @ rivals / rivals.sum()
        aspects = (aspect.measure(hands, seat) for aspect in game.advice.aspects.values())
        return np.array([*measures, *game.advice.contract(hands, seat), *ends, *aspects], float)
