"""Running simulations and matches from the command line, to their end or to Ctrl-C."""

import sys
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

from clubs_sim.cli.cluster import cluster
from clubs_sim.cli.output import Output
from clubs_sim.inputs.errors import Interrupted
from clubs_sim.runs.progress import progress_shown

if TYPE_CHECKING:
    from clubs_sim.results.checkpoints import Plan
    from clubs_sim.results.tallied_result import Tallied


def run_and_show(
    plans: "Sequence[Plan[Tallied]]",
    output: Output,
    seed: str | None,
    threads: str | None,
    scheduler: str | None,
    resume: bool,
    records: str | None = None,
) -> None:
    from clubs_sim.results.checkpoints import run_plans
    from clubs_sim.results.result import pages
    from clubs_sim.runs.chunks import Workers

    if output.table is not None:  # a misspelt table must not cost a long run
        with warnings.catch_warnings(action="ignore"):  # the figures of no hands are 0 / 0
            pages([plan(0)[0] for plan in plans], output.table)
    try:
        with cluster(scheduler) as executor, progress_shown("playing") as progress:
            workers = Workers.of(threads, executor)
            saved = output.running_file
            results = run_plans(
                plans, seed, workers, progress, saved, resume, output.force, records
            )
    except Interrupted as stop:
        if stop.partial:
            output.deliver(stop.partial)
            can_resume = output.running_file is not None and records is None
            hint = "; add --resume to carry on" * can_resume
            print(f"Stopped. The result is partial{hint}.", file=sys.stderr)
        raise typer.Exit(130) from None
    if seed is None and output.form == "csv":
        print(f"seed {results[0].seed}", file=sys.stderr)
    output.deliver(results)
