"""How fast a model can play: through `Env`, and as a policy."""

import time
from collections.abc import Iterator

import numpy as np

import clubs_sim as cs
from benchmarks.rates import FOUR_PLAYERS
from benchmarks.report import Row
from clubs_sim.engine.batch import BATCH_HANDS
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.model.arrays import Ints
from clubs_sim.model.options import Rules
from clubs_sim.players.step import Step

_SIZE, _WARMING_STEPS, _STEPS = 4096, 60, 100


def _any_legal(step: Step) -> Ints:
    rows, actions = np.nonzero(step.mask)
    choices = np.bincount(rows)
    return actions[np.cumsum(choices) - 1 - step.view["random"] % choices]


def _engine_seconds(rules: Rules, opponents: str) -> float:
    """For one hand between `random` and the opponents, with no Python in between."""
    game, times = game_of(rules), []
    players = [game.players[name] for name in ["random"] + [opponents] * (rules.players - 1)]
    engine, dealer = Engine(game, rules, players), Dealer.fresh(game, rules, 1)
    for _ in range(4):
        start = time.process_time()
        engine.finish(dealer.deal(0, BATCH_HANDS))
        times.append(time.process_time() - start)
    return min(times) / BATCH_HANDS


def environment() -> Iterator[Row]:
    """`Env` of 4,096 games on one core, with random moves whose choosing is not timed."""
    for rules in FOUR_PLAYERS:
        for opponents in ("strong", "basic", None):
            env = cs.Env(rules, _SIZE, seed=1, opponents=opponents)
            step, seconds, hands = env.reset(), 0.0, 0
            for _ in range(_WARMING_STEPS):  # until the games are out of step with each other
                step = env.step(_any_legal(step))
            for _ in range(_STEPS):
                actions, start = _any_legal(step), time.process_time()
                step = env.step(actions)
                seconds += time.process_time() - start
                hands += int(step.hand_over.sum())
            alone = _engine_seconds(rules, opponents or "random")
            yield {
                "game": rules.title,
                "opponents": opponents or "none",
                "your moves a second": f"{_SIZE * _STEPS / seconds:,.0f}",
                "hands a second": f"{hands / seconds:,.0f}",
                "times the engine's time": f"{seconds / hands / alone:.1f}",
            }


def policy() -> Iterator[Row]:
    """A policy among three `strong` on one core, without the time that it takes itself."""
    for rules, hands in zip(FOUR_PLAYERS, (200_000, 20_000), strict=True):
        _timed_match(rules, 4)
        seconds, rows = _timed_match(rules, hands)
        yield {
            "game": rules.title,
            "its moves a second": f"{sum(rows) / seconds:,.0f}",
            "mean rows in a call": f"{np.mean(rows):,.0f}",
        }


def _timed_match(rules: Rules, hands: int) -> tuple[float, list[int]]:
    rows, thinking = [], []

    def choose(step: Step) -> Ints:
        start = time.thread_time()
        actions = _any_legal(step)
        rows.append(len(actions))
        thinking.append(time.thread_time() - start)
        return actions

    mine, start = cs.Strategy("mine", policy=choose), time.process_time()
    cs.match(rules, [mine, "strong", "strong", "strong"], hands=hands, seed=1, threads=1)
    return time.process_time() - start - sum(thinking), rows
