"""Reading a meld move, which may leave its rank unsaid, and has no fixed number of words.

move = skip | meld CARD ... | (add | give) [RANK] CARD ... [to RANK] | a short form

Only the position can say which cards are meant, so records never hold this form.
"""

import re

from clubs_sim.cards.notation import cards_text, parse_cards, parse_rank, rank_text
from clubs_sim.cards.seats import seat_bit
from clubs_sim.cards.sets import (
    ACE,
    EACH_RANK,
    JOKERS,
    Cards,
    count,
    highest,
    rank_cards,
    rank_of,
    whole_ranks,
)
from clubs_sim.cards.words import JOKER, RANKS, SUITS
from clubs_sim.clubs.play.bids import hand_size
from clubs_sim.clubs.play.melds import ADD, GIVE, SKIP, kind_of_move, meld_foul, meld_move, new_meld
from clubs_sim.clubs.play.notation import BEFORE_SUIT, meld_text
from clubs_sim.clubs.play.state import DECK, NATURALS, State
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.move_words import MoveWords, Reading

_SKIP = ("SKIP", "SKIPS", "PASS", "PASSES", "P")
_MELD = ("MELD", "MELDS", "LAY", "LAYS")
_ADDITIONS = {ADD: ("ADD", "ADDS"), GIVE: ("GIVE", "GIVES")}


def read_meld(words: MoveWords, state: State) -> Reading | None:
    if words.accept(_SKIP):
        return Reading(SKIP)
    if (move := short_meld(words, state)) is not None:
        return Reading(move)
    if words.accept(_MELD):
        return Reading(new_meld(_cards(words, state, fewest=2)))
    for kind, verbs in _ADDITIONS.items():
        if words.accept(verbs):
            return Reading(_addition(words, state, kind))
    return None


def _addition(words: MoveWords, state: State, kind: int) -> int:
    rank = None
    if words.accept(("TO",)) or (words.peek().rstrip(":") in RANKS and not words.card_length()):
        rank = _rank(words)
    cards = _cards(words, state, fewest=1)
    if rank is None and words.accept(("TO", "ON")):
        rank = _rank(words)
    if rank is None:
        rank = rank_of(cards) if cards & NATURALS else _only_rank_for(cards, state, kind)
    return meld_move(kind, rank, cards)


def _rank(words: MoveWords) -> int:
    word = words.peek().removesuffix(":")
    if not (letter := RANKS.get(word) or RANKS.get(word.removesuffix("S"))):  # as in "to 6s"
        raise words.expected("a rank")
    words.take()
    return parse_rank(letter)


def _only_rank_for(wilds: Cards, state: State, kind: int) -> int:
    holding = State().copied_from(state)
    holding.hand |= wilds  # whether it does hold them is judged later
    fitting = [r for r in range(ACE, 1, -1) if not meld_foul(holding, meld_move(kind, r, wilds))]
    if len(fitting) > 1:
        example = meld_text(meld_move(kind, fitting[0], wilds))
        raise InputError(
            f"{cards_text(wilds)} fits the melds of {' and '.join(map(rank_text, fitting))}; "
            f"say which, as in '{example}'"
        )
    if fitting:
        return fitting[0]
    if kind == GIVE and not state.partners:
        return ACE  # any will do, for the rules to refuse
    whose = "it owns no" if kind == ADD else "the partner has no"
    raise InputError(f"{whose} meld that can take {cards_text(wilds)} (C11)")


def _cards(words: MoveWords, state: State, fewest: int) -> Cards:
    """The cards of the move. After the last turn of a round, a bare card may be the next lead."""
    lead_is_next = not words.is_one_move and state.may_meld == seat_bit(state.seat)
    cards, doubtful, has_commas = parse_cards(words.take_cards()), 0, False
    while words.card_length() or _is_mistyped_card(words):
        if lead_is_next and count(cards) >= fewest and not _is_surely_own(words, state):
            parted_like_moves = words.at_break() or not words.is_punctuated
            if not _may_join(words, state, cards):
                if doubtful:
                    raise _either_move(doubtful)
                break
            if parted_like_moves and words.has_bare_cards:
                if words.at_break() and not has_commas:
                    break
                raise _either_move(words.next_cards())
            if parted_like_moves:  # part of the meld, unless a bare lead is yet to come
                doubtful = doubtful or words.next_cards()
        has_commas |= words.at_break()
        cards |= parse_cards(words.take_cards(), taken=cards)
    return cards


def _is_mistyped_card(words: MoveWords) -> bool:
    word = words.peek()
    return not words.at_break() and word[:1].isdigit() and not word.endswith(":")


def _leads_joker(words: MoveWords) -> bool:
    return words.next_cards() & JOKERS != 0 and words.peek(1) in (*SUITS, *BEFORE_SUIT)


def _is_surely_own(words: MoveWords, state: State) -> bool:
    """The seat that leads has no turn to meld, so it cannot lead a card of the mover's."""
    cards = words.next_cards()
    held = state.hand | (JOKERS if state.hand & JOKERS else 0)
    return not cards & ~held and not _leads_joker(words)


def _may_join(words: MoveWords, state: State, cards: Cards) -> bool:
    more = words.next_cards()
    placed = sum(state.dealt)
    is_elsewhere = placed & JOKERS == JOKERS if more & JOKERS else more & placed != 0
    is_one_rank = count(whole_ranks((cards | more) & NATURALS)) <= 4
    return is_one_rank and not is_elsewhere and not _leads_joker(words)


def _either_move(card: Cards) -> InputError:
    return InputError(
        f"{cards_text(card)} could be part of this meld or the next lead; "
        "end the meld with a semicolon, or write 'play' before the lead"
    )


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
