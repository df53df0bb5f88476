"""`solve`: tricks that can be forced with open cards."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from clubs_sim.cards.notation import SUIT_LETTERS, SUIT_NAMES, cards_text, parse_suit
from clubs_sim.cards.seats import seat_bit
from clubs_sim.dirty_clubs.rules import DirtyClubs
from clubs_sim.dirty_clubs.solver.problems import best_line
from clubs_sim.display.page import Page, Section, rows_of, text_table
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.deal_text import DealLike, seat_number
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.results.result import Result


@dataclass(eq=False, repr=False, kw_only=True)
class Solution(Result):
    _kind = "solution"
    _command_name = "solve"

    def _options(self) -> dict[str, Any]:
        return {name: self._facts.get(name) for name in ("deal", "trump", "leader", "side")}

    def _page(self) -> Page:
        facts, rows = self._facts, []
        seats_in = sum(bool(cards.strip(" -")) for cards in facts["deal"].split("/"))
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
        trump = SUIT_NAMES[SUIT_LETTERS.index(facts["trump"])]
        return Page(
            self._title("open cards"),
            f"{facts['deal']}; {trump} are trump; seat {facts['leader']} leads",
            sections=[Section("Tricks against all the other seats together", text_table(rows))],
        )


def solve(
    rules: Rules,
    deal: DealLike,
    *,
    trump: str,
    leader: int | str = 1,
    side: str | int | Sequence[int] | None = None,
) -> Result:
    """The tricks that `side`, or else each seat, can force in Dirty Clubs, and one best line.

    Seats may hold fewer than five cards, as late in a hand. A seat that is out is written `-`.
    """
    if not isinstance(rules, DirtyClubs):
        raise InputError("solve is for Dirty Clubs only")
    written = deal.split("/") if isinstance(deal, str) else list(deal)
    if len(written) != rules.players or any("?" in cards for cards in written):
        raise InputError(f"solve needs all the cards of all {rules.players} seats, separated by /")
    seats = [cards.strip(" -") if isinstance(cards, str) else cards for cards in written]
    hands = Hand.dealt(game_of(rules), rules, seats).per_seat("dealt")
    suit, first = parse_suit(trump), seat_number(rules, leader, "leader")
    sides = [[seat] for seat, cards in enumerate(hands, 1) if cards]
    facts = {
        "deal": " / ".join(cards_text(c) or "-" for c in hands),
        "trump": SUIT_LETTERS[suit],
        "leader": first,
    }
    if side is not None:
        listed = (
            side if isinstance(side, list | tuple | set) else str(side).replace(",", " ").split()
        )
        sides = [sorted({seat_number(rules, seat, "a seat of the side") for seat in listed})]
        facts["side"] = sides[0]
    if not sides or not sides[0]:
        raise InputError("solve needs at least one seat, with cards")
    rows = []
    for seats_of_side in sides:
        tricks, line = best_line(hands, suit, first, sum(map(seat_bit, seats_of_side)))
        moves = [f"play {cards_text(card)}" for _, card in line]
        rows.append(
            {"side": seats_of_side, "tricks": tricks, "moves": moves, "seats": [s for s, _ in line]}
        )
    return Solution(rules=rules, _facts=facts, _stored={"tricks": pd.DataFrame(rows)})
