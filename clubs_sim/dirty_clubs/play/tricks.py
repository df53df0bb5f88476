"""D11: the five tricks."""

from clubs_sim.cards.bits import fair, foul, prefer, where
from clubs_sim.cards.seats import first_from
from clubs_sim.cards.sets import ACES, Cards, is_single
from clubs_sim.dirty_clubs.play.ranking import cards_beating, count, suit_with
from clubs_sim.dirty_clubs.play.state import FOLLOW, LEAD, TAKE, State, View, cards_of
from clubs_sim.dirty_clubs.rules import HAND_SIZE
from clubs_sim.model.blocks import only_if
from clubs_sim.model.state import OVER


def legal_cards(hand: Cards, led: Cards) -> Cards:
    """Follow the suit led if you can; otherwise play anything."""
    return prefer(hand, led)


def begin_turn(state: State) -> None:
    state.hand = hand = cards_of(state, state.seat) & ~state.seen
    state.discard = where(state.seat == state.players, state.laid_away, 0)
    state.legal = legal = legal_cards(hand, state.led)
    only_if(state, is_single(legal)).move = legal  # no strategy is asked for a forced card


def card_foul(view: View, card: Cards) -> str:
    hand, legal = view.hand, view.legal
    if not is_single(card):
        return foul("a play is one card (D11)")
    if card & hand == 0:
        return foul("it does not hold that card (D11)")
    if card & legal == 0:
        return foul("it must follow the suit led; the left bauer counts as a trump (D9, D11)")
    return fair()


def lead(state: State, card: Cards) -> None:
    state.led = suit_with(card, state.trumps)
    state.leads |= card
    _play(state, card, True)


def follow(state: State, card: Cards) -> None:
    state.shown_out[state.seat] |= where(card & state.led, 0, state.led & ACES)
    _play(state, card, card & state.beating != 0)


def _play(state: State, card: Cards, wins: bool) -> None:
    winning = only_if(state, wins)
    winning.winner = state.seat
    winning.beating = cards_beating(card, state.led, state.trump, state.trumps)
    state.seen |= card
    state.trick |= card
    state.seat = first_from(state.staying, state.seat + 1)
    state.phase = where(state.seat == state.leader, TAKE, FOLLOW)
    begin_turn(state)


def take_trick(state: State, _move: int) -> None:
    winner = state.winner
    state.tricks[winner] += 1
    state.takers |= state.trick & cards_of(state, winner)
    state.seat = state.leader = winner
    state.trick = state.led = state.beating = state.winner = 0
    state.phase = where(count(state.seen) == HAND_SIZE * count(state.staying), OVER, LEAD)
    begin_turn(state)
