"""What the moves so far say about hidden cards."""

from contextlib import suppress

import numpy as np

from clubs_sim.cards.seats import has_seat
from clubs_sim.cards.sets import CLUBS, Cards, deck_of
from clubs_sim.dirty_clubs.play.auction import may_drop
from clubs_sim.dirty_clubs.play.ranking import suit_cards, suits_marked
from clubs_sim.dirty_clubs.play.state import BID, DEALT, NO_SUIT, STAY, TRUMP, State
from clubs_sim.dirty_clubs.rules import DECKS
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.arrays import Ints
from clubs_sim.model.move_words import MoveWords
from clubs_sim.model.parts import Pile
from clubs_sim.model.phase import Phase


def from_first_move(state: State, moves: str) -> None:
    """With the upcard unknown, a hand that opens with a card was dirty. `3H` is a bid."""
    words = MoveWords(moves)
    with suppress(InputError):  # it is reported when the move is made
        words.seat(state.players)
        is_card = words.has_play_verb() or words.next_cards() & deck_of(max(DECKS)) != 0
        state.dirty = int(not state.upcard and is_card)


def cannot_hold(state: State, pile: Pile) -> Cards:
    if state.phase == DEALT:
        return 0
    if pile.seat:
        return suits_marked(state.shown_out[pile.seat], state.trumps)
    return ~suit_cards(CLUBS) if state.dirty else suit_cards(CLUBS)


def said(state: State) -> list[tuple[int, int, int]]:
    if state.phase == DEALT or state.dirty:
        return []
    seats = range(1, state.players + 1)

    def spoken(phase: int) -> range:
        return seats[: state.seat - 1] if state.phase == phase else seats

    moves = [(BID, seat, state.bids[seat]) for seat in spoken(BID)]
    if state.trump != NO_SUIT:
        moves.append((TRUMP, state.bidder, state.trump))
        asked = [seat for seat in spoken(STAY) if seat != state.bidder and may_drop(state)]
        moves += [(STAY, seat, int(has_seat(state.staying, seat))) for seat in asked]
    return moves


def distance(phase: Phase[State], made: Ints, expected: Ints) -> Ints:
    """A bid of 5 from a player who never bids 5 still points to a hand that it would bid 4 on."""
    return np.asarray(np.abs(expected - made) if phase.flag == BID else expected != made)


def move_class(phase: int, move: int) -> int:
    return move
