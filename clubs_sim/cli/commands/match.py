"""`clubs-sim match`."""

from typing import Annotated

import typer

from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Output
from clubs_sim.cli.running import run_and_show

_SEATING = "Vary who sits next to whom, or keep the order of --strategy."


def match(
    game: opt.Game = None,
    players: opt.Players = None,
    settings: opt.Set = None,
    rules: opt.Rules = None,
    strategy: opt.Strategy = "strong",
    games: opt.Games = None,
    hands: opt.Hands = None,
    totals: Annotated[
        str | None, typer.Option(metavar="N,N,...", help="Each player's total at the start.")
    ] = None,
    seating: Annotated[str, typer.Option(metavar="mixed|given", help=_SEATING)] = "mixed",
    max_hands: opt.MaxHands = "500",
    seed: opt.Seed = None,
    first_hand: opt.FirstHand = "0",
    threads: opt.Threads = None,
    scheduler: opt.Scheduler = None,
    form: opt.Format = "text",
    table: opt.Table = None,
    out: opt.Out = None,
    resume: opt.Resume = False,
    force: opt.Force = False,
) -> None:
    """Who wins whole games, or scores more per hand?"""
    opt.check_numbers(seed, games=games, hands=hands)
    chosen = opt.rules_given(game, players, settings, rules)
    output = Output(form, table, out, force, saves_itself=True)

    from clubs_sim.matches.match import match_plan

    plan = match_plan(chosen, strategy, games, hands, max_hands, first_hand, totals, seating)
    run_and_show([plan], output, seed, threads, scheduler, resume)
