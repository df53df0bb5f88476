"""Whether bid cards keep their promises on fresh deals."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import clubs_sim as cs
from benchmarks.play import heading
from benchmarks.rates import FOUR_PLAYERS
from benchmarks.report import Row
from clubs_sim.bid_cards.checks import card_checks
from clubs_sim.bid_cards.seats import seats_at
from clubs_sim.display.page import percent, rows_of
from clubs_sim.games import game_of
from clubs_sim.jobs.chunks import Workers
from clubs_sim.model.options import Rules
from clubs_sim.stats.intervals import Z, share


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
        card = cs.bid_table(rules, seed=1)
        keys = game_of(rules).bid_card.keys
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
        yield {
            "game": rules.title,
            "points agree": _agreeing(rows["mean"] - rows["points"], margin),
            "chances agree": _agreeing(made.value - bidding["p_made"], chance_margin),
        }


def card_wins() -> Iterator[Row]:
    """The games that one seat wins by the default card, in a longer trial than the card's own."""
    for rules in [*FOUR_PLAYERS, cs.load_rules("euchre-deck")]:
        game, workers, card = game_of(rules), Workers.of(), cs.bid_table(rules, seed=1)
        seats = seats_at(game, rules, [game.strong] * 4, [], True, 2, workers)
        wins = card_checks(seats, card.tables, 6, workers)["wins"]
        yield heading(rules) | {row["check"]: percent(row, "value") for row in rows_of(wins)}
