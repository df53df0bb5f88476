"""`clubs-sim train`."""

import sys
from typing import Annotated

import typer

import clubs_sim as cs
from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Output
from clubs_sim.inputs.errors import Interrupted
from clubs_sim.inputs.files import WEIGHTS_KIND, file_kind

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
        str | None, typer.Option(metavar="N", help="Units in a layer: 32, 64 or 128.")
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

    It ends with a match on fresh games. Play the new player with --strategy FILE.npz. Ctrl-C keeps
    what it has learnt so far.
    """
    opt.check_numbers(seed, hands=hands, games=games)
    file_kind(out, [WEIGHTS_KIND])
    chosen, output = (
        opt.rules_given(game, players, settings, rules),
        Output(form, table, None, False),
    )
    try:
        result = cs.train(
            chosen,
            against=against,
            hands=hands,
            start=start,
            width=width,
            variety=variety,
            games=games,
            seed=seed,
            threads=threads,
            out=out,
            overwrite=force,
            progress=True,
        )
    except Interrupted as stop:
        if stop.partial:
            print(f"Stopped. {out} holds the player so far.", file=sys.stderr)
            if stop.partial._done:
                output.show([stop.partial])
        raise typer.Exit(130) from None
    print(f"Wrote {out}", file=sys.stderr)
    output.show([result])
