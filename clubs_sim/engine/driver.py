"""The compiled loops that take a batch through its phases, block by block.

`steps[n]` is the block function of the phase with flag `1 << n`. `calls[n]` has one line for each
policy in that phase: the players who use it, its block function, and that function's two integers.
"""

import numpy as np

from clubs_sim.engine.batch import Batch, blocks_in, lanes_in
from clubs_sim.engine.kernel import kernel
from clubs_sim.model.arrays import Ints, Words
from clubs_sim.model.blocks import Block, block_at, call
from clubs_sim.model.layout import LANES, whole_strips
from clubs_sim.model.state import FOUL, OVER, HandState

_WORTH_POOLING = LANES * 7 // 8  # below this many live lanes, moving them costs less than idling


def _ask(block: Block[HandState], lanes: int, phase: int, summon: int, calls: Ints) -> None:
    for line in range(calls.shape[1]):
        players = calls[phase, line, 0]
        if players and call(summon, block, lanes, 1 << phase, players):
            call(calls[phase, line, 1], block, lanes, calls[phase, line, 2], calls[phase, line, 3])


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


def _cycle(block: Block[HandState], lanes: int, steps: Ints, summon: int, calls: Ints) -> int:
    """Go once through the phases, which is one trick. Returns the phases that lanes are in."""
    phases = _phases_in(block, lanes)
    for phase in range(len(steps)):
        while phases >> phase & 1 and not phases & FOUL:
            _ask(block, lanes, phase, summon, calls)
            phases = call(steps[phase], block, lanes, 0, 0)
    return phases


@kernel
def each_block(batch: Batch, size: int, function: int, first: int, second: int) -> int:
    """Run one block function over a batch. Returns its results, merged bit by bit."""
    results = 0
    for number in range(blocks_in(size)):
        results |= call(function, block_at(batch, number), lanes_in(number, size), first, second)
    return results


@kernel
def play_in_place(batch: Batch, size: int, steps: Ints, summon: int, calls: Ints) -> bool:
    """Play every hand to its end. Returns False at the first illegal move."""
    for number in range(blocks_in(size)):
        block, lanes = block_at(batch, number), lanes_in(number, size)
        phases = _phases_in(block, lanes)
        while phases:
            phases = _cycle(block, lanes, steps, summon, calls)
            if phases & FOUL:
                return False
    return True


@kernel
def play_pooled(
    batch: Batch,
    size: int,
    steps: Ints,
    summon: int,
    calls: Ints,
    words: Words,
    pool_batch: Batch,
    pooled: Words,
    rows: int,
) -> bool:
    """The same, for hands of uneven length: they pass through one block that is kept full."""
    pool, homes = block_at(pool_batch, 0), np.empty(LANES, np.int64)
    live = upcoming = 0
    while True:
        while live < LANES and upcoming < size:
            number, lane = upcoming // LANES, upcoming % LANES
            block = block_at(batch, number)
            while lane == 0 and _live_in(block, lanes_in(number, size)) > _WORTH_POOLING:
                if _cycle(block, lanes_in(number, size), steps, summon, calls) & FOUL:
                    return False
            if block[lane].phase != OVER:
                _move_lane(words, number, lane, pooled, 0, live, rows)
                homes[live] = upcoming
                live += 1
            upcoming += 1
        if live == 0:
            return True
        fouled = _cycle(pool, live, steps, summon, calls) & FOUL
        for lane in range(live - 1, -1, -1):
            if fouled or pool[lane].phase == OVER:
                _move_lane(pooled, 0, lane, words, homes[lane] // LANES, homes[lane] % LANES, rows)
                live -= 1
                _move_lane(pooled, 0, live, pooled, 0, lane, rows)
                homes[lane] = homes[live]
                pool[live].phase = OVER
        if fouled:
            return False


def _move_lane(
    source: Words,
    block: int,
    lane: int,
    target: Words,
    to_block: int,
    to: int,
    rows: int,
) -> None:
    for row in range(1, rows):
        target[to_block, row, to] = source[block, row, lane]
