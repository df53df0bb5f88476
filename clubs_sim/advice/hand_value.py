"""What a finished hand is worth to a seat: points, and late in a game also the chance of a win."""

import numpy as np
from numpy.typing import NDArray

from clubs_sim.engine.batch import Batch
from clubs_sim.model.arrays import Ints
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules

Doubles = NDArray[np.float64]

_GUMBEL = 0.78  # the scale of a softmax whose noise has a standard deviation of 1


def _doubt(totals: Doubles, goal: int, mean: float, spread: float) -> Doubles:
    """How much the sides' totals may yet shift, taking each as a random walk."""
    hands_left = np.maximum(goal - totals.max(axis=1), 0) / (max(mean, 0) + 0.4 * spread) + 0.5
    return np.asarray(_GUMBEL * spread * np.sqrt(hands_left))


def worth_to(
    game: Game, rules: Rules, hands: Batch, seats: Ints, mean: float, spread: float
) -> Doubles:
    """In points, given the mean and spread of a side's points in a hand."""
    lanes = np.arange(hands.size)
    points = hands["points"][lanes, seats - 1].astype(float)
    if not hands.size or not hands.state(0).in_game:
        return points
    sides, goal = game.side_matrix(rules).astype(float), game.scoring.goal(rules)
    before = game.progress_at(rules, hands["totals"]) @ sides
    after = before + game.scoring.sign * hands["score"] @ sides
    best = after.max(axis=1)
    doubt = np.where(best >= goal, 1e-3, _doubt(after, goal, mean, spread))
    odds = np.exp((after - best[:, None]) / doubt[:, None])
    chance = odds[lanes, sides.argmax(axis=1)[seats - 1]] / odds.sum(axis=1)
    count = sides.shape[1]
    in_points = chance * _doubt(before, goal, mean, spread) * count**2 / (count - 1)
    weight = game.advice.endgame_weight * (goal - before.max(axis=1) <= game.advice.endgame)
    return np.asarray((1 - weight) * points + weight * in_points)
