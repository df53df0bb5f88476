"""Plots of results. Each takes `ax=` and returns the Axes; without one it makes a pyplot figure."""

from clubs_sim.bid_cards.result import bid_card
from clubs_sim.simulation.plots import (
    bid_success,
    card_odds,
    lengths,
    meld_values,
    scores,
    totals,
    trick_odds,
)
from clubs_sim.simulation.sweep_result import sweep

__all__ = [
    "bid_card", "bid_success", "card_odds", "lengths", "meld_values", "scores", "sweep", "totals",
    "trick_odds",
]  # fmt: skip
