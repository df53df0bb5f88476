"""The result of `odds`."""

from dataclasses import dataclass

from clubs_sim.cards.seats import seat_name
from clubs_sim.display.page import Page, Section, percent, rows_of, text_table
from clubs_sim.inputs.errors import argument, require
from clubs_sim.results.played import Played
from clubs_sim.results.saved.shapes import OddsHeading
from clubs_sim.runs.games import DEFAULT_MAX_HANDS


@dataclass(eq=False, repr=False, kw_only=True)
class Odds(Played):
    _max_hands: int
    _is_partial: bool = False

    @property
    def _games(self) -> int:
        return int(self.tables["odds"]["samples"].max())

    @property
    def _unfinished(self) -> int:
        partners = len(self._game.scoring.sides(self.rules)[0])
        return self._games - int(self.tables["odds"]["count"].sum()) // partners

    def _stopped(self) -> str:
        return f"after {self._games:,} games" if self._is_partial else ""

    def _heading(self) -> OddsHeading:
        return OddsHeading(
            **self._players_fields(),
            games=self._games,
            unfinished=self._unfinished,
            max_hands=self._max_hands,
            partial=self._is_partial,
        )

    def _check(self) -> None:
        super()._check()
        seats = self.tables["odds"]["seat"].tolist()
        require(seats == list(range(1, self.rules.players + 1)), "it needs a row for each seat")

    def _commands_to_play(self) -> list[str]:
        limit = None if self._max_hands == DEFAULT_MAX_HANDS else self._max_hands
        totals = self.tables["odds"]["total"].tolist()
        return [self._command("odds", {"totals": totals, "games": self._games, "max-hands": limit})]

    def _page(self) -> Page:
        seats, sides = rows_of(self.tables["odds"]), self._game.scoring.sides(self.rules)
        rows = [
            {
                "who": " and ".join(seat_name(seat, self.rules.players) for seat in side),
                "total": sum(seats[seat - 1]["total"] for seat in side),
                "wins the game": percent(seats[side[0] - 1], "p_win"),
            }
            for side in sides
        ]
        note = "Seats are as in the next hand, with seat 1 on the dealer's left."
        unfinished = (
            f"{self._unfinished:,} games had no winner after {self._max_hands:,} hands, and count "
            f"for nobody. Allow more with {argument('max_hands')}."
        )
        return Page(
            self._title("who wins from here"),
            f"{self._games:,} games played out; {self._played_by()}",
            [unfinished] * bool(self._unfinished),
            [Section("Chance of winning", text_table(rows), note)],
        )
