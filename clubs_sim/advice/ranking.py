"""Advice: race the candidates on one sample, then measure them on a fresh one."""

from collections.abc import Sequence

import numpy as np

from clubs_sim.advice.move_tables import gaps_to, in_order
from clubs_sim.advice.trials import POINTS, Outcomes, Trial, joined
from clubs_sim.model.parts import Plan
from clubs_sim.stats.intervals import Doubles, bounded_mean

_FIRST_SAMPLES = 256
_SURE = 2.5  # standard errors by which a candidate must trail to be dropped
_LEAST_SAMPLES = 2048
_RACE, _EVERYONE, _FINAL = 0.1, 0.2, 0.6  # shares of the budget; the rest is for second thoughts


def weigh(
    trial: Trial,
    plans: list[Plan],
    measure: int,
    budget: float,
    samples: int | None = None,
    favoured: Sequence[int] = (),
) -> list[Outcomes]:
    """Each plan's outcomes. Those that may be best, and the `favoured`, have the most samples."""
    first = min(samples or _FIRST_SAMPLES, _FIRST_SAMPLES)
    for_race = budget * _RACE * (first == _FIRST_SAMPLES)  # whoever wants fewer is in a hurry
    racing, raced = race(trial, plans, measure, for_race, first, places=2)
    spread = float(raced[:, POINTS].std(axis=1).max())
    finalists = sorted({*racing, *favoured})
    affordable = trial.affordable(len(finalists), budget * _FINAL)
    samples = samples or max(_FIRST_SAMPLES, min(_samples_for(trial, spread), affordable))
    cards, numbers = trial.deals.take(samples)
    shared = min(samples, max(_FIRST_SAMPLES, trial.affordable(len(plans), budget * _EVERYONE)))
    outcomes = trial.run(plans, (cards[:shared], numbers[:shared]))

    def extend(some: list[int], stop: int) -> None:
        if (start := outcomes[some[0]].samples) < stop:
            further = trial.run([plans[n] for n in some], (cards[start:stop], numbers[start:stop]))
            for number, more in zip(some, further, strict=True):
                outcomes[number] = joined([outcomes[number], more])

    extend(finalists, samples)
    # On its few samples, a move that lost the race may look as good as the best. It gets more.
    while True:
        gaps = gaps_to(outcomes, in_order(outcomes, measure)[0], measure)
        doubtful = [n for n, each in enumerate(outcomes) if each.samples < samples]
        if not (doubtful := [n for n in doubtful if gaps.high[n] >= 0]):
            return outcomes
        fewest = min(outcomes[n].samples for n in doubtful)
        extend([n for n in doubtful if outcomes[n].samples == fewest], min(3 * fewest, samples))


def _samples_for(trial: Trial, spread: float) -> int:
    """How many samples bring the interval of the points within the game's aim."""
    game, samples = trial.engine.game, np.geomspace(_LEAST_SAMPLES, 10**6, 100).round()
    reach = float(np.ptp(game.scoring.points_range(trial.engine.rules)))
    interval = bounded_mean(samples, 0, samples * (1.04 * spread) ** 2, (-reach, reach))
    return int(samples[interval.high > game.advice.precision].max(initial=_LEAST_SAMPLES) * 1.07)


def race(
    trial: Trial,
    plans: list[Plan],
    measure: int,
    budget: float,
    first_samples: int,
    places: int,
) -> tuple[list[int], Doubles]:
    """Drop plans until there are `places` for the rest, or the budget is spent.

    Gives those that are left, and their outcomes: [plan, measure, sample].
    """

    def played(some: list[Plan], samples: int) -> Doubles:
        return np.array([each.each for each in trial.run(some, trial.deals.take(samples))], float)

    running, values = np.arange(len(plans)), played(plans, first_samples)
    # A few samples may all happen to agree, so their spread is never taken as nil.
    unit = (values[:, measure].std() + 1e-9) / (values[:, POINTS].std() + 1e-9)
    least_spread = trial.engine.game.advice.precision * unit
    while True:
        done, own = values.shape[2], values[:, measure]
        gaps = own - own[own.mean(axis=1).argmax()]
        reach = gaps.mean(axis=1) + _SURE * np.maximum(gaps.std(axis=1), least_spread) / done**0.5
        running, values = running[reach >= 0], values[reach >= 0]
        if len(running) <= places or done > trial.affordable(len(running), budget):
            return running.tolist(), values
        values = np.concatenate([values, played([plans[n] for n in running], done)], axis=2)
