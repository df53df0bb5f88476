"""Dealing, playing and counting batch after batch in the same memory, without a return to Python.

A batch can then be so small that it stays in a core's own cache from the deal to the tally.
"""

from collections.abc import Sequence

import numpy as np

from clubs_sim.engine.batch import BATCH_HANDS
from clubs_sim.engine.dealing import Dealer, deal
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.memory import loaded_like
from clubs_sim.engine.routines import BatchRoutine, Job, Routine
from clubs_sim.engine.stopping import checkpoint
from clubs_sim.model.arrays import Ints
from clubs_sim.model.blocks import call
from clubs_sim.model.game import Game
from clubs_sim.model.layout import LANES

_BATCH_BYTES = 600_000
_ARGUMENTS = (0,) * 9  # every job gets as many; C lets a function ignore the last ones
_LINE = 1 + len(_ARGUMENTS)


def batch_size(game: Game) -> int:
    return _BATCH_BYTES // game.layout.block_bytes * LANES


def expect_counting(game: Game) -> None:
    layout, count = game.layout, game.tabulation.count
    if isinstance(count, BatchRoutine):
        for routine in (deal.of(layout), count.of(layout), repeat):
            routine.expect(layout)


def count_whole_batches(
    engine: Engine, dealer: Dealer, first: int, hands: int, counts: Sequence[Ints]
) -> int:
    """Add to the game's `counts`. Returns how many hands it has played; few are left over."""
    size, count = batch_size(engine.game), engine.game.tabulation.count
    if hands < size or engine.calls_python or not isinstance(count, BatchRoutine):
        return 0
    batch = dealer.undealt(first, size)
    counting = count.job(batch, size, *counts)
    jobs = [*dealer.jobs(batch, first), *engine.jobs(batch), counting]
    lines, steps = _lines(jobs), np.zeros((len(jobs), _LINE), np.int64)
    steps[:2] = _lines(dealer.jobs(batch, size)) - _lines(dealer.jobs(batch, 0))
    rounds, at_once = hands // size, max(1, BATCH_HANDS // size)
    addresses = lines.ctypes.data, steps.ctypes.data
    for done in range(0, rounds, at_once):
        checkpoint()
        if repeat(*addresses, lines.size, min(at_once, rounds - done)):
            engine.refuse(batch)
    return rounds * size


def _lines(jobs: Sequence[Job]) -> Ints:
    return np.array([(job.routine.address, *job.words, *_ARGUMENTS)[:_LINE] for job in jobs])


def _repeat(lines: Ints, steps: Ints, cells: int, rounds: int) -> int:
    """Do all jobs, add `steps` to their arguments, and so on. Stops at one that does not give 0."""
    for _ in range(rounds):
        for start in range(0, cells, _LINE):
            a, b, c, d, e, f, g, h, i = loaded_like(_ARGUMENTS, lines, start + 1, 1)
            if call(lines[start], a, b, c, d, e, f, g, h, i):
                return 1
        for cell in range(cells):
            lines[cell] += steps[cell]
    return 0


repeat = Routine(_repeat, (np.int64, np.int64, int, int))
