"""Dirty Clubs, as the protocol that the rest of the package sees."""

from typing import Any

import numpy as np

from clubs_sim.cards.notation import each_card
from clubs_sim.dirty_clubs.advice import inference
from clubs_sim.dirty_clubs.play import auction, notation, scoring, state, tricks
from clubs_sim.dirty_clubs.players import basic, random, strong
from clubs_sim.dirty_clubs.rules import HAND_SIZE, DirtyClubs
from clubs_sim.model.game import Game, Phase, Pile
from clubs_sim.players.scalar import ScalarPlayer, functions_of

_CARD_PLAY: dict[str, Any] = {
    "decision": "play",
    "foul": tricks.card_foul,
    "candidates": lambda hand: each_card(hand.hand),
    "text": notation.card_text,
    "parse": notation.parse_play,
    "expected": "play a card, as in 'play JD'",
    "shows_cards": True,
}

PHASES = (
    Phase(state.DEALT, auction.turn_upcard),
    Phase(
        state.BID,
        auction.make_bid,
        decision="bid",
        foul=auction.bid_foul,
        candidates=lambda _: range(HAND_SIZE + 1),
        text=notation.bid_text,
        parse=notation.parse_bid,
        expected="bid or pass, as in 'bid 3'",
    ),
    Phase(
        state.TRUMP,
        auction.name_trump,
        decision="trump",
        foul=auction.trump_foul,
        candidates=lambda _: range(4),
        text=notation.trump_text,
        parse=notation.parse_trump,
        expected="name trump, as in 'trump H'",
    ),
    Phase(
        state.STAY,
        auction.stay_or_drop,
        decision="stay",
        foul=auction.stay_foul,
        candidates=lambda _: (1, 0),
        text=notation.stay_text,
        parse=notation.parse_stay,
        expected="stay or drop",
    ),
    Phase(state.LEAD, tricks.lead, **_CARD_PLAY),
    Phase(state.FOLLOW, tricks.follow, **_CARD_PLAY),
    Phase(state.TAKE, tricks.take_trick),
)


def _piles(rules: DirtyClubs) -> list[Pile]:
    """D2."""
    hands = [Pile("dealt", seat, HAND_SIZE) for seat in range(1, rules.players + 1)]
    return [*hands, Pile("upcard", 0, 1)]


GAME = Game(
    module=__name__,
    layout=state.LAYOUT,
    phases=PHASES,
    ragged=False,
    deck_size=lambda rules: rules.deck,
    piles=_piles,
    begin_turn=tricks.begin_turn,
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
    sides=lambda rules: [(seat,) for seat in range(1, rules.players + 1)],
    goal=lambda rules: rules.start_score,
    total_after=scoring.total_after,
    score_sign=-1,
)
