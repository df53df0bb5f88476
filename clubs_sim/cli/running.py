"""Running simulations and matches from the command line."""

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

from clubs_sim.cli.output import Job, Output, require_two_files

if TYPE_CHECKING:
    from clubs_sim.storage.checkpoints import Planner
    from clubs_sim.storage.tallied import Tallied


def run_and_show(
    plans: "Sequence[Planner[Tallied]]",
    output: Output,
    seed: str | None,
    threads: str | None,
    scheduler: str | None,
    resume: bool,
    records: str | None = None,
) -> None:
    from clubs_sim.jobs.chunks import Workers
    from clubs_sim.storage.checkpoints import run_plans

    require_two_files(records, output.out)
    saved = output.running_file

    def tables() -> list[str]:
        with warnings.catch_warnings(action="ignore"):  # the figures of no hands are 0 / 0
            return [name for plan in plans for name in plan(0)[0].tables]

    def work(job: Job) -> "list[Tallied]":
        workers, files = Workers.of(threads, job.executor), (saved, resume, output.force, records)
        return run_plans(plans, seed, workers, job.progress, *files, job.unsaved)

    output.answer(
        "playing",
        work,
        tables,
        is_seed_new=seed is None,
        scheduler=scheduler,
        to_carry_on="; add --resume to carry on" if saved else "",
    )
