"""Advice in words and tables."""

from collections.abc import Mapping
from dataclasses import dataclass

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
from clubs_sim.model.game import Game

_MOVES_SHOWN, _SPREADS_SHOWN, _MOST_TRICKS = 10, 3, 6
_MUCH_LESS_MADE, _HOPELESS = 0.2, 0.05


def move_name(row: Row) -> str:
    suit = row.get("trump")
    return f"{row['move']} in {suit}" if isinstance(suit, str) else str(row["move"])


def points_text(points: float, digits: int, sign: int) -> str:
    """What a move does to a score, where `sign` is 1 if a higher score is better."""
    amount = f"{abs(points):.{digits}f}"
    if sign > 0:
        return f"scores {amount} points" if points >= 0 else f"costs {amount} points"
    return f"takes {amount} off your score" if points >= 0 else f"adds {amount} to your score"


@dataclass(frozen=True)
class AdviceWords:
    game: Game
    tables: Mapping[str, pd.DataFrame]
    is_for_wins: bool
    is_decided: bool

    @property
    def digits(self) -> int:
        return self.game.presentation.digits

    @property
    def sign(self) -> int:
        return self.game.scoring.sign

    @property
    def by_wins(self) -> bool:
        return self.is_for_wins and not self.is_decided

    def verdict(self) -> list[str]:
        best = rows_of(self.tables["moves"])[0]
        wins = f"You then win the game {best['p_win']:.1%} of the time" if "p_win" in best else ""
        hand = f"this hand {points_text(best['points'], self.digits, self.sign)} on average"
        worth = f"{wins}, and {hand}" if wins else hand.capitalize()
        found = [f"Best: {move_name(best)}. {worth}."]
        if self.is_decided:
            outcome = "won" if best["p_win"] > 0.5 else "lost"
            found.append(f"The game is as good as {outcome}, so the points decide.")
        if best["move"].startswith("bid") and best["p_made"] < _HOPELESS:
            found += filter(None, [self.game.presentation.hopeless_bid])
        return found + self.too_close()

    def too_close(self) -> list[str]:
        best, *others = rows_of(self.tables["moves"])
        close = [move_name(row) for row in others if row["too_close"]]
        more = f" and {len(close) - 4} more" if len(close) > 4 else ""
        names = ", ".join([move_name(best), *close[:4]])
        return [f"Too close to call: {names}{more}."] if close else []

    def against_casual(self) -> list[str]:
        if "casual" not in self.tables:
            return []
        best, rows = rows_of(self.tables["moves"])[0], rows_of(self.tables["casual"])
        [ours] = [row for row in rows if move_name(row) == move_name(best)]
        fares = points_text(ours["points"], self.digits, self.sign)
        is_worse = ours["p_made"] < best["p_made"] - _MUCH_LESS_MADE
        if ours["p_bidder"] > 0.05 and max(ours["p_made"], best["p_made"]) > 0:
            made = "made only" if is_worse else "made"
            fares += f", and your bid is {made} {ours['p_made']:.0%} of the time"
        opening = "Against casual players, our model of amateurs,"
        if ours is rows[0] or ours["too_close"]:
            return [f"{opening} nothing is clearly better. There it {fares}."]
        unit = "in the chance of winning" if self.by_wins else "points"
        return [
            f"{opening} {move_name(rows[0])} is better, by {self._behind(ours)} {unit}. "
            f"There {move_name(best)} {fares}."
        ]

    def _behind(self, row: Row) -> str:
        name = "p_win_gap" if self.by_wins else "points_gap"
        gap = signed(row, name, -1)
        if self.by_wins:
            return percent(gap, name, 2 if gap[name] < 0.01 else 1)
        return estimate(gap, name, self.digits)

    def sections(self) -> list[Section]:
        moves = rows_of(self.tables["moves"])
        shown = moves[:_MOVES_SHOWN] + [r for r in moves[_MOVES_SHOWN:] if r["move"] == "pass"]
        shows_auction = any(0 < row["p_bidder"] < 1 for row in moves)
        has_bid, rows = any(row["p_bidder"] > 0 for row in shown), []
        for row in shown:
            cells = {"move": move_name(row)}
            wins = {"wins game": f"{row['p_win']:.1%}"} if "p_win" in row else {}
            score = {"score": estimate(signed(row, "points", self.sign), "points", self.digits)}
            behind = {"behind by": "" if row is moves[0] else self._behind(row)}
            cells |= wins | behind | score if self.by_wins else score | behind | wins
            if shows_auction:
                cells["is bidder"] = f"{row['p_bidder']:.0%}" if row["p_bidder"] else "-"
            if has_bid:
                cells["bid made"] = f"{row['p_made']:.0%}" if row["p_bidder"] else "-"
            rows.append(cells | {"tricks": f"{row['tricks']:.1f}"})
        note = self._column_note(moves[0], shows_auction)
        more = len(moves) - len(shown)
        note += f" {more} worse moves are left out." if more > 0 else ""
        return [Section("Moves, best first", text_table(rows), note), self._tricks(moves)]

    def _column_note(self, best: Row, shows_auction: bool) -> str:
        note = f"The score is for this hand, and {score_words(self.sign)}."
        if shows_auction:
            note += (
                ' "Is bidder" is how often you win the auction, and "bid made" counts only those '
                "deals. The other columns count all deals."
            )
        else:
            note += " Every column counts all the deals that were played out."
        if "p_win" in best:
            margin = (best["p_win_high"] - best["p_win_low"]) / 2
            note += f' "Wins game" is within about ±{margin:.1%}; the gaps are surer.'
        return note

    def _tricks(self, moves: list[Row]) -> Section:
        spreads: dict[str, Row] = {move_name(row): {} for row in moves[:_SPREADS_SHOWN]}
        for row in rows_of(self.tables["tricks"]):
            if (spread := spreads.get(move_name(row))) is not None:
                column = f"{_MOST_TRICKS}+" if row["tricks"] >= _MOST_TRICKS else str(row["tricks"])
                spread[column] = spread.get(column, 0) + row["p"]
        chances = [
            {"move": name, **{n: f"{100 * p:.1f}" for n, p in by.items()}}
            for name, by in spreads.items()
        ]
        return Section("Chance of each number of tricks, in %", text_table(chances))
