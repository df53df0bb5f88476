"""`search`: plays as its base does, unless rollouts on guessed cards show a better move."""

import ctypes
import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from clubs_sim.advice.hidden import Positions
from clubs_sim.advice.rollouts import play_out
from clubs_sim.advice.worth import worth_to
from clubs_sim.core.batch import BATCH_HANDS, Batch, Ints, batches
from clubs_sim.core.chance import Purpose, decision_bits, seeded
from clubs_sim.core.engine import Engine
from clubs_sim.core.game import Game, Phase
from clubs_sim.core.options import Rules
from clubs_sim.core.policy import Player, Policy, digest
from clubs_sim.core.state import ASKED, INVALID, UNDECIDED
from clubs_sim.core.views import as_known_to_mover

# A block function, as numba calls one: result, exception, block, lanes and two spare integers.
_BLOCK_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_int64] * 6)

_PROMISING, _CONVINCING = 0.6, 1.3  # standard errors ahead of the base's move, at each look
_SECOND_LOOK = 6  # times as many samples as the first


@dataclass(frozen=True, eq=False)
class SearchPlayer(Player):
    name: str
    base: Player  # also what it takes every seat to be
    effort: float = 1.0

    @property
    def version(self) -> str:
        return digest("search 1", self.base.version, self.effort)

    def policy(self, game: Game, rules: Rules, phase: Phase) -> Policy:
        engine, local = Engine(game, rules, [self.base] * rules.players), threading.local()

        def decide(_result: int, _error: int, address: int, lanes: int, _a: int, _b: int) -> int:
            block = Batch.at(game.layout, address, lanes)
            moves = block["move"]
            asked = np.flatnonzero(moves == ASKED)
            try:
                states = [_rebuilt(block.state(lane)) for lane in asked.tolist()]
                moves[asked] = best_moves(engine, phase, states, self.effort)
            except BaseException as error:  # it cannot cross the compiled engine
                moves[asked], local.error = INVALID, error
            block["move"] = moves
            return 0

        def failure() -> None:
            raise vars(local).pop("error")

        function = _BLOCK_FUNCTION(decide)
        address = ctypes.cast(function, ctypes.c_void_p).value
        return Policy(int(address or 0), keeps=function, failure=failure)


def _rebuilt(state: Any) -> Any:
    """The position as its mover knows it, with the view's random bits in place of the seed."""
    known = seeded(as_known_to_mover(state), 0, Purpose.SEARCH)
    known.index_high, known.index_low, known.round = decision_bits(state), 0, 0
    known.player_at, known.move = list(range(len(known.player_at))), UNDECIDED
    return known


def best_moves(engine: Engine, phase: Phase, states: list[Any], effort: float) -> Ints:
    """Look briefly at every candidate, then again, on fresh guesses, at the most promising."""
    choices = engine.game.part("choices")
    usual = Batch.of_each(engine.game.layout, states)
    engine.ask(usual, phase)
    moves = usual["move"]
    options = [
        [move, *(other for other in choices.search_moves(phase, state, move) if other != move)]
        for state, move in zip(states, moves.tolist(), strict=True)
    ]
    samples = [int(effort * choices.search_samples(phase, state)) for state in states]
    numbers = [n for n in range(len(states)) if len(options[n]) > 1 and samples[n]]
    for look, (scale, bar) in enumerate(((1, _PROMISING), (_SECOND_LOOK, _CONVINCING))):
        if not numbers:
            break
        chosen = [(states[n], options[n], scale * samples[n]) for n in numbers]
        leads = compare(engine, phase, chosen, look)
        numbers_ahead = []
        for number, lead in zip(numbers, leads, strict=True):
            if lead.max() > bar:
                rivals = [n for n in np.argsort(-lead, kind="stable")[:2] if lead[n] > bar]
                options[number] = [options[number][n] for n in (0, *rivals)]
                numbers_ahead.append(number)
        numbers = numbers_ahead
    moves[numbers] = [options[number][1] for number in numbers]
    return moves


def fitting_guesses(
    engine: Engine, states: list[Any], samples: Ints, look: int
) -> tuple[Batch, Ints]:
    """Up to `samples` guesses for each state, of those that fit the bidding best; and whose they are."""
    positions = Positions(engine, states)
    guesses = samples * engine.game.part("choices").GUESSES_PER_SAMPLE
    which = np.repeat(np.arange(len(states)), guesses)
    starts = np.cumsum(guesses) - guesses
    indexes = (
        np.array([s.index_high for s in states])[which] << 31
        | np.arange(len(which)) - starts[which]
    )
    parts = [
        positions.guess(which[a : a + n], indexes[a : a + n], np.full(n, look))
        for a, n in batches(0, len(which))
    ]
    cards, surprise = (np.concatenate(columns) for columns in zip(*parts, strict=True))
    kept = []
    for start, count, wanted in zip(starts, guesses, samples, strict=True):
        own = surprise[start : start + count]
        tolerance = np.partition(own, wanted // 4)[wanted // 4]
        kept.append(start + np.flatnonzero(own <= tolerance)[:wanted])
    lanes = np.concatenate(kept)
    return positions.completed(which[lanes], cards[lanes], indexes[lanes]), which[lanes]


def compare(
    engine: Engine, phase: Phase, cases: list[tuple[Any, list[int], int]], look: int
) -> list[Any]:
    """For each (state, moves, samples): how many standard errors each move is ahead of the first."""
    states, options, samples = (list(column) for column in zip(*cases, strict=True))
    hands, owners = fitting_guesses(engine, states, np.array(samples), look)
    groups = np.split(np.arange(hands.size), np.flatnonzero(np.diff(owners)) + 1)
    lanes = np.concatenate(
        [np.tile(g, len(moves)) for g, moves in zip(groups, options, strict=True)]
    )
    moves = np.concatenate([np.repeat(m, len(g)) for g, m in zip(groups, options, strict=True)])
    worth, usual_points = [], engine.game.part("choices").HAND_POINTS
    for first, size in batches(0, len(lanes), BATCH_HANDS):
        batch = hands.take(lanes[first : first + size])
        seats = batch["seat"]
        play_out(engine, batch, seats, {phase.flag: moves[first : first + size]})
        worth.append(worth_to(engine.game, engine.rules, batch, seats, *usual_points))
    sizes = np.cumsum([len(group) * len(each) for group, each in zip(groups, options, strict=True)])
    leads = []
    for values, each in zip(np.split(np.concatenate(worth), sizes[:-1]), options, strict=True):
        gaps = values.reshape(len(each), -1) - values[: len(values) // len(each)]
        leads.append(gaps.mean(axis=1) * gaps.shape[1] ** 0.5 / (gaps.std(axis=1) + 1e-9))
    return leads
