"""Clubs, as the protocol that the rest of the package sees."""

from typing import Any

import numpy as np

from clubs_sim.clubs.advice import inference
from clubs_sim.clubs.play import bids, melds, move_lists, notation, scoring, state, tricks, turns
from clubs_sim.clubs.players import basic, random, strong
from clubs_sim.clubs.rules import DECK_SIZE, Clubs
from clubs_sim.model.game import Game, Phase, Pile
from clubs_sim.players.scalar import ScalarPlayer, functions_of

_CARD_PLAY: dict[str, Any] = {
    "decision": "play",
    "foul": tricks.play_foul,
    "candidates": move_lists.plays,
    "text": notation.play_text,
    "parse": notation.parse_play,
    "expected": "play a card, as in 'play 7H'",
    "shows_cards": True,
}

PHASES = (
    Phase(state.DEALT, bids.pick_up_cards),
    Phase(
        state.BID,
        bids.make_bid,
        decision="bid",
        foul=bids.bid_foul,
        candidates=move_lists.bids,
        text=notation.bid_text,
        parse=notation.parse_bid,
        expected="bid, as in 'bid 2P1T1C'",
    ),
    Phase(state.LEAD, tricks.lead, **_CARD_PLAY),
    Phase(state.FOLLOW, tricks.follow, **_CARD_PLAY),
    Phase(state.TAKE, tricks.take_trick),
    Phase(
        state.MELD,
        melds.make_meld,
        decision="meld",
        foul=melds.meld_foul,
        candidates=move_lists.melds,
        text=notation.meld_text,
        parse=notation.parse_meld,
        expected="meld, add, give or skip, as in 'meld 6H 6S' or 'add 6 6D'",
        shows_cards=True,
    ),
)


def _piles(rules: Clubs) -> list[Pile]:
    seats = range(1, rules.players + 1)
    return [Pile("dealt", seat, bids.hand_size(rules.players, seat)) for seat in seats]


GAME = Game(
    module=__name__,
    layout=state.LAYOUT,
    phases=PHASES,
    ragged=True,
    deck_size=lambda _: DECK_SIZE,
    piles=_piles,
    begin_turn=turns.begin_turn,
    score_seat=scoring.score_seat,
    review_seat=scoring.review_seat,
    points_range=scoring.points_range,
    players={
        "random": ScalarPlayer("random", functions_of(random, PHASES), edition="1"),
        "basic": ScalarPlayer("basic", functions_of(basic, PHASES), np.zeros(1), edition="1"),
        "strong": strong.PLAYER,
    },
    infer_start=inference.infer_start,
    cannot_hold=inference.cannot_hold,
    said=inference.said,
    surprise=inference.surprise,
    sides=scoring.sides,
    goal=lambda rules: rules.target,
    total_after=lambda _, progress: progress,
    score_sign=1,
)
