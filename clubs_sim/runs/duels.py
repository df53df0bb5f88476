"""What one seat gains by changing its strategy, measured on the same deals with and without."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clubs_sim.engine.batch import batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player
from clubs_sim.runs.chunks import Workers
from clubs_sim.stats.intervals import Estimate, plain_mean


@dataclass(frozen=True)
class _Duel:
    engines: tuple[Engine, Engine]
    dealer: Dealer

    def __call__(self, first: int, hands: int) -> tuple[int, int]:
        players, points = self.engines[0].rules.players, []
        seats = np.arange(first, first + hands) % players  # of player 1, counted from 0
        for engine in self.engines:
            batch = self.dealer.deal(first, hands)
            batch["player_at"] = (np.arange(players) - seats[:, None]) % players + 1
            engine.finish(batch)
            points.append(batch["points"][np.arange(hands), seats])
        gains = points[0] - points[1]
        return int(gains.sum()), int(gains @ gains)


def gain(
    game: Game,
    rules: Rules,
    new: Player,
    old: Player,
    others: Sequence[Player],
    hands: int,
    seed: int,
    workers: Workers,
) -> Estimate:
    """Points a hand, over all seats in turn."""
    engines = Engine(game, rules, [new, *others]), Engine(game, rules, [old, *others])
    duel = _Duel(engines, Dealer.fresh(game, rules, seed))
    sums = list(workers.map(duel, batches(0, hands, min(8192, hands // 32 + 1))))
    return plain_mean(hands, *map(sum, zip(*sums, strict=True)))
