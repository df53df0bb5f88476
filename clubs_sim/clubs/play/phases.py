"""The steps of a hand in their order, each with its rules and its notation."""

from dataclasses import replace

from clubs_sim.clubs.play import bids, melds, move_lists, notation, state, tricks
from clubs_sim.clubs.play.meld_reading import read_meld
from clubs_sim.clubs.play.state import State
from clubs_sim.model.phase import Phase

_LEAD: Phase[State] = Phase(
    state.LEAD,
    tricks.lead,
    decision="play",
    foul=tricks.play_foul,
    candidates=move_lists.plays,
    text=notation.play_text,
    read=notation.read_play,
    expected="play a card, as in 'play 7H'",
    shows_cards=True,
)

PHASES: tuple[Phase[State], ...] = (
    Phase(state.DEALT, bids.pick_up_cards),
    Phase(
        state.BID,
        bids.make_bid,
        decision="bid",
        foul=bids.bid_foul,
        candidates=move_lists.bids,
        text=notation.bid_text,
        read=notation.read_bid,
        expected="bid, as in 'bid 2P1T1C'",
    ),
    _LEAD,
    replace(_LEAD, flag=state.FOLLOW, apply=tricks.follow),
    Phase(state.TAKE, tricks.take_trick),
    Phase(
        state.MELD,
        melds.make_meld,
        decision="meld",
        foul=melds.meld_foul,
        candidates=move_lists.melds,
        text=notation.meld_text,
        read=read_meld,
        expected="meld, add, give or skip, as in 'meld 6H 6S' or 'add 6 6D'",
        shows_cards=True,
    ),
)
