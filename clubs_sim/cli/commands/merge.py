"""`clubs-sim merge`."""

from typing import Annotated

import typer

import clubs_sim as cs
from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Output


def merge(
    files: Annotated[list[str], typer.Argument(metavar="FILE.json...", show_default=False)],
    form: opt.Format = "text",
    table: opt.Table = None,
    out: opt.Out = None,
    force: opt.Force = False,
) -> None:
    """Several saved runs as one.

    They must share rules, strategies and seed, and cover different deals (see --first-hand).
    """
    output, merged = Output(form, table, out, force), cs.merge(files)  # which takes no time
    runs = merged if isinstance(merged, list) else [merged]
    output.answer("merging", lambda _: runs, lambda: (name for run in runs for name in run.tables))
