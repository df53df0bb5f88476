"""`replay`: were these hands legal, and how do they score?"""

from collections.abc import Iterable

from clubs_sim.api.position import Position
from clubs_sim.display.page import Row
from clubs_sim.games import game_and_rules
from clubs_sim.inputs.errors import Interrupted
from clubs_sim.model.hand import Record
from clubs_sim.results.replay import replay_of
from clubs_sim.results.result import Result
from clubs_sim.runs.records import Records, is_many
from clubs_sim.runs.referee import verdicts


def replay(records: Records | Position | Iterable[Record | Position]) -> Result:
    """Check hands against the rules, and score them. A foul is a row, not an error.

    Parameters
    ----------
    records : path, dict, Position, or a list of dicts and Positions
        A file of records in JSON Lines, one hand, or several.

    Returns
    -------
    Result
        Its table `records` has a row for each hand: `line`, `game`, `over`, `tricks`, `score`,
        and `foul`, which is the first thing that was wrong, or None.

    Examples
    --------
    >>> deal = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
    >>> rules, moves = cs.DirtyClubs(players=3), "5 hearts, pass, pass, drop, drop"
    >>> position = cs.Position(rules, deal, upcard="AD", moves=moves)
    >>> cs.replay(position).tables["records"].score[0]
    [-5, 0, 0]
    """
    rows: list[Row] = []

    def result(is_partial: bool) -> Result:
        return replay_of(rows, len(rows), sum(bool(row["foul"]) for row in rows), is_partial)

    try:
        rows.extend(verdicts(without_positions(records), game_and_rules))
    except KeyboardInterrupt:
        raise Interrupted(result(is_partial=True) if rows else None) from None
    return result(is_partial=False)


def without_positions(records: object) -> object:
    """The same, with each `Position` as its record."""
    return map(_as_record, records) if is_many(records) else _as_record(records)


def _as_record(hand: object) -> object:
    return hand.record() if isinstance(hand, Position) else hand
