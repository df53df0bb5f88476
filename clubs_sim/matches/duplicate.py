"""Duplicate matches. A group is the same cards played once with each rotation of the players.

Rotation keeps everyone's neighbours, so by default each group also draws who sits next to whom.
"""

from dataclasses import dataclass
from functools import partial
from itertools import permutations

import numpy as np

from clubs_sim.engine.batch import BATCH_HANDS, batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.inputs.errors import require
from clubs_sim.model.arrays import Ints, elementwise
from clubs_sim.model.chance import seating_bits
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.simulation.games import play_games, play_round, seating
from clubs_sim.stats.tallies import Chunk, Tallies


@dataclass(frozen=True)
class Duplicate:
    engine: Engine
    dealer: Dealer
    max_hands: int  # of a game; 0 for single hands
    progress: Ints | None = None  # each player's points before the first hand, if there are any
    is_mixed: bool = True  # or else the players sit in their own order

    def tally(self, first: int, groups: int) -> Chunk:
        """`products` sums x xᵀ over the groups; x is 1, hands, each player's points, and wins."""
        game, rules = self.engine.game, self.engine.rules
        players, sides, tallies = rules.players, game.side_matrix(rules), Tallies()
        for begun, size in batches(first, groups, BATCH_HANDS // players):
            indexes = np.arange(begun, begun + size).repeat(players)
            seats = self._seats(indexes, np.tile(np.arange(players), size))
            if self.max_hands:
                own, won, hands = self._games(indexes, seats, tallies)
            else:
                start = None if self.progress is None else self._start(len(indexes))
                own = play_round(self.engine, self.dealer, indexes, 0, seats, start)
                won, hands = np.zeros_like(own), np.ones_like(indexes)
                numbers = np.tile(np.arange(players) + 1, len(own))
                tallies.count("scores", numbers, game.scoring.sign * own.ravel())
            points = own @ (sides @ sides.T) if len(sides.T) < players else own
            sums = np.column_stack([hands, points, won]).reshape(size, players, -1).sum(axis=1)
            each = np.column_stack([np.ones(size, np.int64), sums])
            exact = each.astype(object) if np.abs(each).max() > 2**24 else each
            tallies.add(Tallies.of({"products": exact.T @ exact}))
        return Chunk(tallies)

    def _seats(self, indexes: Ints, shifts: Ints) -> Ints:
        """[game, seat]: who sits there in the first hand."""
        game, rules = self.engine.game, self.engine.rules
        rotated = seating(rules.players, shifts)
        if not self.is_mixed:
            return rotated
        partners = game.side_matrix(rules) @ game.side_matrix(rules).T
        orders = np.array([(0, *rest) for rest in permutations(range(1, rules.players))])
        orders = orders[(partners[orders[:, :, None], orders[:, None]] == partners).all((1, 2))]
        bits = elementwise(partial(seating_bits, self.dealer.seed))(indexes)
        drawn = orders[bits % len(orders)]
        return np.take_along_axis(drawn, rotated, 1)

    def _start(self, games: int) -> Ints:
        start = np.zeros((games, self.engine.rules.players), np.int64)
        return start if self.progress is None else start + self.progress

    def _games(self, indexes: Ints, seats: Ints, tallies: Tallies) -> tuple[Ints, Ints, Ints]:
        game, rules = self.engine.game, self.engine.rules
        start = self._start(len(indexes))
        own, won, hands = play_games(
            self.engine, self.dealer, indexes, seats, start, range(self.max_hands)
        )
        tallies.count("lengths", np.minimum(won.sum(axis=1), 1), hands)
        totals = game.totals_at(rules, own)
        for side in game.scoring.sides(rules):
            total = totals[:, np.array(side) - 1].sum(axis=1)
            for player in side:
                tallies.count("totals", np.full_like(hands, player), total)
        return own - start, won.astype(np.int64), hands


def check_tallies(game: Game, rules: Rules, tallies: Tallies, groups: int, max_hands: int) -> None:
    """Whether the tallies of a saved match are those of so many groups."""
    players, products = rules.players, tallies["products"]
    played, by_player = groups * players, "totals" if max_hands else "scores"
    known = {"products", by_player, *(["lengths"] if max_hands else [])}
    require(tallies.keys() <= known, f"its tallies should be {', '.join(sorted(known))}")
    tallies.check_sum(by_player, played, players)
    hands = played
    if max_hands:
        tallies.check_sum("lengths", played)
        hands = sum(length * count for length, count in tallies.totals("lengths", 1).items())
        winners = tallies.totals("lengths", 0)[1] * len(game.scoring.sides(rules)[0])
        wins = sum(products[0, 2 + players + player] for player in range(players))
        require(wins == winners, "its wins do not add up to its finished games")
    symmetric = all(products[column, row] == total for (row, column), total in products.items())
    adds_up = (products[0, 0], products[0, 1]) == (groups, hands)
    require(adds_up and symmetric, "the tally products does not add up to its deals")
