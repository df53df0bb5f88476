"""Melds as a player at the keyboard types them, with no verb, or no suits: `8 8 2`, `kk`, `2 to K`.

Only the seat's own legal moves can say what that means, so records never hold it.
"""

import re
from collections import Counter

from clubs_sim.cards import words
from clubs_sim.cards.notation import card_names, rank_text
from clubs_sim.clubs.play.melds import GIVE, SKIP, kind_of_move, rank_of_move
from clubs_sim.clubs.play.notation import meld_text
from clubs_sim.clubs.play.state import DECK
from clubs_sim.inputs.errors import InputError, quoted

_CARD = "JO|[AKQJT2-9][CDHS]?"
_MOVE = re.compile(rf"(MELD|LAY|ADD|GIVE)?((?:{_CARD})+?)(?:(?:TO|ON)([AKQJT2-9])S?)?")


def spelled_out(text: str, legal: list[int]) -> str | None:
    """The move that was meant, in the standard form. None leaves the text to the usual reader."""
    plain = [words.plain(word) for word in words.split(text) if word not in words.SEPARATORS]
    letters = "".join(words.RANKS.get(word, word) for word in plain)
    if not (found := _MOVE.fullmatch(letters.replace("10", "T").replace("JOKER", "JO"))):
        return None
    verb, named, rank = found[1], re.findall(_CARD, found[2]), found[3]
    # In the standard form, `add 5 5H`, the first word is the meld's rank and no card.
    if verb in ("ADD", "GIVE") and len(named[0]) == 1 and any(len(name) > 1 for name in named):
        return None
    fitting = {
        (kind_of_move(move), rank_of_move(move)): move
        for move in reversed(legal)
        if move != SKIP and _has(move, named) and rank in (None, rank_text(rank_of_move(move)))
        if verb is None or (verb == "GIVE") == (kind_of_move(move) == GIVE)
    }
    if len(own := [move for move in fitting.values() if kind_of_move(move) != GIVE]) == 1:
        return meld_text(*own)  # a gift to the partner needs its verb, unless nothing else fits
    if len(fitting) > 1:
        choices = " or ".join(map(meld_text, fitting.values()))
        raise InputError(f"{quoted(text)} could be {choices}; say which")
    if fitting:
        return meld_text(*fitting.values())
    if any(len(name) == 1 for name in named):
        raise InputError(
            f"{quoted(text)} is not among the melds that you can lay now. You must hold the cards, "
            "and a new meld needs two of one rank that are not wild (C9)"
        )
    # The rules will say what is wrong with it.
    return None if verb else f"{'add' if rank or len(named) == 1 else 'meld'} {text}"


def _has(move: int, named: list[str]) -> bool:
    """Whether its cards are just those, where a rank stands for any card of it."""
    others = Counter(card_names(move & DECK))
    others.subtract(name for name in named if len(name) == 2)
    ranks = [name if name == words.JOKER else name[0] for name in others.elements()]
    return min(others.values()) >= 0 and sorted(ranks) == sorted(n for n in named if len(n) == 1)
