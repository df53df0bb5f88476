"""The result of `match`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from clubs_sim.display.matches import match_findings, match_sections
from clubs_sim.display.page import Page, Plot, Row, rows_of
from clubs_sim.inputs.errors import argument
from clubs_sim.results import plotting
from clubs_sim.results.shapes import MatchHeading
from clubs_sim.results.tallied_result import Tallied
from clubs_sim.runs.games import DEFAULT_MAX_HANDS
from clubs_sim.runs.matches import check_tallies
from clubs_sim.stats.matches import match_tables
from clubs_sim.stats.tables import Tables

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(eq=False, repr=False, kw_only=True)
class Match(Tallied):
    """The result of `match`."""

    _max_hands: int  # of a game; 0 for single hands

    def _extent(self) -> tuple[int, str]:
        return self._done * self.rules.players, "games" if self._max_hands else "hands"

    def _heading(self) -> MatchHeading:
        played = self._extent()[0]
        return MatchHeading(
            **self._players_fields(),
            deals=self._covered,
            partial=self.partial,
            max_hands=self._max_hands,
            games=played if self._max_hands else None,
            hands=None if self._max_hands else played,
        )

    def _command_for(self, first: int, deals: int, out: str | None) -> str:
        limit = None if self._max_hands in (0, DEFAULT_MAX_HANDS) else self._max_hands
        size = {self._extent()[1]: deals * self.rules.players, "max-hands": limit}
        return self._command("match", {**size, "first-hand": first or None, "out": out})

    def _check(self) -> None:
        super()._check()
        check_tallies(self._game, self.rules, self._tallies, self._done, self._max_hands)

    def _make_tables(self) -> Tables:
        return match_tables(self._tallies, self.strategies, bool(self._max_hands))

    def _page(self) -> Page:
        wording, sides = self._game.figures.wording, self._game.scoring.sides(self.rules)
        played, unit = self._extent()
        subtitle = (
            f"{played:,} {unit}: {self._done:,} sets of cards, each with the players rotated "
            f"through the seats; seed {self.seed}; ± is a 95% interval"
        )
        findings = match_findings(self.tables, sides, wording.digits + 1)
        sections = match_sections(self.tables, sides, wording.digits + 1, wording.points)
        if any(row["unfinished"] == row["games"] for row in self._games()):
            findings = [
                f"No game was won in the hands allowed ({self._max_hands:,}). Allow more with "
                f"{argument('max_hands')}, or compare single hands with {argument('hands')}.",
                *findings,
            ]
        return Page(self._title("match"), subtitle, self._notes() + findings, sections)

    def _games(self) -> list[Row]:
        return rows_of(self.tables["games"]) if self._max_hands else []

    def _plots(self) -> dict[str, Plot]:
        if not self._max_hands:
            return {"scores": self.plot_scores}
        return {"totals": self.plot_totals, "lengths": self.plot_lengths}

    def plot_scores(self, *, ax: "Axes | None" = None) -> "Axes":
        """Each player's scores, in a match of single hands."""
        return plotting.scores(self, by="strategy", ax=ax)

    def plot_totals(self, *, ax: "Axes | None" = None) -> "Axes":
        """Each player's total when the game ends."""
        return plotting.totals(self, ax=ax)

    def plot_lengths(self, *, ax: "Axes | None" = None) -> "Axes":
        return plotting.lengths(self, ax=ax)
