"""`search`: plays as its base does, unless rollouts on guessed cards show a better move."""

from dataclasses import dataclass

import numpy as np

from clubs_sim.advice.lookahead import leads, rebuilt, values_of
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.model.arrays import Ints
from clubs_sim.model.game import Game
from clubs_sim.model.layout import Layout
from clubs_sim.model.options import Rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Player, Policy, digest
from clubs_sim.model.state import HandState
from clubs_sim.players.callback import python_policy

_PROMISING, _CONVINCING = 0.6, 1.3  # standard errors ahead of the base's move, at each look
_SECOND_LOOK = 6  # times as many samples as the first


@dataclass(frozen=True, eq=False)
class SearchPlayer(Player):
    name: str
    game: Game
    base: Player  # also what it takes every seat to be
    effort: float = 1.0

    @property
    def version(self) -> str:
        return digest("search 1", self.base.version, self.effort)

    def policy(self, layout: Layout, rules: Rules, phase: Phase) -> Policy:
        engine = Engine(self.game, rules, [self.base] * rules.players)

        def decide(hands: Batch) -> Ints:
            states = [rebuilt(hands.state(lane)) for lane in range(hands.size)]
            return best_moves(engine, phase, states, self.effort)

        return python_policy(layout, decide)


def built_in_players(game: Game) -> dict[str, Player]:
    """The game's own, and `search`."""
    return {**game.players, "search": SearchPlayer("search", game, game.players["strong"])}


def best_moves(engine: Engine, phase: Phase, states: list[HandState], effort: float) -> Ints:
    """Look briefly at every candidate, then again, on fresh guesses, at the most promising."""
    choices = engine.game.advice
    usual = Batch.of_each(engine.game.layout, states)
    engine.ask(usual, phase)
    moves = usual["move"]
    options = [
        [move, *(other for other in choices.search_moves(phase, state, move) if other != move)]
        for state, move in zip(states, moves.tolist(), strict=True)
    ]
    samples = int(effort * choices.search_samples(phase))
    numbers = [n for n in range(len(states)) if len(options[n]) > 1 and samples]
    for look, (scale, bar) in enumerate(((1, _PROMISING), (_SECOND_LOOK, _CONVINCING))):
        if not numbers:
            break
        chosen = [(states[n], options[n], scale * samples) for n in numbers]
        ahead = map(leads, values_of(engine, phase, chosen, look, choices.guesses_per_sample))
        numbers_ahead = []
        for number, lead in zip(numbers, ahead, strict=True):
            if lead.max() > bar:
                rivals = [n for n in np.argsort(-lead, kind="stable")[:2] if lead[n] > bar]
                options[number] = [options[number][n] for n in (0, *rivals)]
                numbers_ahead.append(number)
        numbers = numbers_ahead
    moves[numbers] = [options[number][1] for number in numbers]
    return moves
