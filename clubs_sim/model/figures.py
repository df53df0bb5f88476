"""The part of a `Game` that turns finished hands into figures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic

from clubs_sim.display.page import Section
from clubs_sim.model.arrays import Columns, Flags, Hands, Ints
from clubs_sim.model.options import R
from clubs_sim.stats.tables import Tables
from clubs_sim.stats.tallies import Axes, Tallies

FLAG = ["no", "yes"]  # the labels of a column that is true, false or missing


@dataclass(frozen=True, kw_only=True)
class Wording:
    """How figures are shown, wherever they come from."""

    digits: int  # decimals of a mean of points
    score_bin: int  # a plot's bins are a multiple of this wide
    bid_axis: str
    by_bid_title: str


@dataclass(frozen=True, kw_only=True)
class Figures(Generic[R]):
    # A simulation: hands become tallies, tallies become tables, and tables become the summary.
    axes: Mapping[str, Axes]  # of each tally
    count: Callable[..., int]  # compiled: of hands, their number, and an array for each tally
    check: Callable[[R, Tallies, int], None]  # that loaded tallies are of so many hands
    tables: Callable[[R, Tallies, int], Tables]
    findings: Callable[[Tables], list[str]]
    sections: Callable[[Tables], list[Section]]

    # `sample`: one seat's columns, and the labels of those that hold codes, with -1 for none.
    columns: Callable[[Hands, int], Columns]
    # The same for cards that were played, given the lane, the seat and the number of each.
    play_columns: Callable[[Hands, Ints, Ints, Ints], Columns]
    categories: Mapping[str, list[str]]
    contract: Callable[[Hands, int], tuple[Flags, Flags]]  # whether a seat had a bid, and made it

    wording: Wording

    def tally(self, hands: Hands, counts: Mapping[str, Ints]) -> None:
        self.count(hands, hands.size, *(counts[name] for name in self.axes))
