"""`clubs-sim report`."""

from typing import Annotated

import typer

from clubs_sim.cli import options as opt
from clubs_sim.cli.output import claim_out
from clubs_sim.cli.shown_results import DEFAULT_STRATEGY, Named, Source


def report(
    out: Annotated[str, typer.Option(metavar="FILE.html", help="The page to write.")],
    file: Annotated[str | None, typer.Argument(metavar="[FILE.json]", show_default=False)] = None,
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
    """All of a result on one page.

    Findings, plots, tables and the command that repeats it, in a file that needs no network.
    Without a saved result, it simulates first.
    """
    page = claim_out(out, [".html"], force)
    files = [] if file is None else [file]
    source = Source(files, game, players, settings, rules, strategy, hands, seed, threads)

    def content(named: Named) -> bytes:
        from clubs_sim.storage.result import file_content

        return file_content([result for _, result in named], page.path)

    source.write(page, content)
