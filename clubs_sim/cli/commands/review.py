"""`clubs-sim review`."""

from typing import TYPE_CHECKING, Annotated

import typer

import clubs_sim as cs
from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Job, Output
from clubs_sim.inputs.errors import InputError

if TYPE_CHECKING:
    from clubs_sim.display.page import Row
    from clubs_sim.model.options import Rules

_WHOSE = "Judge only the player who starts in this seat; 1 is on the dealer's left."


def review(
    file: Annotated[str | None, typer.Argument(metavar="[FILE.jsonl]", show_default=False)] = None,
    game: opt.Game = None,
    players: opt.Players = None,
    settings: opt.Set = None,
    rules: opt.Rules = None,
    deal: opt.Deal = None,
    hand: opt.Hand = None,
    seat: Annotated[opt.Text, typer.Option(metavar="N|dealer", help=_WHOSE)] = None,
    upcard: opt.Upcard = None,
    moves: opt.Moves = None,
    totals: opt.Totals = None,
    opponents: opt.Opponents = None,
    objective: opt.Objective = "win",
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    form: opt.Format = "text",
    table: opt.Table = None,
    out: opt.Out = None,
    force: opt.Force = False,
) -> None:
    """Which moves were mistakes, and what did they cost?

    Give a file of records, or one hand with --deal and --moves. With --seat, the other seats' cards
    may be unknown. --out FILE.html writes a page with the cards drawn.
    """
    is_typed = deal is not None or hand is not None
    if (file is None) != is_typed or (
        file and any([game, players, settings, rules, upcard, moves, totals])
    ):
        raise InputError(
            "give either a file of records, which has its own rules, or --deal and --moves"
        )
    opt.check_numbers(seed)
    output = Output(form, table, out, force)
    records: str | Row = file or ""
    if is_typed:
        [chosen] = opt.games_given(game, players, settings, rules, deal, hand, upcard)
        records = _dealt(chosen, deal, upcard, hand, seat) | {"moves": moves, "totals": totals}

    def work(job: Job) -> "cs.Result":
        return cs.review(
            records,
            seat=seat,
            opponents=opponents,
            objective=objective,
            seed=seed,
            threads=threads,
            progress=job.progress,
        )

    output.answer(
        "reviewing", work, lambda: ["decisions", "players", "hands"], is_seed_new=seed is None
    )


def _dealt(
    rules: "Rules", deal: opt.Text, upcard: opt.Text, hand: opt.Text, seat: opt.Text
) -> "Row":
    from clubs_sim.games import game_of
    from clubs_sim.model.deal_text import parse_deal

    return parse_deal(game_of(rules), rules, deal, upcard, hand, seat).record()
