"""Moves of Dirty Clubs as text. A parser gives None for another kind of move."""

from clubs_sim.cards.notation import SUIT_LETTERS, cards_text, parse_card, parse_suit
from clubs_sim.cards.sets import Cards, deck_of
from clubs_sim.dirty_clubs.play.state import PASS
from clubs_sim.model.state import INVALID


def bid_text(bid: int) -> str:
    return "pass" if bid == PASS else f"bid {bid}"


def parse_bid(words: list[str]) -> int | None:
    match words:
        case ["PASS"]:
            return PASS
        case ["BID", number] if number.isdecimal() and len(number) < 9:
            return int(number) or INVALID  # "bid 0" is out of range, not a pass
    return None


def trump_text(suit: int) -> str:
    return f"trump {SUIT_LETTERS[suit] if 0 <= suit < len(SUIT_LETTERS) else suit}"


def parse_trump(words: list[str]) -> int | None:
    return parse_suit(words[1]) if len(words) == 2 and words[0] == "TRUMP" else None


def stay_text(stays: int) -> str:
    return {0: "drop", 1: "stay"}.get(stays, str(stays))


def parse_stay(words: list[str]) -> int | None:
    return {"DROP": 0, "STAY": 1}.get(" ".join(words))


def card_text(card: Cards) -> str:
    return f"play {cards_text(card & deck_of(54)) or 'nothing'}"


def parse_play(words: list[str]) -> int | None:
    return parse_card(words[1]) if len(words) == 2 and words[0] == "PLAY" else None
