"""Whole games (D13, C20) on the engine, one game per lane and one hand at a time."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from clubs_sim.engine.batch import Batch, batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.stopping import ctrl_c_held_back
from clubs_sim.jobs.chunks import Workers
from clubs_sim.jobs.progress import Progress
from clubs_sim.model.arrays import Columns, Ints
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.tabulation import MoveRows
from clubs_sim.simulation.rows import play_for_rows
from clubs_sim.stats.tallies import Tallies

DEFAULT_GAMES = 10_000
DEFAULT_MAX_HANDS, MAX_GAME_HANDS = 500, 10_000

Finish = Callable[[Batch], None]  # plays hands to their end


class Games(NamedTuple):
    """Arrays of [game, player], except `hands`."""

    progress: Ints  # each player's own points so far
    won: NDArray[np.bool_]  # all False in an unfinished game
    hands: Ints


def seating(players: int, shifts: Ints) -> Ints:
    """[game, seat]: who sits there, counting from 0, if player `p` is in seat `p + shift`."""
    return (np.arange(players) - shifts[:, None]) % players


def moved_on(player_at: Ints, hands: int) -> Ints:
    """The seating so many hands later. The deal moves left, so the players move one seat down."""
    return np.roll(player_at, -hands, axis=1)


def random_pads(game: Game, rules: Rules, count: int, rng: np.random.Generator) -> Ints:
    """[pad, seat]: progress at any stage of a game, a little further apart than is usual."""
    mean, spread = game.advice.hand_points
    goal = game.scoring.goal(rules) * len(game.scoring.sides(rules)) // rules.players
    level = rng.uniform(0, 0.9 * goal, (count, 1))
    progress = rng.normal(level, spread * np.sqrt(1 + level / mean), (count, rules.players))
    past = np.maximum(progress - goal + 0.5, 0)
    return np.asarray(np.rint(progress - 2 * past).astype(np.int64).clip(None, goal - 1))


def deal_round(
    engine: Engine,
    dealer: Dealer,
    indexes: Ints,
    number: int | Ints,
    player_at: Ints,
    progress: Ints | None,
) -> Batch:
    """Deal hand `number` of some games, from 0. Without `progress` they are single hands."""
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
    player_at: Ints,
    progress: Ints | None = None,
    finish: Finish | None = None,
) -> Ints:
    """Play hand `number` of some games, and return each player's own points in it."""
    batch = deal_round(engine, dealer, indexes, number, player_at, progress)
    (finish or engine.finish)(batch)
    points = np.empty_like(player_at)
    np.put_along_axis(points, player_at, engine.game.scoring.sign * batch["score"], 1)
    return points


def play_games(
    engine: Engine,
    dealer: Dealer,
    indexes: Ints,
    player_at: Ints,
    progress: Ints,
    hands: range,
    finish: Finish | None = None,
) -> Games:
    """Play on from `progress` through the numbered `hands`, until each game is won.

    `player_at` is the seating of hand 0.
    """
    progress, played = progress.copy(), np.zeros(len(indexes), np.int64)
    won = engine.game.winners(engine.rules, progress)
    for number in hands:
        going = np.flatnonzero(~won.any(axis=1))
        if not len(going):
            break
        so_far, seats = progress[going], moved_on(player_at[going], number)
        so_far += play_round(engine, dealer, indexes[going], number, seats, so_far, finish)
        progress[going], won[going] = so_far, engine.game.winners(engine.rules, so_far)
        played[going] += 1
    return Games(progress, won, played)


def rows_of_games(
    engine: Engine, dealer: Dealer, kind: MoveRows | None, max_hands: int, first: int, games: int
) -> Columns:
    """Game by game, and hand by hand. Player 1 begins each in seat 1."""
    parts: list[Columns] = []

    def finish(batch: Batch) -> None:
        lanes, rows = play_for_rows(engine, batch, kind)
        places = lanes, cast(Ints, rows["seat"]) - 1
        indexes, numbers = batch.indexes[lanes], batch["round"][lanes]
        whose = {
            "deal": indexes * max_hands + numbers,
            "game": indexes,
            "hand": (numbers + 1).astype(np.int16),
            "player": batch["player_at"][places].astype(np.int8),
        }
        parts.append({**whose, **rows, "total": batch["totals"][places].astype(np.int32)})

    indexes = np.arange(first, first + games)
    seats = seating(engine.rules.players, 0 * indexes)
    won = play_games(engine, dealer, indexes, seats, 0 * seats, range(max_hands), finish).won
    order = np.concatenate([part["game"] for part in parts]).argsort(stable=True)
    rows = {name: np.concatenate([part[name] for part in parts])[order] for name in parts[0]}
    game, player = cast(Ints, rows["game"]), cast(Ints, rows["player"])
    return {**rows, "won_game": won[game - first, player - 1]}


def tally_games(
    engine: Engine,
    dealer: Dealer,
    progress: Ints,
    games: int,
    max_hands: int,
    workers: Workers,
    report: Progress,
    tallies: Tallies,
) -> None:
    """Add each seat's `wins` and the games' `lengths`. All start from one pad, and one dealer."""
    work, done = partial(_games_from, progress, engine, dealer, max_hands), 0
    with ctrl_c_held_back():
        for size, more in workers.chunks(work, 0, games):
            tallies.add(more)
            report(done := done + size, games)


def _games_from(
    progress: Ints, engine: Engine, dealer: Dealer, max_hands: int, first: int, games: int
) -> Tallies:
    tallies = Tallies()
    for begun, size in batches(first, games):
        indexes, start = np.arange(begun, begun + size), np.tile(progress, (size, 1))
        seats = seating(engine.rules.players, 0 * indexes)
        _, won, hands = play_games(engine, dealer, indexes, seats, start, range(max_hands))
        tallies.count("wins", won.nonzero()[1] + 1)
        tallies.count("lengths", np.minimum(won.sum(axis=1), 1), hands)
    return tallies
