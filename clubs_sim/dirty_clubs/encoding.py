"""Dirty Clubs as `Env` has it: its actions and observations, which are public and permanent."""

from clubs_sim.cards.bits import where
from clubs_sim.cards.words import SUIT_LETTERS
from clubs_sim.dirty_clubs.play.auction import bid_foul
from clubs_sim.dirty_clubs.play.notation import bid_text, card_text, stay_text, trump_text
from clubs_sim.dirty_clubs.play.phases import PHASES
from clubs_sim.dirty_clubs.play.ranking import count, highest
from clubs_sim.dirty_clubs.play.state import BID, FOLLOW, LEAD, STAY, TRUMP, State
from clubs_sim.dirty_clubs.play.tricks import card_foul
from clubs_sim.model.arrays import Flags
from clubs_sim.model.encoding import Feature, Form, cards, decision, labelled, suits
from clubs_sim.model.state import INVALID

_BIDS, _TRUMPS, _STAYS, _END = 32, 38, 42, 44  # where each kind begins

NAMES = (
    *(card_text(1 << bit) for bit in range(_BIDS)),
    *map(bid_text, range(_TRUMPS - _BIDS)),
    *map(trump_text, range(_STAYS - _TRUMPS)),
    *map(stay_text, range(_END - _STAYS)),
)


def move_for(state: State, action: int) -> int:
    if action < _BIDS:
        move = 1 << action
        is_legal = (state.phase & (LEAD | FOLLOW) != 0) & (not card_foul(state, move))
    elif action < _TRUMPS:
        move = action - _BIDS
        is_legal = (state.phase == BID) & (not bid_foul(state, move))
    elif action < _STAYS:
        move, is_legal = action - _TRUMPS, state.phase == TRUMP
    else:
        move, is_legal = action - _STAYS, state.phase == STAY
    return where(is_legal, move, INVALID)


def mark_legal(state: State, mask: Flags) -> None:
    if state.phase & (LEAD | FOLLOW):
        cards = state.legal
        while cards:
            mask[count(highest(cards) - 1)] = True
            cards ^= highest(cards)
    else:
        for action in range(_BIDS, _END):
            mask[action] = move_for(state, action) != INVALID


_DECK = 32

FEATURES = (
    cards("hand", _DECK),
    cards("upcard", _DECK),
    cards("trick", _DECK),
    cards("beating", _DECK),
    cards("dealt", _DECK),
    decision(PHASES),
    labelled("seat", Form.ONE_OF, "123456", first=1),
    labelled("trump", Form.ONE_OF, SUIT_LETTERS),
    suits("led"),
    suits("shown_out"),
    Feature("dirty"),
    Feature("high_bid", unit=4),
    Feature("bids", unit=4),
    Feature("bidder", Form.SEAT),
    Feature("staying", Form.SEATS),
    Feature("leader", Form.SEAT),
    Feature("winner", Form.SEAT),
    Feature("tricks", unit=4),
    Feature("totals", unit=16),
    Feature("players", unit=4),
    Feature("deck", unit=32),
    Feature("start_score", unit=16),
    Feature("set_penalty", unit=8),
    Feature("set_costs_bid"),
    Feature("no_trick_penalty", unit=8),
    Feature("min_bid", unit=4),
    Feature("dealer_may_match"),
    Feature("stick_the_dealer"),
    Feature("bidder_leads"),
    Feature("drop_out"),
    Feature("called_clubs_dirty"),
)


def disguise(_state: State) -> None:
    """No two cards look alike."""
