"""`solve`: tricks that can be forced with open cards."""

from collections.abc import Sequence

import pandas as pd

from clubs_sim.cards.notation import SUIT_LETTERS, cards_text, parse_suit
from clubs_sim.cards.seats import seat_bit
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.deal_text import DealLike, seat_number
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.results.result import Result
from clubs_sim.results.solution import Solution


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
    game = game_of(rules)
    if game.solver is None:
        raise InputError(f"solve is not for {rules.title}, whose hands are too long to search")
    written = deal.split("/") if isinstance(deal, str) else list(deal)
    if len(written) != rules.players or any("?" in cards for cards in written):
        raise InputError(f"solve needs all the cards of all {rules.players} seats, separated by /")
    seats = [cards.strip(" -") if isinstance(cards, str) else cards for cards in written]
    hands = Hand.dealt(game, rules, seats).per_seat("dealt")
    suit, first = parse_suit(trump), seat_number(rules, leader, "leader")
    sides = [[seat] for seat, cards in enumerate(hands, 1) if cards]
    if side is not None:
        listed = (
            side if isinstance(side, list | tuple | set) else str(side).replace(",", " ").split()
        )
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
