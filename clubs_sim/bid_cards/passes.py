"""Going through all rows of a card: cutting them into tasks, and sharing the hands out."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from clubs_sim.bid_cards.chairs import Chair
from clubs_sim.bid_cards.rows import RowTask, Weighed
from clubs_sim.engine.batch import batches
from clubs_sim.jobs.chunks import Workers
from clubs_sim.jobs.progress import Progress
from clubs_sim.model.arrays import Ints
from clubs_sim.model.bid_card import CONTEXTS
from clubs_sim.stats.intervals import Doubles

T = TypeVar("T")

_REPORT_EFFORT = 0.6
_MOST_PASSES = 5  # for showing progress
# Several kinds in a task make for larger batches, as far as memory allows.
_HANDS_FOR_ONE_KIND_A_TASK, _MOST_KINDS_A_TASK = 20_000_000, 8


class Passes:
    """`rows` has the keys of the rows that each pass goes through, in its order."""

    def __init__(
        self, chairs: list[Chair], hands: int, workers: Workers, progress: Progress
    ) -> None:
        self.chairs, self._hands, self._workers, self._progress = chairs, hands, workers, progress
        self.game, self.rules = chairs[0].engine.game, chairs[0].engine.rules
        self.card = card = self.game.bid_card
        self._kinds = [card.kinds(self.rules, chair.seat) for chair in chairs]
        self._passes, parts = 0, []
        for seat, kinds in enumerate(self._kinds, 1):
            beaten = np.arange(len(card.allowed(self.rules, seat)))
            lines = pd.DataFrame({"seat": seat, "to_beat": beaten})[card.situation]
            parts.append(kinds[kinds["share"] > 0].merge(lines, how="cross"))
        self.rows = pd.concat(parts, ignore_index=True)[[*card.keys, "share"]]  # some cannot occur

    def _tasks(self, chairs: list[Chair], effort: float, by_context: bool) -> Iterator[RowTask]:
        card, rules = self.card, self.rules
        together = int(np.clip(_HANDS_FOR_ONE_KIND_A_TASK // self._hands, 1, _MOST_KINDS_A_TASK))
        for chair, kinds in zip(chairs, self._kinds, strict=True):
            # Common hands get more samples, but not in proportion: rare ones need them too.
            weights, seat = kinds["share"].to_numpy() ** 0.4, chair.seat
            quotas = (
                effort * self._hands * weights / weights.sum() / card.effort.cost / rules.players
            )
            dealt = np.flatnonzero(weights)
            for some in np.array_split(dealt, -(-len(dealt) // together)):
                allowed = np.tile(card.allowed(rules, seat), (len(some) * CONTEXTS**by_context, 1))
                draw = partial(_drawn, partial(card.draw, rules, seat), some)
                quota = np.maximum(quotas[some].round().astype(np.int64), 2)
                yield RowTask(
                    chair, int(some[0]) * rules.players + seat, draw, quota, allowed, by_context
                )

    def _done(self, work: Callable[[int, int], T], tasks: int) -> list[T]:
        results = []
        for result in self._workers.map(work, batches(0, tasks, 1)):
            results.append(result)
            self._progress(self._passes * tasks + len(results), _MOST_PASSES * tasks)
        self._passes += 1
        return results

    def weighed(self, chairs: list[Chair], effort: float = 1) -> Weighed:
        tasks = list(self._tasks(chairs, effort, not self.card.pocket.is_by_pad))
        fields = zip(*self._done(partial(_weighing, tasks), len(tasks)), strict=True)
        parts = zip(Weighed._fields, fields, strict=True)
        return Weighed(*(np.concatenate(part, axis=int(name == "flags")) for name, part in parts))

    def reported(self, choice: Ints) -> dict[str, Doubles]:
        self._passes = _MOST_PASSES - 1
        tasks = list(self._tasks(self.chairs, _REPORT_EFFORT, by_context=False))
        choices = np.split(choice, np.cumsum([len(task.allowed) for task in tasks[:-1]]))
        parts = self._done(partial(_reporting, tasks, choices), len(tasks))
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _drawn(
    draw: Callable[[int, Ints, np.random.Generator], Ints],
    kinds: Ints,
    places: Ints,
    chance: np.random.Generator,
) -> Ints:
    """`places` are in `kinds`, and in order."""
    return np.concatenate(
        [draw(k, places[places == n], chance) for n, k in enumerate(kinds.tolist())]
    )


def _weighing(tasks: list[RowTask], number: int, _count: int) -> Weighed:
    return tasks[number].weigh()


def _reporting(
    tasks: list[RowTask], choices: list[Ints], number: int, _count: int
) -> dict[str, Doubles]:
    return tasks[number].report(choices[number])
