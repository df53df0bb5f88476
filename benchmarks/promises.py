"""Whether advice and bid cards keep their promises on fresh deals."""

import time
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

import clubs_sim as cs
from benchmarks.rates import FOUR_PLAYERS
from benchmarks.report import Row
from clubs_sim.engine.batch import Batch
from clubs_sim.games import game_of
from clubs_sim.model.options import Rules
from clubs_sim.stats.intervals import Z, share

_BANDS = [0, 0.1, 0.3, 0.5, 0.6, 0.8, 0.9, 1]
_LABELS = [f"{low:.0%} to {high:.0%}" for low, high in pairwise(_BANDS)]


def _forecasts(rules: Rules, index: int) -> Iterator[tuple[float, bool]]:
    """For some bids of one seat: the advised chance, and whether the real deal made it."""
    position, seat = cs.deal(rules, seed=7, index=index), index % rules.players + 1
    if position.legal_moves()[0].startswith("play"):
        return
    for _ in range(seat - 1):
        position.apply(position.suggest())
    # Bids are picked without looking at their forecasts, which would flatter them.
    hand = cs.cards.parse(position.hands[seat - 1])
    suit = max("CDHS", key=lambda letter: cs.cards.count(hand, cs.cards.suit(letter)))
    moves = cs.advise(position, samples=256, seed=index, threads=1).tables["moves"]
    picked = moves[(moves["trump"] == suit) & moves["move"].isin(["bid 2", "bid 3"])]
    for row in picked.dropna(subset="p_made").to_dict("records"):
        real = position.copy()
        real.apply(row["move"])
        while not real.over:
            naming = real.seat == seat and real.legal_moves()[0].startswith("trump")
            real.apply(f"trump {row['trump']}" if naming else real.suggest())
        has_bid, made = game_of(rules).figures.contract(_as_batch(real), seat)
        if has_bid[0]:
            yield row["p_made"], bool(made[0])


def _as_batch(position: cs.Position) -> Batch:
    return Batch.of_each(position._hand.game.layout, [position._hand.state])


def calibration() -> Iterator[Row]:
    """Bids of 2 and 3 in 2,700 Dirty Clubs deals, by advised chance, on the real cards."""
    pairs = [pair for index in range(2_700) for pair in _forecasts(cs.DirtyClubs(), index)]
    table = pd.DataFrame(pairs, columns=["promised", "made"])
    for band, bids in table.groupby(
        pd.cut(table["promised"], _BANDS, include_lowest=True, labels=_LABELS), observed=True
    ):
        made = share(bids["made"].sum(), len(bids))
        yield {
            "band": band,
            "bids": len(bids),
            "promised": f"{bids['promised'].mean():.1%}",
            "made": f"{made.value:.1%} ({made.low:.1%} to {made.high:.1%})",
        }


def _met_at_the_table(rules: Rules, card: cs.BidTable, hands: int) -> pd.DataFrame:
    """The card's seat in ordinary deals, each with the row that it was bid from."""
    module, parts = game_of(rules).bid_card, []
    for seat in range(1, rules.players + 1):
        players = [card if n == seat else "strong" for n in range(1, rules.players + 1)]
        rows = cs.sample(rules, hands, seed=8 + seat, strategies=players)
        own = rows[rows["seat"] == seat]
        if isinstance(rules, cs.DirtyClubs):
            bids = rows["bid"].to_numpy().reshape(-1, rules.players)
            own = own.assign(
                to_beat=bids[:, : seat - 1].max(axis=1, initial=0), tried=own["role"] == "bidder"
            )
            own = own[own["role"] != "dirty"]
        else:
            own = own.assign(tried=True, made=own["contract"])
        parts.append(
            own.assign(
                **dict(
                    zip(
                        module.features,
                        np.array([module.features_of(c) for c in own["cards"].tolist()]).T,
                        strict=True,
                    )
                )
            )
        )
    return pd.concat(parts)


def _agreeing(gaps: Any, margins: Any) -> str:
    return f"{(abs(gaps) <= margins).mean():.1%} of {len(gaps)}"


def cards() -> Iterator[Row]:
    """The share of rows that ordinary play confirms, within the interval of the difference."""
    for rules in FOUR_PLAYERS:
        start = time.perf_counter()
        card = cs.bid_table(rules, seed=1)
        seconds, keys = time.perf_counter() - start, game_of(rules).bid_card.keys
        met = _met_at_the_table(rules, card, 60_000).groupby(keys, as_index=False)
        fresh = met.agg(
            n=("points", "size"),
            mean=("points", "mean"),
            spread=("points", "std"),
            tried=("tried", "sum"),
            made=("made", "sum"),
        )
        rows = card.tables["bids"].merge(fresh[fresh["n"] >= 50], on=keys)
        margin = np.hypot(
            Z * rows["spread"] / rows["n"] ** 0.5, (rows["points_high"] - rows["points_low"]) / 2
        )
        bidding = rows[rows["tried"] >= 30]
        made = share(bidding["made"], bidding["tried"])
        chance_margin = (
            np.hypot(made.high - made.low, bidding["p_made_high"] - bidding["p_made_low"]) / 2
        )
        checks = card.tables["checks"].set_index("check")
        yield {
            "game": rules.title,
            "seconds": f"{seconds:.0f}",
            "points agree": _agreeing(rows["mean"] - rows["points"], margin),
            "chances agree": _agreeing(made.value - bidding["p_made"], chance_margin),
        } | {
            str(name): f"{r['value']:.3f} ±{r['value_high'] - r['value']:.3f}"
            for name, r in checks.iterrows()
        }
