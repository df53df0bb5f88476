"""Which moves of Dirty Clubs advice and `search` weigh."""

from collections.abc import Callable

from clubs_sim.cards.words import SUIT_LETTERS
from clubs_sim.dirty_clubs.kit import lowest_bid, suit_with, unseen
from clubs_sim.dirty_clubs.play.notation import bid_text
from clubs_sim.dirty_clubs.play.ranking import cards_beating
from clubs_sim.dirty_clubs.play.state import BID, PASS, STAY, TRUMP, State
from clubs_sim.model.parts import Candidate
from clubs_sim.model.phase import Phase


def for_advice(
    phase: Phase[State], state: State, usual: Callable[[], int]
) -> tuple[list[Candidate], str]:
    """Every legal move, with its labels; a bid comes with each suit. And a note on the list."""
    if phase.flag != BID:
        return [
            Candidate({"move": phase.text(m)}, {phase.flag: m}) for m in phase.legal_moves(state)
        ], ""
    rows = []
    for bid in phase.legal_moves(state):
        if bid == PASS:
            rows.append(Candidate({"move": bid_text(bid), "trump": None}, {BID: bid}))
        else:
            rows += [
                Candidate({"move": bid_text(bid), "trump": letter}, {BID: bid, TRUMP: suit})
                for suit, letter in enumerate(SUIT_LETTERS)
            ]
    return rows, ""


def search_moves(phase: Phase[State], state: State, ranked: list[int]) -> list[int]:
    if phase.flag == BID:
        highest = max(ranked[0] + 1, lowest_bid(state))
        return [bid for bid in ranked if bid <= highest]
    if not phase.shows_cards:
        return ranked[:1] if phase.flag == STAY and not state.no_trick_penalty else ranked
    # Cards that the same cards beat are one choice.
    live = unseen(state) | state.trick
    unlike: dict[tuple[int, int], int] = {}
    for card in ranked:
        suit = suit_with(card, state.trumps)
        unlike.setdefault((suit, cards_beating(card, suit, state.trump, state.trumps) & live), card)
    return list(unlike.values())


def search_samples(phase: Phase[State]) -> int:
    return 64
