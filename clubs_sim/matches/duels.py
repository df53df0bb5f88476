"""What one seat gains by changing its strategy, measured on the same deals with and without."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from clubs_sim.engine.batch import Batch, batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.jobs.chunks import Workers
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player
from clubs_sim.stats.intervals import Doubles, Estimate, plain_mean

Worth = Callable[[Batch], Doubles]  # [hand, seat], of hands that are finished


def in_points(hands: Batch) -> Doubles:
    return hands["points"].astype(float)


@dataclass(frozen=True)
class _Duel:
    engines: tuple[Engine, Engine]
    dealer: Dealer
    worth: Worth

    def __call__(self, first: int, hands: int) -> tuple[float, float]:
        players, points = self.engines[0].rules.players, []
        seats = np.arange(first, first + hands) % players  # of player 1, counted from 0
        for engine in self.engines:
            batch = self.dealer.deal(first, hands)
            batch["player_at"] = (np.arange(players) - seats[:, None]) % players + 1
            engine.finish(batch)
            points.append(self.worth(batch)[np.arange(hands), seats])
        gains = points[0] - points[1]
        return float(gains.sum()), float(gains @ gains)


def gain(
    game: Game,
    rules: Rules,
    new: Player,
    old: Player,
    others: Sequence[Player],
    hands: int,
    seed: int,
    workers: Workers,
    worth: Worth = in_points,
) -> Estimate:
    """For each hand, over all seats in turn."""
    engines = Engine(game, rules, [new, *others]), Engine(game, rules, [old, *others])
    duel = _Duel(engines, Dealer.fresh(game, rules, seed), worth)
    sums = list(workers.map(duel, batches(0, hands, min(8192, hands // 32 + 1))))
    return plain_mean(hands, *map(sum, zip(*sums, strict=True)))
