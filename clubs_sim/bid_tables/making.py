"""Bid tables from their rows: the card, by kinds of hand, and the full table, hand by hand."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from clubs_sim.bid_tables.rows import SUMS, Rows, RowTask, to_beat, to_turn
from clubs_sim.display.page import rows_of
from clubs_sim.engine.batch import batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.model.arrays import Columns, Ints, Params
from clubs_sim.model.bid_card import BidCard
from clubs_sim.model.chance import Purpose
from clubs_sim.runs.chunks import Workers
from clubs_sim.runs.progress import Progress
from clubs_sim.stats.intervals import bounded_mean, share

FEW_SAMPLES = 100
_RARE = 0.05
_HANDS_PER_TASK = 96
_FIRST_FULL_TASK = 10_000  # apart from the card's deals


class _Seat(NamedTuple):
    engine: Engine  # with `strong` in this seat, since that is how a table's cards are played
    timid: bool


def _seats(engine: Engine, seed: int) -> list[_Seat]:
    game, rules, seats = engine.game, engine.rules, []
    for seat in range(1, rules.players + 1):
        players = [
            game.players["strong"] if n == seat else p for n, p in enumerate(engine.players, 1)
        ]
        pilot = Dealer.fresh(game, rules, seed, Purpose.PILOT).deal(0, 8192)
        lanes = to_turn(engine, pilot, seat)
        # People pass far more than a strong player does, and need that row most.
        unopposed = np.mean(to_beat(game, pilot)[lanes] == 0)
        seats.append(_Seat(Engine(game, rules, players), bool(unopposed < _RARE)))
    return seats


def _deals_for(card: BidCard, quota: Ints, seat: int) -> Ints:
    return card.auction.deals_for(quota, seat) if card.auction else quota


def _figures(engine: Engine, rows: Rows, with_gain: bool) -> Columns:
    card, (low, high) = engine.game.bid_card, engine.game.scoring.points_range(engine.rules)
    sums = dict(zip(SUMS, rows.sums.T, strict=True))
    n = sums["samples"]
    figures = share(sums["made"], sums["has_bid"]).columns("p_made")
    figures |= bounded_mean(n, sums["total"], sums["squares"], (low, high)).columns("points")
    if with_gain:
        gain = bounded_mean(n, sums["gain"], sums["gain_squares"], (low - high, high - low))
        figures |= gain.times(rows.choice != 0).columns("gain")
        figures |= share(sums["extra"], n).columns(card.extra_chance)
    return figures | {
        "samples": n.astype(np.int64),
        "close": rows.close,
        "few_samples": n < FEW_SAMPLES,
    }


@dataclass(frozen=True)
class _CardWork:
    engine: Engine
    seats: list[_Seat]
    seed: int
    hands: int

    def __call__(self, kind: int, _count: int) -> pd.DataFrame:
        """Every row of one kind of hand."""
        rules, card = self.engine.rules, self.engine.game.bid_card
        auction, parts, opening = card.auction, [], -1
        for seat, (engine, timid) in enumerate(self.seats, 1):
            kinds = card.kinds(rules, seat)
            if not kinds["share"][kind]:
                continue
            # Common hands get more samples, but far from in proportion: rare ones need them too.
            weights = kinds["share"].to_numpy() ** 0.25
            wanted = self.hands * weights[kind] / weights.sum() / card.effort.cost / rules.players
            quota = np.array([max(2, round(wanted))])
            allowed, is_dealer = card.allowed(rules, seat), seat == rules.players
            task = RowTask(
                engine,
                self.seed,
                kind * rules.players + seat,
                seat,
                timid,
                partial(card.draw, rules, seat, kind),
                deals=_deals_for(card, quota, seat),
                quota=quota,
                allowed=allowed,
                expected=auction.expected(allowed, opening, is_dealer)
                if auction
                else np.array([-1]),
            )
            rows = task.run()
            opening = int(rows.choice[0]) if seat == 1 else opening
            beaten = {"to_beat": np.arange(auction.levels)} if auction else {}
            columns = {"seat": seat, **beaten, **rows_of(kinds)[kind]}
            columns |= {"bid": card.labels(rows.choice), "bolder_bid": card.labels(rows.bolder)}
            parts.append(
                pd.DataFrame(columns | _figures(self.engine, rows, True))[allowed.any(axis=1)]
            )
        return pd.DataFrame(pd.concat(parts))


def bid_card(
    engine: Engine, seed: int, hands: int, workers: Workers, progress: Progress
) -> pd.DataFrame:
    card = engine.game.bid_card
    count, parts = len(card.kinds(engine.rules, 1)), []
    for part in workers.map(
        _CardWork(engine, _seats(engine, seed), seed, hands), batches(0, count, 1)
    ):
        parts.append(part)
        progress(len(parts), count)
    return pd.concat(parts).sort_values(card.keys, ignore_index=True)


def _own_hand(hands: Ints, kinds: Ints, _chance: np.random.Generator) -> Ints:
    return hands[kinds]


@dataclass(frozen=True)
class _FullWork:
    engine: Engine
    seats: list[_Seat]
    seed: int
    hands: int
    card_bids: Params  # what the card says, which is where each hand's search starts

    def __call__(self, first: int, count: int) -> pd.DataFrame:
        rules, card = self.engine.rules, self.engine.game.bid_card
        assert card.full is not None
        full, every_hand = card.full, card.full.hands(rules)
        hands, parts = every_hand[first : first + count], []
        quota = np.full(
            count, max(2, round(self.hands / len(every_hand) / rules.players / full.effort.cost))
        )
        for seat, (engine, timid) in enumerate(self.seats, 1):
            allowed, expected = full.shortlist(rules, seat, hands, self.card_bids)
            number = _FIRST_FULL_TASK + first // _HANDS_PER_TASK * rules.players + seat
            draw, deals = partial(_own_hand, hands), _deals_for(card, quota, seat)
            rows = RowTask(
                engine, self.seed, number, seat, timid, draw, deals, quota, allowed, expected, False
            ).run()
            figures = {
                n: c.astype(np.float32) if c.dtype == float else c
                for n, c in _figures(self.engine, rows, False).items()
            }
            parts.append(
                pd.DataFrame(full.labels(seat, hands, rows.choice) | figures)[allowed.any(axis=1)]
            )
        return pd.DataFrame(pd.concat(parts))


def full_table(
    engine: Engine, seed: int, hands: int, card: pd.DataFrame, workers: Workers, progress: Progress
) -> pd.DataFrame:
    full = engine.game.bid_card.full
    assert full is not None
    work = _FullWork(
        engine,
        _seats(engine, seed),
        seed,
        hands,
        engine.game.bid_card.as_params(engine.rules, card, "bid"),
    )
    count, parts = len(full.hands(engine.rules)), []
    for part in workers.map(work, batches(0, count, _HANDS_PER_TASK)):
        parts.append(part)
        progress(min(len(parts) * _HANDS_PER_TASK, count), count)
    return full.finished(pd.concat(parts, ignore_index=True))
