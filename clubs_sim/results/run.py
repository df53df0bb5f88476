"""The result of `simulate`."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from clubs_sim.advice.start import StartOptions
from clubs_sim.display.page import Page, Plot
from clubs_sim.results import plotting
from clubs_sim.results.shapes import RunHeading
from clubs_sim.results.tallied_result import Tallied
from clubs_sim.stats.tables import Tables

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(eq=False, repr=False, kw_only=True)
class Run(Tallied):
    """The result of `simulate`."""

    _start: StartOptions

    @property
    def hands(self) -> int:
        """How many hands were played."""
        return self._done

    def _extent(self) -> tuple[int, str]:
        return self.hands, "hands"

    def _setting(self) -> dict[str, str]:
        return self._start.shown(self._game, self.rules)

    def _heading(self) -> RunHeading:
        return RunHeading(
            **self._players_fields(),
            deals=self._covered,
            partial=self.partial,
            start=self._start if self._setting() else None,
            hands=self.hands,
        )

    def _command_for(self, first: int, deals: int, out: str | None) -> str:
        options = {"hands": deals, "first-hand": first or None, **self._start.texts(), "out": out}
        return self._command("", options)

    def _check(self) -> None:
        super()._check()
        figures = self._game.figures
        self._tallies.check_cells(figures.axes)
        figures.check(self.rules, self._tallies, self.hands)

    def _make_tables(self) -> Tables:
        return self._game.figures.tables(self.rules, self._tallies, self.hands)

    def _page(self) -> Page:
        subtitle = f"{self.hands:,} hands; {self._played_by()}"
        if not self.hands:
            return Page(self._title(), subtitle, self._notes())
        figures = self._game.figures
        given = [f"{name.capitalize()}: {text}" for name, text in self._setting().items()]
        findings = [*self._notes(), *given, *figures.findings(self.tables)]
        return Page(self._title(), subtitle, findings, figures.sections(self.tables))

    def _plots(self) -> dict[str, Plot]:
        plots: dict[str, Plot] = {
            "scores": self.plot_scores,
            "scores-by-bid": partial(self.plot_scores, by="bid"),
            "bid-success": self.plot_bid_success,
        }
        own: dict[str, Plot] = {
            "trick_odds": self.plot_trick_odds,
            "meld_values": self.plot_meld_values,
        }
        return plots | {name.replace("_", "-"): own[name] for name in own if name in self.tables}

    def plot_scores(self, *, by: str = "seat", ax: "Axes | None" = None) -> "Axes":
        """The distribution of scores, by "seat", "bid" or "strategy"."""
        return plotting.scores(self, by=by, ax=ax)

    def plot_bid_success(self, *, ax: "Axes | None" = None) -> "Axes":
        return plotting.bid_success(self, ax=ax)

    def plot_trick_odds(self, *, role: str = "bidder", ax: "Axes | None" = None) -> "Axes":
        return plotting.trick_odds(self, role=role, ax=ax)

    def plot_meld_values(self, *, ax: "Axes | None" = None) -> "Axes":
        return plotting.meld_values(self, ax=ax)
