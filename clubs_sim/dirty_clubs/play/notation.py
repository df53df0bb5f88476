"""Moves of Dirty Clubs as text. A reader gives None, and takes no word, for another kind of move.

bid   = pass | [bid] NUMBER [tricks] [[in] SUIT]
trump = [trump] SUIT
stay  = stay | drop
play  = [play] CARD
"""

import re

from clubs_sim.cards.notation import cards_text
from clubs_sim.cards.sets import Cards, deck_of
from clubs_sim.cards.words import SUIT_LETTERS, SUITS, number
from clubs_sim.dirty_clubs.play.state import NO_SUIT, PASS, TRUMP, View
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.model.move_words import MoveWords, Reading
from clubs_sim.model.state import INVALID

PASSES = ("PASS", "P", "PASSES", "PASSED")
_BID = ("BID", "BIDS")
_TRUMP = ("TRUMP", "TRUMPS", "CALL", "CALLS", "NAME", "NAMES")
_STAY, _DROP = ("STAY", "STAYS"), ("DROP", "DROPS")
_JOINED_BID = re.compile(rf"(?:BID)?(\d{{1,9}})({'|'.join(SUITS)})?")


def bid_text(bid: int) -> str:
    return "pass" if bid == PASS else f"bid {bid}"


def read_bid(words: MoveWords, _view: View | None = None) -> Reading | None:
    if words.accept(PASSES):
        return Reading(PASS)
    has_verb = words.accept(_BID)
    joined = _JOINED_BID.fullmatch(words.peek())
    tricks = number(joined[1] if joined else words.peek())
    if tricks is None:
        if has_verb:
            raise words.expected("a number of tricks")
        return None
    words.take()
    suit = SUIT_LETTERS.index(SUITS[joined[2]]) if joined and joined[2] else _suit_of_bid(words)
    # "bid 0" is out of range, not a pass.
    return Reading(tricks or INVALID, {} if suit is None else {TRUMP: suit})


def _suit_of_bid(words: MoveWords) -> int | None:
    words.accept(("TRICK", "TRICKS"))
    if not words.at_break() and words.accept(("IN", "OF", "ON", "WITH")):
        return words.required_suit()
    return words.suit()


def trump_text(suit: int) -> str:
    return f"trump {SUIT_LETTERS[suit] if 0 <= suit < len(SUIT_LETTERS) else suit}"


def read_trump(words: MoveWords, _view: View, may_be_none: bool = False) -> Reading | None:
    if has_verb := words.accept(_TRUMP):
        words.accept(("IS", "ARE", "TRUMP"))
    if may_be_none and words.no_trump():
        return Reading(NO_SUIT)
    if has_verb:
        return Reading(words.required_suit())
    if (suit := words.suit()) is None:
        return None
    if not words.at_break():
        words.accept(("IS", "ARE"))
        words.accept(("TRUMP", "TRUMPS"))
    return Reading(suit)


def stay_text(stays: int) -> str:
    return {0: "drop", 1: "stay"}.get(stays, str(stays))


def read_stay(words: MoveWords, _view: View) -> Reading | None:
    if words.accept(("FOLD", "FOLDS")):
        return Reading(0)
    for stays, verbs, adverb in ((1, _STAY, "IN"), (0, _DROP, "OUT")):
        if words.accept((adverb,)):
            return Reading(stays)
        if words.accept(verbs):
            if words.peek() == adverb and not words.at_break():
                words.take()
                if not (words.is_punctuated and words.at_break()):
                    raise InputError("this could be one move or two; put commas between moves")
            return Reading(stays)
    if words.peek() in PASSES:
        raise InputError(f"it must stay or drop, and {quoted(words.take())} could mean either")
    return None


def card_text(card: Cards) -> str:
    return f"play {cards_text(card & deck_of(54)) or 'nothing'}"


def read_play(words: MoveWords, view: View) -> Reading | None:
    card = words.played_card(is_lead=not view.trick)
    return None if card is None else Reading(card)
