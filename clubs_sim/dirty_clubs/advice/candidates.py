"""Which moves of Dirty Clubs advice and `search` weigh, and how much they spend on them."""

from typing import Any

from clubs_sim.cards.notation import SUIT_LETTERS
from clubs_sim.dirty_clubs.kit import suit_with, unseen
from clubs_sim.dirty_clubs.play.notation import bid_text
from clubs_sim.dirty_clubs.play.ranking import cards_beating
from clubs_sim.dirty_clubs.play.state import BID, PASS, STAY, TRUMP, State
from clubs_sim.dirty_clubs.players.strong_features import ENDGAME
from clubs_sim.model.game import Phase
from clubs_sim.model.hand import Hand

ADVICE_BUDGET = 0.02, 600_000  # the precision to aim for, and the most rollouts for it
WINNING_MATTERS = ENDGAME, 0.5  # from how many points to go, and with what weight beside points
GUESSES_PER_SAMPLE = 4
HAND_POINTS = 1.3, 1.6  # about the mean and spread of a seat's points, for pricing a lead
SHORTLISTS = False
SKIPPED_BID, SKIPPED_BIDS_ARE_MADE = "pass", True  # for the seats before the one advised
ASSUMED = "No moves were given, so the earlier seats are taken to have passed."


def plans(hand: Hand, phase: Phase, usual: int | None) -> tuple[list[Any], str]:
    """Every legal move, with its labels; a bid comes with each suit. And a note on the list."""
    if phase.flag != BID:
        return [({"move": phase.text(m)}, {phase.flag: m}) for m in hand.legal_moves()], ""
    rows: list[Any] = []
    for bid in hand.legal_moves():
        if bid == PASS:
            rows.append(({"move": bid_text(bid), "trump": None}, {BID: bid}))
        else:
            rows += [
                ({"move": bid_text(bid), "trump": letter}, {BID: bid, TRUMP: suit})
                for suit, letter in enumerate(SUIT_LETTERS)
            ]
    return rows, ""


def search_moves(phase: Phase, state: State, usual: int) -> list[int]:
    legal = phase.legal_moves(state)
    if phase.flag == BID:
        return [
            bid for bid in legal if bid == PASS or bid <= max(usual + 1, min(legal[1:], default=0))
        ]
    if not phase.shows_cards:
        return [] if phase.flag == STAY and not state.no_trick_penalty else legal
    # Cards that the same cards beat are one choice.
    live = unseen(state) | state.trick

    def standing(card: int) -> tuple[int, int]:
        suit = suit_with(card, state.trumps)
        return suit, cards_beating(card, suit, state.trump, state.trumps) & live

    return list(({standing(card): card for card in legal} | {standing(usual): usual}).values())


def search_samples(phase: Phase, state: State) -> int:
    return 64
