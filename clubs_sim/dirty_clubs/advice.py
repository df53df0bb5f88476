"""For advice in Dirty Clubs: what moves say about hidden cards, which to weigh, and why."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from clubs_sim.cards.seats import has_seat, seat_bit
from clubs_sim.cards.sets import CLUBS, Cards, deck_of
from clubs_sim.cards.words import SUIT_LETTERS
from clubs_sim.dirty_clubs.kit import lowest_bid, suit_with, unseen
from clubs_sim.dirty_clubs.play.auction import may_drop
from clubs_sim.dirty_clubs.play.notation import bid_text
from clubs_sim.dirty_clubs.play.ranking import cards_beating, suit_cards, suits_marked
from clubs_sim.dirty_clubs.play.state import BID, DEALT, NO_SUIT, PASS, STAY, TRUMP, State
from clubs_sim.dirty_clubs.rules import DECKS
from clubs_sim.dirty_clubs.tables import contract
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.arrays import Flags, Hands, Ints
from clubs_sim.model.move_words import MoveWords
from clubs_sim.model.parts import WALKOVER, Aspect, Candidate, Pile, every_move
from clubs_sim.model.phase import Phase


def from_first_move(state: State, moves: str) -> None:
    """With the upcard unknown, a hand that opens with a card was dirty. `3H` is a bid."""
    if not (words := MoveWords(moves)):
        return
    with suppress(InputError):  # it is reported when the move is made
        words.seat(state.players)
        is_card = words.has_play_verb() or words.next_cards() & deck_of(max(DECKS)) != 0
        state.dirty = int(not state.upcard and is_card)


def cannot_hold(state: State, pile: Pile) -> Cards:
    if state.phase == DEALT:
        return 0
    if pile.seat:
        return suits_marked(state.shown_out[pile.seat], state.trumps) & ~state.laid_away
    return ~suit_cards(CLUBS) if state.dirty else suit_cards(CLUBS)


def said(state: State) -> list[tuple[int, int, int]]:
    if state.phase == DEALT or state.dirty:
        return []
    moves = [(BID, seat, state.bids[seat]) for seat in _spoken(state, BID)]
    if state.trump != NO_SUIT:
        moves += [(TRUMP, state.bidder, state.trump), *stays_said(state)]
    return moves


def stays_said(state: State) -> list[tuple[int, int, int]]:
    asked = [seat for seat in _spoken(state, STAY) if seat != state.bidder and may_drop(state)]
    return [(STAY, seat, int(has_seat(state.staying, seat))) for seat in asked]


def _spoken(state: State, phase: int) -> range:
    return range(1, state.seat if state.phase == phase else state.players + 1)


def distance(phase: Phase[State], made: Ints, expected: Ints) -> Ints:
    """A bid of 5 from a player who never bids 5 still points to a hand that it would bid 4 on."""
    return np.asarray(np.abs(expected - made) if phase.flag == BID else expected != made)


def for_advice(
    phase: Phase[State], state: State, usual: Callable[[], int]
) -> tuple[list[Candidate], str]:
    """Every legal move, with its labels; a bid comes with each suit. And a note on the list."""
    if phase.flag != BID:
        return every_move(phase, state, usual)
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


def _is_set(hands: Hands, seat: int) -> Flags:
    has_bid, made = contract(hands, seat)
    return has_bid & ~made


def _rivals_set(hands: Hands, seat: int) -> Flags:
    """[hand, seat]."""
    seats = np.arange(1, hands["tricks"].shape[1] + 1)
    has_bid = (hands["bidder"][:, None] == seats) & (seats != seat)
    return np.asarray(has_bid & (hands["tricks"] < hands["high_bid"][:, None]))


def _sets_leader(hands: Hands, seat: int) -> Flags:
    totals = hands["totals"][0]
    if (totals == totals.min()).sum() > 1:
        return np.zeros(hands.size, bool)
    return np.asarray(_rivals_set(hands, seat)[:, totals.argmin()])


def _sets_bidder(hands: Hands, seat: int) -> Flags:
    return np.asarray(_rivals_set(hands, seat).any(axis=1))


def all_drop(hands: Hands, seat: int) -> Flags:
    return np.asarray(hands["staying"] == seat_bit(seat))


ASPECTS = {
    "set": Aspect(_is_set, less="leaves you set less often"),
    "sets the leader": Aspect(_sets_leader, more="sets the leader of the game more often"),
    "sets the bidder": Aspect(_sets_bidder, more="sets the bidder more often"),
    "tricks": Aspect(lambda hands, seat: hands["tricks", seat], "takes more tricks", "", False),
    WALKOVER: Aspect(all_drop, more="makes all the others drop more often"),
}
