"""Plots of runs and matches.

What draws is imported inside the functions, so that only those who plot wait for matplotlib.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from clubs_sim.inputs.errors import InputError, unknown
from clubs_sim.model.options import describe_rules
from clubs_sim.results.result import Result
from clubs_sim.results.tallied_result import Tallied

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Groups = list[tuple[str, pd.DataFrame]]  # a result's histograms, each with its name

_BIDS_SHOWN = 5


def scores(
    *results: Tallied,
    by: str | None = None,
    labels: Sequence[str] | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """The scores of single hands, `by` "seat", "bid" or "strategy".

    Several results are overlaid, named by `labels`. One run is split by seat unless `by` says
    otherwise; several runs, and matches, by strategy.
    """
    _check(results, "scores", "a simulation or a match of single hands")
    if by is None:
        by = "seat" if len(results) == 1 and "seats" in results[0].tables else "strategy"
    if by not in ("seat", "bid", "strategy"):
        raise unknown("grouping", by, ("seat", "bid", "strategy"))
    if by != "strategy":
        _check(results, "seats", f"a simulation to split by {by}")
    wording, groups = (
        results[0]._game.figures.wording,
        [_score_groups(result, by) for result in results],
    )
    title = wording.by_bid_title if by == "bid" else f"Scores by {by}"
    x_label = f"score for one hand, in points ({_better(results[0])})"
    return _overlay(results, groups, labels, ax, wording.score_bin, title, x_label, "hands")


def totals(
    *matches: Tallied, labels: Sequence[str] | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Each player's total when a game ends; with partners, the side's."""
    _check(matches, "totals", "a match of whole games")
    wording, groups = (
        matches[0]._game.figures.wording,
        [_players(m, "totals", "total") for m in matches],
    )
    title, x_label = "Final totals", f"total when the game ends, in points ({_better(matches[0])})"
    return _overlay(matches, groups, labels, ax, wording.score_bin, title, x_label, "games")


def lengths(
    *matches: Tallied, labels: Sequence[str] | None = None, ax: "Axes | None" = None
) -> "Axes":
    """How many hands a game takes."""
    _check(matches, "totals", "a match of whole games")
    groups = [[("", m.tables["lengths"].rename(columns={"hands": "value"}))] for m in matches]
    unfinished = sum(m.tables["games"]["unfinished"].sum() for m in matches)
    x_label = "hands in a game" + f" ({unfinished:,} games stopped unfinished)" * bool(unfinished)
    return _overlay(matches, groups, labels, ax, 1, "How long a game lasts", x_label, "games")


def bid_success(run: Tallied, *, ax: "Axes | None" = None) -> "Axes":
    """How often each bid is made."""
    _check([run], "bid_success", "a simulation")
    from clubs_sim.display.charts import draw_bid_success

    bid = run._game.figures.wording.bid_axis
    return draw_bid_success(_axes(ax), run.tables["bid_success"], _caption(run), bid)


def trick_odds(run: Tallied, *, role: str = "bidder", ax: "Axes | None" = None) -> "Axes":
    """The chance of each number of tricks, for the `role` "bidder", "defender" or "dirty"."""
    _check([run], "trick_odds", "a simulation of Dirty Clubs")
    if role not in ("bidder", "defender", "dirty"):
        raise unknown("role", role, ("bidder", "defender", "dirty"))
    from clubs_sim.display.charts import draw_trick_odds

    return draw_trick_odds(_axes(ax), run.tables["trick_odds"], _caption(run), role)


def meld_values(run: Tallied, *, ax: "Axes | None" = None) -> "Axes":
    """What a meld earns, by rank and kind."""
    _check([run], "meld_values", "a simulation of Clubs")
    from clubs_sim.display.charts import draw_meld_values

    return draw_meld_values(_axes(ax), run.tables["meld_values"], _caption(run))


def _check(results: Sequence[Tallied], table: str, needed: str) -> None:
    if not results:
        raise InputError(f"this plot needs {needed}")
    for result in results:
        if not isinstance(result, Tallied) or table not in result.tables:
            raise InputError(f"this plot needs {needed}, not {described(result)}")
    if len({result.rules.game for result in results}) > 1:
        raise InputError("the two games score differently; plot each on axes of its own")


def described(result: object) -> str:
    if not isinstance(result, Result):
        return f"a value of type {type(result).__name__}"
    game = f" of {result.rules.title}" if result.rules else ""
    unit = f" in {result._extent()[1]}" if isinstance(result, Tallied) else ""
    return f"this {result._kind} result{game}{unit}"


def _axes(ax: "Axes | None") -> "Axes":
    from clubs_sim.display.figures import axes_for

    return axes_for(ax)


def _better(result: Tallied) -> str:
    return "higher is better" if result._game.scoring.sign > 0 else "lower is better"


def _caption(result: Tallied) -> list[str]:
    (count, unit), names = result._extent(), result.strategies
    who = f"all seats {names[0]}" if len(set(names)) == 1 else ", ".join(names)
    played = f"{count:,} {unit}{' (partial)' * result.partial}; {who}; seed {result.seed}"
    start = "".join(f"; {name} {text}" for name, text in result._setting().items())
    return [describe_rules(result.rules) + start, played]


def _players(match: Tallied, table: str, outcome: str) -> Groups:
    rows = match.tables[table].rename(columns={outcome: "value"})
    return [
        (f"player {player} ({name})", rows[rows["player"] == player])
        for player, name in enumerate(match.strategies, 1)
    ]


def _score_groups(result: Tallied, by: str) -> Groups:
    if "standings" in result.tables:
        return _players(result, "scores", "score")
    names = result.strategies
    rows = result.tables["scores_by_bid" if by == "bid" else "scores"]
    rows = rows.rename(columns={"score": "value"})
    if by == "bid":
        bids = rows.groupby("bid")["count"].sum().nlargest(_BIDS_SHOWN).index
        return [(f"bid {bid}", rows[rows["bid"] == bid]) for bid in sorted(bids)]
    if by == "strategy":
        played_by = rows["seat"].map(dict(enumerate(names, 1)))
        # Pooled seats share their deals, so no seat's own interval holds for the pool.
        pooled = rows[["value", "count"]]
        return [
            (name, (rows if names.count(name) == 1 else pooled)[played_by == name])
            for name in dict.fromkeys(names)
        ]
    return [
        (f"seat {seat}" + f" ({name})" * (len(set(names)) > 1), rows[rows["seat"] == seat])
        for seat, name in enumerate(names, 1)
    ]


def _overlay(
    results: Sequence[Tallied],
    groups: Sequence[Groups],
    labels: Sequence[str] | None,
    ax: "Axes | None",
    grain: int,
    title: str,
    x_label: str,
    unit: str,
) -> "Axes":
    from clubs_sim.display.distributions import Series, draw_distributions

    if labels is None:
        labels = [f"run {n}" for n in range(1, len(results) + 1)] if len(results) > 1 else [""]
    if isinstance(labels, str) or len(labels) != len(results):
        raise InputError(f"labels must be a list with one name for each result: {len(results)}")
    series, caption = [], []
    for result, named, label in zip(results, groups, map(str, labels), strict=True):
        series += [Series(": ".join(filter(None, [label, name])), rows) for name, rows in named]
        caption += [f"{label}: {'; '.join(_caption(result))}"] if label else _caption(result)
    return draw_distributions(_axes(ax), series, grain, title, caption, x_label, unit)
