"""The result of `review`."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from clubs_sim.coaching.page import KEY, ReviewWords
from clubs_sim.coaching.past_hands import PastHand
from clubs_sim.coaching.stories import story_of
from clubs_sim.display.page import Page, Plot
from clubs_sim.inputs.errors import require
from clubs_sim.storage.result import Result
from clubs_sim.storage.shapes import ReviewHeading

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(eq=False, repr=False, kw_only=True)
class Review(Result):
    seed: int = 0
    _hands: list[PastHand]
    _player: int | None
    _objective: str
    _opponents: list[str]
    _notes: list[str]
    _is_partial: bool = False

    def __post_init__(self) -> None:
        first, *others = (hand.dealt.rules for hand in self._hands)
        self.rules = first if all(rules == first for rules in others) else None

    @cached_property
    def _words(self) -> ReviewWords:
        stories = [story_of(hand, self._player) for hand in self._hands]
        is_person = all(hand.person in (None, self._player) for hand in self._hands)
        is_game = self._hands[-1].game_number < len(stories) or any(h.person for h in self._hands)
        you, by_wins = self._player if is_person else None, self._objective == "win"
        return ReviewWords(self.tables, stories, you, by_wins, is_game)

    def _stopped(self) -> str:
        return f"after hand {len(self._hands):,}" if self._is_partial else ""

    def _heading(self) -> ReviewHeading:
        return ReviewHeading(
            seed=self.seed,
            seat=self._player,
            objective=self._objective,
            opponents=self._opponents,
            notes=self._notes,
            lines=[hand.line for hand in self._hands],
            game_numbers=[hand.game_number for hand in self._hands],
            records=[hand.record() for hand in self._hands],
            partial=self._is_partial,
        )

    def _check(self) -> None:
        seats = [(h.line, player) for h in self._hands for player in h.player_at]
        rows = self.tables["hands"][["line", "player"]].itertuples(index=False)
        require(list(map(tuple, rows)) == seats, "its table of hands does not fit its records")

    def _summary(self) -> Page:
        """Without the hands themselves."""
        words, count = self._words, len(self._hands)
        judged = f"judged against {', '.join(self._opponents)}"
        return Page(
            self._title(f"review of {count:,} hand{'s' * (count != 1)}"),
            f"Moves {judged}; seed {self.seed}; ± is a 95% interval",
            words.findings(),
            [*words.worst_section(), words.players_section()],
            self._notes,
        )

    def _page(self) -> Page:
        page, stories = self._summary(), list(map(self._words.story_section, self._words.told))
        notes = [KEY] * bool(stories) + self._left_out() + page.notes
        return replace(page, sections=page.sections + stories, notes=notes)

    def _left_out(self) -> list[str]:
        is_cut = len(self._words.told) < len(self._hands)
        return ["Only the hands with the worst moves are told."] * is_cut

    def _drawn_details(self) -> str:
        from clubs_sim.display.html import review_details

        return review_details(self._words, self._left_out() + self._notes)

    def _plots(self) -> dict[str, Plot]:
        return {"chances": partial(_chances, self._words, self._notices())}


def _chances(words: ReviewWords, notices: list[str], *, ax: "Axes") -> "Axes":
    from clubs_sim.coaching.chart import draw_chances

    return draw_chances(words, notices, ax=ax)
