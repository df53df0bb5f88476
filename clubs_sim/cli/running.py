"""Running simulations and matches from the command line, to their end or to Ctrl-C."""

import sys
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

from clubs_sim.cli.cluster import cluster
from clubs_sim.cli.output import Output, require_two_files
from clubs_sim.inputs.errors import InputError, Interrupted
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
    from clubs_sim.engine.stopping import ctrl_c_held_back
    from clubs_sim.results.checkpoints import run_plans
    from clubs_sim.results.result import pages
    from clubs_sim.runs.chunks import Workers

    if output.table is not None:  # a misspelt table must not cost a long run
        with warnings.catch_warnings(action="ignore"):  # the figures of no hands are 0 / 0
            pages([plan(0)[0] for plan in plans], output.table)
    require_two_files(records, output.out)
    saved, force = output.running_file, output.force
    results: Sequence[Tallied] = []
    unsaved: list[InputError] = []
    try:
        with cluster(scheduler) as executor, progress_shown("playing") as progress:
            workers = Workers.of(threads, executor)
            results = run_plans(
                plans, seed, workers, progress, saved, resume, force, records, unsaved.append
            )
    except KeyboardInterrupt as stop:
        if results := stop.partial if isinstance(stop, Interrupted) else results:
            with ctrl_c_held_back():
                output.deliver(results)
            for error in unsaved:
                print(f"clubs-sim: {error}", file=sys.stderr)
            hint = "; add --resume to carry on" * bool(saved and not records and not unsaved)
            if len(results) < len(plans) or results[-1].partial:
                print(f"Stopped. The result is partial{hint}.", file=sys.stderr)
        raise typer.Exit(130) from None
    output.deliver(results, is_seed_new=seed is None)
    if unsaved:
        raise unsaved[0]
