"""The result of `advise`."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from clubs_sim.advice.page import AdviceWords
from clubs_sim.display.page import Page, Row
from clubs_sim.inputs.errors import require
from clubs_sim.model.deal_text import sides_text
from clubs_sim.simulation.start import StartOptions
from clubs_sim.storage.played import OfPlayers, Played
from clubs_sim.storage.shapes import Chance, Count, Figure, Objective, Seat, TableShape, estimates


class AdviceHeading(OfPlayers, kw_only=True, tag="advice"):
    seat: Seat
    cards: str  # those that it holds now
    start: StartOptions
    samples: Count | None  # as asked for
    share_of_deals_that_fit: Annotated[float, Meta(gt=0, le=1)]
    notes: list[str]
    objective: Objective
    situation: dict[str, str] = {}  # its facts as typed, if it was asked in that way
    findings: list[str] = []
    decided: bool = False  # the game is as good as won or lost, so the moves are ranked by points


@dataclass(eq=False, repr=False)
class Advice(Played):
    _heading: AdviceHeading

    @staticmethod
    def _shapes(_heading: AdviceHeading) -> dict[str, TableShape]:
        sampled = {"move": str, "samples": Count}
        figures = estimates(Figure, "points") | estimates(Chance, "p_made p_bidder")
        return {
            "moves": {**sampled, "too_close": bool, "tricks": float, **figures},
            "tricks": {**sampled, "tricks": Count, "count": Count, **estimates(Chance, "p")},
        }

    @property
    def _most_samples(self) -> int:
        return int(self.tables["moves"]["samples"].max())

    def _derived(self) -> Row:
        return {"effective_samples": self._most_samples}

    def _commands_to_play(self) -> list[str]:
        asked = self._heading
        objective = None if asked.objective == "win" else asked.objective
        options = {"seat": asked.seat, "samples": asked.samples, "objective": objective}
        return [self._command("advise", {**asked.situation, **asked.start.texts(), **options})]

    def _check(self) -> None:
        super()._check()
        counted, sampled = self.tables["tricks"]["count"], self.tables["moves"]["samples"]
        require(counted.sum() == sampled.sum() > 0, "its tricks do not add up to its samples")
        has_chances = "p_win" in self.tables["moves"]
        require(has_chances or self._heading.objective != "win", "it has no chances of winning")

    @property
    def _words(self) -> AdviceWords:
        asked = self._heading
        return AdviceWords(self._game, self.tables, asked.objective == "win", asked.decided)

    def _page(self) -> Page:
        game, asked, words = self._game, self._heading, self._words
        sides = sides_text(game, self.rules, asked.start.totals)
        return Page(
            self._title(f"seat {asked.seat} holds {asked.cards}"),
            f"{self._most_samples:,} deals played out; {self._played_by()}",
            [*words.verdict(), *asked.findings, *words.against_casual()],
            words.sections(),
            [f"Totals: {sides}.", *asked.notes] if sides else asked.notes,
        )
