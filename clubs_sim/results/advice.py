"""The result of `advise`."""

from dataclasses import dataclass

from clubs_sim.advice.start import StartOptions
from clubs_sim.display.advice import advice_findings, advice_sections
from clubs_sim.display.page import Page
from clubs_sim.inputs.errors import require
from clubs_sim.model.deal_text import sides_text
from clubs_sim.results.played import Played
from clubs_sim.results.shapes import AdviceHeading


@dataclass(eq=False, repr=False, kw_only=True)
class Advice(Played):
    _seat: int
    _cards: str  # those that it holds now
    _start: StartOptions
    _samples: int | None  # as asked for
    _fitting: float  # the share of guessed deals that fit the bidding
    _notes: list[str]

    @property
    def _effective_samples(self) -> int:
        return int(self.tables["moves"]["samples"].max())

    def _heading(self) -> AdviceHeading:
        return AdviceHeading(
            **self._players_fields(),
            seat=self._seat,
            cards=self._cards,
            start=self._start,
            samples=self._samples,
            effective_samples=self._effective_samples,
            share_of_deals_that_fit=self._fitting,
            notes=self._notes,
        )

    def _commands_to_play(self) -> list[str]:
        options = {"seat": self._seat, "samples": self._samples}
        return [self._command("advise", {**self._start.texts(), **options})]

    def _check(self) -> None:
        super()._check()
        counted, sampled = self.tables["tricks"]["count"], self.tables["moves"]["samples"]
        require(counted.sum() == sampled.sum() > 0, "its tricks do not add up to its samples")
        by_wins = "p_win" in self.tables["moves"]
        require(by_wins or not self._start.totals, "it has totals but no chances of winning")

    def _page(self) -> Page:
        wording = self._game.figures.wording
        sides = sides_text(self._game, self.rules, self._start.totals)
        return Page(
            self._title(f"seat {self._seat} holds {self._cards}"),
            f"{self._effective_samples:,} effective samples; {self._played_by()}",
            advice_findings(self.tables, wording.digits, wording.points),
            advice_sections(self.tables, wording.digits, wording.points),
            [f"Totals: {sides}."] * bool(sides) + self._notes,
        )
