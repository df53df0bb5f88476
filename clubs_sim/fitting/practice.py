"""Practice: play hands, stop at some decisions, and play out every candidate on the same cards."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clubs_sim.advice.hand_value import worth_to
from clubs_sim.cards.seats import seat_bit
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.kernel import kernel
from clubs_sim.engine.layers import store_column
from clubs_sim.fitting.learner import Floats
from clubs_sim.model.arrays import Ints
from clubs_sim.model.blocks import block_at, scratch, view_of
from clubs_sim.model.chance import seeded
from clubs_sim.model.game import Game
from clubs_sim.model.layout import LANES, STRIP
from clubs_sim.model.options import Rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.state import INVALID, UNDECIDED
from clubs_sim.players.fitted import FittedPlayer
from clubs_sim.players.network import MOST_ROWS, Menu

_IN_GAME = 0.35  # the share of practice that is played for a game, not for points
_CELLS = MOST_ROWS * STRIP


class Lesson(NamedTuple):
    menu: Menu
    inputs: Floats
    rewards: Floats  # [sample, candidate]; NaN where there is none


@cache
def _describer(menu: Menu) -> Callable[[Batch, Ints, Ints], None]:
    describe, finish = menu.describe, menu.finish

    def describe_all(batch: Batch, features: Ints, candidates: Ints) -> None:
        counted, offered = scratch(_CELLS, np.int64), scratch(_CELLS, np.int64)
        for hand in range(len(features)):
            view = view_of(block_at(batch, hand // LANES)[hand % LANES])
            counts, moves = describe(view)
            store_column(counted, 0, counts)
            store_column(offered, 0, moves)
            for row in range(features.shape[1]):
                features[hand, row] = counted[row * STRIP]
            for row in range(candidates.shape[1]):
                sketch = offered[row * STRIP]
                candidates[hand, row] = INVALID if sketch == INVALID else finish(view, sketch)

    return kernel(describe_all)


def describe(game: Game, menu: Menu, batch: Batch) -> tuple[Ints, Ints]:
    features, candidates = (np.empty((batch.size, n), np.int64) for n in menu.sizes(game.layout))
    _describer(menu)(batch, features, candidates)
    return features, candidates


def practise(
    engine: Engine, pupil: FittedPlayer, seats: list[int], hands: int, chance: np.random.Generator
) -> Iterator[Lesson]:
    """Lessons from the decisions that `seats` meet in some fresh hands."""
    game, rules = engine.game, engine.rules
    state = seeded(game.fresh_state(rules), int(chance.integers(2**63)))
    batch = Dealer(game, rules, state).deal(0, hands)
    if chance.random() < _IN_GAME:
        batch["in_game"] = 1
        batch["totals"] = game.totals_at(rules, _random_progress(game, rules, hands, chance))
    stops: dict[Phase, list[Batch]] = {}
    for phase in engine.turns(batch):
        choosing = (batch["phase"] == phase.flag) & (batch["move"] == UNDECIDED)
        choosing &= sum(map(seat_bit, seats)) >> batch["seat"] & 1 == 1
        if not (pupil.shortcut and pupil.shortcut(rules, phase.flag)):
            menu = pupil.menus[phase.flag]
            chosen = choosing & (chance.random(hands) < menu.practice)
            stops.setdefault(phase, []).append(batch.take(np.flatnonzero(chosen)))
            if menu.exploring:
                exploring = choosing & (chance.random(hands) < menu.exploring)
                _explore(game, menu, batch, np.flatnonzero(exploring), chance)
        engine.ask(batch, phase)
    engine.finish(batch)
    for phase, parts in stops.items():
        lesson = _play_out(engine, pupil, phase, Batch.joined(parts), batch["points"])
        if len(lesson.inputs):
            yield lesson


def _random_progress(game: Game, rules: Rules, hands: int, chance: np.random.Generator) -> Ints:
    """Each seat's own points at some moment of a game that is not yet won."""
    goal, side_size = game.scoring.goal(rules), len(game.scoring.sides(rules)[0])
    best = chance.random((hands, 1)) * goal
    gaps = chance.normal(size=(hands, rules.players)) * 0.33 * np.sqrt(best * goal)
    return np.asarray((best + gaps - gaps.max(axis=1, keepdims=True)) / side_size, np.int64)


def _explore(
    game: Game, menu: Menu, batch: Batch, lanes: Ints, chance: np.random.Generator
) -> None:
    _, candidates = describe(game, menu, batch.take(lanes))
    picks = (chance.random(candidates.shape) + (candidates != INVALID)).argmax(axis=1)
    moves = batch["move"]
    moves[lanes] = candidates[np.arange(len(lanes)), picks]
    batch["move"] = moves


def _first_equal(candidates: Ints) -> NDArray[np.intp]:
    """For each candidate, the first column that holds the same move."""
    return np.asarray((candidates[:, :, None] == candidates[:, None, :]).argmax(axis=2))


def _play_out(
    engine: Engine, pupil: FittedPlayer, phase: Phase, stops: Batch, usual: Ints
) -> Lesson:
    menu = pupil.menus[phase.flag]
    features, candidates = describe(engine.game, menu, stops)
    same = _first_equal(candidates)
    distinct = (candidates != INVALID) & (same == np.arange(same.shape[1]))
    useful = distinct.sum(axis=1) > 1
    samples, columns = np.nonzero(distinct & useful[:, None])
    trials = stops.take(samples)
    trials["move"], movers = candidates[samples, columns], trials["seat"]
    engine.finish(trials)
    table = np.full(candidates.shape, np.nan, np.float32)
    spread = max(usual.std(), 0.1)
    worth = worth_to(engine.game, engine.rules, trials, movers, usual.mean(), spread)
    # Harsh penalties must not drown out the lessons under other rules.
    table[samples, columns] = worth / max(spread, worth.std() / 1.5 if len(worth) else 0)
    constants = np.tile(pupil.rule_inputs(engine.rules), (useful.sum(), 1))
    inputs = np.hstack([constants, features[useful]]).astype(np.float32)
    return Lesson(menu, inputs, np.take_along_axis(table, same, 1)[useful])
