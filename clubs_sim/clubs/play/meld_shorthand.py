"""Melds as people type them, with no verb, or no suits: `8 8 2`, `kk`, `2 to K`.

Only the position can say which cards are meant, so records never hold this form.
"""

import re

from clubs_sim.cards.notation import parse_cards, parse_rank
from clubs_sim.cards.sets import ACE, EACH_RANK, JOKERS, Cards, count, highest, rank_cards, rank_of
from clubs_sim.cards.words import JOKER, RANKS
from clubs_sim.clubs.play.bids import hand_size
from clubs_sim.clubs.play.melds import ADD, GIVE, kind_of_move, meld_foul, meld_move, new_meld
from clubs_sim.clubs.play.notation import meld_text
from clubs_sim.clubs.play.state import DECK, NATURALS, State
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.move_words import MoveWords

_CARD = "JO|[AKQJT2-9][CDHS]?"
_MOVE = re.compile(rf"(?:(MELD|LAY|ADD|GIVE)S?)?((?:{_CARD})+?)(?:(?:TO|ON)([AKQJT2-9])S?)?")
_NO_SUCH_MELD = (
    "that is not among the melds that can be laid now. The cards must be in hand, and a new meld "
    "needs two of one rank that are not wild (C9)"
)


def short_meld(words: MoveWords, state: State) -> int | None:
    """The move that was meant. None takes no word, and leaves them to the usual reader."""
    phrase = words.phrase()
    letters = "".join(RANKS.get(word, word) for word in phrase)
    if not (found := _MOVE.fullmatch(letters.replace("10", "T").replace("JOKER", JOKER))):
        return None
    verb, named, rank = found[1], re.findall(_CARD, found[2]), found[3]
    is_bare = [len(name) == 1 for name in named]
    # In the standard form, `add 5 5H`, the first word is the meld's rank and no card.
    if verb and (not any(is_bare) or (verb in ("ADD", "GIVE") and is_bare[0] and not all(is_bare))):
        return None
    cards = _cards_meant(named, state, words)
    fitting = _fitting(state, cards, verb, parse_rank(rank) if rank else None)
    if not (fitting or any(is_bare) or words.is_one_move):
        return None  # in a line of moves, it is more likely the next lead, come too soon
    words.take(len(phrase))
    # A gift to the partner needs its verb, unless nothing else fits.
    if len(fitting := [move for move in fitting if kind_of_move(move) != GIVE] or fitting) > 1:
        raise InputError(f"that could be {' or '.join(map(meld_text, fitting))}; say which")
    if fitting:
        return fitting[0]
    if any(is_bare):
        raise InputError(_NO_SUCH_MELD)
    # The rules will say what is wrong with it.
    if rank or len(named) == 1:
        return meld_move(ADD, parse_rank(rank) if rank else rank_of(cards & NATURALS or 1), cards)
    return new_meld(cards)


def _cards_meant(named: list[str], state: State, words: MoveWords) -> Cards:
    """A rank stands for a card of it that the seat has or may have; 0 if there is none.

    Cards that later moves name are spared, since those cannot have been melded.
    """
    cards = parse_cards(" ".join(name for name in named if len(name) > 1))
    ranks, seat, hidden = [name for name in named if len(name) == 1], state.seat, 0
    if count(state.dealt[seat]) < hand_size(state.players, seat):
        hidden = DECK & ~sum(state.dealt) & ~(state.shown_out[seat] * EACH_RANK)
    spared = words.later_cards() if ranks else 0
    for rank in ranks:
        free = rank_cards(parse_rank(rank)) & ~cards
        sources = state.hand & ~spared, hidden & ~spared, state.hand, hidden
        if not (choices := next((free & each for each in sources if free & each), 0)):
            return 0
        cards |= highest(choices)
    return cards


def _fitting(state: State, cards: Cards, verb: str | None, rank: int | None) -> list[int]:
    holding = State().copied_from(state)
    holding.hand |= cards | (JOKERS if cards & JOKERS else 0)  # whether it does is judged later
    kinds = (ADD, GIVE) if verb is None else (GIVE,) if verb == "GIVE" else (ADD,)
    moves = [meld_move(k, r, cards) for k in kinds for r in ([rank] if rank else range(ACE, 1, -1))]
    if verb != "GIVE" and rank is None:
        moves.insert(0, new_meld(cards))
    return [move for move in moves if cards and not meld_foul(holding, move)]
