"""A network in training, in floating point: forward pass, backward pass and Adam.

`players.weights` describes it. A decision touches a few dozen of its rows, so these compiled loops
are many times quicker than dense matrices.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clubs_sim.engine.memory import scratch
from clubs_sim.engine.routines import kernel
from clubs_sim.engine.vectors import Vector, Vectors, float_dot, if_positive, vectors_at, zeros_like
from clubs_sim.model.arrays import Ints
from clubs_sim.model.learning import LEVELS, MOST_MOVES
from clubs_sim.players.weights import Floats, Shape, Shorts, aligned_zeros

Bytes = NDArray[np.uint8]

_MINIBATCH = 1536  # decisions
_BETA1, _BETA2, _EPSILON = 0.9, 0.998, 1e-3  # of Adam (Kingma and Ba, 2015)
_MIX_RATE = 0.5  # every decision moves the mix, so it takes smaller steps
_NEGLIGIBLE = 1e-5
# Unlike the entropy bonus, it does not fade with a move's odds, so none is given up for good.
_LOG_BARRIER = 0.3


class Inputs(NamedTuple):
    """The features of some decisions. Compiled code takes the arrays to be contiguous."""

    table: Bytes  # [decision, feature]
    moves: Bytes  # [move, feature], one decision's after another's
    starts: Ints  # [decision]: where its moves begin
    choices: Ints  # [decision]: how many it has

    @classmethod
    def of(cls, table: Bytes, moves: Bytes, choices: Ints) -> "Inputs":
        table, moves = np.ascontiguousarray(table), np.ascontiguousarray(moves)
        return cls(table, moves, np.cumsum(choices) - choices, np.ascontiguousarray(choices))


class Objective(NamedTuple):
    """What training raises: a policy's mean advantage, or minus half a critic's squared error."""

    targets: Floats  # [move]: its advantage; or for a critic, [decision]: its return
    entropy_bonus: float = 0.0
    is_critic: bool = False


class Network:
    def __init__(self, shape: Shape, rng: np.random.Generator, start: Shorts | None) -> None:
        """It plays as `start` does, though it may be wider."""
        self.shape, self._steps = shape, 0
        self._weights, self._gradient, self._means, self._squares = (
            aligned_zeros((shape.rows, shape.width), np.float32) for _ in range(4)
        )
        self._row_rates = np.ones((shape.rows, 1), np.float32)
        self._row_rates[shape.first_mix_row :] = _MIX_RATE
        self._randomize(rng)
        self._known = np.zeros(shape.rows, bool)  # the rows of features that have ever occurred
        if start is not None:
            self._take_over(start)

    def _randomize(self, rng: np.random.Generator) -> None:
        """Neighbouring values of a feature mostly mean alike, so their rows begin alike."""
        about_table, about_move, width = self.shape
        walks = rng.normal(size=(about_table + about_move, LEVELS, width)).cumsum(axis=1)
        walks -= walks[:, :6].mean(axis=1, keepdims=True)
        sizes = np.repeat([about_table, about_move], [about_table, about_move])[:, None, None]
        mix = self.shape.first_mix_row
        self._weights[:mix] = (0.3 * walks / np.sqrt(sizes)).reshape(-1, width)
        self._weights[mix:-1] = rng.normal(0, width**-0.5, (width, width))
        self._weights[-1] = rng.normal(0, 0.3 * width**-0.5, width)

    def _take_over(self, start: Shorts) -> None:
        width, mix = start.shape[1], self.shape.first_mix_row
        weights = self.shape._replace(width=width).unrounded(start)
        self._weights[mix:-1, :width], self._weights[-1] = 0, 0  # new units have no say as yet
        self._weights[: mix + width, :width], self._weights[-1, :width] = weights[:-1], weights[-1]
        self._known[:mix] = start[:mix].any(axis=1)

    def rounded(self) -> Shorts:
        """A feature that never occurred gets no weight."""
        unknown = ~self._known & ~self._squares.any(axis=1)
        unknown[self.shape.first_mix_row :] = False
        return self.shape.rounded(self._weights * ~(unknown & (self._steps > 0))[:, None])

    def logits(self, inputs: Inputs) -> Floats:
        """A critic's are its values."""
        return logits_of(self._weights, inputs)

    def probabilities(self, inputs: Inputs) -> Floats:
        logits, starts, choices = self.logits(inputs), inputs.starts, inputs.choices
        odds = np.exp(logits - np.maximum.reduceat(logits, starts).repeat(choices))
        return np.asarray(odds / np.add.reduceat(odds, starts).repeat(choices))

    def learn(self, inputs: Inputs, objective: Objective, order: Ints, rate: float) -> None:
        """One epoch over the decisions in `order`, with a step of Adam for each minibatch."""
        add_gradient = passes(self.shape.width).add_gradient
        for minibatch in np.array_split(order, max(1, round(len(order) / _MINIBATCH))):
            self._gradient.fill(0)
            add_gradient(self._weights, inputs, objective, minibatch, self._gradient)
            self._steps += 1
            self._means += (1 - _BETA1) * (self._gradient - self._means)
            self._squares += (1 - _BETA2) * (self._gradient**2 - self._squares)
            size = rate * (1 - _BETA2**self._steps) ** 0.5 / (1 - _BETA1**self._steps)
            spread = np.sqrt(self._squares) + _EPSILON
            self._weights += size * self._row_rates * self._means / spread


def logits_of(weights: Floats, inputs: Inputs) -> Floats:
    logits = np.empty(len(inputs.moves), np.float32)
    passes(weights.shape[1]).write_logits(weights, inputs, logits)
    return logits


class Passes(NamedTuple):
    write_logits: Callable[[Floats, Inputs, Floats], None]
    add_gradient: Callable[[Floats, Inputs, Objective, Ints, Floats], None]


class _Activations(NamedTuple):
    """Of one decision."""

    first: Floats  # [unit]
    second: Vectors  # [move]
    logits: Floats  # [move]


@cache
def passes(width: int) -> Passes:
    second_cells, mix_cells = width * MOST_MOVES, width * width

    def forward(rows: Vectors, inputs: Inputs, decision: int, found: _Activations) -> None:
        move_rows, mix, output = _first_rows(inputs, width)
        first = _with_rows(zeros_like(rows[0]), rows, 0, inputs.table, decision)
        vectors_at(found.first, np.float32, width)[0] = if_positive(first, first)
        mixed, start = _weighted_sum(rows, mix, found.first, width), inputs.starts[decision]
        for move in range(inputs.choices[decision]):
            second = _with_rows(mixed, rows, move_rows, inputs.moves, start + move)
            found.second[move] = if_positive(second, second)
            found.logits[move] = float_dot(found.second[move], rows[output])

    def backward(
        rows: Vectors,
        transposed_mix: Vectors,
        inputs: Inputs,
        decision: int,
        found: _Activations,
        by_logit: Floats,
        gradient: Vectors,
    ) -> None:
        """Each `by_…` is the objective's derivative by a layer's sums."""
        move_rows, mix, output = _first_rows(inputs, width)
        by_mixed, start = zeros_like(rows[0]), inputs.starts[decision]
        for move in range(inputs.choices[decision]):
            if abs(by_logit[move]) > _NEGLIGIBLE:
                gradient[output] += found.second[move] * by_logit[move]
                by_second = if_positive(found.second[move], rows[output] * by_logit[move])
                _add_to_rows(by_second, gradient, move_rows, inputs.moves, start + move)
                by_mixed += by_second
        for unit in range(width):
            gradient[mix + unit] += by_mixed * found.first[unit]
        factors = scratch(width, np.float32)
        vectors_at(factors, np.float32, width)[0] = by_mixed
        first = vectors_at(found.first, np.float32, width)[0]
        by_first = if_positive(first, _weighted_sum(transposed_mix, 0, factors, width))
        _add_to_rows(by_first, gradient, 0, inputs.table, decision)

    def write_logits(weights: Floats, inputs: Inputs, logits: Floats) -> None:
        second = vectors_at(scratch(second_cells, np.float32), np.float32, width)
        found = _Activations(scratch(width, np.float32), second, scratch(MOST_MOVES, np.float32))
        for decision in range(len(inputs.table)):
            forward(vectors_at(weights, np.float32, width), inputs, decision, found)
            for move in range(inputs.choices[decision]):
                logits[inputs.starts[decision] + move] = found.logits[move]

    def add_gradient(
        weights: Floats, inputs: Inputs, objective: Objective, minibatch: Ints, gradient: Floats
    ) -> None:
        second = vectors_at(scratch(second_cells, np.float32), np.float32, width)
        found = _Activations(scratch(width, np.float32), second, scratch(MOST_MOVES, np.float32))
        by_logit, cells = scratch(MOST_MOVES, np.float32), scratch(mix_cells, np.float32)
        rows, sums = vectors_at(weights, np.float32, width), vectors_at(gradient, np.float32, width)
        mix, transposed_mix = _first_rows(inputs, width)[1], vectors_at(cells, np.float32, width)
        for cell in range(mix_cells):
            cells[cell] = weights[mix + cell % width, cell // width]
        for decision in minibatch:
            forward(rows, inputs, decision, found)
            start, moves = inputs.starts[decision], inputs.choices[decision]
            if objective.is_critic:
                by_logit[0] = objective.targets[start] - found.logits[0]
            else:
                _policy_gradient(found.logits, objective, start, moves, by_logit)
            backward(rows, transposed_mix, inputs, decision, found, by_logit, sums)

    return Passes(kernel(write_logits), kernel(add_gradient))


def _policy_gradient(
    logits: Floats, objective: Objective, start: int, moves: int, by_logit: Floats
) -> None:
    """Of the mean advantage under the softmax of one decision's logits, plus the entropy bonus."""
    odds, gains = scratch(MOST_MOVES, np.float32), scratch(MOST_MOVES, np.float32)
    best, bonus = logits[0], objective.entropy_bonus
    for move in range(1, moves):
        best = max(best, logits[move])
    total = mean = 0.0
    for move in range(moves):
        behind = logits[move] - best
        odds[move] = math.exp(behind) if behind > -16 else 0.0
        gains[move] = objective.targets[start + move] - bonus * behind
        total, mean = total + odds[move], mean + odds[move] * gains[move]
    for move in range(moves):
        by_logit[move] = odds[move] / total * (gains[move] - mean / total)
        by_logit[move] += _LOG_BARRIER * bonus * (1 / moves - odds[move] / total)


def _first_rows(inputs: Inputs, width: int) -> tuple[int, int, int]:
    """Of a move's features, of the mix and of the output, as in `Shape`."""
    move_rows = LEVELS * inputs.table.shape[1]
    mix = move_rows + LEVELS * inputs.moves.shape[1]
    return move_rows, mix, mix + width


def _with_rows(total: Vector, rows: Vectors, first: int, features: Bytes, line: int) -> Vector:
    for feature in range(features.shape[1]):
        total += rows[first + LEVELS * feature + features[line, feature]]
    return total


def _add_to_rows(vector: Vector, rows: Vectors, first: int, features: Bytes, line: int) -> None:
    for feature in range(features.shape[1]):
        rows[first + LEVELS * feature + features[line, feature]] += vector


def _weighted_sum(rows: Vectors, first: int, factors: Floats, width: int) -> Vector:
    even = odd = zeros_like(rows[0])  # two sums, so that neither waits for the last addition
    for row in range(0, width, 2):
        even += rows[first + row] * factors[row]
        odd += rows[first + row + 1] * factors[row + 1]
    return even + odd
