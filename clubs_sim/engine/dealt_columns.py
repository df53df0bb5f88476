"""What a seat was dealt, as numbers; and sifting deals by those without ever playing them."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from clubs_sim.cards.bits import narrow
from clubs_sim.engine.batch import blocks_in
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.memory import Memory, loaded_like, onward, row_of, scratch, store_spaced
from clubs_sim.engine.routines import BatchRoutine, batch_routine
from clubs_sim.engine.vectors import prefer_wide_vectors
from clubs_sim.model.arrays import Hands, Ints
from clubs_sim.model.blocks import Block, block_at, call
from clubs_sim.model.chance import WORD
from clubs_sim.model.game import Game
from clubs_sim.model.layout import LANES
from clubs_sim.model.state import HandState

_VALUE_CELLS = 16 * LANES  # room for so many columns
_DEAL_JOB = (0,) * 9  # the routine that deals, and its arguments


@cache
def _measuring(
    measure: Callable[[HandState, int], tuple[int, ...]], columns: int
) -> BatchRoutine[[int, int, Memory[np.uint32]]]:
    def each_seat(batch: Hands, size: int, seat: int, values: Memory[np.uint32]) -> int:
        """`values` is [block, column, lane]."""
        prefer_wide_vectors()
        for number in range(blocks_in(size)):
            block: Block[HandState] = block_at(batch, number)
            found = scratch(_VALUE_CELLS, np.uint32)  # apart, so that no store can change a block
            for lane in range(LANES):
                store_spaced(found, lane, LANES, measure(block[lane], seat))
            for cell in range(columns * LANES):
                values[number * columns * LANES + cell] = found[cell]
        return 0

    return batch_routine(int, int, np.uint32)(each_seat)


def seat_columns(
    measure: Callable[..., tuple[int, ...]], names: Sequence[str], hands: Hands, seat: int
) -> dict[str, NDArray[np.int32]]:
    """A rule of a state and a seat that gives several small numbers, for every hand."""
    values = np.empty((blocks_in(hands.size), len(names), LANES), np.uint32)
    _measuring(measure, len(names))(hands, hands.size, seat, values)
    signed = values.view(np.int32)
    return {name: signed[:, place].ravel()[: hands.size] for place, name in enumerate(names)}


def dealt_columns(game: Game, hands: Hands, seat: int) -> dict[str, NDArray[np.int32]]:
    dealt = game.tabulation.dealt
    return seat_columns(dealt.measure, list(dealt.columns), hands, seat)


def sifted(
    game: Game,
    dealer: Dealer,
    allowed: Mapping[int, Sequence[int]],
    indexes: Ints,
    rounds: Ints,
    known: Ints,
    tries: int,
) -> Ints:
    """Deal each index so many times, in the rounds from its own on, around its `known` cards.

    `allowed` has for some seats a mask of the values that pass, in each dealt column. Returns the
    places of the deals that pass in all, counted through one index after another.
    """
    dealt, layout, block = game.tabulation.dealt, game.layout, dealer.undealt(0, LANES)
    rows = [*(layout.places[name] for name in ("round", "index_low", "index_high")), *dealer.rows]
    slots = np.column_stack([rounds, indexes & WORD, indexes >> 32, known])
    job, measuring = dealer.jobs(block, 0)[-1], _measuring(dealt.measure, len(dealt.columns))
    plan = [job.routine.address, *job.words, measuring.of(layout).address, len(dealt.columns)]
    tests = np.array([*(n for seat, masks in allowed.items() for n in (seat, *masks)), 0])
    passing = np.empty(len(indexes) * tries, np.int64)
    given = np.array(plan), tests, np.array(rows), len(rows), slots, tries
    return passing[: _sift(block, *given, len(passing), passing)]


@batch_routine(np.int64, np.int64, np.int64, int, np.int64, int, int, np.int64)
def _sift(
    batch: Hands,
    plan: Ints,
    tests: Ints,
    rows: Ints,
    width: int,
    slots: Ints,
    tries: int,
    deals: int,
    passing: Ints,
) -> int:
    prefer_wide_vectors()
    block: Block[HandState] = block_at(batch, 0)
    passes, found = scratch(LANES, np.uint32), 0
    deal, a, b, c, d, e, f, g, h = loaded_like(_DEAL_JOB, plan, 0, 1)
    for first in range(0, deals, LANES):
        lanes = min(LANES, deals - first)
        _number_lanes(block, rows, width, slots, tries, first, lanes)
        call(deal, a, b, c, d, e, f, g, h)
        if _test(a, plan[len(_DEAL_JOB)], plan[len(_DEAL_JOB) + 1], tests, passes):
            for lane in range(lanes):
                passing[found] = first + lane
                found += int(passes[lane])
    return found


def _number_lanes(
    block: Block[HandState], rows: Ints, width: int, slots: Ints, tries: int, first: int, lanes: int
) -> None:
    """Lanes of one slot get the same words, but for the round in the first row."""
    lane = 0
    while lane < lanes:
        slot, tried = (first + lane) // tries, (first + lane) % tries
        run = min(tries - tried, lanes - lane)
        for row in range(width):
            line, step = onward(row_of(block, rows[row]), lane), np.int64(row == 0)
            word = slots[slot * width + row] + step * tried
            for later in range(run):
                line[later] = word + step * later
        lane += run


def _test(block: int, measure: int, columns: int, tests: Ints, passes: Memory[np.uint32]) -> int:
    """Mark the lanes that pass. Returns whether any does."""
    values, place, anyone = scratch(_VALUE_CELLS, np.uint32), 0, narrow(1)
    for lane in range(LANES):
        passes[lane] = 1
    while tests[place] and anyone:
        call(measure, block, LANES, tests[place], values)
        for column in range(columns):
            mask, anyone = narrow(tests[place + 1 + column]), narrow(0)
            for lane in range(LANES):
                passes[lane] &= narrow(mask >> (values[column * LANES + lane] & 31))
                anyone = narrow(anyone | passes[lane])
        place += 1 + columns
    return anyone
