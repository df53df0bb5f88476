"""The part of a `Game` that says what a network sees of it, and how to train one."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

import numpy as np

from clubs_sim.model.arrays import Ints
from clubs_sim.model.options import R
from clubs_sim.model.state import S

LEVELS = 16  # a feature is a number below this, and a network has a row of weights for each value
MOST_MOVES = 256

Features = tuple[int, ...]
Context = tuple[int, ...]  # all that a move's features need of the view, in non-negative words


@dataclass(frozen=True, eq=False)
class FeatureSet(Generic[S]):
    """What the network for one phase reads. Compiled, these functions get only the mover's view."""

    name: str
    list_moves: Callable[[S, Ints], int]  # writes the candidate moves, and gives their number
    # The rest are vectorized: two across hands, and the last across the moves of many hands.
    table_features: Callable[[S], Features]
    context: Callable[[S], Context]
    move_features: Callable[[Context, int], Features]
    entropy_bonus: float  # in training, in standard deviations of a hand's result


@dataclass(frozen=True, kw_only=True)
class Learning(Generic[R, S]):
    feature_sets: Mapping[int, FeatureSet[S]]  # by phase
    rule_features: Callable[[R], Features]
    edition: int  # of the features: weights that were trained on another are of no use
    folder: Path  # of the weights that come with the package
    nearest: Callable[[R], str]  # names those that were trained for rules most like these
    familiar: Callable[[R], Mapping[str, Container[int]]]  # the values that they mostly met
    other_rules: Callable[[R, np.random.Generator], R]  # some for the same kind of table
    # In training, a move is judged by a critic: a second network that sees all the cards, through
    # these features. Without them, other moves are played out instead, which suits short hands.
    critic_features: Callable[[S], Features] | None

    def shipped(self, rules: R) -> Path:
        return self.folder / f"{self.nearest(rules)}.npz"
