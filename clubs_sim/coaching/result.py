"""The result of `review`."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from clubs_sim.coaching.page import KEY, ReviewWords
from clubs_sim.coaching.past_hands import PastHand, past_hand
from clubs_sim.coaching.stories import MARKS, pieces_of, story_of
from clubs_sim.display.page import Page, Plot
from clubs_sim.games import game_and_rules
from clubs_sim.inputs.errors import require
from clubs_sim.inputs.names import counted
from clubs_sim.inputs.numbers import parse_seed
from clubs_sim.storage.result import Result
from clubs_sim.storage.shapes import (
    Count,
    Figure,
    Heading,
    Label,
    Objective,
    Seat,
    TableShape,
    estimates,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class ReviewHeading(Heading, kw_only=True, tag="review"):
    seed: int
    seat: Seat | None  # of the one player that was judged, in the first hand
    objective: Objective
    opponents: list[str]
    notes: list[str]
    lines: list[Count]  # for each record
    game_numbers: list[Count]
    records: Annotated[list[dict[str, object]], Meta(min_length=1)]
    partial: bool = False


@dataclass(eq=False, repr=False)
class Review(Result):
    _heading: ReviewHeading

    @staticmethod
    def _shapes(_heading: ReviewHeading) -> dict[str, TableShape]:
        who = {"line": Count, "player": Seat, "seat": Seat}
        verdict = {"move": str, "best": str, "mark": Label, "why": Label}
        losses = {"points_loss": float, "p_win": float, **estimates(float, "loss")}
        counts = dict.fromkeys(["decisions", *MARKS.values()], Count)
        rates = {"points_error_rate": Figure, **estimates(Figure, "error_rate")}
        chances = {"p_win_before": float, "p_win_after": Figure, "luck": float}
        return {
            "decisions": {**who, "number": Count, **verdict, **losses},
            "players": {"player": Seat, "luck": float, **counts, **rates},
            "hands": {**who, "game_number": Count, **chances},
        }

    @cached_property
    def _hands(self) -> list[PastHand]:
        hands: list[PastHand] = []
        kept = self._heading.lines, self._heading.game_numbers, self._heading.records
        for line, number, record in zip(*kept, strict=True):
            is_joined = hands and (hands[-1].game_number == number or "strategies" in record)
            hand = past_hand(line, record, game_and_rules, hands[-1] if is_joined else None)
            hands.append(replace(hand, game_number=number))
        return hands

    def __post_init__(self) -> None:
        self.seed = parse_seed(self._heading.seed)
        first, *others = (hand.dealt.rules for hand in self._hands)
        self.rules = first if all(rules == first for rules in others) else None

    @cached_property
    def _words(self) -> ReviewWords:
        stories = [story_of(hand, self._heading.seat) for hand in self._hands]
        is_person = all(hand.person in (None, self._heading.seat) for hand in self._hands)
        is_game = self._hands[-1].game_number < len(stories) or any(h.person for h in self._hands)
        you, by_wins = self._heading.seat if is_person else None, self._heading.objective == "win"
        return ReviewWords(self.tables, stories, you, by_wins, is_game)

    def _stopped(self) -> str:
        return f"after hand {len(self._hands):,}" if self._heading.partial else ""

    def _notices(self) -> list[str]:
        person = self._hands[0].person
        if not person or self._heading.seat in (None, person):
            return super()._notices()
        other = f"The person at this table has seat {person} in the first of these hands"
        return [*super()._notices(), f"{other}, and is not judged here."]

    def _check(self) -> None:
        seats = [(h.line, player) for h in self._hands for player in h.player_at]
        rows = self.tables["hands"][["line", "player"]].itertuples(index=False)
        require(list(map(tuple, rows)) == seats, "its table of hands does not fit its records")

    def _summary(self) -> Page:
        """Without the hands themselves."""
        words, count = self._words, len(self._hands)
        judged = f"judged against {', '.join(self._heading.opponents)}"
        return Page(
            self._title(f"review of {counted(count, 'hand')}"),
            f"Moves {judged}; seed {self.seed}; ± is a 95% interval",
            words.findings(),
            [*words.worst_section(), words.players_section()],
            self._heading.notes,
        )

    def _page(self) -> Page:
        page, stories = self._summary(), list(map(self._words.story_section, self._words.told))
        notes = ([KEY] if stories else []) + self._left_out() + page.notes
        return replace(page, sections=page.sections + stories, notes=notes)

    def _left_out(self) -> list[str]:
        is_cut = len(self._words.told) < len(self._hands)
        return ["Only the hands with the worst moves are told."] if is_cut else []

    def _drawn_details(self) -> str:
        """The worst moves and the hands, with their cards drawn."""
        from clubs_sim.display.html import macros

        players = Page("", sections=[self._words.players_section()])
        drawn = macros(__package__, "review", pieces=pieces_of)
        return str(drawn.review(self._words, players, self._left_out() + self._heading.notes))

    def _plots(self) -> dict[str, Plot]:
        return {"chances": partial(_chances, self._words, self._notices())}


def _chances(words: ReviewWords, notices: list[str], *, ax: "Axes") -> "Axes":
    from clubs_sim.coaching.chart import draw_chances

    return draw_chances(words, notices, ax=ax)
