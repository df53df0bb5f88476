"""Looking ahead from many positions at once, each from what its mover knows."""

import numpy as np

from clubs_sim.advice.hidden_cards import Positions
from clubs_sim.advice.rollouts import play_out
from clubs_sim.engine.batch import Batch, batches
from clubs_sim.engine.engine import Engine
from clubs_sim.model.arrays import Ints
from clubs_sim.model.chance import Purpose, decision_bits, seeded
from clubs_sim.model.phase import Phase
from clubs_sim.model.state import UNDECIDED, HandState
from clubs_sim.model.views import as_known_to_mover
from clubs_sim.runs.duels import Worth
from clubs_sim.stats.intervals import Doubles

Case = tuple[HandState, list[int], int]  # a rebuilt state, the moves to try, and how many samples


def rebuilt(state: HandState) -> HandState:
    """The position as its mover knows it, with the view's random bits in place of the seed."""
    known = seeded(as_known_to_mover(state), 0, Purpose.SEARCH)
    known.index_high, known.index_low, known.round = decision_bits(state), 0, 0
    known.player_at, known.move = list(range(len(known.player_at))), UNDECIDED
    return known


def _fitting_guesses(
    engine: Engine, states: list[HandState], samples: Ints, guesses: Ints, look: int
) -> tuple[Batch, list[Ints]]:
    """The best-fitting guesses, from a quarter to all of `samples`; and each state's lanes."""
    positions = Positions(engine, states)
    guesses = np.where(positions.hinted, guesses, samples)
    which, starts = np.repeat(np.arange(len(states)), guesses), np.cumsum(guesses) - guesses
    streams = np.array([state.index_high for state in states]) << 31
    indexes = (streams - starts)[which] + np.arange(len(which))
    parts = [
        positions.guess(which[first : first + n], indexes[first : first + n], np.full(n, look))
        for first, n in batches(0, len(which))
    ]
    cards, surprise = (np.concatenate(columns) for columns in zip(*parts, strict=True))
    kept = []
    for start, count, wanted in zip(starts, guesses, samples, strict=True):
        own = surprise[start : start + count]
        tolerance = np.partition(own, wanted // 4)[wanted // 4]
        kept.append(start + np.flatnonzero(own <= tolerance)[:wanted])
    lanes = np.concatenate(kept)
    groups = np.split(
        np.arange(len(lanes)), np.cumsum([len(each) for each in kept[:-1]], dtype=int)
    )
    return positions.completed(which[lanes], cards[lanes], indexes[lanes]), groups


def values_of(
    engine: Engine,
    phase: Phase,
    cases: list[Case],
    worth_of: Worth,
    look: int,
    guesses_per_sample: int,
) -> list[Doubles]:
    """For each case, [move, sample]: what the hand brings its mover. Each `look` guesses afresh."""
    if not cases:
        return []
    states, options, samples = (list(column) for column in zip(*cases, strict=True))
    counts = np.array(samples)
    hands, groups = _fitting_guesses(engine, states, counts, counts * guesses_per_sample, look)
    pairs = list(zip(groups, options, strict=True))
    lanes = np.concatenate([np.tile(group, len(moves)) for group, moves in pairs])
    tried = np.concatenate([np.repeat(moves, len(group)) for group, moves in pairs])
    worth = []
    for first, size in batches(0, len(lanes)):
        batch = hands.take(lanes[first : first + size])
        seats = batch["seat"]
        play_out(engine, batch, seats, {phase.flag: tried[first : first + size]})
        worth.append(worth_of(batch)[np.arange(size), seats - 1])
    ends = np.cumsum([len(group) * len(moves) for group, moves in pairs])
    parts = np.split(np.concatenate(worth), ends[:-1])
    return [part.reshape(len(moves), -1) for part, moves in zip(parts, options, strict=True)]


def leads(values: Doubles) -> Doubles:
    """How many standard errors each move is ahead of the first."""
    gaps = values - values[0]
    return np.asarray(gaps.mean(axis=1) * gaps.shape[1] ** 0.5 / (gaps.std(axis=1) + 1e-9))
