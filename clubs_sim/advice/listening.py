"""How likely the assumed players were to make the moves that were made, had they held some cards.

The answer is a *surprise*: minus the logarithm of that chance. It always leaves room for a slip,
so that no move rules a deal out.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from clubs_sim.engine.batch import Batch
from clubs_sim.engine.driver import stage_job
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.memory import loaded_like, memory_at
from clubs_sim.engine.routines import Routine
from clubs_sim.engine.stopping import checkpoint
from clubs_sim.model.arrays import Ints
from clubs_sim.model.game import Game
from clubs_sim.model.layout import LANES
from clubs_sim.model.phase import Made, Phase
from clubs_sim.model.player import Policy
from clubs_sim.players.layers import Bytes, Longs
from clubs_sim.players.weights import OUTPUT_BITS, UNIT_BITS
from clubs_sim.stats.intervals import Doubles

# A trained player is taken to be careless now and then, and to tell its moves apart less sharply.
_CARELESS, _BLUR, _UNHEARD_OF = 0.05, 4, 1e-5
# Or the person in its seat is a stranger to its ways: always careless, and often just whimsical.
_STRANGER, _WHIMSICAL = 0.1, 0.3
# Any other player says only which move it makes. Each step away from that has these odds.
_SLIP = 0.02

_STEP_BITS, _STEPS = 4, 1024  # the odds of moves are looked up by sixteenths of their logarithm
_ODDS = np.exp(-np.arange(_STEPS) / 2**_STEP_BITS)
_CARELESS_ODDS = _ODDS ** (1 / _BLUR)


def surprises(engine: Engine, hands: Batch, history: Sequence[Made], seats: set[int]) -> Doubles:
    """[hand, seat]: at the moves of these seats. The hands are fresh, and get played on."""
    found, twins = np.zeros((engine.rules.players, 2, hands.size)), engine.game.deck.twins
    turns = max((n for n, made in enumerate(history, 1) if made.seat in seats), default=0)
    for made, phase in zip(history[:turns], engine.turns(hands), strict=False):
        checkpoint()
        if made.seat in seats:
            found[made.seat - 1] += _surprise(engine, hands, phase, made)
        moves = np.full(hands.size, made.move)
        hands["move"] = twins.held(hands["hand"], moves) if twins and phase.shows_cards else moves
    usual, stranger = -found.T.swapaxes(0, 1)
    return np.asarray(-np.logaddexp(usual + np.log1p(-_STRANGER), stranger + np.log(_STRANGER)))


def _surprise(engine: Engine, hands: Batch, phase: Phase, made: Made) -> Doubles:
    inference, policy = engine.game.inference, engine.policy_of(made.seat, phase)
    if policy.network is not None:
        return -np.log(_chances(engine, hands, phase, policy, made.move))
    engine.ask(hands, phase)
    if phase.shows_cards:
        moves, places = np.unique(hands["move"], return_inverse=True)
        gists = np.array([inference.gist(phase.flag, move) for move in moves.tolist()])
        steps = (gists != inference.gist(phase.flag, made.move))[places]
    else:
        steps = inference.surprise(phase, np.full(hands.size, made.move), hands["move"])
    return np.asarray(steps * -np.log(_SLIP))


def _chances(engine: Engine, hands: Batch, phase: Phase, policy: Policy, move: int) -> Doubles:
    """[the player or a stranger, hand], from a network's ratings. Without a choice it is 1."""
    assert policy.network is not None
    chances, game = np.ones((len(hands.words) * LANES, 2)), engine.game
    heard = phase.flag, game.inference.gist(phase.flag, move)
    where = hands.address, game.layout.block_bytes, chances.ctypes.data
    network = np.array([*policy.network[:2], listener_of(game).address, *heard, *where])
    if engine.summon(hands, phase):
        stage_job(hands, policy.function, policy.first, network.ctypes.data).do()
    return chances[: hands.size].T


@cache
def listener_of(game: Game) -> Routine:
    word = np.uint32 if game.layout.word_bits == 32 else np.int64
    kinds = int, np.int64, np.uint8, np.uint8, word, np.int32, int
    return Routine(_listening(game.inference.gist), kinds)


def _listening(gist: Callable[[int, int], int]) -> Callable[..., int]:
    def listen(
        block: int,
        network: Ints,
        lanes: Bytes,
        owners: Bytes,
        moves: Ints,
        ratings: Longs,
        listed: int,
    ) -> int:
        """Called by `rating.chooser` with a run of rated moves."""
        phase, heard, first_block, block_bytes, address = loaded_like(
            (0, 0, 0, 0, 0), network, 3, 1
        )
        chances, stop = memory_at(address, np.float64), 0
        first_lane = (block - first_block) // block_bytes * LANES
        while stop < listed:
            start, best = stop, ratings[stop]
            while stop < listed and owners[stop] == owners[start]:
                best, stop = max(best, ratings[stop]), stop + 1
            odds = careless = whim = all_odds = all_careless = 0.0
            for place in range(start, stop):
                behind = (best - ratings[place]) * network[1]
                step = min(behind >> UNIT_BITS + OUTPUT_BITS - _STEP_BITS, _STEPS - 1)
                is_heard = gist(phase, moves[place]) == heard
                odds, all_odds = odds + is_heard * _ODDS[step], all_odds + _ODDS[step]
                careless += is_heard * _CARELESS_ODDS[step]
                all_careless, whim = all_careless + _CARELESS_ODDS[step], whim + is_heard
            odds, careless, whim = odds / all_odds, careless / all_careless, whim / (stop - start)
            place = 2 * (first_lane + lanes[owners[start]])
            chances[place] = odds + _CARELESS * (careless - odds) + _UNHEARD_OF
            chances[place + 1] = careless + _WHIMSICAL * (whim - careless) + _UNHEARD_OF
        return 0

    return listen
