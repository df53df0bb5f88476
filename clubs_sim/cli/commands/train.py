"""`clubs-sim train`."""

from typing import TYPE_CHECKING, Annotated

import typer

from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Job, Output
from clubs_sim.inputs.files import WEIGHTS_KIND, file_kind
from clubs_sim.jobs.progress import note

if TYPE_CHECKING:
    from clubs_sim.storage.result import Result

_AGAINST = "Learn to beat this strategy. Without it, the player practises against itself."
_START = "Go on from this trained player, or from `nothing`; by default, from `strong`."


def train(
    out: Annotated[str, typer.Option(metavar="FILE.npz", help="Where to write the player.")],
    game: opt.Game = None,
    players: opt.Players = None,
    settings: opt.Set = None,
    rules: opt.Rules = None,
    against: Annotated[str | None, typer.Option(metavar="S", help=_AGAINST)] = None,
    hands: Annotated[
        str | None,
        typer.Option(metavar="COUNT", help="Hands of practice; by default, five minutes' worth."),
    ] = None,
    start: Annotated[str | None, typer.Option(metavar="FILE.npz", help=_START)] = None,
    width: Annotated[
        str | None, typer.Option(metavar="N", help="Units in a layer: 16, 32, 64 or 128.")
    ] = None,
    variety: Annotated[
        str, typer.Option(metavar="PERCENT", help="The share of practice under other options.")
    ] = "0",
    games: Annotated[str, typer.Option(metavar="COUNT", help="In the closing match.")] = "20000",
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    form: opt.Format = "text",
    table: opt.Table = None,
    force: opt.Force = False,
) -> None:
    """Fit a player to these rules, or see how beatable a strategy is.

    It ends with a match on fresh games. Play the new player with --strategy FILE.npz. The file is
    saved as it learns, so Ctrl-C loses nothing.
    """
    opt.check_numbers(seed, hands=hands, games=games)
    file_kind(out, [WEIGHTS_KIND])
    chosen, output = (
        opt.rules_given(game, players, settings, rules),
        Output(form, table, None, False),
    )

    def work(job: Job) -> "Result":
        from clubs_sim.learning.train import training

        how = against, hands, start, width, variety, games, seed, threads
        return training(chosen, *how, out, force, job.progress, job.unsaved)

    output.answer(
        "training",
        work,
        lambda: ["standings", "differences", "games", "lengths", "totals"],
        is_seed_new=seed is None,
        to_carry_on=f"; {out} holds the player so far, and --start goes on from it",
    )
    note(f"Wrote {out}")
