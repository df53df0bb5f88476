"""How likely the assumed players were to make the moves that were made, had they held some cards.

`misfits` always leaves room for a slip, so that no move rules a deal out. `first_departures` leaves
none: the players move as they would in a run, and either make the very moves or do not.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from clubs_sim.cards.seats import seat_bit
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.driver import stage_job
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.memory import loaded_like, memory_at
from clubs_sim.engine.routines import Routine
from clubs_sim.hidden_cards.evidence import Evidence, Replay, Turn
from clubs_sim.model.arrays import Ints
from clubs_sim.model.game import Game
from clubs_sim.model.layout import LANES
from clubs_sim.model.phase import Phase
from clubs_sim.model.state import OVER
from clubs_sim.players.network_stage import (
    LINE,
    LOGIT,
    MOVE,
    NETWORK_WORDS,
    SHARPNESS,
    listener_kinds,
)
from clubs_sim.players.trained import heard_by
from clubs_sim.players.weights import OUTPUT_BITS, UNIT_BITS
from clubs_sim.stats.intervals import Doubles

FITS = -1

# A trained player is taken to be careless now and then, and to tell its moves apart less sharply.
_CARELESS, _BLUR, _LEAST = 0.05, 4, 1e-5
# Or the person in its seat is a stranger to its ways: always careless, and often just whimsical.
_STRANGER, _WHIMSICAL = 0.1, 0.3
# The chances of a move that the network does not even weigh, from the player and from a stranger.
_UNLISTED = 1e-3, 0.08
# Any other player says only which move it makes. Each step away from that has these odds.
_SLIP = 0.02

_STEP_BITS, _STEPS = 4, 1024  # the odds of moves are looked up by sixteenths of their logarithm
_ODDS = np.exp(-np.arange(_STEPS) / 2**_STEP_BITS)
_CARELESS_ODDS = _ODDS ** (1 / _BLUR)


def first_departures(engine: Engine, hands: Batch, evidence: Sequence[Evidence]) -> Ints:
    """For each guess at one position, the first move that its player does not make, or FITS.

    Moves are counted from 0, and on from one line to the next.
    """
    departures, earlier, twins = np.full(hands.size, FITS), 0, engine.game.deck.twins
    replays = _replays(engine, hands, np.zeros(hands.size, np.int64), evidence)
    for line, replay in zip(evidence, replays, strict=True):
        for phase, numbers, made, telling in replay:
            engine.ask(replay.hands, phase)
            chosen = replay.hands["move"]
            if twins and phase.shows_cards:
                chosen, made = twins.alike(chosen), twins.alike(made)
            is_out = telling & (chosen != made)
            lost = replay.guesses[is_out]
            first = departures[lost]
            departures[lost] = np.where(first == FITS, earlier + numbers[is_out], first)
            replay.keep(np.flatnonzero(~is_out & (replay.hands["phase"] != OVER)))
        earlier += line.moves.shape[1] - 1
    return departures


def misfits(engine: Engine, hands: Batch, which: Ints, evidence: Sequence[Evidence]) -> Doubles:
    """[hand, seat]: the negative log-likelihood of the seat's moves."""
    found = np.zeros((engine.rules.players, 2, hands.size))
    for replay in _replays(engine, hands, which, evidence):
        for turn in replay:
            seats = replay.hands["seat"] * turn.telling
            for seat in (np.flatnonzero(np.bincount(seats)[1:]) + 1).tolist():
                found[seat - 1] += (seats == seat) * _misfit(engine, replay.hands, seat, turn)
    usual, stranger = -found.T.swapaxes(0, 1)
    return np.asarray(-np.logaddexp(usual + np.log1p(-_STRANGER), stranger + np.log(_STRANGER)))


def _replays(
    engine: Engine, hands: Batch, which: Ints, evidence: Sequence[Evidence]
) -> Iterator[Replay]:
    for line in evidence:
        fresh = hands if line is evidence[-1] else hands.take(np.arange(hands.size))
        yield Replay(engine, fresh, which, line)


def _misfit(engine: Engine, hands: Batch, seat: int, turn: Turn) -> Doubles:
    phase, inference = turn.phase, engine.game.inference
    if engine.policy_of(seat, phase).network is not None:
        return -np.log(move_chances(engine, hands, seat, phase, turn.made))
    engine.ask(hands, phase)
    if phase.shows_cards:
        moves, places = np.unique([hands["move"], turn.made], return_inverse=True)
        classes = np.array([inference.move_class(phase.flag, move) for move in moves.tolist()])
        steps = np.not_equal(*classes[places.reshape(2, -1)])
    else:
        steps = inference.distance(phase, turn.made, hands["move"])
    return np.asarray(steps * -np.log(_SLIP))


def move_chances(engine: Engine, hands: Batch, seat: int, phase: Phase, made: Ints) -> Doubles:
    """[the player or a stranger, hand], from a network's logits. A forced move has 1."""
    game, policy = engine.game, engine.policy_of(seat, phase)
    chances = np.ones((hands.size, 2))
    where = hands.address, game.layout.block_bytes, chances.ctypes.data, made.ctypes.data
    network = heard_by(listener_of(game), policy, [phase.flag, *where])
    if engine.summon(hands, phase, seat_bit(seat)):
        stage_job(hands, policy.function, network.ctypes.data).do()
    return chances.T


@cache
def listener_of(game: Game) -> Routine:
    return Routine(_listening(game.inference.move_class), (int, *listener_kinds(game.layout)[1:]))


def _listening(move_class: Callable[[int, int], int]) -> Callable[..., int]:
    def listen(
        block: int, lane: int, network: Ints, lines: Ints, listed: int, picked: int, _table: int
    ) -> int:
        phase, first_block, block_bytes, address, made_at = loaded_like(
            (0, 0, 0, 0, 0), network, NETWORK_WORDS, 1
        )
        hand = (block - first_block) // block_bytes * LANES + lane
        heard, best = move_class(phase, memory_at(made_at, np.int64)[hand]), lines[LOGIT]
        for line in range(LINE, LINE * listed, LINE):
            best = max(best, lines[line + LOGIT])
        odds = careless = whim = all_odds = all_careless = 0.0
        for line in range(0, LINE * listed, LINE):
            behind = (best - lines[line + LOGIT]) * network[SHARPNESS]
            step = min(behind >> UNIT_BITS + OUTPUT_BITS - _STEP_BITS, _STEPS - 1)
            is_heard = move_class(phase, lines[line + MOVE]) == heard
            odds, all_odds = odds + is_heard * _ODDS[step], all_odds + _ODDS[step]
            careless += is_heard * _CARELESS_ODDS[step]
            all_careless, whim = all_careless + _CARELESS_ODDS[step], whim + is_heard
        odds, careless, whim = odds / all_odds, careless / all_careless, whim / listed
        usual = odds + _CARELESS * (careless - odds) + _LEAST
        stranger = careless + _WHIMSICAL * (whim - careless) + _LEAST
        chances = memory_at(address, np.float64)
        chances[2 * hand], chances[2 * hand + 1] = (usual, stranger) if whim else _UNLISTED
        return picked

    return listen
