"""`clubs-sim`: the main command."""

from typing import Annotated

import typer

from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Output
from clubs_sim.cli.running import run_and_show
from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.files import parse_path
from clubs_sim.version import __version__

_MOVES = 'Only the hands in which the players would have begun so: "pass, bid 2".'


def simulate(
    context: typer.Context,
    hands: opt.Hands = None,
    game: opt.Game = None,
    players: opt.Players = None,
    settings: opt.Set = None,
    rules: opt.Rules = None,
    strategy: opt.Strategy = "strong",
    deal: opt.Deal = None,
    hand: opt.Hand = None,
    seat: opt.Seat = None,
    upcard: opt.Upcard = None,
    moves: Annotated[opt.Text, typer.Option("--moves", metavar="MOVES", help=_MOVES)] = None,
    impose: opt.Impose = None,
    where: opt.Where = None,
    deals: opt.Deals = None,
    repeats: opt.Repeats = "1",
    totals: opt.Totals = None,
    seed: opt.Seed = None,
    first_hand: opt.FirstHand = "0",
    threads: opt.Threads = None,
    scheduler: opt.Scheduler = None,
    form: opt.Format = "text",
    table: opt.Table = None,
    out: opt.Out = None,
    resume: opt.Resume = False,
    force: opt.Force = False,
    records: Annotated[
        str | None, typer.Option(metavar="FILE", help="Also write every hand, as JSON Lines.")
    ] = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Simulate the card games Clubs and Dirty Clubs, and Buck Euchre.

    Without a command, play many hands (by default a million of each of the first two) and show how
    often bids are made, what melds are worth, and the odds of tricks.
    """
    if version:
        print(f"clubs-sim {__version__}")
        raise typer.Exit
    if context.invoked_subcommand:
        for parameter in context.command.params:
            source = context.get_parameter_source(str(parameter.name))
            if source is not None and source.name == "COMMANDLINE":
                raise InputError(f"put {parameter.opts[0]} after `{context.invoked_subcommand}`")
        return
    opt.check_numbers(seed, hands=hands)
    if seat is not None and hand is None:
        raise InputError("--seat says whose cards --hand names; add --hand, or leave it out")
    shown = deal
    if deals is not None and deal is None and rules is None:
        from clubs_sim.simulation.deal_reading import first_deal

        shown = first_deal(deals, is_needed=game is None)
    chosen = opt.games_given(game, players, settings, rules, shown, hand, upcard, where)
    output = Output(form, table, out, force, saves_itself=True)

    from clubs_sim.games import game_of
    from clubs_sim.model.deal_text import parse_deal
    from clubs_sim.simulation.simulate import simulation_plan
    from clubs_sim.simulation.start import Start

    file = None if deals is None else parse_path(deals, "deals")
    starts = [
        Start.of(known, moves, totals, impose, where, file, repeats)
        for known in (parse_deal(game_of(r), r, deal, upcard, hand, seat) for r in chosen)
    ]
    plans = [
        simulation_plan(start, hands, strategy, first_hand, records is not None) for start in starts
    ]
    run_and_show(plans, output, seed, threads, scheduler, resume, records)
