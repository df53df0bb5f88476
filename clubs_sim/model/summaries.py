"""What the summaries and plots of both games' simulations share."""

from collections.abc import Mapping

import pandas as pd

RARE_SHARE = 0.004
FEWEST_SHOWN = 30  # samples, for a figure that is shown without its interval
BY_SEAT_NOTE = "Under a seat is how often the bid succeeds there; - is too rare to say."


def is_usual(samples: "pd.Series[int]") -> "pd.Series[bool]":
    """Whether each row has enough of the samples to deserve a reader's eye."""
    return samples >= RARE_SHARE * samples.sum()


def made_by_seat(tables: Mapping[str, pd.DataFrame], bid: int | str) -> dict[str, str]:
    by_seat = tables["bid_success_by_seat"]
    made = by_seat[(by_seat["bid"] == bid) & (by_seat["samples"] >= FEWEST_SHOWN)]
    chances = dict(zip(made["seat"], made["p_made"], strict=True))
    return {
        f"seat\n{seat}": f"{chances[seat]:.0%}" if seat in chances else "-"
        for seat in tables["seats"]["seat"]
    }
