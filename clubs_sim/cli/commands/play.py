"""`clubs-sim play`."""

import io
import sys
from typing import Annotated

import typer

from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Output, claim, require_two_files
from clubs_sim.inputs.files import parse_path

_SEAT = "Yours in the first hand; by default 1, on the dealer's left."
_TUTOR = "Speak up after a costly move; on by default."


def play(
    game: opt.Game = None,
    players: opt.Players = None,
    settings: opt.Set = None,
    rules: opt.Rules = None,
    opponents: opt.Opponents = None,
    seat: Annotated[str, typer.Option(metavar="N|dealer", help=_SEAT, show_default=False)] = "1",
    totals: opt.Totals = None,
    tutor: Annotated[bool, typer.Option(help=_TUTOR, show_default=False)] = True,
    plain: Annotated[bool, typer.Option("--ascii", help="Letters in place of suit signs.")] = False,
    records: Annotated[
        opt.Text, typer.Option(metavar="FILE.jsonl", help="Add each finished hand to this file.")
    ] = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    out: Annotated[
        opt.Text, typer.Option(metavar="FILE", help="Write the review, such as game.html.")
    ] = None,
    force: opt.Force = False,
) -> None:
    """Practise against the computer.

    You play one whole game, which ends with its review. At your turn, type a move or its number, or
    hint, auto, undo, help or quit.
    """
    opt.check_numbers(seed)
    chosen = opt.rules_given(game, players, settings, rules)
    require_two_files(records, out)
    output = Output("text", None, out, force)
    kept = None if records is None else claim(parse_path(records, "records"), force)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")

    from clubs_sim.cli.playing.dialogue import play_game
    from clubs_sim.coaching.setting import Setting

    setting = Setting.of(chosen, opponents, seat, totals, seed, threads)
    play_game(setting, tutor, plain, kept, output)
