"""The part of a `Game` that says what a network sees of it, and how to practise it."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

import numpy as np

from clubs_sim.model.arrays import Ints
from clubs_sim.model.options import R
from clubs_sim.model.state import S

LEVELS = 16  # a fact is a number below this, and a network has a row of weights for each value
MOST_MOVES = 256

Facts = tuple[int, ...]
Notes = tuple[int, ...]  # all that a move's facts need to know, in words that are not negative


@dataclass(frozen=True, eq=False)
class Senses(Generic[S]):
    """What the network for one phase reads. Compiled, these functions get only the mover's view."""

    name: str
    list_moves: Callable[[S, Ints], int]  # writes the moves to rate, and gives their number
    # The rest are vectorized: two across hands, and the last across the moves of many hands.
    table_facts: Callable[[S], Facts]
    notes: Callable[[S], Notes]
    move_facts: Callable[[Notes, int], Facts]
    mixing: float  # the reward for variety in training, in standard deviations of a hand's result


@dataclass(frozen=True, kw_only=True)
class Learning(Generic[R, S]):
    senses: Mapping[int, Senses[S]]  # by phase
    rule_facts: Callable[[R], Facts]
    edition: int  # of the senses: weights that were trained on another are of no use
    folder: Path  # of the weights that come with the package
    nearest: Callable[[R], str]  # names those that were trained for rules most like these
    familiar: Callable[[R], Mapping[str, Container[int]]]  # the values that they mostly met
    other_rules: Callable[[R, np.random.Generator], R]  # some for the same kind of table
    # In training, a move is judged by a critic: a second network that sees all the cards, through
    # these facts. Without them, other moves are played out instead, which suits short hands.
    open_facts: Callable[[S], Facts] | None

    def shipped(self, rules: R) -> Path:
        return self.folder / f"{self.nearest(rules)}.npz"
