"""`clubs-sim solve`."""

from typing import Annotated

import typer

import clubs_sim as cs
from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Job, Output


def solve(
    deal: Annotated[
        str, typer.Option(metavar="CARDS", help="All cards, by seat; - for a seat that is out.")
    ],
    trump: Annotated[
        str, typer.Option(metavar="SUIT", help="C, D, H or S; in Buck Euchre also NT.")
    ],
    leader: Annotated[str, typer.Option(metavar="N", help="The seat that leads.")] = "1",
    side: Annotated[
        str | None, typer.Option(metavar="N,N", help="Seats that play together.")
    ] = None,
    game: opt.Game = None,
    players: opt.Players = None,
    settings: opt.Set = None,
    rules: opt.Rules = None,
    form: opt.Format = "text",
    table: opt.Table = None,
    out: opt.Out = None,
    force: opt.Force = False,
) -> None:
    """How many tricks can be forced with open cards?"""
    game = game or (None if rules else "dirty-clubs")
    chosen, output = (
        opt.rules_given(game, players, settings, rules, deal),
        Output(form, table, out, force),
    )

    def work(_job: Job) -> "cs.Result":
        return cs.solve(chosen, deal, trump=trump, leader=leader, side=side)

    output.answer("solving", work, lambda: ["tricks"])
