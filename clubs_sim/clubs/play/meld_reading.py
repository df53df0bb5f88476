"""Reading a meld move, which may leave its rank unsaid, and has no fixed number of words.

move = skip | meld CARD ... | (add | give) [RANK] CARD ... [to RANK] | a short form
"""

from clubs_sim.cards.notation import cards_text, parse_cards, parse_rank, rank_text
from clubs_sim.cards.seats import seat_bit
from clubs_sim.cards.sets import ACE, JOKERS, Cards, count, rank_of, whole_ranks
from clubs_sim.cards.words import RANKS, SUITS
from clubs_sim.clubs.play.meld_shorthand import short_meld
from clubs_sim.clubs.play.melds import ADD, GIVE, SKIP, meld_foul, meld_move, new_meld
from clubs_sim.clubs.play.notation import BEFORE_SUIT, meld_text
from clubs_sim.clubs.play.state import NATURALS, State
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
