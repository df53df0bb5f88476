"""One network while it is trained, by Adam (Kingma and Ba, 2015)."""

import numpy as np

from clubs_sim.learning.gradients import RATE, network_pass
from clubs_sim.learning.lessons import Decisions
from clubs_sim.model.arrays import Ints
from clubs_sim.model.learning import LEVELS
from clubs_sim.players.weights import Floats, Shape, Shorts, aligned_zeros

_STEP_DECISIONS = 1536
_MOMENTUM, _MEMORY = 0.9, 0.998
_MIX_PACE = 0.5  # every decision moves the mix, so it takes smaller steps


class Network:
    def __init__(self, shape: Shape, chance: np.random.Generator, start: Shorts | None) -> None:
        """It plays as `start` does, though it may be wider."""
        self.shape, self._steps = shape, 0
        self._weights, self._slopes, self._means, self._squares = (
            aligned_zeros((shape.rows, shape.width), np.float32) for _ in range(4)
        )
        self._pace = np.where(np.arange(shape.rows) < shape.first_mix_row, 1, _MIX_PACE)[
            :, None
        ].astype(np.float32)
        self._randomize(chance)
        self._known = np.zeros(shape.rows, bool)  # the rows of facts that have ever occurred
        if start is not None:
            self._take_over(start)

    def _randomize(self, chance: np.random.Generator) -> None:
        """Neighbouring values of a fact mostly mean alike, so their rows begin alike."""
        about_table, about_move, width = self.shape
        walks = chance.normal(size=(about_table + about_move, LEVELS, width)).cumsum(axis=1)
        walks -= walks[:, :6].mean(axis=1, keepdims=True)
        sizes = np.repeat([about_table, about_move], [about_table, about_move])[:, None, None]
        mix = self.shape.first_mix_row
        self._weights[:mix] = (0.3 * walks / np.sqrt(sizes)).reshape(-1, width)
        self._weights[mix:-1] = chance.normal(0, width**-0.5, (width, width))
        self._weights[-1] = chance.normal(0, 0.3 * width**-0.5, width)

    def _take_over(self, start: Shorts) -> None:
        width, mix = start.shape[1], self.shape.first_mix_row
        weights = self.shape._replace(width=width).unrounded(start)
        self._weights[mix:-1, :width], self._weights[-1] = 0, 0  # new units have no say as yet
        self._weights[: mix + width, :width], self._weights[-1, :width] = weights[:-1], weights[-1]
        self._known[:mix] = start[:mix].any(axis=1)

    def rounded(self) -> Shorts:
        """A fact that never occurred gets no weight."""
        unknown = ~self._known & ~self._squares.any(axis=1)
        unknown[self.shape.first_mix_row :] = False
        return self.shape.rounded(self._weights * ~(unknown & (self._steps > 0))[:, None])

    def ratings(self, decisions: Decisions) -> Floats:
        values = np.empty(len(decisions.move_facts), np.float32)
        self._pass(RATE, decisions, decisions.starts, values, np.arange(len(decisions.table)), 0)
        return values

    def chances(self, decisions: Decisions) -> Floats:
        """The chance that it makes each move."""
        ratings, starts, choices = self.ratings(decisions), decisions.starts, decisions.choices
        odds = np.exp(ratings - np.maximum.reduceat(ratings, starts).repeat(choices))
        return np.asarray(odds / np.add.reduceat(odds, starts).repeat(choices))

    def learn(
        self,
        job: int,
        decisions: Decisions,
        values: Floats,
        order: Ints,
        rate: float,
        mixing: float = 0,
    ) -> None:
        starts = decisions.starts
        for part in np.array_split(order, max(1, round(len(order) / _STEP_DECISIONS))):
            self._slopes.fill(0)
            self._pass(job, decisions, starts, values, part, mixing)
            self._steps += 1
            self._means += (1 - _MOMENTUM) * (self._slopes - self._means)
            self._squares += (1 - _MEMORY) * (self._slopes**2 - self._squares)
            size = rate * (1 - _MEMORY**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
            self._weights += size * self._pace * self._means / (np.sqrt(self._squares) + 1e-3)

    def _pass(
        self,
        job: int,
        decisions: Decisions,
        starts: Ints,
        values: Floats,
        order: Ints,
        mixing: float,
    ) -> None:
        turned = np.ascontiguousarray(self._weights[self.shape.first_mix_row : -1].T)
        table, _, choices, facts = decisions
        network_pass(self.shape.width)(
            job,
            self._weights,
            turned,
            self._slopes,
            table,
            starts,
            choices,
            facts,
            values,
            order,
            float(mixing),
        )
