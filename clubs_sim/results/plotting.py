"""Plots of results. Each takes `ax=` and returns the Axes; without one it makes a pyplot figure.

The result classes import this module, so it knows them only by their tables. It imports what
draws inside its functions, so that only those who plot wait for matplotlib.
"""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from clubs_sim.inputs.errors import InputError, unknown
from clubs_sim.inputs.files import PICTURE_KINDS, PathLike, explained, file_kind, write_atomically
from clubs_sim.model.options import describe_rules

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Groups = list[tuple[str, pd.DataFrame]]  # a result's histograms, each with its name

_BETTER = {"clubs": "higher is better", "dirty-clubs": "lower is better"}
# Clubs scores bunch on multiples of 5, 10 and 20, so narrower bins would draw a comb.
_BIN_GRAIN = {"clubs": 20, "dirty-clubs": 1}
_BIDS_SHOWN = 5


def scores(
    *results: Any,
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
    game, groups = results[0].rules.game, [_score_groups(result, by) for result in results]
    title = f"Scores by {by}"
    if by == "bid":
        title = "Scores of the most common bids" if game == "clubs" else "The bidder's score by bid"
    x_label = f"score for one hand, in points ({_BETTER[game]})"
    return _overlay(results, groups, labels, ax, _BIN_GRAIN[game], title, x_label, "hands")


def totals(*matches: Any, labels: Sequence[str] | None = None, ax: "Axes | None" = None) -> "Axes":
    """Each player's total when a game ends; with partners, the side's."""
    _check(matches, "totals", "a match of whole games")
    game, groups = matches[0].rules.game, [_players(m, "totals", "total") for m in matches]
    title, x_label = "Final totals", f"total when the game ends, in points ({_BETTER[game]})"
    return _overlay(matches, groups, labels, ax, _BIN_GRAIN[game], title, x_label, "games")


def lengths(*matches: Any, labels: Sequence[str] | None = None, ax: "Axes | None" = None) -> "Axes":
    """How many hands a game takes."""
    _check(matches, "totals", "a match of whole games")
    groups = [[("", m.tables["lengths"].rename(columns={"hands": "value"}))] for m in matches]
    unfinished = sum(m.tables["games"]["unfinished"].sum() for m in matches)
    x_label = "hands in a game" + f" ({unfinished:,} games stopped unfinished)" * bool(unfinished)
    return _overlay(matches, groups, labels, ax, 1, "How long a game lasts", x_label, "games")


def bid_success(run: Any, *, ax: "Axes | None" = None) -> "Axes":
    """How often each bid is made."""
    _check([run], "bid_success", "a simulation")
    from clubs_sim.display.charts import draw_bid_success

    bid = "bid" if run.rules.game == "clubs" else "winning bid, in tricks"
    return draw_bid_success(_axes(ax), run.tables["bid_success"], _caption(run), bid)


def trick_odds(run: Any, *, role: str = "bidder", ax: "Axes | None" = None) -> "Axes":
    """The chance of each number of tricks, for the `role` "bidder", "defender" or "dirty"."""
    _check([run], "trick_odds", "a simulation of Dirty Clubs")
    if role not in ("bidder", "defender", "dirty"):
        raise unknown("role", role, ("bidder", "defender", "dirty"))
    from clubs_sim.display.charts import draw_trick_odds

    return draw_trick_odds(_axes(ax), run.tables["trick_odds"], _caption(run), role)


def meld_values(run: Any, *, ax: "Axes | None" = None) -> "Axes":
    """What a meld earns, by rank and kind."""
    _check([run], "meld_values", "a simulation of Clubs")
    from clubs_sim.display.charts import draw_meld_values

    return draw_meld_values(_axes(ax), run.tables["meld_values"], _caption(run))


def bid_card(table: Any, *, ax: "Axes | None" = None) -> "Axes":
    """A bid table as a coloured grid. Its lettering is fitted to the size that `ax` has now."""
    if not hasattr(table, "_grid"):
        raise InputError(f"this plot needs a bid table, not {_described(table)}")
    from clubs_sim.display.figures import CARD
    from clubs_sim.display.sheet import draw_card

    grid = table._grid()
    return draw_card(_axes(ax, CARD), grid)


def save_figure(figure: "Figure", path: PathLike) -> None:
    """Write a PNG, SVG or PDF. Equal figures give equal files."""
    from clubs_sim.display.figures import figure_bytes

    content = figure_bytes(figure, file_kind(path, PICTURE_KINDS)[1:])
    with explained("write", path):
        write_atomically(path, content)


def save_card(table: Any, path: PathLike) -> None:
    """Write a bid table as one sheet, which prints on both A4 and Letter."""
    from clubs_sim.display.figures import CARD, figure_of

    save_figure(figure_of([(CARD, partial(bid_card, table))]), path)


def _check(results: Sequence[Any], table: str, needed: str) -> None:
    if not results:
        raise InputError(f"this plot needs {needed}")
    for result in results:
        if table not in getattr(result, "tables", ()) or not hasattr(result, "_done"):
            raise InputError(f"this plot needs {needed}, not {_described(result)}")
    if len({result.rules.game for result in results}) > 1:
        raise InputError("the two games score differently; plot each on axes of its own")


def _described(result: Any) -> str:
    if not hasattr(result, "_kind"):
        return f"a value of type {type(result).__name__}"
    game = f" of {result.rules.title}" if result.rules else ""
    unit = f" in {result._unit}" if result._kind == "match" else ""
    return f"this {result._kind} result{game}{unit}"


def _axes(ax: "Axes | None", name: str = "") -> "Axes":
    if ax is not None:
        return ax
    from matplotlib import pyplot

    from clubs_sim.display.figures import CARD, SHEET_MARGINS, figure_options

    figure = pyplot.figure(**figure_options(name))
    return figure.add_subplot(figure.add_gridspec(**(SHEET_MARGINS if name == CARD else {}))[0])


def _caption(result: Any) -> list[str]:
    heading, names = result._heading(), result.strategies
    unit = "games" if "games" in heading else "hands"
    who = f"all seats {names[0]}" if len(set(names)) == 1 else ", ".join(names)
    played = f"{heading[unit]:,} {unit}{' (partial)' * result.partial}; {who}; seed {result.seed}"
    start = "".join(
        f"; {name} {', '.join(map(str, value)) if isinstance(value, list) else value}"
        for name, value in heading.get("start", {}).items()
    )
    return [describe_rules(result.rules) + start, played]


def _players(match: Any, table: str, outcome: str) -> Groups:
    rows = match.tables[table].rename(columns={outcome: "value"})
    return [
        (f"player {player} ({name})", rows[rows["player"] == player])
        for player, name in enumerate(match.strategies, 1)
    ]


def _score_groups(result: Any, by: str) -> Groups:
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
    results: Sequence[Any],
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
