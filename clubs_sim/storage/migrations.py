"""Bringing what earlier releases saved up to date. No other file asks how old a result is.

Nothing is taken away. What a release never worked out, such as a pocket card, stays missing.
"""

from collections.abc import Callable

from clubs_sim.display.page import Row
from clubs_sim.games import rules_from
from clubs_sim.model.options import options_of

# At their defaults, the game is the one that was played before they came.
_LATER_OPTIONS = ("shortfall_penalty",)


def migrated(entry: Row) -> Row:
    entry = dict(entry)
    if isinstance(entry.get("rules"), dict):
        defaults = options_of(rules_from({"game": entry["game"]}))
        entry["rules"] = {n: defaults[n] for n in _LATER_OPTIONS if n in defaults} | entry["rules"]
    if migrate := _BY_KIND.get(entry["kind"]):
        migrate(entry)
    return entry


def _run(entry: Row) -> None:
    """Deals that only nearly fitted the moves used to be let in."""
    if (entry.get("start") or {}).get("moves"):
        entry.setdefault("fit", "near")


def _advice(entry: Row) -> None:
    """It went by wins only if it had totals, and had one column of gaps, in that measure."""
    if "objective" not in entry:
        by_wins = bool(entry["start"].get("totals"))
        entry["objective"], gap = ("win", "p_win_gap") if by_wins else ("points", "points_gap")
        for end in "", "_low", "_high":
            _add_column(entry, "moves", gap + end, copied_from="gap" + end)


def _bid_table(entry: Row) -> None:
    """It went by points, and had tried no bid against `casual`."""
    if "objective" not in entry:
        entry["objective"], card = "points", "card" if entry["full"] else "bids"
        _add_column(entry, card, "casual_bid", copied_from="bid")
        _add_column(entry, card, "bluff", copied_from=None)


def _add_column(entry: Row, table: str, name: str, copied_from: str | None) -> None:
    """Without one to copy, it is false throughout. Damage is left for the reader to name."""
    columns, rows = entry["columns"].get(table, []), entry["tables"].get(table)
    if rows is None or name in columns or copied_from not in (*columns, None):
        return
    named = [r if isinstance(r, dict) else dict(zip(columns, r, strict=False)) for r in rows]
    longer = [row | {name: copied_from is not None and row.get(copied_from)} for row in named]
    entry["tables"] = entry["tables"] | {table: longer}
    entry["columns"] = entry["columns"] | {table: [*columns, name]}


_BY_KIND: dict[str, Callable[[Row], None]] = {
    "simulation": _run,
    "advice": _advice,
    "bid table": _bid_table,
}
