"""Plots of results. Each takes `ax=` and returns the Axes; without one it makes a pyplot figure."""

from clubs_sim.results.bid_table import bid_card
from clubs_sim.results.plotting import (
    bid_success,
    lengths,
    meld_values,
    scores,
    totals,
    trick_odds,
)

__all__ = ["bid_card", "bid_success", "lengths", "meld_values", "scores", "totals", "trick_odds"]
