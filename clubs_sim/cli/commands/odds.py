"""`clubs-sim odds`."""

import clubs_sim as cs
from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Job, Output


def odds(
    game: opt.Game = None,
    players: opt.Players = None,
    settings: opt.Set = None,
    rules: opt.Rules = None,
    totals: opt.Totals = None,
    strategy: opt.Strategy = "strong",
    games: opt.Games = None,
    max_hands: opt.MaxHands = "500",
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    form: opt.Format = "text",
    table: opt.Table = None,
    out: opt.Out = None,
    force: opt.Force = False,
) -> None:
    """Who wins from this score pad?"""
    opt.check_numbers(seed, games=games)
    chosen, output = (
        opt.rules_given(game, players, settings, rules),
        Output(form, table, out, force),
    )

    def work(job: Job) -> "cs.Result":
        return cs.odds(
            chosen,
            totals,
            strategies=strategy,
            games=games,
            max_hands=max_hands,
            seed=seed,
            threads=threads,
            progress=job.progress,
        )

    output.answer("playing games out", work, lambda: ["odds"], is_seed_new=seed is None)
