"""For advice in Buck Euchre: what the calls tell, and why one is better than another."""

from typing import Any

from clubs_sim.buck_euchre.calling import trump_for
from clubs_sim.buck_euchre.kit import hand_if_ordered
from clubs_sim.buck_euchre.players.plain import top_cards
from clubs_sim.buck_euchre.rules import TO_MAKE
from clubs_sim.buck_euchre.state import DISCARD, NO_TRUMP, ORDER, State
from clubs_sim.cards.notation import cards_text
from clubs_sim.cards.sets import ACES, JACKS, count, suit_of
from clubs_sim.cards.words import SUIT_NAMES
from clubs_sim.dirty_clubs import advice, reasons
from clubs_sim.dirty_clubs.bid_card.bidding import best_suit
from clubs_sim.dirty_clubs.play.ranking import trump_cards
from clubs_sim.dirty_clubs.play.state import BID, DEALT, PASS
from clubs_sim.dirty_clubs.reasons import Reasons, strength, winners
from clubs_sim.inputs.errors import InputError, argument
from clubs_sim.inputs.names import counted
from clubs_sim.model.parts import ForcedMoves, Reason
from clubs_sim.model.phase import Phase


def require_upcard(state: State, _moves: str) -> None:
    if not state.upcard:
        raise InputError(f"in Buck Euchre all turns on the upcard; give {argument('upcard')}")


def said(state: State) -> list[tuple[int, int, int]]:
    if state.phase == DEALT or state.dirty:
        return []
    seats = range(1, state.players + 1)
    spoken = state.seat - 1 if state.phase == BID else state.bidder or state.players
    moves = [(BID, seat, PASS) for seat in seats if state.turned_down]
    moves += [(BID, seat, state.bids[seat]) for seat in seats[:spoken]]
    if state.laid_away:
        moves.append((DISCARD, state.players, state.laid_away))
    return moves if state.phase in (BID, DISCARD) else moves + advice.stays_said(state)


def search_moves(phase: Phase[Any], state: State, ranked: list[int]) -> list[int]:
    return ranked if phase.flag == BID else advice.search_moves(phase, state, ranked)


def why(view: State, phase: int, better: ForcedMoves, worse: ForcedMoves) -> Reasons:
    if phase == BID:
        return _calling(view, better[BID], worse[BID])
    if phase == DISCARD:
        return map(Reason, reasons.keeping(view, better[DISCARD], worse[DISCARD]))
    return reasons.reasons(view, phase, better, worse)


def _worth(view: State, call: int) -> tuple[str, int]:
    """What the seat would have to make a call with, and a rough count of its tricks."""
    if call == NO_TRUMP:
        tops = top_cards(view.hand)
        return f"without trumps you hold {counted(tops, 'card')} that no unseen card beats", tops
    hand, suit = hand_if_ordered(view) if call == ORDER else view.hand, trump_for(call, view.upcard)
    taken = ", with the upcard," if hand != view.hand else ""
    return f"in {SUIT_NAMES[suit]}{taken} you hold {strength(hand, suit)}", winners(hand, suit)


def _calling(view: State, better: int, worse: int) -> Reasons:
    if PASS not in (better, worse):
        if NO_TRUMP not in (better, worse):
            yield from reasons.naming(view.hand, *(trump_for(c, 0) for c in (better, worse)))
        elif _worth(view, better)[1] >= _worth(view, worse)[1] - (better == NO_TRUMP):
            yield Reason(f"{_worth(view, better)[0]}; {_worth(view, worse)[0]}")
        return
    held, likely = _worth(view, better or worse)
    if better:
        if likely >= TO_MAKE - 1:
            yield Reason(f"{held}, and if you pass, you may not get to make trump", None)
        if view.turned_down and view.seat == view.players and not view.hand & ACES:
            yield Reason("if you pass there are no trumps, you may not drop, and you hold no ace")
        return
    if worse == ORDER and view.seat != view.players and view.upcard & JACKS:
        yield Reason(f"ordering gives the dealer {cards_text(view.upcard)}, the right bauer")
    if likely <= TO_MAKE:
        yield Reason(f"{held}, which is thin for {TO_MAKE} tricks", "set")
    other, up = best_suit(view.hand), suit_of(view.upcard)
    if worse == ORDER and count(view.hand & trump_cards(other)) > count(
        view.hand & trump_cards(up)
    ):
        yield Reason(f"you hold more {SUIT_NAMES[other]}, and may name them if all pass")
