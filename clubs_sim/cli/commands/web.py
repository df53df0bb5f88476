"""`clubs-sim web`."""

from typing import Annotated

import typer

from clubs_sim.cli import options as opt
from clubs_sim.inputs.numbers import whole_number

_PORT = "8765 by default; 0 takes any that is free."


def web(
    port: Annotated[str, typer.Option(metavar="N", help=_PORT, show_default=False)] = "8765",
    lan: Annotated[bool, typer.Option("--lan", help="Let a phone on your network in.")] = False,
    browser: Annotated[
        bool, typer.Option(help="Open it; on by default.", show_default=False)
    ] = True,
    game: opt.Game = None,
    players: opt.Players = None,
    settings: opt.Set = None,
    rules: opt.Rules = None,
) -> None:
    """Get advice, play and review in your browser.

    It runs on this computer until you press Ctrl-C. Without rules, it takes those that you last
    chose on the page.
    """
    number = whole_number(port, "--port", 0, 65535)
    is_given = game or players or settings or rules
    chosen = opt.rules_given(game, players, settings, rules) if is_given else None

    from clubs_sim.web.server import serve

    serve(chosen, number, lan, browser)
