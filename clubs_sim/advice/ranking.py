"""Advice: race the candidates on one sample, then measure them on a fresh one."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clubs_sim.advice.rollouts import plan_columns, play_out
from clubs_sim.advice.sampler import Sampler
from clubs_sim.engine.batch import BATCH_HANDS, Batch, batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.model.chance import Purpose
from clubs_sim.model.parts import Plan
from clubs_sim.model.state import HandState
from clubs_sim.runs.chunks import Workers
from clubs_sim.runs.games import DEFAULT_MAX_HANDS, hands_to_go, play_games
from clubs_sim.stats.intervals import bounded_mean, plain_mean, share
from clubs_sim.stats.tables import Tables

Outcomes = NDArray[np.int16]  # [measure, plan, sample]
POINTS, TRICKS, HAS_BID, MADE, WON = range(5)

_FIRST_SAMPLES = 256
_SURE = 2.5  # standard errors by which a candidate must trail to be dropped
_WIN_PRECISION = 0.005
_LEAST_SAMPLES = 2048
_GUESS_COST = 0.3  # of one guess at the hidden cards, in rollouts


@dataclass(frozen=True)
class Trial:
    """Plays some plans out on the same samples."""

    engine: Engine
    sampler: Sampler
    seat: int
    plans: list[Plan]
    later_hands: Dealer | None  # deals the rest of the game, if the totals are known
    cost: float  # of one rollout, in hands

    def __call__(self, first: int, samples: int) -> Outcomes:
        hands = self.sampler.deal(first, samples)
        group = max(1, BATCH_HANDS // samples)
        parts = [
            self._play(hands, self.plans[n : n + group]) for n in range(0, len(self.plans), group)
        ]
        return np.concatenate(parts, axis=1)

    def _play(self, hands: Batch, plans: list[Plan]) -> Outcomes:
        batch = hands.take(np.tile(np.arange(hands.size), len(plans)))
        moves = {flag: column.repeat(hands.size) for flag, column in plan_columns(plans).items()}
        play_out(self.engine, batch, self.seat, moves)
        has_bid, made = self.engine.game.figures.contract(batch, self.seat)
        measures = (
            batch["points", self.seat],
            batch["tricks", self.seat],
            has_bid,
            made,
            self._won(batch),
        )
        return np.array(measures, np.int16).reshape(len(measures), len(plans), hands.size)

    def _won(self, batch: Batch) -> NDArray[np.bool_]:
        if self.later_hands is None:
            return np.zeros(batch.size, bool)
        game, rules = self.engine.game, self.engine.rules
        progress = game.progress_at(rules, batch["totals"] + batch["score"])
        indexes, hands = batch.indexes, range(1, DEFAULT_MAX_HANDS)
        games = play_games(self.engine, self.later_hands, indexes, 0 * indexes, progress, hands)
        return games.won[:, self.seat - 1]

    def run(self, workers: Workers, first: int, samples: int) -> Outcomes:
        size = min(BATCH_HANDS // 4, max(64, -(-samples // (2 * workers.threads))))
        return np.concatenate(list(workers.map(self, batches(first, samples, size))), axis=2)

    def affordable(self, rollouts: float) -> int:
        """How many samples fit in a budget."""
        return int(rollouts / (len(self.plans) * self.cost + _GUESS_COST / self.sampler.accepted))


class Advised(NamedTuple):
    outcomes: list[Outcomes]  # for each plan, [measure, sample]; the contenders have more samples
    sampler: Sampler


def advise(
    engine: Engine,
    state: HandState,
    seat: int,
    plans: list[Plan],
    seed: int,
    samples: int | None,
    workers: Workers,
) -> Advised:
    game, rules = engine.game, engine.rules
    budget = game.advice
    measure, precision = (WON, _WIN_PRECISION) if state.in_game else (POINTS, budget.precision)

    progress = game.progress_at(rules, np.array(state.totals[1 : rules.players + 1]))
    cost = hands_to_go(game, rules, progress.tolist()) if state.in_game else 1

    def trial(sampler: Sampler, purpose: Purpose) -> Trial:
        dealer = Dealer.fresh(game, rules, seed, purpose)
        return Trial(engine, sampler, seat, plans, dealer if state.in_game else None, cost)

    sampler = Sampler(engine, state, seed, Purpose.CHOOSE)
    contenders, spread = _race(trial(sampler, Purpose.CHOOSE), measure, precision, workers)
    everyone = trial(sampler.on_stream(Purpose.REPORT), Purpose.REPORT)
    finalists = replace(everyone, plans=[plans[n] for n in contenders])
    low, high = (0, 1) if state.in_game else game.scoring.points_range(rules)
    wanted = _samples_for(precision, spread, high - low)
    samples = samples or max(
        _FIRST_SAMPLES, min(max(wanted, _LEAST_SAMPLES), finalists.affordable(budget.rollouts))
    )
    shared = min(samples, max(_FIRST_SAMPLES, everyone.affordable(budget.rollouts / 6)))
    outcomes = list(everyone.run(workers, 0, shared).swapaxes(0, 1))
    if samples > shared:
        further = finalists.run(workers, shared, samples - shared)
        for place, number in enumerate(contenders):
            outcomes[number] = np.concatenate([outcomes[number], further[:, place]], axis=1)
    return Advised(outcomes, sampler)


def _samples_for(precision: float, spread: float, reach: float) -> int:
    """How many samples bring an interval within `precision`, if the worst case is `reach` away."""
    samples = np.geomspace(_LEAST_SAMPLES, 10**6, 100).round()
    interval = bounded_mean(samples, 0, samples * (1.04 * spread) ** 2, (-reach, reach))
    return int(samples[interval.high > precision].max(initial=0) * 1.07)


def _race(
    trial: Trial, measure: int, precision: float, workers: Workers
) -> tuple[list[int], float]:
    """The plans that may be best, and the largest standard deviation among their figures."""
    running = np.arange(len(trial.plans))
    values = trial.run(workers, 0, _FIRST_SAMPLES)[measure].astype(float)
    while True:
        done = values.shape[1]
        gaps = values - values[values.mean(axis=1).argmax()]
        reach = gaps.mean(axis=1) + _SURE * np.maximum(gaps.std(axis=1), precision) / done**0.5
        running, values, gaps = running[reach >= 0], values[reach >= 0], gaps[reach >= 0]
        going = replace(trial, plans=[trial.plans[n] for n in running])
        if len(running) <= 2 or done > going.affordable(going.engine.game.advice.rollouts / 8):
            return running.tolist(), float(max(values.std(axis=1).max(), gaps.std(axis=1).max()))
        values = np.hstack([values, going.run(workers, done, done)[measure]])


def advice_tables(
    labels: pd.DataFrame, outcomes: list[Outcomes], limits: tuple[int, int], by_wins: bool
) -> Tables:
    measure, name = (WON, "p_win") if by_wins else (POINTS, "points")
    samples = np.array([each.shape[1] for each in outcomes])
    totals = np.array([each.sum(axis=1, dtype=np.int64) for each in outcomes]).T
    squares = [np.square(each[POINTS], dtype=np.int64).sum() for each in outcomes]
    # Only a contender can come first: the others' figures are too rough.
    means = (totals[measure] + 1e-9 * totals[POINTS]) / samples  # points settle a tie in wins
    best = int(np.where(samples == samples.max(), means, -np.inf).argmax())
    gaps = [o[measure] - outcomes[best][measure, : o.shape[1]].astype(np.int64) for o in outcomes]
    gap = plain_mean(samples, [g.sum() for g in gaps], [(g * g).sum() for g in gaps])
    moves = labels.assign(
        samples=samples,
        **(share(totals[WON], samples).columns("p_win") if by_wins else {}),
        **bounded_mean(samples, totals[POINTS], squares, limits).columns("points"),
        **gap.columns("gap"),
        too_close=(gap.high >= 0) & (np.arange(len(samples)) != best),
        **share(totals[MADE], totals[HAS_BID]).columns("p_made"),
        **share(totals[HAS_BID], samples).columns("p_bidder"),
        tricks=totals[TRICKS] / samples,
    )
    order = moves.assign(rest=moves.index != best).sort_values(
        ["rest", name, "samples"], ascending=[True, False, False]
    )
    spreads = [
        labels.iloc[[n] * len(counts)].assign(
            tricks=np.arange(len(counts)), count=counts, samples=samples[n]
        )
        for n in order.index
        for counts in [np.bincount(outcomes[n][TRICKS], minlength=6)]
    ]
    tricks = pd.concat(spreads, ignore_index=True)
    tricks = tricks.assign(**share(tricks["count"], tricks["samples"]).columns("p"))
    return {"moves": order.drop(columns="rest").reset_index(drop=True), "tricks": tricks}
