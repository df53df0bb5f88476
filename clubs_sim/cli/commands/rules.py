"""`clubs-sim rules`."""

from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Output


def rules(
    game: opt.Game = None,
    players: opt.Players = None,
    settings: opt.Set = None,
    source: opt.Rules = None,
    form: opt.Format = "text",
    table: opt.Table = None,
) -> None:
    """Which options are there, and what is in force?"""
    chosen = opt.games_given(game, players, settings, source, None, None, None)
    output = Output(form, table, None, False)

    from clubs_sim.cli.rule_listing import listing

    output.answer("listing", lambda _: list(map(listing, chosen)), lambda: ["options"])
