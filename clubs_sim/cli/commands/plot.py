"""`clubs-sim plot`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clubs_sim.cli import options as opt
from clubs_sim.cli.output import claim_out
from clubs_sim.cli.shown_results import DEFAULT_STRATEGY, Named, Source
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.inputs.files import PICTURE_KINDS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from clubs_sim.display.page import Plot

_KINDS = (
    "For a simulation: scores (the default), scores-by-bid, bid-success, trick-odds, card-odds, "
    "card-odds-led, meld-values. For a match: totals and lengths, or scores. For a bid table: "
    "card, detailed-card. For a review: chances. For a sweep: length, seats, bids, points."
)


def plot(
    out: Annotated[str, typer.Option(metavar="FILE", help="The .png, .svg or .pdf to write.")],
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE.json...]", show_default=False)
    ] = None,
    kind: Annotated[str | None, typer.Option(metavar="NAME", help=_KINDS)] = None,
    game: opt.Game = None,
    players: opt.Players = None,
    settings: opt.Set = None,
    rules: opt.Rules = None,
    strategy: opt.Strategy = DEFAULT_STRATEGY,
    hands: opt.Hands = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    force: opt.Force = False,
) -> None:
    """How are the scores distributed?

    Draws saved results, or without any, simulates first. Each game gets a panel. Distributions
    from several files are overlaid, and other kinds of plot are set side by side.
    """
    file = claim_out(out, PICTURE_KINDS, force)
    source = Source(files or [], game, players, settings, rules, strategy, hands, seed, threads)

    def picture(named: Named) -> bytes:
        from clubs_sim.display.figures import figure_of, picture_content

        return picture_content(figure_of(_panels(named, kind)), file.path.suffix.lower())

    source.write(file, picture, check=partial(_panels, kind=kind))


def _panels(named: Named, kind: str | None) -> "list[tuple[str, Plot]]":
    from clubs_sim.simulation import plots

    kind, named = _of_kind(named, kind)
    overlays: dict[str, Callable[..., Axes]] = {
        "scores": plots.scores,
        "scores-by-bid": partial(plots.scores, by="bid"),
        "totals": plots.totals,
        "lengths": plots.lengths,
    }
    if kind not in overlays:
        return [(kind, result._plots()[kind]) for _, result in named]
    panels: list[tuple[str, Plot]] = []
    for game in dict.fromkeys(type(result.rules) for _, result in named):
        files, results = zip(*(pair for pair in named if type(pair[1].rules) is game), strict=True)
        stems = [Path(file).stem for file in files]
        labels = None if len(files) == 1 else stems if len(set(stems)) == len(stems) else files
        panels.append((kind, partial(overlays[kind], *results, labels=labels)))
    return panels


def _of_kind(named: Named, kind: str | None) -> tuple[str, Named]:
    """The kind's name, and the results that have such a plot: at least one from each file."""
    offered: dict[str, dict[str, Plot]] = {}
    for file, result in named:
        offered.setdefault(file, {}).update(result._plots())
    for file, plots in offered.items():
        if not plots:
            raise InputError(
                f"{file} has no plots; give a saved simulation, match, sweep, review or bid table"
            )
        kind = next(iter(plots)) if kind is None else kind.lower().replace("_", "-")
        if kind not in plots:
            owner, choices = file or "this run", ", ".join(plots)
            raise InputError(f"{owner} has no plot {quoted(kind)}; --kind can be {choices}")
    return str(kind), [(file, result) for file, result in named if kind in result._plots()]
