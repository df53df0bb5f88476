"""Moves of Clubs as text. A reader gives None, and takes no word, for another kind of move.

bid  = [bid] NUMBER KIND ...       each of P, T and C at most once, in any order
play = [play] CARD [[naming] SUIT]
"""

import re

from clubs_sim.cards.notation import cards_text, rank_text
from clubs_sim.cards.sets import ACE
from clubs_sim.cards.words import NUMBERS, SUIT_LETTERS
from clubs_sim.clubs.play import melds
from clubs_sim.clubs.play.bids import bid_of, clubs_bid, pairs_bid, tresses_bid
from clubs_sim.clubs.play.state import DECK, View
from clubs_sim.clubs.play.tricks import naming, suit_named
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.model.move_words import MoveWords, Reading

BEFORE_SUIT = ("NAMING", "CALLING", "IN", "FOR")

_PART = re.compile(r"([0-9]{1,9}) ?(PAIRS?|P|TRESSES|TRES|TRIPLES?|T|CLUBS?|C) ?[-+/]?")
_PARTS = re.compile(f"(?:{_PART.pattern})+")
_MOST_WORDS = 6
_VERBS = {melds.NEW: "meld", melds.ADD: "add", melds.GIVE: "give"}


def bid_name(bid: int) -> str:
    return f"{pairs_bid(bid)}P{tresses_bid(bid)}T{clubs_bid(bid)}C"


def bid_text(bid: int) -> str:
    return f"bid {bid_name(bid)}"


def read_bid(words: MoveWords, _view: View | None = None) -> Reading | None:
    has_verb = words.accept(("BID", "BIDS"))
    counts: dict[str, int] = {}
    after_clubs = ""  # every bid has clubs, so the next one could begin with these words
    while not (counts and words.at_break() and ("C" in counts or not has_verb)):
        length, parts = _next_parts(words, is_first=not counts)
        if not parts:
            break
        kinds = [kind for kind, _ in parts]
        if len(set(kinds)) < len(kinds):
            raise InputError(f"{quoted(words.take(length))} counts one kind of meld twice")
        if counts.keys() & kinds:
            if words.is_one_move or "C" not in counts:
                raise InputError(f"{quoted(words.take(length))} counts a kind of meld again")
            if after_clubs:
                raise InputError(
                    f"{quoted(after_clubs)} could belong to this bid or the next; "
                    "put commas between moves"
                )
            break
        typed = words.take(length)
        after_clubs = typed if "C" in counts else ""
        counts |= parts
    if counts:
        return Reading(bid_of(*(counts.get(kind, 0) for kind in "PTC")))
    if has_verb:
        raise words.expected("a number of pairs, tresses and clubs, such as 2P1T1C")
    return None


def _next_parts(words: MoveWords, is_first: bool) -> tuple[int, list[tuple[str, int]]]:
    """The fewest words that make whole parts of a bid, and each part's kind and number."""
    spelled: list[str] = []
    while len(spelled) < _MOST_WORDS and (word := words.peek(len(spelled))):
        spelled.append(str(NUMBERS.get(word, word)))
        text = " ".join(spelled).removeprefix("BID" if is_first else "")
        if _PARTS.fullmatch(text):
            return len(spelled), [(kind[0], int(count)) for count, kind in _PART.findall(text)]
    return 0, []


def play_text(move: int) -> str:
    suit = suit_named(move)
    named = f" {SUIT_LETTERS[suit]}" if 0 <= suit < len(SUIT_LETTERS) else ""
    return f"play {cards_text(move & DECK) or 'nothing'}{named}"


def read_play(words: MoveWords, view: View) -> Reading | None:
    if (card := words.played_card(is_lead=not view.trick)) is None:
        return None
    suit = words.suit(after=BEFORE_SUIT)
    return Reading(card if suit is None else naming(card, suit))


def meld_text(move: int) -> str:
    if move == melds.SKIP:
        return "skip"
    kind, rank, cards = melds.kind_of_move(move), melds.rank_of_move(move), cards_text(move & DECK)
    if kind == melds.NEW:
        return f"meld {cards}"
    if kind in _VERBS and 2 <= rank <= ACE:
        return f"{_VERBS[kind]} {rank_text(rank)} {cards}"
    return cards or str(move)
