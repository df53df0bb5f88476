"""The result of `solve`."""

from dataclasses import dataclass

from clubs_sim.cards.words import SUIT_LETTERS, SUIT_NAMES
from clubs_sim.display.page import Page, Section, rows_of, text_table
from clubs_sim.model.options import Rules, options_of
from clubs_sim.results.result import Result
from clubs_sim.results.saved.shapes import SolutionHeading


@dataclass(eq=False, repr=False, kw_only=True)
class Solution(Result):
    rules: Rules
    _deal: str
    _trump: str
    _leader: int
    _side: list[int] | None

    def _heading(self) -> SolutionHeading:
        return SolutionHeading(
            game=self.rules.game,
            rules=options_of(self.rules),
            deal=self._deal,
            trump=self._trump,
            leader=self._leader,
            side=self._side,
        )

    def _commands(self) -> list[str]:
        cards = {"deal": self._deal, "trump": self._trump}
        return [self._command("solve", {**cards, "leader": self._leader, "side": self._side})]

    def _page(self) -> Page:
        rows = []
        seats_in = sum(bool(cards.strip(" -")) for cards in self._deal.split("/"))
        for row in rows_of(self.tables["tricks"]):
            plays = [
                f"{seat}:{move.split()[1]}"
                for seat, move in zip(row["seats"], row["moves"], strict=True)
            ]
            tricks = [" ".join(plays[n : n + seats_in]) for n in range(0, len(plays), seats_in)]
            side = "+".join(map(str, row["side"]))
            rows.append(
                {
                    "side": side,
                    "forces": row["tricks"],
                    "one best line (seat:card)": "\n".join(tricks),
                }
            )
        trump = SUIT_NAMES[SUIT_LETTERS.index(self._trump)]
        return Page(
            self._title("open cards"),
            f"{self._deal}; {trump} are trump; seat {self._leader} leads",
            sections=[Section("Tricks against all the other seats together", text_table(rows))],
        )
