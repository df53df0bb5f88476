"""The columns of `sample` in Dirty Clubs, and those that a condition may name."""

import numpy as np

from clubs_sim.cards.sets import ACES, JACKS
from clubs_sim.cards.words import SUIT_LETTERS
from clubs_sim.dirty_clubs.bid_card.bidding import best_suit
from clubs_sim.dirty_clubs.play.ranking import count, trump_cards
from clubs_sim.dirty_clubs.play.state import NO_SUIT, ROLES, State
from clubs_sim.dirty_clubs.rules import HAND_SIZE
from clubs_sim.dirty_clubs.tables import contract
from clubs_sim.dirty_clubs.tallies import KIND_PLACES, KINDS
from clubs_sim.model.arrays import Columns, Hands, Ints
from clubs_sim.model.tabulation import (
    FLAG,
    Dealt,
    DealtColumn,
)

CATEGORIES = {"role": list(ROLES), "trump": list(SUIT_LETTERS), "kind": KINDS, "made": FLAG}


def _dealt(state: State, seat: int) -> tuple[int, ...]:
    cards = state.dealt[seat]
    suit = best_suit(cards)
    return count(cards & JACKS), count(cards & ACES), suit, count(cards & trump_cards(suit))


DEALT = Dealt(
    {
        "jacks": DealtColumn(4),
        "aces": DealtColumn(4),
        "best_suit": DealtColumn(3, is_suit=True),
        "best_trumps": DealtColumn(HAND_SIZE),
    },
    _dealt,
)


def columns(batch: Hands, seat: int) -> Columns:
    has_bid, made = contract(batch, seat)
    trump, aces = batch["trump"], batch["dealt", seat] & ACES
    small = {
        "role": batch["role", seat],
        "bid": batch["bids", seat],
        "to_beat": batch["bids"][:, : seat - 1].max(axis=1, initial=0),
        "winning_bid": batch["high_bid"],
        "trump": np.where(trump == NO_SUIT, -1, trump),
        "trumps": batch["trumps_held", seat],
        "bauers": batch["bauers_held", seat],
        "side_aces": np.bitwise_count(aces & ~batch["trumps"]),
        "made": np.where(has_bid, made, -1),
    }
    return {
        "upcard": batch["upcard"],
        **{name: values.astype(np.int8) for name, values in small.items()},
    }


def play_columns(batch: Hands, lanes: Ints, seats: Ints, cards: Ints) -> Columns:
    trump = batch["trump"][lanes]
    return {
        "kind": KIND_PLACES[cards ^ trump],
        "role": batch["role"][lanes, seats - 1].astype(np.int8),
        "trump": trump.astype(np.int8),
    }
