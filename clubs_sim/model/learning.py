"""The part of a `Game` that says what a network sees of it, and how to train one."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

import numpy as np

from clubs_sim.model.options import R
from clubs_sim.model.state import S

LEVELS = 16  # a feature is a number below this, and a network has a row of weights for each value
WORD_BITS = 64
MOST_MOVES = 2 * WORD_BITS

Features = tuple[int, ...]
Candidates = tuple[int, ...]  # one or two words with a bit for each move, at its *index*
Context = tuple[int, ...]  # all that a move's features need of the view, in non-negative words


def _never(_view: S) -> bool:
    return False


def _unchanged(_view: S, candidates: Candidates) -> Candidates:
    return candidates


def _no_context(_view: S) -> Context:
    return (0,)


@dataclass(frozen=True, eq=False, kw_only=True)
class FeatureSet(Generic[S]):
    """What the network for one phase reads. Compiled, these functions get only the mover's view."""

    name: str
    # These are vectorized across hands, and so must not branch.
    candidates: Callable[[S], Candidates]
    move_at: Callable[[S, int], int]  # of an index
    table_features: Callable[[S], Features]
    context: Callable[[S], Context] = _no_context
    move_features: Callable[[Context, int], Features]  # of an index
    # In a few positions, the best moves can be proved. `best_of` gets those one at a time.
    is_provable: Callable[[S], bool] = _never
    best_of: Callable[[S, Candidates], Candidates] = _unchanged
    # In training:
    entropy_bonus: float  # in standard deviations of a hand's result
    exploration: float = 0  # the share of moves made at random, so that it learns what follows them


@dataclass(frozen=True, kw_only=True)
class Learning(Generic[R, S]):
    # For each phase. Weights suit only the edition that they were trained on.
    editions: Mapping[int, Mapping[int, FeatureSet[S]]]
    rule_features: Callable[[R], Features]
    sharpness: int  # of a finished player; the less, the more it mixes its moves
    folder: Path  # of the weights that come with the package
    nearest: Callable[[R], str]  # names those that were trained for rules most like these
    familiar: Callable[[R], Mapping[str, Container[int]]]  # the values that they mostly met
    other_rules: Callable[[R, np.random.Generator], R]  # some for the same kind of table
    # In training, a move is judged by a critic: a second network that sees all the cards, through
    # these eight features of each seat. Without them, other moves are played out instead, which
    # suits short hands.
    critic_features: Callable[[S, int], Features] | None

    def shipped(self, rules: R) -> Path:
        return self.folder / f"{self.nearest(rules)}.npz"
