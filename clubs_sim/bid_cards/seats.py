"""The seat of a bid card's holder, with its opponents, score pad and objective."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from clubs_sim.engine.batch import Batch
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.stopping import interruptible
from clubs_sim.jobs.chunks import Workers
from clubs_sim.matches.win_chances import WinChances, win_chances
from clubs_sim.model.arrays import Ints
from clubs_sim.model.bid_card import Played
from clubs_sim.model.chance import Purpose, seeded
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player, with_seat
from clubs_sim.model.state import OVER, UNDECIDED, HandState
from clubs_sim.players.rollouts import play_out
from clubs_sim.players.scalar import ScalarPlayer
from clubs_sim.simulation.games import random_pads

RARE = 0.05
_PILOT_HANDS, _MOST_DEALS_A_TURN = 2048, 16


@dataclass(frozen=True)
class CardSeat:
    engine: Engine  # with `strong` in this seat, since that is how a table's cards are played
    number: int
    seed: int
    totals: Sequence[int]  # empty for the first hand of a game
    chances: WinChances
    point: float = 0  # about what one is worth in chance of winning; 0 to play for points
    timid: bool = False  # whether to reach the row with nothing to beat by taking bids for passes
    pads: Ints | None = None  # totals to take in turn, in place of `totals`
    round: int = 1  # of the calls, in a game that has two
    deals_a_turn: int = 1  # about how many it takes to get one in which the seat speaks

    def state(self, purpose: Purpose) -> HandState:
        state = seeded(self.engine.game.fresh_state(self.engine.rules), self.seed, purpose)
        state.in_game, state.totals[1 : len(self.totals) + 1] = int(bool(self.totals)), self.totals
        return state

    def dealer(self, purpose: Purpose) -> Dealer:
        return Dealer(self.engine.game, self.engine.rules, self.state(purpose))

    def among(self, others: Player) -> "CardSeat":
        """The same for one hand with other opponents. The rest of the game is valued as before."""
        game, rules = self.engine.game, self.engine.rules
        own = self.engine.players[self.number - 1]
        players = with_seat([others] * rules.players, self.number, own)
        return replace(self, engine=Engine(game, rules, players))._with_timidity()

    def in_context(self, context: int) -> "CardSeat":
        """The same on score pads of all kinds that the pocket card takes for this context."""
        game, rules = self.engine.game, self.engine.rules
        rng = np.random.default_rng([self.seed, self.number])
        pads = random_pads(game, rules, _PILOT_HANDS, rng)
        fitting = [p for p in game.totals_at(rules, pads).tolist() if self.context_of(p) == context]
        return replace(self, pads=np.array(fitting) if fitting else None)

    def in_round(self, number: int) -> "CardSeat":
        seat = replace(self, round=number)
        turns = len(seat.to_bid(self.dealer(Purpose.PILOT).deal(0, _PILOT_HANDS)))
        return replace(seat, deals_a_turn=min(_PILOT_HANDS // (turns + 1), _MOST_DEALS_A_TURN))

    def context_of(self, totals: Sequence[int]) -> int:
        """For a pocket card whose context is by the score pad."""
        view = self.engine.game.layout.view()
        view.players, view.seat = self.engine.rules.players, self.number
        view.totals[1 : len(totals) + 1] = totals
        return self.engine.game.bid_card.pocket.context(view, np.zeros(0))

    def contexts(self, hands: Batch) -> Ints:
        """For hands at this seat's turn to bid."""
        asking = _context_engine(self.engine.game, self.engine.rules)
        asking.ask(hands, self.engine.game.phases[1])
        answers, hands["move"] = hands["move"], UNDECIDED
        return answers

    def _with_timidity(self) -> "CardSeat":
        pilot = self.dealer(Purpose.PILOT).deal(0, 4 * _PILOT_HANDS)
        lanes = self.to_bid(pilot)
        # People pass far more than a strong player does, and need that row most.
        return replace(self, timid=bool(np.mean(self.to_beat(pilot)[lanes] == 0) < RARE))

    @interruptible
    def to_bid(self, batch: Batch, timid: bool = False) -> Ints:
        """Let the seats before this one bid. Returns the lanes that have an auction."""
        engine = self.engine
        start, bidding = engine.game.phases[:2]
        if self.pads is not None:
            batch["in_game"], batch["totals"] = 1, self.pads[batch.indexes % len(self.pads)]
        engine.step(batch, start)
        for _ in range(self.number - 1 + (self.round - 1) * engine.rules.players):
            engine.ask(batch, bidding)
            if timid and (auction := engine.game.bid_card.auction):
                batch["move"] = auction.timid(engine.rules, batch["move"])
            engine.step(batch, bidding)
        return np.flatnonzero(batch["phase"] == bidding.flag)

    def to_beat(self, batch: Batch) -> Ints:
        auction = self.engine.game.bid_card.auction
        return auction.to_beat(batch) if auction else np.zeros(batch.size, np.int64)

    def at_turn(self, phase: int, first: int, hands: int) -> Batch:
        """Those of some fresh deals in which this seat gets a turn in `phase`, at that turn."""
        batch = self.dealer(Purpose.PLAY).deal(first, hands)
        found = [batch.take(np.arange(0))]
        for current in self.engine.turns(batch):
            if current.flag > phase:
                break
            if (due := (batch["phase"] == phase) & (batch["seat"] == self.number)).any():
                found.append(batch.take(np.flatnonzero(due)))
                batch["phase"] = np.where(due, OVER, batch["phase"])
            self.engine.ask(batch, current)
        return Batch.joined(found)

    def play(self, hands: Batch, lanes: Ints, moves: Mapping[int, Ints]) -> Played:
        """Finish copies of some hands, in which this seat makes the given moves."""
        batch = hands.take(lanes)
        play_out(self.engine, batch, self.number, moves)
        return self.valued(batch)

    def valued(self, hands: Batch) -> Played:
        win, points = self.chances.after(hands)[:, self.number - 1], hands["points", self.number]
        return Played(hands, win / self.point if self.point else points.astype(float), win)


@lru_cache(maxsize=4)
def _context_engine(game: Game, rules: Rules) -> Engine:
    """Its players answer with their context when they are asked for a bid."""
    asking = {"bid": game.bid_card.pocket.context}
    player = ScalarPlayer("context", asking, base=game.strong, edition="1")
    return Engine(game, rules, [player] * rules.players)


def seats_at(
    game: Game,
    rules: Rules,
    others: Sequence[Player],
    totals: Sequence[int],
    by_wins: bool,
    seed: int,
    workers: Workers,
) -> list[CardSeat]:
    seats, chances = [], win_chances(game, rules, workers)
    for number in range(1, rules.players + 1):
        engine = Engine(game, rules, with_seat(others, number, game.strong))
        seat = CardSeat(engine, number, seed, totals, chances)._with_timidity()
        pilot = seat.dealer(Purpose.PILOT).deal(0, _PILOT_HANDS)
        interruptible(engine.finish)(pilot)
        _, points, win = seat.valued(pilot)
        point = float(f"{win.std() / (points.std() + 1e-9):.2g}")
        seats.append(replace(seat, point=point if by_wins else 0))
    return seats
