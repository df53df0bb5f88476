"""Setting hands aside for Python, which can then decide for a whole batch in one call.

A paused hand looks finished to the driver. Its `move` holds its phase, and whom it waits for.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from clubs_sim.engine import driver
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.routines import block_routine
from clubs_sim.engine.stopping import checkpoint
from clubs_sim.model.arrays import Ints
from clubs_sim.model.blocks import Block, only_if
from clubs_sim.model.layout import Layout, whole_strips
from clubs_sim.model.player import Policy
from clubs_sim.model.state import ASKED, OVER, UNDECIDED, HandState

# Whom a hand waits for: a `BulkPolicy`, which the engine calls, or the engine's own caller.
FOR_POLICY, FOR_CALLER = 0x7FFD0000, 0x7FFE0000
_PHASE = 0xFFFF

Decide = Callable[[Batch], Ints]  # from copies of some hands, hidden cards and all, to their moves


@dataclass(frozen=True, kw_only=True)
class BulkPolicy(Policy):
    """A Python function. It gets all hands of a batch that wait for it, whatever their phase."""

    decide: Decide


def bulk_policy(layout: Layout, decide: Decide) -> Policy:
    return BulkPolicy(_stages(layout)[0], FOR_POLICY, decide=decide)


def callers_policy(layout: Layout) -> Policy:
    """Leaves each decision to whoever called the engine."""
    return Policy(_stages(layout)[0], FOR_CALLER)


def waiting(batch: Batch, mark: int) -> Ints:
    return np.flatnonzero(batch["move"] & ~_PHASE == mark)


def phases_of(paused: Batch) -> Ints:
    return paused["move"] & _PHASE


def decided(paused: Batch, decide: Decide) -> Batch:
    """The same hands, resumed and with their moves."""
    checkpoint()
    resume(paused, FOR_POLICY)
    paused["move"] = decide(paused)
    return paused


def resume(batch: Batch, mark: int) -> None:
    """Put the hands with this mark back in their phase, undecided."""
    driver.stage_job(batch, _stages(batch.layout)[1], mark).do()


@cache
def _stages(layout: Layout) -> tuple[int, int]:
    return block_routine(_pause, layout).address, block_routine(_resume, layout).address


def _pause(block: Block[HandState], lanes: int, mark: int, _b: int) -> int:
    for lane in range(whole_strips(lanes)):
        state = only_if(block[lane], block[lane].move == ASKED)
        state.move, state.phase = mark | state.phase, OVER
    return 0


def _resume(block: Block[HandState], lanes: int, mark: int, _b: int) -> int:
    for lane in range(whole_strips(lanes)):
        state = only_if(block[lane], block[lane].move | _PHASE == mark | _PHASE)
        state.move, state.phase = UNDECIDED, state.move & _PHASE
    return 0
