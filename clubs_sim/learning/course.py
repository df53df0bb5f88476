"""A course of training: what is to be learnt, for how long, and what came of it."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeVar

from clubs_sim.engine.stopping import Threads, awaited, ctrl_c_held_back
from clubs_sim.inputs.errors import Interrupted
from clubs_sim.jobs.chunks import Workers
from clubs_sim.jobs.progress import Progress
from clubs_sim.learning.school import UPDATE_HANDS, School
from clubs_sim.matches.win_chances import win_chances
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player
from clubs_sim.players.weights import Weights

Task = TypeVar("Task")
Answer = TypeVar("Answer")

USUAL_SECONDS = 270
# Training keeps every move in play, to go on learning about it. The finished player need not.
_SHARPNESS_OF_SELF_PLAY, _SHARPNESS_OF_RESPONSE = 3, 8


@dataclass(frozen=True, kw_only=True)
class Course:
    game: Game
    rules: Rules
    seed: int
    width: int
    start: Weights | None  # None: from nothing
    against: Player | None  # None: itself
    variety: float  # the share of practice under other options
    hands: int | None  # None: as many as fit in the usual time


class Trained(NamedTuple):
    weights: Weights
    hands: int


def followed(
    course: Course, threads: int, progress: Progress, keep: Callable[[Trained], None]
) -> Trained:
    """Ctrl-C ends it with the player as it was after the last whole update, which `keep` gets."""
    chances = win_chances(course.game, course.rules, Workers(threads))
    school = School(chances, course.seed, course.width, course.start)
    sharpness = _SHARPNESS_OF_RESPONSE if course.against else _SHARPNESS_OF_SELF_PLAY
    latest: Trained | None = None
    hands, done, began = 0, 0.0, None
    try:
        with ctrl_c_held_back(), Threads(threads) as pool:
            while done < 1:
                size = (
                    UPDATE_HANDS
                    if course.hands is None
                    else min(UPDATE_HANDS, course.hands - hands)
                )
                school.update(size, done, course.against, course.variety, partial(_each, pool))
                hands, began = hands + size, began or time.monotonic()  # not counting the compiling
                done = (
                    hands / course.hands
                    if course.hands
                    else (time.monotonic() - began) / USUAL_SECONDS
                )
                weights = replace(
                    school.weights(sharpness), rules=course.rules, is_partial=done < 1
                )
                keep(latest := Trained(weights, hands))
                progress(
                    hands, course.hands or (int(hands / min(done, 1)) if done else 100 * hands)
                )
    except KeyboardInterrupt:
        if latest is None:
            raise Interrupted from None
    assert latest is not None
    return latest


def _each(pool: Threads, work: Callable[[Task], Answer], tasks: Iterable[Task]) -> list[Answer]:
    futures = [pool.submit(partial(work, task)) for task in tasks]
    return list(map(awaited, futures))
