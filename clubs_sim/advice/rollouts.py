"""Playing hands out with one seat's choices forced."""

from collections.abc import Mapping

import numpy as np

from clubs_sim.engine.batch import Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.model.arrays import Ints
from clubs_sim.model.parts import Plan
from clubs_sim.model.state import UNDECIDED


def plan_columns(plans: list[Plan]) -> dict[int, Ints]:
    """For each phase, each plan's move. UNDECIDED leaves it to the seat's strategy."""
    flags = sorted({flag for plan in plans for flag in plan})
    return {flag: np.array([plan.get(flag, UNDECIDED) for plan in plans]) for flag in flags}


def play_out(engine: Engine, batch: Batch, seats: int | Ints, moves: Mapping[int, Ints]) -> None:
    """Finish each hand. Its seat makes the given moves when their turn first comes."""
    last = engine.game.phase_by_flag[max(moves)]
    if last.shows_cards:
        batch["move"] = moves[last.flag]
    else:
        for phase in engine.turns(batch):
            if phase.flag > last.flag:
                break
            if phase.flag in moves:
                mine = (batch["phase"] == phase.flag) & (batch["seat"] == seats)
                batch["move"] = np.where(mine, moves[phase.flag], batch["move"])
            engine.ask(batch, phase)
    engine.finish(batch)
