"""The result of `advise`."""

from dataclasses import dataclass

from clubs_sim.advice.page import AdviceWords
from clubs_sim.display.page import Page
from clubs_sim.inputs.errors import require
from clubs_sim.model.deal_text import sides_text
from clubs_sim.simulation.start import StartOptions
from clubs_sim.storage.played import Played
from clubs_sim.storage.shapes import AdviceHeading


@dataclass(eq=False, repr=False, kw_only=True)
class Advice(Played):
    _seat: int
    _cards: str  # those that it holds now
    _start: StartOptions
    _samples: int | None  # as asked for
    _fitting: float  # the share of guessed deals that fit the moves so far
    _objective: str | None  # release 1.0 had none, and went by wins if it had totals
    _findings: list[str]
    _is_decided: bool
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
            objective=self._objective,
            findings=self._findings,
            decided=self._is_decided,
        )

    @property
    def _by_wins(self) -> bool:
        return self._objective == "win" if self._objective else bool(self._start.totals)

    def _commands_to_play(self) -> list[str]:
        objective = None if self._by_wins else "points"
        options = {"seat": self._seat, "samples": self._samples, "objective": objective}
        return [self._command("advise", {**self._start.texts(), **options})]

    def _check(self) -> None:
        super()._check()
        counted, sampled = self.tables["tricks"]["count"], self.tables["moves"]["samples"]
        require(counted.sum() == sampled.sum() > 0, "its tricks do not add up to its samples")
        require(
            "p_win" in self.tables["moves"] or not self._by_wins, "it has no chances of winning"
        )

    def _page(self) -> Page:
        game, has_auction = self._game, self._game.bid_card.auction is not None
        digits, sign = game.figures.wording.digits, game.scoring.sign
        words = AdviceWords(self.tables, self._by_wins, digits, sign, has_auction, self._is_decided)
        sides = sides_text(self._game, self.rules, self._start.totals)
        return Page(
            self._title(f"seat {self._seat} holds {self._cards}"),
            f"{self._effective_samples:,} deals played out; {self._played_by()}",
            [*words.verdict(), *self._findings, *words.against_casual()],
            words.sections(),
            [f"Totals: {sides}."] * bool(sides) + self._notes,
        )
