"""The rows of a bid table: for some kinds of hand in one seat, play out each bid and pick the best.

The seat's hand is drawn from its kind, the other cards are dealt at random, and the earlier seats
bid as they like. Whatever bid they leave to beat decides the row that the deal counts for, so each
row sees just the hidden cards that go with its auction.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clubs_sim.advice.rollouts import play_out
from clubs_sim.cards.sets import deck_of
from clubs_sim.engine.batch import BATCH_HANDS, Batch, batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.stopping import interruptible
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.bid_card import BidCard
from clubs_sim.model.chance import Purpose, seeded
from clubs_sim.model.game import Game
from clubs_sim.stats.intervals import Doubles, Z

SUMS = ("samples", "total", "squares", "gain", "gain_squares", "has_bid", "made", "extra")

_LOOKS = (0.06, 0.2, 0.5, 1.0)  # the shares of a row's samples after which candidates are dropped
_FIRST_LOOK = 24
_SURE = 2.2  # standard errors by which a candidate must trail to be dropped
_DOUBT = 0.8  # and by which it must lead to replace the expected choice
_DEALS_PER_TASK = 1 << 26


class Rows(NamedTuple):
    """Arrays over [kind of hand * bids to beat]."""

    choice: Ints
    bolder: Ints  # the riskiest candidate that costs little
    close: Flags
    sums: Doubles  # [row, SUMS], from a sample that had no part in the choice


@dataclass(frozen=True)
class RowTask:
    engine: Engine
    seed: int
    number: int  # gives the task its own deals
    seat: int
    timid: bool  # whether to reach the row with nothing to beat by taking lowest bids for passes
    draw: Callable[[Ints, np.random.Generator], Ints]  # a hand of each given kind
    deals: Ints  # [kind]: how many to try at each stage
    quota: Ints  # [kind]: how many of them one row may use
    allowed: Flags  # [row, candidate]; candidate 0 is the baseline
    expected: Ints  # [row]: the choice to fall back on, or -1
    with_baseline: bool = True

    @property
    def _card(self) -> BidCard:
        return self.engine.game.bid_card

    def run(self) -> Rows:
        choice, bolder, close = self._choose()
        hands, rows, _ = self._positions(Purpose.REPORT, self.allowed.sum(axis=1) > 0)
        points, *flags = self._play(hands, np.arange(hands.size), choice[rows])
        gain = np.zeros_like(points)
        if self.with_baseline:
            other = np.flatnonzero(((choice != 0) & self.allowed[:, 0])[rows])
            gain[other] = points[other] - self._play(hands, other, 0 * other)[0]
        columns = np.ones_like(points), points, points**2, gain, gain**2, *flags
        sums = np.array([np.bincount(rows, column, len(choice)) for column in columns], float).T
        return Rows(choice, bolder, close, sums)

    def _positions(self, purpose: Purpose, wanted: Flags) -> tuple[Batch, Ints, Ints]:
        """Hands at the seat's turn to bid; each one's row; and its place within that row."""
        contexts = len(wanted) // len(self.deals)
        room = (self.quota.repeat(contexts) * wanted).reshape(-1, contexts)
        borrowed = (np.arange(contexts) == 0) & self.timid
        parts = [
            *self._deal_for(room * ~borrowed, purpose, False),
            *self._deal_for(room * borrowed, purpose, True),
        ]
        rows = np.concatenate([rows for _, rows in parts])
        return Batch.joined([hands for hands, _ in parts]), rows, _places_among_equals(rows)

    def _deal_for(self, room: Ints, purpose: Purpose, timid: bool) -> Iterator[tuple[Batch, Ints]]:
        """Hands and their rows, until `room[kind, bid to beat]` is filled or the deals run out."""
        game, rules, seat = self.engine.game, self.engine.rules, self.seat
        state = seeded(game.fresh_state(rules), self.seed, purpose)
        state.dealt[seat] = deck_of(game.deck.piles(rules)[seat - 1].size)
        dealer, number, left = Dealer(game, rules, state), 2 * self.number + timid, room.flatten()
        kinds = np.repeat(np.arange(len(room)), self.deals * (room.sum(axis=1) > 0) // (1 + timid))
        hands = self.draw(kinds, np.random.default_rng([self.seed, int(purpose), number]))
        yield dealer.undealt(0, 0), kinds[:0]
        for first, size in batches(0, len(kinds)):
            batch = dealer.undealt(number * _DEALS_PER_TASK + first, size)
            batch["dealt", seat] = hands[first : first + size]
            lanes = to_turn(self.engine, dealer.deal_into(batch), seat, timid)
            rows = kinds[first + lanes] * room.shape[1] + to_beat(game, batch)[lanes]
            kept = _places_among_equals(rows) < left[rows]
            left -= np.bincount(rows, minlength=len(left))
            yield batch.take(lanes[kept]), rows[kept]

    def _play(self, hands: Batch, lanes: Ints, candidates: Ints) -> Doubles:
        """[measure, lane]: the points, and then the flags of SUMS."""
        measures = np.zeros((4, len(lanes)))
        for first, size in batches(0, len(lanes), BATCH_HANDS):
            part = slice(first, first + size)
            batch = hands.take(lanes[part])
            moves = self._card.moves(batch["dealt", self.seat], candidates[part])
            play_out(self.engine, batch, self.seat, moves)
            measures[:, part] = batch["points", self.seat], *self._card.outcome(batch, self.seat)
        return measures

    def _choose(self) -> tuple[Ints, Ints, Flags]:
        running, count = self.allowed.copy(), len(self.allowed)
        hands, rows, places = self._positions(Purpose.CHOOSE, running.sum(axis=1) > 1)
        sizes, everyone = np.bincount(rows, minlength=count), np.arange(count)
        values = np.zeros((running.shape[1], hands.size))
        played = np.zeros(hands.size, bool)
        means, spreads = np.full(running.shape, -np.inf), np.zeros(running.shape)
        best, errors = running.argmax(axis=1), np.zeros(running.shape)
        for look in _LOOKS:
            undecided = running.sum(axis=1) > 1
            due = ~played & (places < np.maximum(look * sizes, _FIRST_LOOK)[rows]) & undecided[rows]
            lanes, candidates = np.nonzero(running[rows] & due[:, None])
            values[candidates, lanes] = self._play(hands, lanes, candidates)[0]
            played |= due
            seen, of = values[:, played], rows[played]
            mean, spread, n = _moments(seen, of, count)
            updating = running & (undecided & (n > 0))[:, None]
            means[updating], spreads[updating] = mean[updating], spread[updating]
            best = np.where(n > 0, np.where(running, means, -np.inf).argmax(axis=1), best)
            gap, gap_spread, _ = _moments(seen - seen[best[of], np.arange(len(of))], of, count)
            # A few samples may all happen to agree, so their spread is never taken as nil.
            errors = (
                np.hypot(gap_spread, self._card.close * 40 / np.sqrt(n + 1)[:, None])
                / np.sqrt(n + 1e-9)[:, None]
            )
            running &= gap + _SURE * errors >= 0
        gap = np.where(running, gap, -np.inf)
        doubted = (self.expected >= 0) & ((gap + _DOUBT * errors)[everyone, self.expected] >= 0)
        choice = np.where(doubted, self.expected, best)
        rivals = running & (gap + Z * errors > -self._card.close)
        cheap = means >= (means[everyone, choice] - self._card.bold)[:, None]
        bolder = np.where(
            sizes >= _FIRST_LOOK, np.where(cheap & self.allowed, spreads, -1).argmax(axis=1), choice
        )
        return choice, bolder, rivals.sum(axis=1) > 1


@interruptible
def to_turn(engine: Engine, batch: Batch, seat: int, timid: bool = False) -> Ints:
    """Let the seats before `seat` bid. Returns the lanes that have an auction."""
    start, bidding = engine.game.phases[:2]
    engine.step(batch, start)
    for _ in range(seat - 1):
        engine.ask(batch, bidding)
        if timid and (auction := engine.game.bid_card.auction):
            batch["move"] = auction.timid(engine.rules, batch["move"])
        engine.step(batch, bidding)
    return np.flatnonzero(batch["phase"] == bidding.flag)


def to_beat(game: Game, batch: Batch) -> Ints:
    auction = game.bid_card.auction
    return auction.to_beat(batch) if auction else np.zeros(batch.size, np.int64)


def _places_among_equals(keys: Ints) -> Ints:
    order = np.argsort(keys, kind="stable")
    places = np.empty_like(order)
    places[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return places


def _moments(values: Doubles, rows: Ints, count: int) -> tuple[Doubles, Doubles, Ints]:
    """[row, candidate]: the mean and standard deviation. And each row's number of samples."""
    n = np.bincount(rows, minlength=count)
    mean, square = (
        np.array([np.bincount(rows, each, count) for each in power]).T / np.maximum(n, 1)[:, None]
        for power in (values, values**2)
    )
    return mean, np.sqrt(np.maximum(square - mean**2, 0)), n
