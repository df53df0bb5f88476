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
from clubs_sim.engine.vectors import (
    Vector,
    Vectors,
    float_dot,
    if_positive,
    prefer_wide_vectors,
    vectors_at,
    zeros_like,
)
from clubs_sim.model.arrays import Ints
from clubs_sim.model.learning import LEVELS, MOST_MOVES
from clubs_sim.players.weights import Floats, Shape, Shorts, aligned_zeros

Bytes = NDArray[np.uint8]

_MINIBATCH = 4096  # decisions
_BETA1, _BETA2, _EPSILON = 0.9, 0.998, 1e-3  # of Adam (Kingma and Ba, 2015)
_SLIGHT, _SELDOM = 1e-3, 8  # a derivative so slight is passed back one time in so many
_SURVEYED, _REMEMBERED = 200, 50  # decisions in a survey; and surveys
_MOST_OFF_CENTRE, _PULL = 1.2, 50  # standard deviations; and in times the learning rate
_MIX_RATE = 0.5  # every decision moves the mix, so it takes smaller steps
# Unlike the entropy bonus, it does not fade with a move's odds, so none is given up for good.
_LOG_BARRIER = 0.3
# Only the gaps between logits matter, but far from 0 they would overflow in fixed point.
_FAR_LOGIT, _CENTRING = 30.0, 1e-3


class Inputs(NamedTuple):
    """The features of some decisions. A network reads as many columns as it has rows for."""

    table: Bytes  # [decision, feature]
    moves: Bytes  # [move, feature], one decision's after another's
    starts: Ints  # [decision]: where its moves begin
    choices: Ints  # [decision]: how many it has


# What a target is, and so what training raises:
ADVANTAGE = 0  # of each move; the policy's mean advantage
SAMPLED = 1  # the advantage of the one move that was sampled, and 0 for the others; likewise
RETURN = 2  # of each decision; minus half the critic's squared error


class Objective(NamedTuple):
    kind: int
    targets: Floats  # [move]
    entropy_bonus: float = 0.0


class Network:
    def __init__(self, shape: Shape, rng: np.random.Generator, start: Shorts | None) -> None:
        """It plays as `start` does, though it may be wider."""
        self.shape, self._steps, self._surveys = shape, 0, 0
        self._is_new = start is None
        self._usage = np.zeros(shape.rows, np.float32)
        self._weights, self._gradient, self._means, self._squares = (
            aligned_zeros((shape.rows, shape.width), np.float32) for _ in range(4)
        )
        self._row_rates = np.ones(shape.rows, np.float32)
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

    def write_logits(self, inputs: Inputs, decisions: Ints, logits: Floats) -> None:
        """A critic's are its values."""
        passes(self.shape.width).write_logits(self._weights, self.shape, inputs, decisions, logits)

    def learn(self, inputs: Inputs, objective: Objective, decisions: Ints, rate: float) -> None:
        """One epoch over these decisions, with a step of Adam for each minibatch."""
        add_gradient, weights = passes(self.shape.width).add_gradient, self._weights
        self._survey(inputs, decisions[:: 1 + len(decisions) // _SURVEYED], rate)
        steps = max(1, round(len(decisions) / _MINIBATCH))
        for step in range(steps):
            minibatch = decisions[step::steps].copy()  # for neighbours are of one turn, and alike
            add_gradient(weights, self.shape, inputs, objective, minibatch, self._gradient)
            self._steps += 1
            size = rate * (1 - _BETA2**self._steps) ** 0.5 / (1 - _BETA1**self._steps)
            moments = self._gradient, self._means, self._squares
            _adam(weights, self.shape, *moments, self._usage, size * self._row_rates)

    def _survey(self, inputs: Inputs, some: Ints, rate: float) -> None:
        """Note how often each row is used, and in a new network, pull back units that never switch.

        Such a unit is wasted, and one that is always off gets no gradient to bring it back.
        """
        shape, weights, choices = self.shape, self._weights, inputs.choices[some]
        moves = (inputs.starts[some] - choices.cumsum() + choices).repeat(choices)
        moves += np.arange(len(moves))
        rows = LEVELS * np.arange(shape.table_features + shape.move_features)
        of_table = rows[: shape.table_features] + inputs.table[some, : shape.table_features]
        of_moves = rows[shape.table_features :] + inputs.moves[moves, : shape.move_features]
        usage = sum(
            np.bincount(each.ravel(), minlength=shape.rows) / len(each)
            for each in (of_table, of_moves)
        )
        self._surveys += 1
        self._usage += (usage - self._usage) / min(self._surveys, _REMEMBERED)
        if not self._is_new or len(some) < _SURVEYED // 2:
            return
        first = weights[of_table].sum(axis=1)
        weights[:LEVELS] -= _PULL * rate * _excess(first)
        if shape.move_features:
            second = (np.maximum(first, 0) @ weights[shape.first_mix_row : -1]).repeat(choices, 0)
            second += weights[of_moves].sum(axis=1)
            weights[shape.first_move_row :][:LEVELS] -= _PULL * rate * _excess(second)


def _excess(sums: Floats) -> Floats:
    """Of each unit's mean, over what would leave it on some of the time and off the rest."""
    means, limits = sums.mean(axis=0), _MOST_OFF_CENTRE * sums.std(axis=0)
    return np.asarray(means - means.clip(-limits, limits))


@kernel
def _adam(
    weights: Floats,
    shape: Shape,
    gradient: Floats,
    means: Floats,
    squares: Floats,
    usage: Floats,
    rates: Floats,
) -> None:
    """One step, as if the features were centred. It leaves the gradient at 0.

    Otherwise all of them would shift a unit's mean together. Only a layer's first feature may.
    """
    move_rows, mix, _ = _first_rows(shape)
    width = weights.shape[1]
    total, drift = np.zeros(width, np.float32), np.zeros(width, np.float32)
    for start, stop in ((0, move_rows), (move_rows, mix), (mix, len(weights))):
        for unit in range(width):
            total[unit] = drift[unit] = 0
        for row in range(start, min(start + LEVELS, stop)):
            for unit in range(width):
                total[unit] += gradient[row, unit]
        for row in range(start, stop):
            share = usage[row] * np.float32(row >= start + LEVELS)
            for unit in range(width):
                slope, gradient[row, unit] = gradient[row, unit] - share * total[unit], 0
                mean = means[row, unit] + np.float32(1 - _BETA1) * (slope - means[row, unit])
                square = squares[row, unit] + np.float32(1 - _BETA2) * (
                    slope**2 - squares[row, unit]
                )
                step = rates[row] * mean / (np.sqrt(square) + np.float32(_EPSILON))
                means[row, unit], squares[row, unit] = mean, square
                weights[row, unit] += step
                drift[unit] += share * step
        for row in range(start, min(start + LEVELS, stop)):
            for unit in range(width):
                weights[row, unit] -= drift[unit]


class Passes(NamedTuple):
    write_logits: Callable[[Floats, Shape, Inputs, Ints, Floats], None]
    add_gradient: Callable[[Floats, Shape, Inputs, Objective, Ints, Floats], None]


class _Activations(NamedTuple):
    """Of one decision."""

    first: Floats  # [unit]
    second: Vectors  # [move]
    logits: Floats  # [move]


@cache
def passes(width: int) -> Passes:
    second_cells, mix_cells = width * MOST_MOVES, width * width

    def forward(
        rows: Vectors, shape: Shape, inputs: Inputs, decision: int, found: _Activations
    ) -> None:
        move_rows, mix, output = _first_rows(shape)
        table = inputs.table[decision, : shape.table_features]
        first = _with_rows(zeros_like(rows[0]), rows, 0, table)
        vectors_at(found.first, np.float32, width)[0] = if_positive(first, first)
        mixed, start = _weighted_sum(rows, mix, found.first, width), inputs.starts[decision]
        for move in range(inputs.choices[decision]):
            features = inputs.moves[start + move, : shape.move_features]
            second = _with_rows(mixed, rows, move_rows, features)
            found.second[move] = if_positive(second, second)
            found.logits[move] = float_dot(found.second[move], rows[output])

    def backward(
        rows: Vectors,
        transposed_mix: Vectors,
        shape: Shape,
        inputs: Inputs,
        decision: int,
        found: _Activations,
        by_logit: Floats,
        gradient: Vectors,
    ) -> None:
        """Each `by_…` is the objective's derivative by a layer's sums."""
        move_rows, mix, output = _first_rows(shape)
        by_mixed, start = zeros_like(rows[0]), inputs.starts[decision]
        by_output = gradient[output]
        for move in range(inputs.choices[decision]):
            slope = by_logit[move]
            if abs(slope) < _SLIGHT:
                if decision % _SELDOM:  # all its moves alike, or their logits would drift together
                    continue
                slope *= np.float32(_SELDOM)
            by_output += found.second[move] * slope
            by_second = if_positive(found.second[move], rows[output] * slope)
            features = inputs.moves[start + move, : shape.move_features]
            _add_to_rows(by_second, gradient, move_rows, features)
            by_mixed += by_second
        gradient[output] = by_output
        for unit in range(width):
            gradient[mix + unit] += by_mixed * found.first[unit]
        factors = scratch(width, np.float32)
        vectors_at(factors, np.float32, width)[0] = by_mixed
        first = vectors_at(found.first, np.float32, width)[0]
        by_first = if_positive(first, _weighted_sum(transposed_mix, 0, factors, width))
        _add_to_rows(by_first, gradient, 0, inputs.table[decision, : shape.table_features])

    def write_logits(
        weights: Floats, shape: Shape, inputs: Inputs, decisions: Ints, logits: Floats
    ) -> None:
        prefer_wide_vectors()
        second = vectors_at(scratch(second_cells, np.float32), np.float32, width)
        found = _Activations(scratch(width, np.float32), second, scratch(MOST_MOVES, np.float32))
        for decision in decisions:
            forward(vectors_at(weights, np.float32, width), shape, inputs, decision, found)
            for move in range(inputs.choices[decision]):
                logits[inputs.starts[decision] + move] = found.logits[move]

    def add_gradient(
        weights: Floats,
        shape: Shape,
        inputs: Inputs,
        objective: Objective,
        minibatch: Ints,
        gradient: Floats,
    ) -> None:
        prefer_wide_vectors()
        second = vectors_at(scratch(second_cells, np.float32), np.float32, width)
        found = _Activations(scratch(width, np.float32), second, scratch(MOST_MOVES, np.float32))
        by_logit, cells = scratch(MOST_MOVES, np.float32), scratch(mix_cells, np.float32)
        rows, sums = vectors_at(weights, np.float32, width), vectors_at(gradient, np.float32, width)
        mix, transposed_mix = _first_rows(shape)[1], vectors_at(cells, np.float32, width)
        for cell in range(mix_cells):
            cells[cell] = weights[mix + cell % width, cell // width]
        for decision in minibatch:
            forward(rows, shape, inputs, decision, found)
            start, moves = inputs.starts[decision], inputs.choices[decision]
            if objective.kind == RETURN:
                by_logit[0] = objective.targets[start] - found.logits[0]
            else:
                _policy_gradient(found.logits, objective, start, moves, by_logit)
            backward(rows, transposed_mix, shape, inputs, decision, found, by_logit, sums)

    return Passes(kernel(write_logits), kernel(add_gradient))


def _policy_gradient(
    logits: Floats, objective: Objective, start: int, moves: int, by_logit: Floats
) -> None:
    """Of the mean advantage under the softmax of one decision's logits, plus the entropy bonus."""
    odds, best, bonus = scratch(MOST_MOVES, np.float32), logits[0], objective.entropy_bonus
    for move in range(1, moves):
        best = max(best, logits[move])
    total = mean = 0.0
    for move in range(moves):
        odds[move] = math.exp(np.float32(logits[move] - best))
        total += odds[move]
    for move in range(moves):
        odds[move] /= total
        weight = 1.0 if objective.kind == SAMPLED else odds[move]
        gain = weight * objective.targets[start + move]
        by_logit[move] = gain - odds[move] * bonus * (logits[move] - best)
        mean += by_logit[move]
    mean += _CENTRING * (best - min(max(best, -_FAR_LOGIT), _FAR_LOGIT))
    for move in range(moves):
        by_logit[move] += _LOG_BARRIER * bonus * (1 / moves - odds[move]) - odds[move] * mean


def _first_rows(shape: Shape) -> tuple[int, int, int]:
    """Of a move's features, of the mix and of the output. Compiled code has no properties."""
    mix = LEVELS * (shape.table_features + shape.move_features)
    return LEVELS * shape.table_features, mix, mix + shape.width


def _with_rows(total: Vector, rows: Vectors, first: int, features: Bytes) -> Vector:
    for feature in range(len(features)):
        total += rows[first + LEVELS * feature + features[feature]]
    return total


def _add_to_rows(vector: Vector, rows: Vectors, first: int, features: Bytes) -> None:
    for feature in range(len(features)):
        rows[first + LEVELS * feature + features[feature]] += vector


def _weighted_sum(rows: Vectors, first: int, factors: Floats, width: int) -> Vector:
    even = odd = zeros_like(rows[0])  # two sums, so that neither waits for the last addition
    for row in range(0, width, 2):
        even += rows[first + row] * factors[row]
        odd += rows[first + row + 1] * factors[row + 1]
    return even + odd
