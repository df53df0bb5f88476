"""Advice in words and tables."""

from collections.abc import Mapping

import pandas as pd

from clubs_sim.display.page import Row, Section, estimate, percent, rows_of, text_table

Tables = Mapping[str, pd.DataFrame]

_MOVES_SHOWN, _SPREADS_SHOWN, _MOST_TRICKS = 10, 3, 6


def _name(row: Row) -> str:
    return (
        f"{row['move']} in {row['trump']}"
        if isinstance(row.get("trump"), str)
        else str(row["move"])
    )


def advice_findings(tables: Tables, digits: int, unit: str) -> list[str]:
    best, *others = rows_of(tables["moves"])
    worth = f"{estimate(best, 'points', digits)} {unit}"
    if "p_win" in best:
        worth = f"a chance of {percent(best, 'p_win')} to win the game"
    close = [_name(row) for row in others if row["too_close"]]
    found = [f"Best: {_name(best)}, for {worth}."]
    if close:
        more = f" and {len(close) - 4} more" * (len(close) > 4)
        found.append(f"Too close to call: {', '.join([_name(best), *close[:4]])}{more}.")
    return found


def advice_sections(tables: Tables, digits: int, unit: str) -> list[Section]:
    moves = rows_of(tables["moves"])
    shown = moves[:_MOVES_SHOWN] + [row for row in moves[_MOVES_SHOWN:] if row["move"] == "pass"]
    rows = []
    for row in shown:
        by_wins = "p_win" in row
        gap = percent(row, "gap") if by_wins else estimate(row, "gap", digits)
        rows.append(
            {"move": _name(row)}
            | ({"wins the game": percent(row, "p_win")} if by_wins else {})
            | {
                unit: f"{row['points']:.{digits}f}" if by_wins else estimate(row, "points", digits),
                "gap to best": "" if row is moves[0] else gap,
                "bid made": percent(row, "p_made", 0),
                "tricks": f"{row['tricks']:.1f}",
            }
        )
    more = len(moves) - len(shown)
    spreads: dict[str, Row] = {_name(row): {} for row in moves[:_SPREADS_SHOWN]}
    for row in rows_of(tables["tricks"]):
        if _name(row) in spreads:
            column = f"{_MOST_TRICKS}+" if row["tricks"] >= _MOST_TRICKS else str(row["tricks"])
            spreads[_name(row)][column] = spreads[_name(row)].get(column, 0) + row["p"]
    chances = [
        {"move": name, **{n: f"{100 * p:.1f}" for n, p in by.items()}}
        for name, by in spreads.items()
    ]
    return [
        Section(
            "Moves, best first", text_table(rows), f"{more} worse moves are left out." * (more > 0)
        ),
        Section("Chance of each number of tricks, in %", text_table(chances)),
    ]
