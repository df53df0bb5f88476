"""Whole games (D13, C20) on the engine, one game per lane and one hand at a time."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clubs_sim.engine.batch import Batch, batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.model.arrays import Ints
from clubs_sim.runs.chunks import Workers
from clubs_sim.runs.progress import Progress
from clubs_sim.stats.tallies import Tallies

DEFAULT_GAMES = 10_000
DEFAULT_MAX_HANDS, MAX_GAME_HANDS = 500, 10_000


class Games(NamedTuple):
    """Arrays of [game, player], except `hands`."""

    progress: Ints  # each player's own points so far
    won: NDArray[np.bool_]  # all False in an unfinished game
    hands: Ints


def seating(players: int, number: int | Ints, shifts: Ints) -> Ints:
    """[game, seat]: who sits there in hand `number`, counting from 0.

    Player `p` began in seat `p + shift`. The deal moves left, so the players move one seat down.
    """
    return (np.arange(players) + (number - shifts)[:, None]) % players


def deal_round(
    engine: Engine,
    dealer: Dealer,
    indexes: Ints,
    number: int | Ints,
    shifts: Ints,
    progress: Ints | None,
) -> Batch:
    """Deal hand `number` of some games. Without `progress` they are single hands."""
    player_at = seating(engine.rules.players, number, shifts)
    batch = dealer.undealt(0, len(indexes))
    batch.indexes, batch["round"], batch["player_at"] = indexes, number, player_at + 1
    if progress is not None:
        by_seat = np.take_along_axis(progress, player_at, 1)
        batch["in_game"], batch["totals"] = 1, engine.game.totals_at(engine.rules, by_seat)
    return dealer.deal_into(batch)


def play_round(
    engine: Engine,
    dealer: Dealer,
    indexes: Ints,
    number: int,
    shifts: Ints,
    progress: Ints | None = None,
) -> Ints:
    """Play hand `number` of some games, and return each player's own points in it."""
    batch = deal_round(engine, dealer, indexes, number, shifts, progress)
    engine.finish(batch)
    player_at = seating(engine.rules.players, number, shifts)
    points = np.empty_like(player_at)
    np.put_along_axis(points, player_at, engine.game.scoring.sign * batch["score"], 1)
    return points


def play_games(
    engine: Engine, dealer: Dealer, indexes: Ints, shifts: Ints, progress: Ints, hands: range
) -> Games:
    """Play on from `progress` through the numbered `hands`, until each game is won."""
    progress, played = progress.copy(), np.zeros(len(indexes), np.int64)
    won = engine.game.winners(engine.rules, progress)
    for number in hands:
        going = np.flatnonzero(~won.any(axis=1))
        if not len(going):
            break
        so_far = progress[going]
        so_far += play_round(engine, dealer, indexes[going], number, shifts[going], so_far)
        progress[going], won[going] = so_far, engine.game.winners(engine.rules, so_far)
        played[going] += 1
    return Games(progress, won, played)


def tally_games(
    engine: Engine,
    dealer: Dealer,
    progress: Ints,
    games: int,
    max_hands: int,
    workers: Workers,
    report: Progress,
) -> Tallies:
    """Each seat's `wins` and the games' `lengths`. All start from one score pad, and one dealer."""
    work, tallies, done = partial(_games_from, progress, engine, dealer, max_hands), Tallies(), 0
    for size, more in workers.chunks(work, 0, games):
        tallies.add(more)
        report(done := done + size, games)
    return tallies


def _games_from(
    progress: Ints, engine: Engine, dealer: Dealer, max_hands: int, first: int, games: int
) -> Tallies:
    tallies = Tallies()
    for begun, size in batches(first, games):
        indexes, start = np.arange(begun, begun + size), np.tile(progress, (size, 1))
        _, won, hands = play_games(engine, dealer, indexes, 0 * indexes, start, range(max_hands))
        tallies.count("wins", won.nonzero()[1] + 1)
        tallies.count("lengths", np.minimum(won.sum(axis=1), 1), hands)
    return tallies
