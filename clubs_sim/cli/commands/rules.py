"""`clubs-sim rules`."""

from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Output
from clubs_sim.games import RULES, load_rules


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
    if not (game or players or settings or source):
        chosen = list(map(load_rules, RULES))
    output = Output(form, table, None, False)

    from clubs_sim.cli.rule_listing import listing

    output.answer("listing", lambda _: list(map(listing, chosen)), lambda: ["options"])
