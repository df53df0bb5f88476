"""Plots of runs and matches.

What draws is imported inside the functions, so that only those who plot wait for matplotlib.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, cast

import pandas as pd

from clubs_sim.inputs.errors import InputError, one_of, quoted
from clubs_sim.inputs.names import parse_label
from clubs_sim.inputs.numbers import parse_switch
from clubs_sim.model.deal_text import seat_number
from clubs_sim.model.options import describe_rules
from clubs_sim.model.tabulation import is_usual
from clubs_sim.stats.tables import distribution
from clubs_sim.storage.result import Result
from clubs_sim.storage.tallied import Tallied

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Groups = list[tuple[str, pd.DataFrame]]  # a result's histograms, each with its name

ColourLike = str | tuple[float, float, float] | tuple[float, float, float, float]
_BIDS_SHOWN = 5


def scores(
    *results: Tallied,
    by: str | None = None,
    labels: Sequence[str] | None = None,
    seat: int | str | None = None,
    color: ColourLike | None = None,
    label: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot how often each score comes up in a hand.

    Parameters
    ----------
    *results : Run or Match
        One or more simulations, or matches of single hands, all of the same card game. Several are
        drawn on the same axes.
    by : {"seat", "bid", "strategy"}, optional
        What gets a histogram of its own. By default one run is split by seat, and anything else by
        strategy. A match can be split only by strategy.
    labels : list of str, optional
        A name for each result, for the legend; by default "run 1", "run 2" and so on.
    seat : int or "dealer", optional
        Only that seat's.
    color : matplotlib colour, optional
        Its colour. Where it has several series, they get shades of that.
    label : str, optional
        Its name in the legend. Plots of one kind that are drawn on the same Axes stand together.
    ax : matplotlib Axes, optional
        Where to draw. Without it, a new pyplot figure is made.

    Returns
    -------
    matplotlib Axes
        The plot, which you can go on to restyle or save.

    Examples
    --------
    >>> run = cs.simulate(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
    >>> house = cs.simulate(cs.DirtyClubs(set_penalty=10), 1000, seed=1, strategies="basic")
    >>> ax = cs.plots.scores(run, house, labels=["standard", "house"])
    >>> ax.figure.savefig("scores.svg")
    """
    _check(results, "scores", "a simulation or a match of single hands")
    if by is None:
        is_one_run = len(results) == 1 and "seats" in results[0].tables
        by = "seat" if is_one_run or seat is not None else "strategy"
    one_of("grouping", by, ("seat", "bid", "strategy"))
    if by != "strategy":
        table = "seats" if by == "seat" else "scores_by_bid"
        _check(results, table, f"a simulation to split by {by}")
    if seat is not None:
        _check(results, "seats", "a simulation to show one seat")
        if by != "seat":
            raise InputError(f"one seat's scores cannot be split by {by}")
    groups = [_score_groups(each, by) for each in results]
    if seat is not None:
        groups = [
            [each[seat_number(run.rules, seat) - 1]]
            for run, each in zip(results, groups, strict=True)
        ]
    shown = results[0]._game.presentation
    title = shown.by_bid_title if by == "bid" else f"Scores by {by}"
    if by == "strategy" and len({name for each in results for name in each.strategies}) == 1:
        title = "Scores"
    x_label = f"score for one hand, in points ({_better(results[0])})"
    return _overlay(
        _layers(results, groups, color, label, labels), ax, shown.score_bin, title, x_label, "hands"
    )


def totals(
    *matches: Tallied,
    labels: Sequence[str] | None = None,
    color: ColourLike | None = None,
    label: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot each player's total at the end of a game; with partners, the side's.

    Parameters
    ----------
    *matches : Match
        One or more matches of whole games, all of the same card game. Several are drawn over each
        other.
    labels : list of str, optional
        A name for each result, for the legend; by default "run 1", "run 2" and so on.
    color : matplotlib colour, optional
        Its colour. Where it has several series, they get shades of that.
    label : str, optional
        Its name in the legend. Plots of one kind that are drawn on the same Axes stand together.
    ax : matplotlib Axes, optional
        Where to draw. Without it, a new pyplot figure is made.

    Returns
    -------
    matplotlib Axes
        The plot, which you can go on to restyle or save.

    Examples
    --------
    >>> games = cs.match(cs.DirtyClubs(), "basic", games=40, seed=1)
    >>> cs.plots.totals(games).get_xlabel()
    'total when the game ends, in points (lower is better)'
    """
    _check(matches, "totals", "a match of whole games")
    shown, groups = matches[0]._game.presentation, [_players(m, "totals", "total") for m in matches]
    title, x_label = "Final totals", f"total when the game ends, in points ({_better(matches[0])})"
    return _overlay(
        _layers(matches, groups, color, label, labels), ax, shown.score_bin, title, x_label, "games"
    )


def lengths(
    *matches: Tallied,
    labels: Sequence[str] | None = None,
    color: ColourLike | None = None,
    label: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot how many hands a game lasts.

    Parameters
    ----------
    *matches : Match
        One or more matches of whole games, all of the same card game. Several are drawn over each
        other.
    labels : list of str, optional
        A name for each result, for the legend; by default "run 1", "run 2" and so on.
    color : matplotlib colour, optional
        Its colour. Where it has several series, they get shades of that.
    label : str, optional
        Its name in the legend. Plots of one kind that are drawn on the same Axes stand together.
    ax : matplotlib Axes, optional
        Where to draw. Without it, a new pyplot figure is made.

    Returns
    -------
    matplotlib Axes
        The plot, which you can go on to restyle or save.

    Examples
    --------
    >>> games = cs.match(cs.DirtyClubs(), "basic", games=40, seed=1)
    >>> cs.plots.lengths(games).get_xlabel()
    'hands in a game'
    """
    _check(matches, "totals", "a match of whole games")
    groups = [[("", m.tables["lengths"].rename(columns={"hands": "value"}))] for m in matches]
    unfinished = sum(m.tables["games"]["unfinished"].sum() for m in matches)
    x_label = "hands in a game" + (
        f" ({unfinished:,} games stopped unfinished)" if unfinished else ""
    )
    return _overlay(
        _layers(matches, groups, color, label, labels),
        ax,
        1,
        "How long a game lasts",
        x_label,
        "games",
    )


def bid_success(
    run: Tallied,
    *,
    seat: int | str | None = None,
    color: ColourLike | None = None,
    label: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot how often each bid is made.

    Parameters
    ----------
    run : Run
        A simulation of any game.
    seat : int or "dealer", optional
        Only that seat's.
    color : matplotlib colour, optional
        Its colour. Where it has several series, they get shades of that.
    label : str, optional
        Its name in the legend. Plots of one kind that are drawn on the same Axes stand together.
    ax : matplotlib Axes, optional
        Where to draw. Without it, a new pyplot figure is made.

    Returns
    -------
    matplotlib Axes
        The plot, which you can go on to restyle or save.

    Examples
    --------
    >>> run = cs.simulate(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
    >>> cs.plots.bid_success(run).get_xlabel()
    'winning bid, in tricks (below it, how common it is)'
    """
    _check([run], "bid_success", "a simulation")
    from clubs_sim.simulation.charts import draw_bid_success

    table, whose = run.tables["bid_success"], ""
    if seat is not None:
        table, whose = _of_seat(run, "bid_success_by_seat", seat)
    draw = partial(draw_bid_success, bid=run._game.presentation.bid_axis)
    return _drawn(_layers([run], [[(whose, table)]], color, label), ax, draw)


def trick_odds(
    run: Tallied,
    *,
    role: str = "bidder",
    seat: int | str | None = None,
    color: ColourLike | None = None,
    label: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot the chance of each number of tricks in Dirty Clubs, by the trumps held.

    Parameters
    ----------
    run : Run
        A simulation of Dirty Clubs.
    role : {"bidder", "defender", "dirty"}, default "bidder"
        Whose tricks: the seat that won the auction, a seat that stayed in against it, or any seat
        in a dirty hand (one with a club turned up, and so no auction).
    seat : int or "dealer", optional
        Only that seat's.
    color : matplotlib colour, optional
        Its colour. Where it has several series, they get shades of that.
    label : str, optional
        Its name in the legend. Plots of one kind that are drawn on the same Axes stand together.
    ax : matplotlib Axes, optional
        Where to draw. Without it, a new pyplot figure is made.

    Returns
    -------
    matplotlib Axes
        The plot, which you can go on to restyle or save.

    Examples
    --------
    >>> run = cs.simulate(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
    >>> cs.plots.trick_odds(run).get_xlabel()
    'trumps held'
    """
    _check([run], "trick_odds", "a simulation of Dirty Clubs")
    one_of("role", role, ("bidder", "defender", "dirty"))
    from clubs_sim.simulation.charts import draw_trick_odds

    table, whose = run.tables["trick_odds"], ""
    if seat is not None:
        table, whose = _of_seat(run, "trick_odds_by_seat", seat)
        table = distribution(table, ["role", "trumps"], "tricks", sorted(set(table["tricks"])))
    layers = _layers([run], [[(whose, table)]], color, label)
    return _drawn(layers, ax, partial(draw_trick_odds, role=role))


def card_odds(
    run: Tallied,
    *,
    led: bool = False,
    color: ColourLike | None = None,
    label: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot how often each card takes a trick in Dirty Clubs, by the role of its holder.

    Parameters
    ----------
    run : Run
        A simulation of Dirty Clubs.
    led : bool, default False
        Count only the cards that led their trick.
    color : matplotlib colour, optional
        Its colour. Where it has several series, they get shades of that.
    label : str, optional
        Its name in the legend. Plots of one kind that are drawn on the same Axes stand together.
    ax : matplotlib Axes, optional
        Where to draw. Without it, a new pyplot figure is made.

    Returns
    -------
    matplotlib Axes
        The plot, which you can go on to restyle or save.

    Examples
    --------
    >>> run = cs.simulate(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
    >>> cs.plots.card_odds(run).get_yticklabels()[0].get_text()
    'right bauer'
    """
    _check([run], "card_odds", "a simulation of Dirty Clubs")
    is_led = parse_switch(led, "led")
    from clubs_sim.simulation.charts import draw_card_odds

    layers = _layers([run], [[("", run.tables["card_odds"])]], color, label)
    return _drawn(layers, ax, partial(draw_card_odds, is_led=is_led))


def meld_values(
    run: Tallied,
    *,
    color: ColourLike | None = None,
    label: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot what a meld earns in Clubs, by its rank and size.

    Parameters
    ----------
    run : Run
        A simulation of Clubs.
    color : matplotlib colour, optional
        Its colour. Where it has several series, they get shades of that.
    label : str, optional
        Its name in the legend. Plots of one kind that are drawn on the same Axes stand together.
    ax : matplotlib Axes, optional
        Where to draw. Without it, a new pyplot figure is made.

    Returns
    -------
    matplotlib Axes
        The plot, which you can go on to restyle or save.

    Examples
    --------
    >>> run = cs.simulate(cs.Clubs(), 200, seed=1, strategies="basic")
    >>> cs.plots.meld_values(run).get_xlabel()
    'rank'
    """
    _check([run], "meld_values", "a simulation of Clubs")
    from clubs_sim.simulation.charts import draw_meld_values

    layers = _layers([run], [[("", run.tables["meld_values"])]], color, label)
    return _drawn(layers, ax, partial(draw_meld_values))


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


def axes_of(ax: object, plot: str = "") -> "Axes":
    from matplotlib.axes import Axes

    from clubs_sim.display.figures import axes_for

    if ax is not None and not isinstance(ax, Axes):
        raise InputError(f"ax must be one matplotlib Axes, not {quoted(ax)}")
    return axes_for(ax, plot)


def _of_seat(run: Tallied, table: str, seat: object) -> tuple[pd.DataFrame, str]:
    rows, number = run.tables[table], seat_number(run.rules, seat)
    return rows[rows["seat"] == number], f"seat {number}"


def _labels(labels: Sequence[str] | None, count: int) -> list[str]:
    if labels is None:
        return [""] * count
    is_list = pd.api.types.is_list_like(labels) and not isinstance(labels, Mapping | pd.DataFrame)
    names = [parse_label(label, "a label") for label in labels] if is_list else []
    if len(names) != count:
        raise InputError(f"labels must be a list with one name for each result: {count}")
    return names


def _better(result: Tallied) -> str:
    return "higher is better" if result._game.scoring.sign > 0 else "lower is better"


def _caption(result: Tallied) -> list[str]:
    (count, unit), names = result._extent(), result.strategies
    who = f"all seats {names[0]}" if len(set(names)) == 1 else ", ".join(names)
    played = (
        f"{count:,} {unit}{' (partial)' if result.partial else ''}; {who}; {result._seed_text()}"
    )
    start = "".join(f"; {name} {text}" for name, text in result._setting().items())
    return [describe_rules(result.rules) + start, played, *result._heading.strategy_notes]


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
        counts = rows.groupby("bid")["count"].sum()
        bids = counts[is_usual(counts)].nlargest(_BIDS_SHOWN).index
        return [(_bid_label(bid), rows[rows["bid"] == bid]) for bid in sorted(bids)]
    if by == "strategy":
        played_by = rows["seat"].map(dict(enumerate(names, 1)))
        # Pooled seats share their deals, so no seat's own interval holds for the pool.
        pooled = rows[["value", "count"]]
        return [
            (name, (rows if names.count(name) == 1 else pooled)[played_by == name])
            for name in dict.fromkeys(names)
        ]
    return [
        (f"seat {seat}" + (f" ({name})" if len(set(names)) > 1 else ""), rows[rows["seat"] == seat])
        for seat, name in enumerate(names, 1)
    ]


class _Layer(NamedTuple):
    """What one result brings to a plot."""

    result: Tallied
    groups: Groups
    label: str
    colour: str | None


def _layers(
    results: Sequence[Tallied],
    groups: Sequence[Groups],
    color: object,
    label: object,
    labels: Sequence[str] | None = None,
) -> list[_Layer]:
    from matplotlib.colors import is_color_like, to_hex

    if (color is not None or label is not None) and (len(results) > 1 or labels is not None):
        raise InputError("color and label are for one result; draw each on the same ax in turn")
    if color is not None and not (isinstance(color, str | tuple) and is_color_like(color)):
        raise InputError(f"color must be one that matplotlib knows, not {quoted(color)}")
    colour = None if color is None else to_hex(cast(ColourLike, color), keep_alpha=True)
    names = _labels(labels, len(results)) if label is None else [parse_label(label, "label")]
    return [_Layer(*each, colour) for each in zip(results, groups, names, strict=True)]


def _together(
    layers: Sequence[_Layer],
    ax: "Axes | None",
    kind: object,
    draw: Callable[["Axes", Sequence[_Layer], list[str]], object],
) -> "Axes":
    from clubs_sim.display.layers import drawn_together

    axes = axes_of(ax)

    def named(layers: Sequence[_Layer]) -> None:
        if len({id(layer.result) for layer in layers}) > 1:
            layers = [e._replace(label=e.label or f"run {n}") for n, e in enumerate(layers, 1)]
        captions = (
            [f"{each.label}: {'; '.join(_caption(each.result))}"]
            if each.label
            else _caption(each.result)
            for each in layers
        )
        draw(axes, layers, list(dict.fromkeys(chain(*captions))))

    return drawn_together(axes, (kind, layers[0].result.rules.game), layers, named)


def _drawn(layers: Sequence[_Layer], ax: "Axes | None", draw: "partial[Axes]") -> "Axes":
    """A plot of one table from each result."""
    from clubs_sim.simulation.charts import Series

    def of_tables(ax: "Axes", layers: Sequence[_Layer], caption: list[str]) -> None:
        series = [
            Series(", ".join(filter(None, [label, whose])), table, colour)
            for _, [(whose, table)], label, colour in layers
        ]
        draw(ax, series, caption)

    return _together(layers, ax, (draw.func, draw.keywords), of_tables)


def _overlay(
    layers: Sequence[_Layer], ax: "Axes | None", grain: int, title: str, x_label: str, unit: str
) -> "Axes":
    from clubs_sim.simulation.charts import Series, draw_distributions, split

    def of_groups(ax: "Axes", layers: Sequence[_Layer], caption: list[str]) -> None:
        results = [Series(each.label, pd.DataFrame(), each.colour) for each in layers]
        series = split(results, [each.groups for each in layers])
        draw_distributions(ax, series, grain, title, caption, x_label, unit)

    return _together(layers, ax, x_label.partition(" (")[0], of_groups)


def _bid_label(bid: object) -> str:
    """One that is a word, such as `order`, speaks for itself."""
    return f"bid {bid}" if str(bid)[0].isdigit() else str(bid)
