"""`clubs-sim sweep`."""

from typing import Annotated

import typer

import clubs_sim as cs
from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Job, Output
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.inputs.files import FILE_FORMATS, PICTURE_KINDS
from clubs_sim.inputs.names import option_name
from clubs_sim.model.options import most_changed

_VARY = "An option and its values, such as set_penalty=2,5,10. Give it once or twice."


def sweep(
    vary: Annotated[list[str], typer.Option(metavar="NAME=V,V,...", help=_VARY)],
    game: opt.Game = None,
    players: opt.Players = None,
    settings: opt.Set = None,
    rules: opt.Rules = None,
    strategy: opt.Strategy = "strong",
    hands: Annotated[
        opt.Text, typer.Option(metavar="COUNT", help="For each setting; 100,000 by default.")
    ] = None,
    games: opt.Games = None,
    max_hands: opt.MaxHands = "500",
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    scheduler: opt.Scheduler = None,
    form: opt.Format = "text",
    table: opt.Table = None,
    out: opt.Out = None,
    force: opt.Force = False,
) -> None:
    """What does this rule change?

    Plays the same deals under each setting, as single hands and as whole games. --out FILE.png
    draws the result.
    """
    opt.check_numbers(seed, hands=hands, games=games)
    varied = _varied(vary)
    if game is None and rules is None:
        game, *others = opt.games_with([*varied, *(settings or [])])
        if others:
            raise InputError("both games have that option; add --game clubs or --game dirty-clubs")
    tables = [players]
    if "players" in varied:  # a deck that is given may be the default for only some of them
        from clubs_sim.simulation.sweep_result import values_of

        tables = list(map(str, values_of("players", varied["players"])))
    chosen = most_changed(opt.rules_given(game, count, settings, rules) for count in tables)
    output = Output(form, table, out, force, kinds=[*FILE_FORMATS, *PICTURE_KINDS])

    def names() -> list[str]:
        from clubs_sim.simulation.sweep import table_names

        return table_names(chosen)

    def work(job: Job) -> "cs.Result":
        return cs.sweep(
            chosen,
            varied,
            hands,
            games=games,
            max_hands=max_hands,
            seed=seed,
            strategies=strategy,
            threads=threads,
            executor=job.executor,
            progress=job.progress,
        )

    output.answer("playing", work, names, is_seed_new=seed is None, scheduler=scheduler)


def _varied(vary: list[str]) -> dict[str, str]:
    varied: dict[str, str] = {}
    for each in vary:
        typed, equals, values = each.partition("=")
        if not equals:
            raise InputError(f"--vary takes NAME=V,V, such as min_bid=1,2,3, not {quoted(each)}")
        if (name := option_name(typed)) in varied:
            raise InputError(f"{name} is varied twice; list its values once")
        varied[name] = values
    return varied
