"""The steps of a hand in their order, each with its rules and its notation."""

from dataclasses import replace

from clubs_sim.cards.notation import each_card
from clubs_sim.dirty_clubs.play import auction, notation, state, tricks
from clubs_sim.dirty_clubs.play.state import State
from clubs_sim.dirty_clubs.rules import HAND_SIZE
from clubs_sim.model.phase import Phase

_LEAD: Phase[State] = Phase(
    state.LEAD,
    tricks.lead,
    decision="play",
    foul=tricks.card_foul,
    candidates=lambda hand: each_card(hand.hand),
    text=notation.card_text,
    read=notation.read_play,
    expected="play a card, as in 'play JD'",
    shows_cards=True,
)

PHASES: tuple[Phase[State], ...] = (
    Phase(state.DEALT, auction.turn_upcard),
    Phase(
        state.BID,
        auction.make_bid,
        decision="bid",
        foul=auction.bid_foul,
        candidates=lambda _: range(HAND_SIZE + 1),
        text=notation.bid_text,
        read=notation.read_bid,
        expected="bid or pass, as in 'bid 3'",
    ),
    Phase(
        state.TRUMP,
        auction.name_trump,
        decision="trump",
        foul=auction.trump_foul,
        candidates=lambda _: range(4),
        text=notation.trump_text,
        read=notation.read_trump,
        expected="name trump, as in 'trump H'",
    ),
    Phase(
        state.STAY,
        auction.stay_or_drop,
        decision="stay",
        foul=auction.stay_foul,
        candidates=lambda _: (1, 0),
        text=notation.stay_text,
        read=notation.read_stay,
        expected="stay or drop",
    ),
    _LEAD,
    replace(_LEAD, flag=state.FOLLOW, apply=tricks.follow),
    Phase(state.TAKE, tricks.take_trick),
)
