"""The full bid table: each hand starts from the card's bid, and leaves it only on evidence."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from clubs_sim.bid_cards.making import FEW_SAMPLES, figures_of
from clubs_sim.bid_cards.rows import RowTask
from clubs_sim.bid_cards.seats import CardSeat
from clubs_sim.engine.batch import batches
from clubs_sim.jobs.chunks import Workers
from clubs_sim.jobs.progress import Progress
from clubs_sim.model.arrays import Ints, Params

_HANDS_PER_TASK = 96
_FIRST_TASK = 10_000  # apart from the card's deals
_DOUBT = 0.8  # standard errors by which a bid must lead to replace the card's
_FROM_CARD = [
    "bid",
    *(name + end for name in ("p_made", "points") for end in ("", "_low", "_high")),
]


def _own_hand(hands: Ints, kinds: Ints, _rng: np.random.Generator) -> Ints:
    return hands[kinds]


@dataclass(frozen=True)
class _Work:
    seats: list[CardSeat]
    hands: int
    card: dict[str, Params]  # some of its columns

    def __call__(self, first: int, count: int) -> pd.DataFrame:
        return pd.concat([self._rows(seat, first, count) for seat in self.seats])

    def _rows(self, seat: CardSeat, first: int, count: int) -> pd.DataFrame:
        rules, card = seat.engine.rules, seat.engine.game.bid_card
        assert card.full is not None
        full, every_hand = card.full, card.full.hands(rules)
        hands = every_hand[first : first + count]
        quota = max(2, round(self.hands / len(every_hand) / rules.players / full.effort.cost))
        allowed, expected = full.shortlist(rules, seat.number, hands, self.card["bid"])
        number = _FIRST_TASK + first // _HANDS_PER_TASK * rules.players + seat.number
        task = RowTask(seat, number, partial(_own_hand, hands), np.full(count, quota), allowed)
        weighed = task.weigh(least=FEW_SAMPLES)
        choice = weighed.choice(expected, _DOUBT)
        sums = task.report(choice, with_baseline=False)
        few = sums["samples"] < FEW_SAMPLES
        figures = {
            name: np.where(few, full.from_card(rules, seat.number, hands, self.card[name]), own)
            for name, own in figures_of(seat, sums).items()
        }
        labels = full.labels(seat.number, hands, np.where(few, expected, choice))
        table = pd.DataFrame(labels).assign(
            **{name: column.astype(np.float32) for name, column in figures.items()},
            samples=sums["samples"].astype(np.int64),
            close=weighed.close(card.close),
            few_samples=few,
        )
        return table.iloc[np.flatnonzero(allowed.any(axis=1))]


def full_table(
    seats: list[CardSeat], hands: int, card: pd.DataFrame, workers: Workers, progress: Progress
) -> pd.DataFrame:
    rules, bid_card = seats[0].engine.rules, seats[0].engine.game.bid_card
    assert bid_card.full is not None
    work = _Work(seats, hands, {name: bid_card.as_params(rules, card, name) for name in _FROM_CARD})
    count, parts = len(bid_card.full.hands(rules)), []
    for part in workers.map(work, batches(0, count, _HANDS_PER_TASK)):
        parts.append(part)
        progress(min(len(parts) * _HANDS_PER_TASK, count), count)
    return bid_card.full.finished(pd.concat(parts, ignore_index=True))
