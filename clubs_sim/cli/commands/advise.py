"""`clubs-sim advise`."""

from typing import Annotated

import typer

import clubs_sim as cs
from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Job, Output


def advise(
    game: opt.Game = None,
    players: opt.Players = None,
    settings: opt.Set = None,
    rules: opt.Rules = None,
    hand: opt.Hand = None,
    seat: opt.Seat = None,
    upcard: opt.Upcard = None,
    moves: opt.Moves = None,
    totals: opt.Totals = None,
    deal: opt.Deal = None,
    strategy: opt.Strategy = "strong",
    opponents: opt.Opponents = None,
    objective: opt.Objective = "win",
    samples: Annotated[
        str | None, typer.Option(metavar="COUNT", help="For each of the best moves.")
    ] = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    form: opt.Format = "text",
    table: opt.Table = None,
    out: opt.Out = None,
    force: opt.Force = False,
) -> None:
    """What should I do now?"""
    opt.check_numbers(seed, samples=samples)
    chosen, output = (
        opt.rules_given(game, players, settings, rules, deal),
        Output(form, table, out, force),
    )

    def work(_job: Job) -> "cs.Result":
        return cs.advise(
            chosen,
            hand,
            seat,
            upcard=upcard,
            moves=moves,
            totals=totals,
            deal=deal,
            strategies=strategy,
            opponents=opponents,
            objective=objective,
            samples=samples,
            seed=seed,
            threads=threads,
        )

    output.answer("thinking", work, lambda: ["moves", "tricks", "casual"], is_seed_new=seed is None)
