"""`search`: plays as `strong` does, unless playing out guessed cards shows a likelier win."""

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
from clubs_sim.players.trained import Rater
from clubs_sim.runs.chunks import Workers
from clubs_sim.runs.duels import Worth
from clubs_sim.runs.win_chances import win_chances

_PROMISING, _CONVINCING = 0.6, 1.3  # standard errors ahead of strong's move, at each look
_SECOND_LOOK = 6  # times as many samples as the first


@dataclass(frozen=True, eq=False)
class SearchPlayer(Player):
    name: str
    game: Game

    @property
    def version(self) -> str:
        return digest("search 3", _strong_of(self.game).version)

    @property
    def slowness(self) -> int:
        return 2048

    def made_for_others(self, rules: Rules) -> str:
        return _strong_of(self.game).made_for_others(rules)

    def expect(self, layout: Layout, rules: Rules, phase: Phase) -> None:
        _strong_of(self.game).expect(layout, rules, phase)

    def policy(self, layout: Layout, rules: Rules, phase: Phase) -> Policy:
        engine = Engine(self.game, rules, [_strong_of(self.game)] * rules.players)
        worth = win_chances(self.game, rules, Workers(1)).worth

        def decide(hands: Batch) -> Ints:
            states = [rebuilt(hands.state(lane)) for lane in range(hands.size)]
            return _best_moves(engine, phase, states, worth)

        return python_policy(layout, decide)


def _strong_of(game: Game) -> Rater:
    strong = game.players["strong"]
    assert isinstance(strong, Rater)
    return strong


def built_in_players(game: Game) -> dict[str, Player]:
    """The game's own, and `search`."""
    return {**game.players, "search": SearchPlayer("search", game)}


def likely_moves(engine: Engine, state: HandState, own: int) -> list[int]:
    """`own`, and the other moves that are worth playing out."""
    game = engine.game
    ranked = dict.fromkeys([own, *_strong_of(game).ranked_moves(game.layout, engine.rules, state)])
    return game.advice.search_moves(game.phase_by_flag[state.phase], state, list(ranked))


def _best_moves(engine: Engine, phase: Phase, states: list[HandState], worth: Worth) -> Ints:
    """Look briefly at every candidate, then again, on fresh guesses, at the most promising."""
    choices = engine.game.advice
    usual = Batch.of_each(engine.game.layout, states)
    engine.ask(usual, phase)
    moves = usual["move"]
    options = [
        likely_moves(engine, state, move)
        for state, move in zip(states, moves.tolist(), strict=True)
    ]
    samples = choices.search_samples(phase)
    numbers = [n for n in range(len(states)) if len(options[n]) > 1]
    for look, (scale, bar) in enumerate(((1, _PROMISING), (_SECOND_LOOK, _CONVINCING))):
        if not numbers:
            break
        chosen = [(states[n], options[n], scale * samples) for n in numbers]
        ahead = map(
            leads, values_of(engine, phase, chosen, worth, look, choices.guesses_per_sample)
        )
        numbers_ahead = []
        for number, lead in zip(numbers, ahead, strict=True):
            if lead.max() > bar:
                rivals = [n for n in np.argsort(-lead, kind="stable")[:2] if lead[n] > bar]
                options[number] = [options[number][n] for n in (0, *rivals)]
                numbers_ahead.append(number)
        numbers = numbers_ahead
    moves[numbers] = [options[number][1] for number in numbers]
    return moves
