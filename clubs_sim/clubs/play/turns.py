"""Whose turn it is, what that seat holds, and when the hand ends (C8, C14, C15)."""

from clubs_sim.cards.bits import prefer, where
from clubs_sim.cards.seats import first_from
from clubs_sim.cards.sets import JOKERS, Cards, is_single
from clubs_sim.clubs.play.state import LEAD, MELD, State
from clubs_sim.model.state import OVER


def begin_turn(state: State) -> None:
    state.hand = hand = state.dealt[state.seat] & ~state.seen | state.known[state.seat]
    state.legal = where(state.joker_led, prefer(hand, state.led), hand)  # C4, C6


def give_up(state: State, cards: Cards) -> Cards:
    """Take cards from the mover's hand, and return them.

    Jokers look alike, so a seat with two gives up first the one that all know it has.
    """
    known = state.known[state.seat]
    other_joker = is_single(cards & JOKERS) & (known & JOKERS & ~cards != 0)
    cards ^= where(other_joker, JOKERS, 0)
    state.known[state.seat] = known & ~cards
    state.seen |= cards
    return cards


def next_to_meld(state: State) -> None:
    """Go on round the table. After the last turn comes a new trick, or the end of the hand."""
    ended = (state.out != 0) | (state.tricks_played == state.max_tricks)
    state.phase = where(state.may_meld, MELD, where(ended, OVER, LEAD))
    state.seat = where(state.may_meld, first_from(state.may_meld, state.leader), state.leader)
    begin_turn(state)
