"""Many games side by side, each waiting for the user. One that ends is followed by another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from clubs_sim.cards.bits import narrow
from clubs_sim.cards.seats import has_seat
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.pausing import FOR_CALLER, callers_policy, resume
from clubs_sim.engine.routines import block_routine
from clubs_sim.model.arrays import Ints
from clubs_sim.model.blocks import Block, only_if
from clubs_sim.model.game import Game
from clubs_sim.model.layout import Layout, whole_strips
from clubs_sim.model.options import Rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Player, Policy
from clubs_sim.model.state import ASKED, OVER, UNDECIDED, HandState
from clubs_sim.players.encoder import Encoder, encoder_of
from clubs_sim.players.step import Step
from clubs_sim.simulation.games import deal_round, seating


class _User(Player):
    name = "you"

    @property
    def version(self) -> str:
        return ""

    def policy(self, layout: Layout, rules: Rules, phase: Phase) -> Policy:
        return callers_policy(layout)


class Standing(NamedTuple):
    """Where the games stand. It is never changed, so a step that fails leaves all as it was."""

    hands: Batch
    games: Ints  # how many came before, in each row
    progress: Ints  # [row, player]: its own points so far
    finished: Batch | None = None  # the last hands of the games just ended, with the final totals


@dataclass(frozen=True)
class EndlessGames:
    engine: Engine
    dealer: Dealer
    size: int
    max_hands: int

    def begin(self, games: Ints) -> tuple[Standing, Step]:
        progress = np.zeros((self.size, self.engine.rules.players), np.int64)
        hands = self._dealt(np.arange(self.size), games, np.zeros_like(games), progress)
        return Standing(hands, games, progress), self._encoder.step(hands)

    def advance(self, standing: Standing, moves: Ints) -> tuple[Standing, Step]:
        game, rules = self.engine.game, self.engine.rules
        hands = self._played_on(standing.hands, moves)
        over = np.flatnonzero(hands["phase"] == OVER)
        if not len(over):
            return Standing(hands, standing.games, standing.progress), self._encoder.step(hands)

        ended = hands.take(over)
        self.engine.score(ended)
        seats = np.arange(len(over))[:, None], np.argsort(ended["player_at"], axis=1)
        so_far = standing.progress[over] + game.scoring.sign * ended["score"][seats]
        won, numbers = game.winners(rules, so_far), ended["round"] + 1
        game_over = won.any(axis=1) | (numbers == self.max_hands)
        so_far[game_over] = numbers[game_over] = 0

        games, progress = standing.games.copy(), standing.progress.copy()
        games[over] += game_over
        progress[over] = so_far
        hands.put(over, self._dealt(over, games[over], numbers, so_far))
        step = self._encoder.step(hands)
        step.hand_over[over], step.points[over] = True, ended["points"][seats]
        step.game_over[over], step.won[over] = game_over, won
        if not game_over.any():
            return Standing(hands, games, progress), step

        finished, rows = ended.take(np.flatnonzero(game_over)), over[game_over]
        finished["totals"] = finished["totals"] + ended["score"][game_over]
        finals = rows, self._encoder.seen_by(finished, standing.hands.movers[rows])
        return Standing(hands, games, progress, finished), replace(step, _finals=finals)

    @property
    def _encoder(self) -> Encoder:
        return encoder_of(self.engine.game, self.engine.rules.players)

    def _played_on(self, waiting: Batch, moves: Ints) -> Batch:
        # Hands in one phase go side by side, because a stage costs as much for one as for a strip.
        order = np.argsort(waiting["phase"].astype(np.uint16), kind="stable")
        hands = waiting.take(order)
        hands["move"] = moves[order]
        self.engine.play_on(hands)
        resume(hands, FOR_CALLER)
        places = np.empty_like(order)
        places[order] = np.arange(len(order))
        return hands.take(places)

    def _dealt(self, rows: Ints, games: Ints, numbers: Ints, progress: Ints) -> Batch:
        """Hand `numbers` of these games, played up to the user's first move."""
        engine = self.engine
        # Against opponents, the user begins each game one seat further on.
        shifts = rows + games if len(set(engine.players)) > 1 else np.zeros_like(rows)
        seats = seating(engine.rules.players, shifts - numbers)
        hands = deal_round(engine, self.dealer, games * self.size + rows, numbers, seats, progress)
        engine.play_on(hands, _first_summon(hands.layout))
        resume(hands, FOR_CALLER)
        assert hands["phase"].all(), "every seat has a turn in every hand"
        return hands


def users_engine(game: Game, rules: Rules, opponents: Sequence[Player]) -> Engine:
    """The user is player 1, or without opponents every player."""
    user = _User()
    return Engine(game, rules, [user, *opponents] if opponents else [user] * rules.players)


@cache
def _first_summon(layout: Layout) -> int:
    return block_routine(_summon_even_if_forced, layout).address


def _summon_even_if_forced(block: Block[HandState], lanes: int, flag: int, players: int) -> int:
    """As `stages.summon`, but player 1 is also asked for a forced move.

    So the user moves in every hand, and no step can end two of them.
    """
    anyone = False
    for lane in range(whole_strips(lanes)):
        state = block[lane]
        player = state.player_at[state.seat]
        is_due = (state.phase == flag) & has_seat(narrow(players), player)
        asked = is_due & ((state.move == UNDECIDED) | (player == 1))
        only_if(state, asked).move = ASKED
        anyone |= asked
    return anyone
