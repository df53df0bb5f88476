"""`clubs-sim bids`."""

from typing import Annotated

import typer

import clubs_sim as cs
from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Job, Output
from clubs_sim.inputs.files import FILE_FORMATS, PICTURE_KINDS


def bids(
    game: opt.Game = None,
    players: opt.Players = None,
    settings: opt.Set = None,
    rules: opt.Rules = None,
    strategy: opt.Strategy = "strong",
    opponents: opt.Opponents = None,
    objective: opt.Objective = "win",
    totals: opt.Totals = None,
    full: Annotated[
        bool, typer.Option("--full", help="Every hand of Dirty Clubs; takes minutes.")
    ] = False,
    hands: Annotated[
        str | None, typer.Option(metavar="COUNT", help="About how many hands to play out.")
    ] = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    scheduler: opt.Scheduler = None,
    form: opt.Format = "text",
    table: opt.Table = None,
    out: opt.Out = None,
    force: opt.Force = False,
) -> None:
    """What should I bid, with any hand?

    Prints a pocket card. With --out card.pdf or card.txt, a detailed card follows as a second
    page. The detailed card saved as .csv can be edited, and played with --strategy card.csv.
    """
    opt.check_numbers(seed, hands=hands)
    chosen = opt.rules_given(game, players, settings, rules)
    output = Output(form, table, out, force, kinds=[*FILE_FORMATS, *PICTURE_KINDS])

    def tables() -> list[str]:
        from clubs_sim.bid_cards.bid_table import table_names

        return table_names(chosen, full)

    def work(job: Job) -> "cs.Result":
        return cs.bid_table(
            chosen,
            strategies=strategy,
            opponents=opponents,
            objective=objective,
            totals=totals,
            full=full,
            executor=job.executor,
            progress=job.progress,
            hands=hands,
            seed=seed,
            threads=threads,
        )

    output.answer("playing out bids", work, tables, is_seed_new=seed is None, scheduler=scheduler)
