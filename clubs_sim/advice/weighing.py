"""Advice: race the candidates on one sample, then measure them on a fresh one."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from clubs_sim.advice.move_tables import in_order
from clubs_sim.advice.race import TINY, Gaps, Look, gaps_to, paired_gaps, race
from clubs_sim.advice.trials import POINTS, Outcomes, Trial, joined
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.parts import ForcedMoves
from clubs_sim.stats.intervals import Doubles, bounded_mean

_FIRST_SAMPLES = 256
_SURE = 2.5  # standard errors by which a candidate must trail to be dropped
_FINALISTS = 2
_RACE, _EVERYONE, _FINAL = 0.1, 0.2, 0.6  # shares of the budget; the rest is for second thoughts
_SECOND_THOUGHT = 3  # times as many samples as a move had
_LEAST_SAMPLES, _MOST_SAMPLES = 2048, 10**6  # that the aim for precision may ask for
_SIZES_TRIED = 100  # between those two, each 6.5% above the last
_NEXT_SIZE = 1.07  # from the last that is too small to one that is enough
_SPREAD_ALLOWANCE = 1.04  # the race's few samples may understate the spread


class Rollouts:
    """All that has come of some candidates so far. Each gets the same deals in the same order."""

    def __init__(self, trial: Trial, forced: list[ForcedMoves], deals: tuple[Ints, Ints]) -> None:
        self._trial, self._forced = trial, forced
        self.outcomes = trial.run(forced, deals)

    def extend(self, some: list[int], deals: tuple[Ints, Ints]) -> None:
        further = self._trial.run([self._forced[n] for n in some], deals)
        for number, more in zip(some, further, strict=True):
            self.outcomes[number] = joined([self.outcomes[number], more])

    def values(self, running: Flags, samples: int) -> Doubles:
        """[running candidate, measure, sample], with fresh deals to bring them up to `samples`."""
        some = np.flatnonzero(running).tolist()
        if lacking := samples - self.outcomes[some[0]].samples:
            self.extend(some, self._trial.deals.take(lacking))
        return np.array([self.outcomes[n].each for n in some], float)


def weigh(
    trial: Trial,
    forced: list[ForcedMoves],
    measure: int,
    budget: float,
    samples: int | None = None,
    favoured: Sequence[int] = (),
) -> list[Outcomes]:
    """Each candidate's outcomes. Those that may be best, and the `favoured`, get most samples."""
    first = min(samples or _FIRST_SAMPLES, _FIRST_SAMPLES)
    for_race = budget * _RACE if first == _FIRST_SAMPLES else 0  # who wants fewer is in a hurry
    racing, raced = shortlist(trial, forced, measure, for_race, first, _FINALISTS)
    spread = float(raced[:, POINTS].std(axis=1).max())
    finalists = sorted({*racing, *favoured})
    affordable = trial.affordable(len(finalists), budget * _FINAL)
    samples = samples or max(_FIRST_SAMPLES, min(_samples_for(trial, spread), affordable))
    cards, numbers = trial.deals.take(samples)
    shared = min(samples, max(_FIRST_SAMPLES, trial.affordable(len(forced), budget * _EVERYONE)))
    rollouts = Rollouts(trial, forced, (cards[:shared], numbers[:shared]))
    outcomes = rollouts.outcomes
    if shared < samples:
        rollouts.extend(finalists, (cards[shared:samples], numbers[shared:samples]))
    # On its few samples, a move that lost the race may look as good as the best. It gets more.
    while True:
        gaps = gaps_to(outcomes, in_order(outcomes, measure)[0], measure)
        doubtful = [n for n, each in enumerate(outcomes) if each.samples < samples]
        if not (doubtful := [n for n in doubtful if gaps.high[n] >= 0]):
            return outcomes
        fewest = min(outcomes[n].samples for n in doubtful)
        neediest = [n for n in doubtful if outcomes[n].samples == fewest]
        more = slice(fewest, min(_SECOND_THOUGHT * fewest, samples))
        rollouts.extend(neediest, (cards[more], numbers[more]))


def _samples_for(trial: Trial, spread: float) -> int:
    """How many samples bring the interval of the points within the game's aim."""
    game = trial.engine.game
    sizes = np.geomspace(_LEAST_SAMPLES, _MOST_SAMPLES, _SIZES_TRIED).round()
    reach = float(np.ptp(game.scoring.points_range(trial.engine.rules)))
    interval = bounded_mean(sizes, 0, sizes * (_SPREAD_ALLOWANCE * spread) ** 2, (-reach, reach))
    too_few = sizes[interval.high > game.advice.precision]
    return int(too_few.max(initial=_LEAST_SAMPLES) * _NEXT_SIZE)


def shortlist(
    trial: Trial,
    forced: list[ForcedMoves],
    measure: int,
    budget: float,
    first_samples: int,
    places: int,
) -> tuple[list[int], Doubles]:
    """Drop candidates until there are `places` for the rest, or the budget is spent.

    Gives those that are left, and their outcomes: [candidate, measure, sample].
    """
    rollouts = Rollouts(trial, forced, trial.deals.take(first_samples))
    everyone = np.ones(len(forced), bool)
    first = rollouts.values(everyone, first_samples)
    # A few samples may all happen to agree, so their spread is never taken as nil.
    unit = (first[:, measure].std() + TINY) / (first[:, POINTS].std() + TINY)
    least_spread = trial.engine.game.advice.precision * unit

    def sample(running: Flags, samples: int) -> Gaps:
        values = rollouts.values(running, samples)[:, measure]
        gaps = paired_gaps([values - values[values.mean(axis=1).argmax()]], running)
        return gaps._replace(spreads=np.maximum(gaps.spreads, least_spread))

    def is_over(running: Flags, gaps: Gaps) -> bool:
        left = int(running.sum())
        return left <= places or gaps.samples[running][0] > trial.affordable(left, budget)

    doubling = (Look(first_samples * 2**n, bar=-_SURE) for n in count())
    running, seen = race(everyone, doubling, sample, is_over)
    samples = int(seen[-1].samples[running][0])
    return np.flatnonzero(running).tolist(), rollouts.values(running, samples)
