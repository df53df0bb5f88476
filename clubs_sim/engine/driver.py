"""The compiled loops that take a batch through its phases, block by block.

They follow a *program*: for each phase in turn a line for each policy, and then a line for the
step. A line has the phase's flag, the players who use the policy (none for the step), a block
function, and that function's two integers. A line of zeros ends the program.
"""

import numpy as np

from clubs_sim.engine.batch import Batch, blocks_in, copy_lane, lanes_in
from clubs_sim.engine.memory import loaded_like, scratch
from clubs_sim.engine.routines import Job, Routine, batch_routine
from clubs_sim.engine.vectors import prefer_wide_vectors
from clubs_sim.model.arrays import Hands, Ints
from clubs_sim.model.blocks import Block, block_at, call
from clubs_sim.model.layout import LANES, whole_strips
from clubs_sim.model.state import FOUL, OVER, HandState

END = (0, 0, 0, 0, 0)

_LINE = len(END)
_WORTH_POOLING = LANES * 7 // 8  # below this many live lanes, moving them costs less than idling
_NOWHERE = -1


def _phases_in(block: Block[HandState], lanes: int) -> int:
    phases = 0
    for lane in range(whole_strips(lanes)):
        phases |= block[lane].phase
    return phases


def _live_in(block: Block[HandState], lanes: int) -> int:
    live = 0
    for lane in range(whole_strips(lanes)):
        live += block[lane].phase != OVER
    return live


def _cycle(block: Block[HandState], lanes: int, program: Ints, summon: int) -> int:
    """Go once through the phases, which is one trick. Returns the phases that lanes are in."""
    phases, place, phase_start = _phases_in(block, lanes), 0, 0
    while program[place] and not phases & FOUL:
        flag, players, function, first, second = loaded_like(END, program, place, 1)
        place += _LINE
        if players:
            if phases & flag and call(summon, block, lanes, flag, players):
                call(function, block, lanes, first, second)
        else:
            if phases & flag:
                phases = call(function, block, lanes, first, second)
            place = phase_start = phase_start if phases & flag else place
    return phases


def _each_block(
    address: int, block_bytes: int, size: int, function: int, first: int, second: int
) -> int:
    """Run one block function over a batch. Returns its results, merged bit by bit."""
    results = 0
    for number in range(blocks_in(size)):
        block = address + number * block_bytes
        results |= call(function, block, lanes_in(number, size), first, second)
    return results


each_block = Routine(_each_block, (int,) * 6)


def stage_job(batch: Batch, function: int, first: int = 0, second: int = 0) -> Job:
    blocks = batch.address, batch.layout.block_bytes, batch.size
    return Job(each_block, (*blocks, function, first, second))


@batch_routine(int, np.int64, int)
def play_in_place(batch: Hands, size: int, program: Ints, summon: int) -> int:
    """Play every hand to its end. Returns FOUL at the first illegal move."""
    prefer_wide_vectors()
    for number in range(blocks_in(size)):
        block: Block[HandState] = block_at(batch, number)
        while True:
            phases = _cycle(block, lanes_in(number, size), program, summon)
            if phases & FOUL:
                return FOUL
            if not phases:
                break
    return 0


@batch_routine(int, np.int64, int, Hands, int)
def play_pooled(
    batch: Hands, size: int, program: Ints, summon: int, spare: Hands, rows: int
) -> int:
    """The same, for hands of uneven length: they pass through a spare block that is kept full."""
    prefer_wide_vectors()
    pool: Block[HandState] = block_at(spare, 0)
    homes, live = scratch(LANES, np.int64), min(size, LANES)
    upcoming = fouled = 0
    for lane in range(LANES):
        homes[lane] = _NOWHERE
    while live:
        for lane in range(live - 1, -1, -1):
            if pool[lane].phase != OVER and not fouled:
                continue
            home = homes[lane]
            if home != _NOWHERE:
                copy_lane(pool, lane, block_at(batch, home // LANES), home, rows)
            if not fouled:
                upcoming = _next_to_pool(batch, size, upcoming, program, summon)
            if upcoming == _NOWHERE:
                return FOUL
            if upcoming < size and not fouled:
                copy_lane(block_at(batch, upcoming // LANES), upcoming, pool, lane, rows)
                homes[lane] = upcoming
                upcoming += 1
            else:
                live -= 1
                copy_lane(pool, live, pool, lane, rows)
                homes[lane], pool[live].phase = homes[live], OVER
        fouled |= _cycle(pool, live, program, summon) & FOUL
    return fouled


def _next_to_pool(batch: Hands, size: int, upcoming: int, program: Ints, summon: int) -> int:
    """The next hand that is not over, or NOWHERE at a foul. A block first plays on by itself."""
    while upcoming < size:
        block: Block[HandState] = block_at(batch, upcoming // LANES)
        lanes = lanes_in(upcoming // LANES, size)
        while upcoming % LANES == 0 and _live_in(block, lanes) > _WORTH_POOLING:
            if _cycle(block, lanes, program, summon) & FOUL:
                return _NOWHERE
        if block[upcoming % LANES].phase != OVER:
            break
        upcoming += 1
    return upcoming
