"""Bid tables from their rows: the card, by kinds of hand, and the full table, hand by hand."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clubs_sim.bid_tables.rows import SUMS, Rows, RowTask, to_turn
from clubs_sim.engine.batch import Ints, batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.model.chance import Purpose
from clubs_sim.runs.chunks import Workers
from clubs_sim.stats.intervals import bounded_mean, share

Progress = Callable[[int, int], None]

FEW_SAMPLES = 100
_RARE = 0.01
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
        unopposed = np.mean(game.part("bid_card").to_beat(pilot)[lanes] == 0)
        seats.append(_Seat(Engine(game, rules, players), bool(unopposed < _RARE)))
    return seats


def _figures(engine: Engine, rows: Rows, with_gain: bool) -> dict[str, Any]:
    card, (low, high) = engine.game.part("bid_card"), engine.game.points_range(engine.rules)
    sums = dict(zip(SUMS, rows.sums.T, strict=True))
    n = sums["samples"]
    figures = share(sums["made"], sums["has_bid"]).columns("p_made")
    figures |= bounded_mean(n, sums["total"], sums["squares"], (low, high)).columns("points")
    if with_gain:
        gain = bounded_mean(n, sums["gain"], sums["gain_squares"], (low - high, high - low))
        figures |= gain.times(rows.choice != 0).columns("gain")
        figures |= share(sums[card.ALSO[1]], n).columns(card.ALSO[0])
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
        rules, card = self.engine.rules, self.engine.game.part("bid_card")
        parts, opening = [], -1
        for seat, (engine, timid) in enumerate(self.seats, 1):
            kinds = card.kinds(rules, seat)
            if not kinds["share"][kind]:
                continue
            # Common hands get more samples, but far from in proportion: rare ones need them too.
            weights = kinds["share"].to_numpy() ** 0.25
            quota = np.array(
                [
                    max(
                        2,
                        round(
                            self.hands * weights[kind] / weights.sum() / card.COST / rules.players
                        ),
                    )
                ]
            )
            allowed = card.allowed(rules, seat)
            task = RowTask(
                engine,
                self.seed,
                kind * rules.players + seat,
                seat,
                timid,
                partial(card.draw, rules, seat, kind),
                deals=card.deals_for(quota, seat),
                quota=quota,
                allowed=allowed,
                expected=card.expected(allowed, opening, seat == rules.players),
            )
            rows = task.run()
            opening = int(rows.choice[0]) if seat == 1 else opening
            columns = {"seat": seat, **card.contexts(), **kinds.iloc[[kind]].to_dict("records")[0]}
            columns |= {"bid": card.labels(rows.choice), "bolder_bid": card.labels(rows.bolder)}
            parts.append(
                pd.DataFrame(columns | _figures(self.engine, rows, True))[allowed.any(axis=1)]
            )
        return pd.DataFrame(pd.concat(parts))


def bid_card(
    engine: Engine, seed: int, hands: int, workers: Workers, progress: Progress
) -> pd.DataFrame:
    card = engine.game.part("bid_card")
    count, parts = len(card.kinds(engine.rules, 1)), []
    for part in workers.map(
        _CardWork(engine, _seats(engine, seed), seed, hands), batches(0, count, 1)
    ):
        parts.append(part)
        progress(len(parts), count)
    return pd.concat(parts).sort_values(card.KEYS, ignore_index=True)


def _own_hand(hands: Ints, kinds: Ints, _chance: np.random.Generator) -> Ints:
    return hands[kinds]


@dataclass(frozen=True)
class _FullWork:
    engine: Engine
    seats: list[_Seat]
    seed: int
    hands: int
    card_bids: Any  # what the card says, which is where each hand's search starts

    def __call__(self, first: int, count: int) -> pd.DataFrame:
        rules, full = self.engine.rules, self.engine.game.part("full_table")
        card, every_hand = self.engine.game.part("bid_card"), full.folded_hands(rules)
        hands, parts = every_hand[first : first + count], []
        quota = np.full(
            count, max(2, round(self.hands / len(every_hand) / rules.players / full.COST))
        )
        for seat, (engine, timid) in enumerate(self.seats, 1):
            allowed, expected = full.shortlist(rules, seat, hands, self.card_bids)
            number = _FIRST_FULL_TASK + first // _HANDS_PER_TASK * rules.players + seat
            draw, deals = partial(_own_hand, hands), card.deals_for(quota, seat)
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
    full = engine.game.part("full_table")
    work = _FullWork(
        engine,
        _seats(engine, seed),
        seed,
        hands,
        engine.game.part("bid_card").as_params(engine.rules, card),
    )
    count, parts = len(full.folded_hands(engine.rules)), []
    for part in workers.map(work, batches(0, count, _HANDS_PER_TASK)):
        parts.append(part)
        progress(min(len(parts) * _HANDS_PER_TASK, count), count)
    table: pd.DataFrame = full.finished(pd.concat(parts, ignore_index=True))
    return table
