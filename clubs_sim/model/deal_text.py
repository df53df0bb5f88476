"""Deals, seats and totals, as people give them."""

import re
from collections.abc import Iterable, Set

import numpy as np

from clubs_sim.cards.deals import SeatCards, split_seats
from clubs_sim.cards.notation import CardsLike, as_list, as_text, cards_text, parse_cards
from clubs_sim.inputs.errors import InputError, argument, quoted
from clubs_sim.inputs.names import counted
from clubs_sim.inputs.numbers import whole_number
from clubs_sim.model.game import Game
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.model.parts import Pile, pile_cards

DealLike = str | Iterable[CardsLike]
TotalsLike = str | Iterable[int]


def seat_number(rules: Rules, seat: object, name: str = "seat") -> int:
    if isinstance(seat, str):
        if seat.strip().lower() == "dealer":
            return rules.players
        seat = re.sub(r"(?i)^\s*seat\s*(?=\d)", "", seat)
    return whole_number(seat, name, 1, rules.players)


def parse_deal(
    game: Game,
    rules: Rules,
    deal: DealLike | None = None,
    upcard: CardsLike | None = None,
    hand: CardsLike | None = None,
    seat: object = None,
) -> Hand:
    """A hand that has not begun, from a deal, an upcard, and one seat's hand."""
    seats = [SeatCards("?")] * rules.players if deal is None else split_seats(deal)
    if len(seats) != rules.players:
        raise InputError(
            f"the deal names {counted(len(seats), 'seat')}, but there are "
            f"{rules.players} players; separate seats with /, write ? for unknown cards, "
            f"or set {argument('players')}"
        )
    if hand is not None:
        if seat is None:
            raise InputError(
                f"a hand needs its seat, such as {argument('seat', 1)} "
                f"or {argument('seat', 'dealer')}"
            )
        own = seat_number(rules, seat) - 1
        named = parse_cards(seats[own].named)
        seats[own] = SeatCards(as_text(hand))
        if named & ~parse_cards(seats[own].named):
            raise InputError(f"the deal and the hand give seat {own + 1} different cards")
    dealt = Hand.dealt(game, rules, [cards.named for cards in seats], upcard)
    for number, cards in enumerate(seats, 1):
        if not cards.is_partial and (lacking := dealt.unknown_in(number)):
            size = game.deck.piles(rules)[number - 1].size
            raise InputError(
                f"seat {number} lacks {lacking} of its {size} cards in "
                f"{quoted(cards.typed.strip())}; name all as dealt, or add ? for the rest"
            )
    return dealt


def listed_totals(totals: object) -> list[object]:
    if isinstance(totals, str):
        return list(re.sub(r"[,;/\[\]()]|\bto\b", " ", totals).replace("−", "-").split())
    if isinstance(totals, Set) or (listed := as_list(totals)) is None:
        raise InputError(f"totals are a list of numbers in seat order, not {quoted(totals)}")
    return listed


def set_totals(hand: Hand, totals: TotalsLike | None) -> None:
    if totals is None:
        return
    hand.set_totals(listed := listed_totals(totals))
    game, rules = hand.game, hand.rules
    progress = game.progress_at(rules, np.array([hand.per_seat("totals")]))
    if game.winners(rules, progress).any():
        given = ", ".join(map(str, listed))
        sides = sides_text(game, rules, hand.per_seat("totals"))
        raise InputError(
            f"at totals {given} the game is already won{f': {sides}' if sides else ''}"
        )


def parse_totals(game: Game, rules: Rules, totals: TotalsLike | None) -> list[int]:
    """A total for each seat; empty if none were given."""
    hand = Hand.dealt(game, rules, [])
    set_totals(hand, totals)
    return hand.per_seat("totals") if hand.state.in_game else []


def totals_text(game: Game, rules: Rules, totals: list[int]) -> str:
    sides = sides_text(game, rules, totals)
    return ", ".join(map(str, totals)) + (f" ({sides})" if sides else "")


def sides_text(game: Game, rules: Rules, totals: list[int]) -> str:
    """What the partners have between them; empty without partners, or without totals."""
    sides = game.scoring.sides(rules)
    if len(totals) != rules.players or len(sides) == rules.players:
        return ""
    return ", ".join(
        f"seats {' and '.join(map(str, side))} have {sum(totals[seat - 1] for seat in side)}"
        for side in sides
    )


def deal_text(hand: Hand) -> str:
    """The seats' known cards, as `parse_deal` reads them; empty if there are none."""
    seats = [
        f"{cards_text(cards)} {'?' if hand.unknown_in(seat) else ''}".strip()
        for seat, cards in enumerate(hand.per_seat("dealt"), 1)
    ]
    return " / ".join(seats) if set(seats) != {"?"} else ""


def pile_names(piles: Iterable[Pile]) -> list[str]:
    """The columns of a frame of deals."""
    return [f"cards_{pile.seat}" if pile.seat else pile.field for pile in piles]


def upcard_text(hand: Hand) -> str:
    piles = hand.game.deck.piles(hand.rules)[hand.rules.players :]
    return " ".join(cards_text(pile_cards(hand.state, pile)) for pile in piles)
