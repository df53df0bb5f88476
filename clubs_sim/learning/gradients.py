"""A network's ratings and their slopes, in floating point. `players.weights` describes it.

A decision touches a few dozen of its rows, so this is many times quicker than dense matrices.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from clubs_sim.engine.kernel import kernel
from clubs_sim.engine.memory import scratch
from clubs_sim.engine.vectors import Vector, Vectors, float_dot, if_positive, vectors_at, zeros_like
from clubs_sim.learning.lessons import Bytes
from clubs_sim.model.arrays import Ints
from clubs_sim.model.learning import LEVELS, MOST_MOVES
from clubs_sim.players.weights import Floats

RATE, FIT, IMPROVE = range(3)
Pass = Callable[[int, Floats, Floats, Floats, Bytes, Ints, Ints, Bytes, Floats, Ints, float], None]

_NEGLIGIBLE = 1e-5
# A pull toward even odds that does not fade with a move's chance, so none is given up for good.
_BARRIER = 0.3


@cache
def network_pass(width: int) -> Pass:
    """One pass over the decisions in `order`, for one of three jobs.

    RATE writes each move's rating to `values`. FIT adds to `slopes` the way to bring the ratings
    nearer to `values`, and IMPROVE the way to a policy whose moves have higher `values`.
    """
    cells = width * MOST_MOVES

    def run(
        job: int,
        weights: Floats,
        turned_mix: Floats,
        slopes: Floats,
        table: Bytes,
        starts: Ints,
        choices: Ints,
        facts: Bytes,
        values: Floats,
        order: Ints,
        mixing: float,
    ) -> None:
        rows, sums = vectors_at(weights, np.float32, width), vectors_at(slopes, np.float32, width)
        turned = vectors_at(turned_mix, np.float32, width)
        units, ratings = scratch(width, np.float32), scratch(MOST_MOVES, np.float32)
        seconds, odds = (
            vectors_at(scratch(cells, np.float32), np.float32, width),
            scratch(MOST_MOVES, np.float32),
        )
        errors = scratch(width, np.float32)
        move_rows, output = LEVELS * table.shape[1], len(weights) - 1
        mix, zeros = output - width, zeros_like(rows[0])
        for decision in order:
            start, listed = starts[decision], choices[decision]
            first = _with_rows(zeros, rows, 0, table, decision)
            vectors_at(units, np.float32, width)[0] = if_positive(first, first)
            mixed = _mixed(rows, mix, units, width)
            for move in range(listed):
                second = _with_rows(mixed, rows, move_rows, facts, start + move)
                seconds[move] = if_positive(second, second)
                ratings[move] = float_dot(seconds[move], rows[output])
            if job == RATE:
                for move in range(listed):
                    values[start + move] = ratings[move]
                continue
            if job == FIT:
                ratings[0] = values[start] - ratings[0]
            else:
                _policy_slopes(ratings, odds, values, start, listed, mixing)
            back = zeros
            for move in range(listed):
                if abs(ratings[move]) > _NEGLIGIBLE:
                    sums[output] += seconds[move] * ratings[move]
                    slope = if_positive(seconds[move], rows[output] * ratings[move])
                    _add_to_rows(slope, sums, move_rows, facts, start + move)
                    back += slope
            for unit in range(width):
                sums[mix + unit] += back * units[unit]
            vectors_at(errors, np.float32, width)[0] = back
            slope = if_positive(first, _mixed(turned, 0, errors, width))
            _add_to_rows(slope, sums, 0, table, decision)

    run.__name__ = "network_pass"
    return kernel(run)


def _with_rows(total: Vector, rows: Vectors, first: int, facts: Bytes, line: int) -> Vector:
    for fact in range(facts.shape[1]):
        total += rows[first + LEVELS * fact + facts[line, fact]]
    return total


def _add_to_rows(slope: Vector, sums: Vectors, first: int, facts: Bytes, line: int) -> None:
    for fact in range(facts.shape[1]):
        sums[first + LEVELS * fact + facts[line, fact]] += slope


def _mixed(rows: Vectors, first: int, shares: Floats, width: int) -> Vector:
    even = odd = zeros_like(rows[0])  # two sums, so that neither waits for the last addition
    for row in range(0, width, 2):
        even += rows[first + row] * shares[row]
        odd += rows[first + row + 1] * shares[row + 1]
    return even + odd


def _policy_slopes(
    ratings: Floats, odds: Floats, values: Floats, start: int, listed: int, mixing: float
) -> None:
    """Replace the ratings by the slopes of the mean value under their softmax, plus its entropy."""
    best = ratings[0]
    for move in range(1, listed):
        best = max(best, ratings[move])
    total = mean = 0.0
    for move in range(listed):
        behind = ratings[move] - best
        odds[move] = math.exp(behind) if behind > -16 else 0.0
        ratings[move] = values[start + move] - mixing * behind
        total, mean = total + odds[move], mean + odds[move] * ratings[move]
    for move in range(listed):
        ratings[move] = odds[move] / total * (ratings[move] - mean / total)
        ratings[move] += _BARRIER * mixing * (1 / listed - odds[move] / total)
