"""A match in words and tables."""

from collections.abc import Mapping, Sequence

import pandas as pd

from clubs_sim.display.page import (
    Row,
    Section,
    estimate,
    percent,
    rows_of,
    score_words,
    signed,
    text_table,
)

Sides = Sequence[tuple[int, ...]]
Tables = Mapping[str, pd.DataFrame]


def _names(tables: Tables, sides: Sides) -> dict[int, str]:
    """A name for each side, under its first player."""
    strategies = list(tables["standings"]["strategy"])
    names = {}
    for side in sides:
        playing = "+".join(dict.fromkeys(strategies[player - 1] for player in side))
        names[side[0]] = f"{'+'.join(map(str, side))} ({playing})"
    return names


def _gaps(tables: Tables, names: Mapping[int, str]) -> list[Row]:
    return [
        r for r in rows_of(tables["differences"]) if r["player"] in names and r["against"] in names
    ]


def _verdict(row: Row, measure: str, names: Mapping[int, str], digits: int) -> str:
    ahead, behind = names[row["player"]], names[row["against"]]
    if row[measure] < 0:
        ahead, behind = behind, ahead
        row = signed(row, measure, -1)
    what = "games won" if measure == "p_win" else "points a hand"
    gap = percent(row, measure) if measure == "p_win" else estimate(row, measure, digits)
    if row[f"{measure}_settled"]:
        return f"In {what}, player {ahead} is ahead of player {behind} by {gap}: that is settled."
    return f"In {what}, players {ahead} and {behind} differ by {gap}: that is not settled."


def match_findings(tables: Tables, sides: Sides, digits: int, is_level: bool) -> list[str]:
    """Player 1 against the first side that plays otherwise: a pair chosen before the results."""
    names = _names(tables, sides)
    gaps = _gaps(tables, names)
    unlike = (
        r
        for r in gaps
        if names[r["player"]].split(" ", 1)[1] != names[r["against"]].split(" ", 1)[1]
    )
    row = next(unlike, gaps[0])
    found = [
        _verdict(row, measure, names, digits) for measure in ("p_win", "points") if measure in row
    ]
    for games in rows_of(tables["games"]) if "games" in tables else []:
        found.append(
            f"A game lasts {estimate(games, 'hands', 1)} hands; {games['unfinished']:,} were "
            f"unfinished." + (f" A fair share of wins is {1 / len(sides):.1%}." if is_level else "")
        )
    return found


def match_sections(tables: Tables, sides: Sides, digits: int, sign: int) -> list[Section]:
    names, per_hand = _names(tables, sides), "score a hand"
    standings = [
        {"player": names[row["player"]]}
        | ({"games won": percent(row, "p_win")} if "p_win" in row else {})
        | {per_hand: estimate(signed(row, "points", sign), "points", digits)}
        for row in rows_of(tables["standings"])
        if row["player"] in names
    ]

    def marked(row: Row, measure: str, text: str) -> str:
        return f"{text} {'settled' if row[f'{measure}_settled'] else '   open'}"

    gaps = [
        {"players": f"{row['player']} - {row['against']}"}
        | (
            {"games won": marked(row, "p_win", percent(row, "p_win", 1, "+"))}
            if "p_win" in row
            else {}
        )
        | {
            per_hand: marked(
                row, "points", estimate(signed(row, "points", sign), "points", digits, "+")
            )
        }
        for row in _gaps(tables, names)
    ]
    note = "A gap is settled if it is larger than its ±. Luck alone does that one time in twenty."
    return [
        Section("Standings", text_table(standings), f"In scores, {score_words(sign)}."),
        Section("Differences", text_table(gaps), note),
    ]
