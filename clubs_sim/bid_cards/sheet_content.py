"""A bid card, ready to draw."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Grid:
    title: str
    subtitle: str
    cells: pd.DataFrame  # of text; a row for each kind of hand, and columns of (group, label)
    levels: pd.DataFrame  # the same shape: each cell's place in `legend`, or -1 if it is empty
    legend: list[str]  # in rising order, from passing or the wide bid
    notes: list[str]
