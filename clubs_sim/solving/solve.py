"""`solve`: the tricks that can be forced with open cards."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import SupportsIndex

import pandas as pd

from clubs_sim.cards.deals import split_seats
from clubs_sim.cards.notation import as_list, cards_text, parse_suit
from clubs_sim.cards.seats import seat_bit
from clubs_sim.cards.words import SUIT_LETTERS, SUIT_NAMES
from clubs_sim.display.page import Page, Section, rows_of, text_table
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.deal_text import DealLike, seat_number
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules, options_of
from clubs_sim.storage.result import Result
from clubs_sim.storage.shapes import SolutionHeading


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


def solve(
    rules: Rules,
    deal: DealLike,
    *,
    trump: str | SupportsIndex,
    leader: int | str = 1,
    side: str | int | Iterable[int] | None = None,
) -> Result:
    """The tricks that `side`, or else each seat, can force in Dirty Clubs, and one best line.

    Parameters
    ----------
    rules : DirtyClubs
        They give the number of seats and the deck.
    deal : str or list
        Every seat's cards, with `/` between seats, or a list such as `Position.hands`. Seats may
        hold fewer than five cards, as late in a hand. A seat that is out is written `-`.
    trump : str or int
        Such as "H" or "hearts"; or 0 to 3, for clubs, diamonds, hearts and spades.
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
        raise InputError(f"solve is not for {rules.title}, whose hands are too long to search")
    seats = split_seats(deal)
    if len(seats) != rules.players or any(cards.is_partial for cards in seats):
        raise InputError(f"solve needs all the cards of all {rules.players} seats, separated by /")
    named = [re.sub(r"^[ -]+(?![-.])", "", cards.typed) for cards in seats]
    hands = Hand.dealt(game, rules, named).per_seat("dealt")
    suit, first = parse_suit(trump), seat_number(rules, leader, "leader")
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
    return Solution(
        rules=rules,
        _deal=" / ".join(cards_text(cards) or "-" for cards in hands),
        _trump=SUIT_LETTERS[suit],
        _leader=first,
        _side=None if side is None else sides[0],
        _stored={"tricks": pd.DataFrame(rows)},
    )
