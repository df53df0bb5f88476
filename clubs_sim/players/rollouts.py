"""Playing hands out with one seat's choices forced."""

from collections.abc import Mapping

import numpy as np

from clubs_sim.engine.batch import Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.model.arrays import Ints, Params
from clubs_sim.model.hand import Hand
from clubs_sim.model.parts import ForcedMoves
from clubs_sim.model.player import with_seat
from clubs_sim.model.state import UNDECIDED, SeatView
from clubs_sim.players.scalar import ScalarPlayer


def forced_columns(forced: list[ForcedMoves]) -> dict[int, Ints]:
    """For each phase, each candidate's move. UNDECIDED leaves it to the seat's strategy."""
    flags = sorted({flag for moves in forced for flag in moves})
    return {flag: np.array([each.get(flag, UNDECIDED) for each in forced]) for flag in flags}


def keeping_promises(engine: Engine, hand: Hand) -> Engine:
    """The same table, where a seat that said a suit with its bid names that suit."""
    players = engine.players
    for (seat, flag), move in hand.promised.items():
        own, functions = players[seat - 1], {hand.game.phase_by_flag[flag].decision: _as_promised}
        bound = ScalarPlayer(own.name, functions, np.array([move], float), own, edition="1")
        players = with_seat(players, seat, bound)
    return Engine(engine.game, engine.rules, players) if hand.promised else engine


def _as_promised(_view: SeatView, params: Params) -> int:
    return int(params[0])


def play_out(engine: Engine, batch: Batch, seats: int | Ints, moves: Mapping[int, Ints]) -> None:
    """Finish each hand. Its seat makes the given moves when their turn first comes."""
    last = engine.game.phase_by_flag[max(moves)]
    if last.shows_cards:
        batch["move"] = moves[last.flag]
    else:
        is_to_come = dict.fromkeys(moves, np.ones(batch.size, bool))
        for phase in engine.turns(batch):
            if phase.flag > last.flag:
                break
            if phase.flag in moves:
                mine = (batch["phase"] == phase.flag) & (batch["seat"] == seats)
                mine &= is_to_come[phase.flag]
                is_to_come[phase.flag] = is_to_come[phase.flag] & ~mine
                batch["move"] = np.where(mine, moves[phase.flag], batch["move"])
            engine.ask(batch, phase)
    engine.finish(batch)
