"""Where the time of a hand goes, on the small batches that a simulation plays.

All moves of a batch are made in one call, so compiled code reads the clock around each decision.
That costs a little, and so the stages can add up to a little more than a whole `simulate`.
"""

import ctypes
import time
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

import clubs_sim as cs
from benchmarks.rates import FOUR_PLAYERS, best_seconds
from benchmarks.report import Row
from clubs_sim.engine.conveyor import batch_size
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.routines import BatchRoutine, Job, Routine
from clubs_sim.games import game_of
from clubs_sim.model.arrays import Ints
from clubs_sim.model.blocks import call
from clubs_sim.model.options import Rules
from clubs_sim.model.phase import Phase
from clubs_sim.stats.tallies import empty_counts

_TURNS = 9
_BATCHES = {"basic": 300, "strong": 40}  # in a turn
_CHOICES = "bid", "play", "other choices"
_SPENT, _SECONDS, _NANOSECONDS = 5, 6, 7  # places in a stopwatch, after the calls that it makes
_CLOCK = time.CLOCK_MONOTONIC


def _with_stopwatch(block: int, lanes: int, watch: Ints, _unused: int) -> int:
    clock, reading = watch[0], watch[1]
    call(clock, _CLOCK, reading, 0, 0)
    watch[_SPENT] -= watch[_SECONDS] * 1_000_000_000 + watch[_NANOSECONDS]
    result = call(watch[2], block, lanes, watch[3], watch[4])
    call(clock, _CLOCK, reading, 0, 0)
    watch[_SPENT] += watch[_SECONDS] * 1_000_000_000 + watch[_NANOSECONDS]
    return result


_timed = Routine(_with_stopwatch, (int, int, np.int64, int))


class _TimedEngine(Engine):
    """It times each decision. The rules are the rest of the moves."""

    def __init__(self, rules: Rules, strategy: str) -> None:
        self.watches: list[tuple[str, Ints]] = []
        game = game_of(rules)
        super().__init__(game, rules, [game.players[strategy]] * rules.players)

    def _lines_of(self, phase: Phase) -> list[tuple[int, ...]]:
        *asking, step = super()._lines_of(phase)
        choice = phase.decision if phase.decision in _CHOICES else _CHOICES[-1]
        return [*((*line[:2], *self._timing(choice, *line[2:])) for line in asking), step]

    def _timing(self, choice: str, *policy: int) -> tuple[int, ...]:
        clock = ctypes.cast(ctypes.CDLL(None).clock_gettime, ctypes.c_void_p).value
        watch = np.array([clock, 0, *policy, 0, 0, 0])
        watch[1] = watch[_SECONDS:].ctypes.data
        self.watches.append((choice, watch))
        return _timed.address, watch.ctypes.data, 0


def shares() -> Iterator[Row]:
    """Each stage as a share of a whole `simulate`, timed apart. A jump means lost vectorization."""
    for rules in FOUR_PLAYERS:
        for strategy in _BATCHES:
            turns = pd.DataFrame(_turn(rules, strategy) for _ in range(_TURNS)).median()
            stages = {str(stage): f"{share:.0%}" for stage, share in turns.items()}
            yield {"game": rules.title, "strategy": strategy, **stages, "sum": f"{turns.sum():.0%}"}


def _turn(rules: Rules, strategy: str) -> dict[str, float]:
    game, batches, engine = game_of(rules), _BATCHES[strategy], _TimedEngine(rules, strategy)
    size, dealer = batch_size(game), Dealer(game, rules, game.fresh_state(rules))
    batch, counts = dealer.undealt(0, size), empty_counts(game.tabulation.axes)
    assert isinstance(game.tabulation.count, BatchRoutine)
    tally = game.tabulation.count.job(batch, size, *counts.values())
    jobs = [[*dealer.jobs(batch, n * size), *engine.jobs(batch), tally] for n in range(batches)]
    fill, deal, moves, score, review, count = _seconds_by_column(jobs)
    choices = dict.fromkeys(_CHOICES, 0.0)
    for choice, watch in engine.watches:
        choices[choice] += watch[_SPENT] / 1e9
    spent = {"deal": fill + deal, "rules": moves - sum(choices.values()), **choices}
    spent |= {"score": score + review, "tally": count}
    run = partial(cs.simulate, rules, 2 * batches * size, seed=1, strategies=strategy, threads=1)
    whole = best_seconds(run, 1) / 2
    return {stage: part / whole for stage, part in spent.items()}


def _seconds_by_column(rows: list[list[Job]]) -> list[float]:
    # Straight to C, for a job's own checks would take as long as its smallest stage.
    calls = [partial(job.routine._c_function, *job.words) for row in rows for job in row]
    readings = [time.perf_counter()]
    for each in calls:
        each()
        readings.append(time.perf_counter())
    return list(np.diff(readings).reshape(len(rows), -1).sum(axis=0))
