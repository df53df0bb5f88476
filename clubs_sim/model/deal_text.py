"""Deals, seats, totals and lists of moves, as people type them."""

import re
from collections.abc import Sequence

import numpy as np

from clubs_sim.cards.notation import CardsLike, cards_text, parse_cards
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.inputs.numbers import whole_number
from clubs_sim.model.game import Game
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.model.piles import pile_cards

DealLike = str | Sequence[CardsLike]
MovesLike = str | Sequence[str]
TotalsLike = str | Sequence[int]

# A comma also separates cards, so only one before a verb ends a move.
_BETWEEN_MOVES = re.compile(r"[;\n]|,(?=\s*(?:[a-z]{3,}\b(?<!joker)|,|$))", re.IGNORECASE)


def split_moves(moves: MovesLike | None) -> list[str]:
    if isinstance(moves, str):
        return [move.strip() for move in _BETWEEN_MOVES.split(moves) if move.strip()]
    return list(moves or [])


def seat_number(rules: Rules, seat: object, name: str = "seat") -> int:
    is_dealer = str(seat).strip().lower() == "dealer"
    return rules.players if is_dealer else whole_number(seat, name, 1, rules.players)


def _as_text(cards: CardsLike) -> str:
    return cards if isinstance(cards, str) else " ".join(map(str, cards))


def parse_deal(
    game: Game,
    rules: Rules,
    deal: DealLike | None = None,
    upcard: str | None = None,
    hand: CardsLike | None = None,
    seat: object = None,
) -> Hand:
    """A hand that has not begun, from `--deal`, `--upcard`, and `--hand` with `--seat`."""
    if deal is None:
        deal = ["?"] * rules.players
    seats = deal.split("/") if isinstance(deal, str) else [_as_text(cards) for cards in deal]
    if len(seats) != rules.players:
        raise InputError(
            f"the deal names {len(seats)} seats, but there are {rules.players} players; "
            "separate seats with /, write ? for unknown cards, or set --players"
        )
    if hand is not None:
        if seat is None:
            raise InputError("a hand needs its seat: --seat N, or --seat dealer")
        own = seat_number(rules, seat) - 1
        named = parse_cards(seats[own].replace("?", " "))
        seats[own] = _as_text(hand)
        if named & ~parse_cards(seats[own].replace("?", " ")):
            raise InputError(f"the deal and the hand give seat {own + 1} different cards")
    dealt = Hand.dealt(game, rules, [cards.replace("?", " ") for cards in seats], upcard)
    for number, cards in enumerate(seats, 1):
        if "?" not in cards and (lacking := dealt.unknown_in(number)):
            size = game.deck.piles(rules)[number - 1].size
            raise InputError(
                f"seat {number} lacks {lacking} of its {size} cards in {quoted(cards.strip())}; "
                "name all as dealt, or add ? for the rest"
            )
    return dealt


def set_totals(hand: Hand, totals: TotalsLike | None) -> None:
    if totals is None:
        return
    hand.set_totals(totals.replace(",", " ").split() if isinstance(totals, str) else list(totals))
    game, rules = hand.game, hand.rules
    progress = game.progress_at(rules, np.array([hand.per_seat("totals")]))
    if game.winners(rules, progress).any():
        raise InputError(f"at totals {hand.per_seat('totals')} the game is already won")


def deal_text(hand: Hand) -> str:
    """The seats' known cards, as `parse_deal` reads them; empty if there are none."""
    seats = [
        f"{cards_text(cards)} {'?' * bool(hand.unknown_in(seat))}".strip()
        for seat, cards in enumerate(hand.per_seat("dealt"), 1)
    ]
    return " / ".join(seats) if set(seats) != {"?"} else ""


def upcard_text(hand: Hand) -> str:
    piles = hand.game.deck.piles(hand.rules)[hand.rules.players :]
    return " ".join(cards_text(pile_cards(hand.state, pile)) for pile in piles)
