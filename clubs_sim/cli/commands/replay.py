"""`clubs-sim replay`."""

import json
import sys
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from clubs_sim.cli import options as opt
from clubs_sim.cli.output import Job, Output
from clubs_sim.inputs.errors import InputError, Interrupted
from clubs_sim.model.options import changed_options

if TYPE_CHECKING:
    from clubs_sim.display.page import Row
    from clubs_sim.storage.result import Result

_ROWS_AT_ONCE = 2000


def replay(
    file: Annotated[str | None, typer.Argument(metavar="[FILE.jsonl]", show_default=False)] = None,
    game: opt.Game = None,
    players: opt.Players = None,
    settings: opt.Set = None,
    rules: opt.Rules = None,
    deal: opt.Deal = None,
    upcard: opt.Upcard = None,
    moves: opt.Moves = None,
    form: opt.Format = "text",
    table: opt.Table = None,
    out: opt.Out = None,
    force: opt.Force = False,
) -> None:
    """Were these hands legal, and how do they score?

    Give a file of records, or one hand with --deal and --moves. The exit status is 1 on a foul.
    """
    if (file is None) == (deal is None) or (
        file and any([game, players, settings, rules, upcard, moves])
    ):
        raise InputError(
            "give either a file of records, which has its own rules, or --deal and --moves"
        )
    output = Output(form, table, out, force)

    from clubs_sim.games import game_and_rules
    from clubs_sim.records.referee import verdicts
    from clubs_sim.records.replay import replay_of

    record: Row = {}
    if deal is not None:
        [chosen] = opt.games_given(game, players, settings, rules, deal, None, upcard)
        record = {"game": chosen.game, "rules": changed_options(chosen), "deal": deal}
        record |= {"upcard": upcard, "moves": moves}
    counts = {"hands": 0, "fouls": 0}

    def counted() -> Iterator["Row"]:
        for row in verdicts(record if file is None else file, game_and_rules):
            counts["hands"] += 1
            counts["fouls"] += bool(row["foul"])
            yield row

    def work(_job: Job) -> "Result":
        rows: list[Row] = []
        try:
            rows.extend(_first_of_each(counted()) if is_summary else counted())
        except KeyboardInterrupt:
            part = replay_of(rows, counts["hands"], counts["fouls"], is_partial=True)
            raise Interrupted(part if rows else None) from None
        return replay_of(rows, counts["hands"], counts["fouls"])

    is_summary = out is None and table is None
    if is_summary and output.form in ("csv", "json"):
        _stream(counted(), output.form, counts)
    else:
        output.answer("replaying", work, lambda: ["records"])
    raise typer.Exit(int(counts["fouls"] > 0))


def _first_of_each(rows: Iterator["Row"]) -> Iterator["Row"]:
    """As many legal hands, and as many fouls, as a summary shows."""
    from clubs_sim.records.replay import ROWS_SHOWN

    seen = {False: 0, True: 0}
    for row in rows:
        seen[is_foul := bool(row["foul"])] += 1
        if seen[is_foul] <= ROWS_SHOWN:
            yield row


def _stream(rows: Iterator["Row"], form: str, counts: dict[str, int]) -> None:
    """Print rows as they come, so that memory does not grow with the file."""
    from clubs_sim.display.text import to_csv
    from clubs_sim.records.replay import replay_of

    for number, part in enumerate(iter(lambda: list(islice(rows, _ROWS_AT_ONCE)), [])):
        if form == "csv":
            text = to_csv(replay_of(part, 0, 0).tables["records"])
            sys.stdout.write(text.partition("\n")[2] if number else text)
        else:
            opening = '{"results": [{"kind": "replay", "tables": {"records": ['
            sys.stdout.write((", " if number else opening) + json.dumps(part)[1:-1])
    if form == "json":
        sys.stdout.write(f"]}}, {json.dumps(counts)[1:]}]}}\n")
