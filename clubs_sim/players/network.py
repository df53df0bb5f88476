"""Choosing among a few candidate moves with a small fitted network, in 16-bit fixed point.

A `Menu` turns a view into counts and flags, and a fixed list of candidates such as "my lowest
winner". One hidden layer rates the candidates, and the best available one is played.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clubs_sim.cards.bits import first_nonempty
from clubs_sim.engine.layers import GROUP, Shorts, hidden_layer, output_layer, store_column
from clubs_sim.engine.stages import BlockFunction
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.blocks import Block, only_if, scratch, view_of
from clubs_sim.model.layout import STRIP, Layout, whole_strips
from clubs_sim.model.state import ASKED, INVALID, HandState

Description = tuple[tuple[int, ...], tuple[int, ...]]

MOST_ROWS = 64
_CELLS = MOST_ROWS * STRIP


def offer(move: int) -> int:
    """A candidate that is available unless it is 0."""
    return first_nonempty(move, INVALID)


def clip(value: int, low: int, high: int) -> int:
    return min(max(value, low), high)


def as_offered(view: Any, candidate: int) -> int:
    return candidate


@dataclass(frozen=True, eq=False)
class Menu:
    name: str
    describe: Callable[[Any], Description]
    hidden: int
    practice: float  # the share of such decisions that fitting stops at
    exploring: float = 0  # and the share in which it tries a candidate at random
    finish: Callable[[Any, int], int] = as_offered  # work that only the chosen candidate needs

    def sizes(self, layout: Layout) -> tuple[int, int]:
        """How many features and candidates there are."""
        view = layout.view()
        view.players = view.seat = view.leader = 1
        features, candidates = self.describe(view)
        return len(features), len(candidates)


class Weights(NamedTuple):
    """Row 0 of each matrix is the bias. The rules' own inputs follow it, then the features."""

    hidden: Shorts
    output: Shorts

    def check_shape(self, rule_inputs: int, features: int, choices: int) -> None:
        """The layers read through a bare address, and would run past the end of other weights."""
        units = self.hidden.shape[-1] if self.hidden.ndim else 0
        found = [(matrix.shape, str(matrix.dtype)) for matrix in self]
        needed = [((1 + rule_inputs + features, units), "int16"), ((1 + units, choices), "int16")]
        if found != needed or units not in range(GROUP, MOST_ROWS + 1, GROUP):
            raise InputError(
                f"the weights are {found}, but the network needs {needed}, with hidden units in "
                f"groups of {GROUP} up to {MOST_ROWS}"
            )

    def packed(self, rule_inputs: tuple[int, ...]) -> NDArray[np.int32]:
        """The layout that the layers read, with the rules folded into the bias."""
        fixed = 1 + len(rule_inputs)
        bias = np.array([1, *rule_inputs]) @ self.hidden[:fixed]
        hidden = np.vstack([bias.astype(np.int16), self.hidden[fixed:]])
        output = np.pad(self.output, ((0, 0), (0, -self.output.shape[1] % GROUP)))
        grouped = [m.reshape(len(m), -1, GROUP).swapaxes(0, 1).ravel() for m in (hidden, output)]
        return np.concatenate(grouped).repeat(2).view(np.int32)


def judging(menu: Menu, layout: Layout) -> BlockFunction:
    """The block function that plays the best-rated candidate in each summoned lane."""
    describe, finish = menu.describe, menu.finish
    width, choices = menu.sizes(layout)
    word = np.uint32 if layout.word_bits == 32 else np.int64

    def judge(block: Block[HandState], lanes: int, weights: int, height: int) -> int:
        features, units = scratch(_CELLS, np.int16), scratch(_CELLS, np.int16)
        ratings, candidates = scratch(_CELLS, np.int16), scratch(_CELLS, word)
        # LLVM would unroll the short loops into scalar code if it knew their length.
        strip = STRIP + (block[0].zero & STRIP)
        for start in range(0, whole_strips(lanes), STRIP):
            if not _any_asked(block, start, strip):
                continue
            for lane in range(STRIP):
                counts, moves = describe(view_of(block[start + lane]))
                store_column(features, lane, counts)
                store_column(candidates, lane, moves)
            hidden_layer(weights, features, width, units, height)
            output_layer(weights + 4 * height * (width + 1), units, height, ratings, choices)
            _keep_best(ratings, candidates, choices, strip)
            for lane in range(strip):
                state = block[start + lane]
                move = finish(view_of(state), candidates[lane])
                only_if(state, state.move == ASKED).move = move
        return 0

    judge.__name__ = f"strong_{menu.name}"
    return judge


def _any_asked(block: Block[HandState], start: int, strip: int) -> bool:
    asked = False
    for lane in range(strip):
        asked |= block[start + lane].move == ASKED
    return asked


def _keep_best(ratings: Shorts, candidates: NDArray[Any], choices: int, strip: int) -> None:
    """Leave each lane's best available candidate in the first row."""
    for lane in range(strip):
        best, held = ratings[lane], candidates[lane]
        for choice in range(1, choices):
            rating, move = ratings[choice * STRIP + lane], candidates[choice * STRIP + lane]
            better = (move != INVALID) & ((rating > best) | (held == INVALID))
            best, held = rating if better else best, move if better else held
        candidates[lane] = held
