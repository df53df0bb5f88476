"""Lifts scalar rules and strategies to block functions: short loops over lanes.

Every block function takes a block, its number of lanes and two more integers, so that the engine
can call any of them through one kind of pointer.
"""

from collections.abc import Callable
from types import FunctionType
from typing import cast

import numpy as np

from clubs_sim.cards.bits import narrow, where
from clubs_sim.cards.seats import has_seat
from clubs_sim.engine.compiler.code_scan import has_loop
from clubs_sim.engine.memory import scratch
from clubs_sim.engine.vectors import prefer_wide_vectors
from clubs_sim.model.blocks import Block, attempt, floats_at, only_if, view_of
from clubs_sim.model.layout import LANES, whole_strips
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Decision
from clubs_sim.model.state import ASKED, FOUL, INVALID, UNDECIDED, HandState

BlockFunction = Callable[[Block[HandState], int, int, int], int]

EVERYONE = 0xFF  # as the players of a summons, it saves looking up who is to move


def stepping(phase: Phase) -> BlockFunction:
    """Check and make the move of each lane in `phase`. Returns the phases that lanes are now in."""
    flag, apply, foul = phase.flag, phase.apply, phase.foul
    moves = int(bool(phase.decision))

    def step(block: Block[HandState], lanes: int, _a: int, _b: int) -> int:
        prefer_wide_vectors()
        phases = np.uint32(0)  # a wider sum would halve the lanes in a register
        for lane in range(whole_strips(lanes)):
            state = block[lane]
            due, move = state.phase == flag, state.move
            illegal = bool(foul(state, move))
            only_if(state, due & illegal).phase = flag | FOUL
            moving = only_if(state, due & (not illegal))
            moving.move = UNDECIDED
            moving.moves_made += moves
            apply(moving, move)
            phases = np.uint32(phases | state.phase)
        return int(phases)

    step.__name__ = apply.__name__
    return step


def refreshing(begin_turn: Callable[[HandState], None]) -> BlockFunction:
    """Bring each mover's hand up to date after a deal."""

    def refresh(block: Block[HandState], lanes: int, _a: int, _b: int) -> int:
        prefer_wide_vectors()
        for lane in range(whole_strips(lanes)):
            block[lane].move = UNDECIDED
            begin_turn(block[lane])
        return 0

    return refresh


def seat_by_seat(rule: Callable[[HandState, int], None]) -> BlockFunction:
    def each_seat(block: Block[HandState], lanes: int, _a: int, _b: int) -> int:
        prefer_wide_vectors()
        for seat in range(1, block[0].players + 1):
            for lane in range(whole_strips(lanes)):
                rule(block[lane], seat)
        return 0

    each_seat.__name__ = rule.__name__
    return each_seat


def summon(block: Block[HandState], lanes: int, flag: int, players: int) -> int:
    """Mark the lanes where one of `players` has a choice to make. Returns whether any has."""
    prefer_wide_vectors()
    anyone = np.uint32(0)
    for lane in range(whole_strips(lanes)):
        state = block[lane]
        theirs = players == EVERYONE or has_seat(narrow(players), state.player_at[state.seat])
        asked = (state.phase == narrow(flag)) & theirs & (state.move == UNDECIDED)
        only_if(state, asked).move = ASKED
        anyone = np.uint32(anyone | asked)
    return int(anyone)


def deciding(choose: Decision, word_bits: int) -> BlockFunction:
    """Ask a strategy's scalar function in each summoned lane."""
    spare_bits, move_type = (32, np.uint32) if word_bits == 32 else (63, np.int64)
    # Without a loop, a function can do no harm in the other lanes, and is quicker unguarded.
    harmless = not has_loop(cast(FunctionType, choose))

    def decide(block: Block[HandState], lanes: int, address: int, length: int) -> int:
        prefer_wide_vectors()
        params = floats_at(address, length)
        moves = scratch(LANES, move_type)  # apart from the block, so that params are read only once
        for lane in range(whole_strips(lanes)):
            move = INVALID
            if harmless or block[lane].move == ASKED:
                move = attempt(choose, view_of(block[lane]), params)
            moves[lane] = where(move >> spare_bits == 0, move, INVALID)
        for lane in range(whole_strips(lanes)):
            only_if(block[lane], block[lane].move == ASKED).move = moves[lane]
        return 0

    decide.__name__ = choose.__name__ if choose.__name__.isidentifier() else "decide"
    return decide
