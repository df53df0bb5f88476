"""`solve`: the tricks that can be forced with open cards."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, SupportsIndex

import pandas as pd
from msgspec import Meta

from clubs_sim.cards.deals import split_seats
from clubs_sim.cards.notation import as_list, cards_text, parse_suit, parse_trump
from clubs_sim.cards.seats import seat_bit
from clubs_sim.cards.words import SUIT_NAMES, TRUMP_LETTERS
from clubs_sim.display.page import Page, Section, rows_of, text_table
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.deal_text import DealLike, seat_number
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules, options_of
from clubs_sim.storage.result import Result
from clubs_sim.storage.shapes import (
    Count,
    OfGame,
    Seat,
    TableShape,
)


class SolutionHeading(OfGame, kw_only=True, tag="solution"):
    deal: str
    trump: Annotated[str, Meta(pattern="^([CDHS]|NT)$")]
    leader: Seat
    side: list[Seat] | None = None


@dataclass(eq=False, repr=False)
class Solution(Result):
    _heading: SolutionHeading

    @staticmethod
    def _shapes(_heading: SolutionHeading) -> dict[str, TableShape]:
        line = {"moves": list[str], "seats": list[Seat]}
        return {"tricks": {"side": list[Seat], "tricks": Count, **line}}

    def _commands(self) -> list[str]:
        cards = {"deal": self._heading.deal, "trump": self._heading.trump}
        return [
            self._command(
                "solve", {**cards, "leader": self._heading.leader, "side": self._heading.side}
            )
        ]

    def _page(self) -> Page:
        rows = []
        seats_in = sum(bool(cards.strip(" -")) for cards in self._heading.deal.split("/"))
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
        trumps = [*(f"{name} are trump" for name in SUIT_NAMES), "no trump"]
        trump = trumps[TRUMP_LETTERS.index(self._heading.trump)]
        return Page(
            self._title("open cards"),
            f"{self._heading.deal}; {trump}; seat {self._heading.leader} leads",
            sections=[Section("Tricks against all the other seats together", text_table(rows))],
        )


def solve(
    rules: Rules,
    deal: DealLike,
    *,
    trump: str | SupportsIndex,
    leader: int | str = 1,
    side: str | int | Iterable[int] | None = None,
) -> Result:
    """The tricks that `side`, or else each seat, can force with open cards, and one best line.

    Parameters
    ----------
    rules : DirtyClubs or BuckEuchre
        They give the number of seats and the deck.
    deal : str or list
        Every seat's cards, with `/` between seats, or a list such as `Position.hands`. Seats may
        hold fewer than five cards, as late in a hand. A seat that is out is written `-`.
    trump : str or int
        Such as "H" or "hearts"; or 0 to 3, for clubs, diamonds, hearts and spades. In Buck Euchre
        it may be "NT".
    leader : int or "dealer"
        The seat that leads.
    side : int, str or list of int, optional
        Seats that play together against the rest, such as [1, 3] or "1+3". Left out, each seat
        is solved for alone.

    Returns
    -------
    Result
        Its table `tricks` has a row for each side: `side`, `tricks`, and one best line as
        `moves` with their `seats`.

    Examples
    --------
    >>> solved = cs.solve(cs.DirtyClubs(players=3), "JH AS / JD KS / AH QS", trump="H")
    >>> solved.tables["tricks"].tricks.tolist()
    [2, 0, 0]
    """
    game = game_of(rules)
    if game.solver is None:
        raise InputError(f"solve is not for {rules.title}, which has no solver")
    seats = split_seats(deal)
    if len(seats) != rules.players or any(cards.is_partial for cards in seats):
        raise InputError(f"solve needs all the cards of all {rules.players} seats, separated by /")
    named = [re.sub(r"^[ -]+(?![-.])", "", cards.typed) for cards in seats]
    hands = Hand.dealt(game, rules, named).per_seat("dealt")
    suit = parse_trump(trump) if game.has_no_trump else parse_suit(trump)
    first = seat_number(rules, leader, "leader")
    sides = [[seat] for seat, cards in enumerate(hands, 1) if cards]
    if side is not None:
        listed = re.findall(r"[^\s,+\[\]]+", side) if isinstance(side, str) else as_list(side)
        listed = [side] if listed is None else listed
        sides = [sorted({seat_number(rules, seat, "a seat of the side") for seat in listed})]
    if not sides or not sides[0]:
        raise InputError("solve needs at least one seat, with cards")
    rows = []
    for seats_of_side in sides:
        tricks, line = game.solver(hands, suit, first, sum(map(seat_bit, seats_of_side)))
        moves = [f"play {cards_text(card)}" for _, card in line]
        rows.append(
            {"side": seats_of_side, "tricks": tricks, "moves": moves, "seats": [s for s, _ in line]}
        )
    heading = SolutionHeading(
        game=rules.game,
        rules=options_of(rules),
        deal=" / ".join(cards_text(cards) or "-" for cards in hands),
        trump=TRUMP_LETTERS[suit],
        leader=first,
        side=None if side is None else sides[0],
    )
    return Solution(heading, {"tricks": pd.DataFrame(rows)})
