"""`clubs-sim advise`."""

from functools import partial
from typing import Annotated

import typer

import clubs_sim as cs
from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Job, Output
from clubs_sim.inputs.errors import InputError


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
    holding: Annotated[
        opt.Text,
        typer.Option(
            metavar="CARDS",
            help="The cards that you hold now. With it, tell the table as it stands.",
        ),
    ] = None,
    bids: Annotated[
        opt.Text,
        typer.Option(
            metavar="BIDS", help='From seat 1, with ? for one forgotten: "pass, 3, ?, pass".'
        ),
    ] = None,
    trump: Annotated[
        opt.Text, typer.Option(metavar="SUIT", help="The suit that was named.")
    ] = None,
    dropped: Annotated[
        opt.Text, typer.Option(metavar="N,...", help="The seats that have dropped out.")
    ] = None,
    tricks: Annotated[
        opt.Text, typer.Option(metavar="N,N,...", help="How many each seat has won.")
    ] = None,
    gone: Annotated[
        opt.Text, typer.Option(metavar="CARDS", help="Those of earlier tricks that you remember.")
    ] = None,
    trick: Annotated[
        opt.Text, typer.Option(metavar="CARDS", help="This trick so far, in order.")
    ] = None,
    discard: Annotated[
        opt.Text, typer.Option(metavar="CARD", help="Yours, as the dealer in Buck Euchre.")
    ] = None,
    void: Annotated[
        opt.Text,
        typer.Option(metavar="SEAT:SUIT,...", help='Who has shown out of what: "2:S, 4:H".'),
    ] = None,
    melds: Annotated[
        opt.Text, typer.Option(metavar="MELDS", help='By seat: "- / K K, 8 8 2 / Q Q / -".')
    ] = None,
    sizes: Annotated[
        opt.Text, typer.Option(metavar="N,N,...", help="How many cards each seat holds now.")
    ] = None,
    known: Annotated[
        opt.Text,
        typer.Option(metavar="CARDS", help='Picked up and still held: "? / 6H 6S / ? / ?".'),
    ] = None,
    turn: Annotated[
        opt.Text,
        typer.Option(
            metavar="lead|meld|stay", help="What you are to do, if the rest leaves that open."
        ),
    ] = None,
    winner: Annotated[
        opt.Text, typer.Option(metavar="N", help="At a turn to meld, who won the trick.")
    ] = None,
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
    """What should I do now?

    Give --hand and all the --moves so far; or --holding, and what you remember of the table.
    """
    facts = {
        "bids": bids,
        "trump": trump,
        "dropped": dropped,
        "tricks": tricks,
        "gone": gone,
        "trick": trick,
        "discard": discard,
        "void": void,
        "melds": melds,
        "sizes": sizes,
        "known": known,
        "turn": turn,
        "winner": winner,
    }
    if holding is None and (told := [name for name, fact in facts.items() if fact is not None]):
        raise InputError(f"--{told[0]} tells of the table as it stands; give --holding too")
    if holding is not None and (hand or moves or deal or seat is None):
        raise InputError("with --holding, give --seat, and leave out --hand, --deal and --moves")
    opt.check_numbers(seed, samples=samples)
    chosen, output = (
        opt.rules_given(game, players, settings, rules, deal),
        Output(form, table, out, force),
    )

    def work(_job: Job) -> "cs.Result":
        ask = partial(
            cs.advise,
            strategies=strategy,
            opponents=opponents,
            objective=objective,
            samples=samples,
            seed=seed,
            threads=threads,
        )
        if holding is None or seat is None:
            return ask(chosen, hand, seat, upcard=upcard, moves=moves, totals=totals, deal=deal)
        return ask(cs.Situation(chosen, seat, holding, upcard=upcard, totals=totals, **facts))

    output.answer("thinking", work, lambda: ["moves", "tricks", "casual"], is_seed_new=seed is None)
