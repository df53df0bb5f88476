"""The part of a `Game` that turns finished hands into tables, and what games' summaries share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple

import numpy as np
import pandas as pd

from clubs_sim.cards.sets import ACES, count
from clubs_sim.display.page import Section, estimate, rows_of, score_words, signed, text_table
from clubs_sim.model.arrays import Columns, Hands, Ints
from clubs_sim.model.options import R
from clubs_sim.model.parts import Scoring
from clubs_sim.model.state import MAX_SEATS, HandState, S
from clubs_sim.stats.tables import Tables, distribution, frame, means, with_moments
from clubs_sim.stats.tallies import Axes, Tallies

FLAG = ["no", "yes"]  # the labels of a column that is true, false or missing
RARE_SHARE = 0.004
FEWEST_SHOWN = 30  # samples, for a figure that is shown without its interval
BY_SEAT_NOTE = "Under a seat is how often the bid succeeds there; - is too rare to say."

_SCORES = range(-1000, 1001)


class DealtColumn(NamedTuple):
    most: int  # it is from 0 to this, which is below 32
    is_suit: bool = False
    needs_upcard: bool = False


class Dealt(NamedTuple):
    """What is known of a seat before anyone moves, for conditions and for `sample`."""

    columns: Mapping[str, DealtColumn]
    measure: Callable[..., tuple[int, ...]]  # compiled: of a state and a seat, each column's value


def _aces(state: HandState, seat: int) -> tuple[int, ...]:
    return (count(state.dealt[seat] & ACES),)


class MoveRows(NamedTuple):
    """A kind of row in `sample` that is made from the moves of one decision."""

    decision: str
    fields: tuple[str, ...]  # of the state before each move, beside its `seat` and `move`
    # Of finished hands, and their moves in order with each one's `lane`: rows that have that too.
    columns: Callable[[Hands, dict[str, Ints]], Columns]
    categories: Mapping[str, list[str]]


@dataclass(frozen=True, kw_only=True)
class Tabulation(Generic[R]):
    # A simulation: hands become tallies, tallies become tables, and tables become the summary.
    axes: Mapping[str, Axes]  # of each tally
    # Of hands, their number, and an array for each tally. A `batch_routine` is much the quickest.
    count: Callable[..., object]
    check: Callable[[R, Tallies, int], None]  # that loaded tallies are of so many hands
    tables: Callable[[R, Tallies, int], Tables]
    findings: Callable[[Tables], list[str]] = lambda _: []
    sections: Callable[[Tables], list[Section]]

    # `sample`: one seat's columns, and the labels of those that hold codes, with -1 for none.
    columns: Callable[[Hands, int], Columns] = lambda *_: {}
    # The same for cards that were played, given the lane, the seat and the number of each.
    play_columns: Callable[[Hands, Ints, Ints, Ints], Columns] = lambda *_: {}
    categories: Mapping[str, list[str]] = field(default_factory=dict)
    dealt: Dealt = Dealt({"aces": DealtColumn(4)}, _aces)
    more_rows: Mapping[str, MoveRows] = field(default_factory=dict)  # by the value of `per`

    def tally(self, hands: Hands, counts: Mapping[str, Ints]) -> None:
        self.count(hands, hands.size, *(counts[name] for name in self.axes))


def scores_alone(scoring: Scoring[R, S]) -> Tabulation[R]:
    """For a game with no tables of its own: each seat's scores."""

    def count(hands: Hands, _size: int, scores: Ints) -> None:
        for seat, column in enumerate(hands["score"].T, 1):
            scores[seat] += np.bincount(column - _SCORES.start, minlength=len(_SCORES))

    def tables(rules: R, tallies: Tallies, _hands: int) -> Tables:
        scores = frame(tallies["scores"], ["seat", "score"])
        points = with_moments(scores, scoring.sign * scores["score"])
        return {
            "seats": means(points, ["seat"], scoring.points_range(rules), {}),
            "scores": distribution(scores, ["seat"], "score"),
        }

    def sections(tables: Tables) -> list[Section]:
        rows = [
            {"seat": row["seat"], "score": estimate(signed(row, "points", scoring.sign), "points")}
            for row in rows_of(tables["seats"])
        ]
        return [Section(f"Scores by seat ({score_words(scoring.sign)})", text_table(rows))]

    return Tabulation(
        axes={"scores": {"seat": MAX_SEATS + 1, "score": _SCORES}},
        count=count,
        check=lambda rules, tallies, hands: tallies.check_sum("scores", hands, rules.players),
        tables=tables,
        sections=sections,
    )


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
