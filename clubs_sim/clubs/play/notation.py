"""Moves of Clubs as text. A parser gives None for another kind of move."""

import re

from clubs_sim.cards.notation import (
    SUIT_LETTERS,
    cards_text,
    parse_card,
    parse_cards,
    parse_rank,
    parse_suit,
    rank_text,
)
from clubs_sim.cards.sets import ACE
from clubs_sim.clubs.play import melds
from clubs_sim.clubs.play.bids import bid_of, clubs_bid, pairs_bid, tresses_bid
from clubs_sim.clubs.play.state import DECK
from clubs_sim.clubs.play.tricks import naming, suit_named

_VERBS = {melds.NEW: "meld", melds.ADD: "add", melds.GIVE: "give"}


def bid_name(bid: int) -> str:
    return f"{pairs_bid(bid)}P{tresses_bid(bid)}T{clubs_bid(bid)}C"


def bid_text(bid: int) -> str:
    return f"bid {bid_name(bid)}"


def parse_bid(words: list[str]) -> int | None:
    match = re.fullmatch(r"BID(\d{1,9})P(\d{1,9})T(\d{1,9})C", "".join(words), re.ASCII)
    return bid_of(*map(int, match.groups())) if match else None


def play_text(move: int) -> str:
    suit = suit_named(move)
    named = f" {SUIT_LETTERS[suit]}" if 0 <= suit < len(SUIT_LETTERS) else ""
    return f"play {cards_text(move & DECK) or 'nothing'}{named}"


def parse_play(words: list[str]) -> int | None:
    match words:
        case ["PLAY", card]:
            return parse_card(card)
        case ["PLAY", card, suit]:
            return naming(parse_card(card), parse_suit(suit))
    return None


def meld_text(move: int) -> str:
    if move == melds.SKIP:
        return "skip"
    kind, rank, cards = melds.kind_of_move(move), melds.rank_of_move(move), cards_text(move & DECK)
    if kind == melds.NEW:
        return f"meld {cards}"
    if kind in _VERBS and 2 <= rank <= ACE:
        return f"{_VERBS[kind]} {rank_text(rank)} {cards}"
    return cards or str(move)


def parse_meld(words: list[str]) -> int | None:
    match words:
        case ["SKIP"]:
            return melds.SKIP
        case ["MELD", _, *_]:
            return melds.new_meld(parse_cards(words[1:]))
        case ["ADD", rank, _, *_]:
            return melds.add_to(parse_rank(rank), parse_cards(words[2:]))
        case ["GIVE", rank, _, *_]:
            return melds.give_to(parse_rank(rank), parse_cards(words[2:]))
    return None
