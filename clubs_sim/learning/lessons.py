"""Decisions as a network sees them: the facts about the table, and those about each move."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clubs_sim.engine.batch import Batch
from clubs_sim.engine.kernel import kernel
from clubs_sim.engine.memory import store_spaced
from clubs_sim.model.arrays import Ints
from clubs_sim.model.blocks import Block, block_at, view_of
from clubs_sim.model.game import Game
from clubs_sim.model.layout import LANES
from clubs_sim.model.learning import LEVELS, MOST_MOVES, Facts, Senses
from clubs_sim.model.options import Rules
from clubs_sim.model.state import HandState
from clubs_sim.players.weights import Floats, sizes_of

Bytes = NDArray[np.uint8]

_MOVES_ON_AVERAGE = 48  # more than a batch's decisions have; any that do not fit are left out


class Decisions(NamedTuple):
    table: Bytes  # [decision, fact]
    open_facts: Bytes  # [decision, fact]: for the critic alone
    choices: Ints  # [decision]: how many moves it has
    move_facts: Bytes  # [move, fact], one decision's after another's

    @property
    def starts(self) -> Ints:
        """Where each decision's moves begin."""
        return np.cumsum(self.choices) - self.choices

    @classmethod
    def joined(cls, parts: "Sequence[Decisions]") -> "Decisions":
        return cls(
            *(np.ascontiguousarray(np.concatenate(each)) for each in zip(*parts, strict=True))
        )

    def for_critic(self) -> "Decisions":
        """A critic rates the position itself, as if it were the only move."""
        table, nothing = (
            np.hstack([self.table, self.open_facts]),
            np.zeros((len(self.table), 0), np.uint8),
        )
        return Decisions(table, nothing, np.ones(len(table), np.int64), nothing)


class Lesson(NamedTuple):
    decisions: Decisions
    worth: Floats  # [move]: an unbiased estimate, up to a constant for each decision
    outcomes: Floats  # [decision]: what the position turned out to be worth


class Describer:
    """Finds the decisions in the batches of one game under one set of rules."""

    def __init__(self, game: Game, rules: Rules) -> None:
        self._game, self._rule_facts = game, np.array(game.learning.rule_facts(rules), np.uint8)
        self._open_facts = game.learning.open_facts or _no_facts
        self.open_width = len(self._open_facts(game.fresh_state(rules)))

    def __call__(self, phase: int, batch: Batch, lanes: Ints) -> tuple[Ints, Decisions, Ints]:
        """Those of `lanes` that have a real choice, their decisions, and all their moves."""
        senses, ruled = self._game.learning.senses[phase], len(self._rule_facts)
        about_table, about_move, _ = sizes_of(senses, batch.layout)
        table = np.empty((len(lanes), ruled + about_table + self.open_width), np.uint8)
        table[:, :ruled] = self._rule_facts
        room = len(lanes) * _MOVES_ON_AVERAGE + 2 * MOST_MOVES
        moves, facts = np.empty(room, np.int64), np.empty((room, about_move), np.uint8)
        kept, choices = lanes.copy(), np.empty(len(lanes), np.int64)
        describe = _describing(senses, self._open_facts)
        found, listed = describe(batch, kept, ruled, table, choices, moves, facts)
        seen, hidden = np.hsplit(table[:found] & LEVELS - 1, [ruled + about_table])
        decisions = Decisions(seen, hidden, choices[:found], facts[:listed] & np.uint8(LEVELS - 1))
        return kept[:found], decisions, moves[:listed].copy()


def _no_facts(_state: HandState) -> Facts:
    return (0,)


@cache
def _describing(
    senses: Senses, open_facts: Callable[[HandState], Facts]
) -> Callable[[Batch, Ints, int, Bytes, Ints, Ints, Bytes], tuple[int, int]]:
    list_moves, table_facts = senses.list_moves, senses.table_facts
    take_notes, move_facts = senses.notes, senses.move_facts

    def describe(
        batch: Batch,
        lanes: Ints,
        skipped: int,
        table: Bytes,
        choices: Ints,
        moves: Ints,
        facts: Bytes,
    ) -> tuple[int, int]:
        found = listed = 0
        for lane in lanes:
            block: Block[HandState] = block_at(batch, lane // LANES)
            state = block[lane % LANES]
            view = view_of(state)
            own = list_moves(view, moves[listed:])
            if own > 1 and listed + own + MOST_MOVES <= len(moves):
                start = found * table.shape[1] + skipped
                store_spaced(table, start, 1, table_facts(view) + open_facts(state))
                notes = take_notes(view)
                for move in range(listed, listed + own):
                    store_spaced(facts, move * facts.shape[1], 1, move_facts(notes, moves[move]))
                lanes[found], choices[found] = lane, own
                found, listed = found + 1, listed + own
        return found, listed

    describe.__name__ = f"describe_{senses.name}"
    return kernel(describe)
