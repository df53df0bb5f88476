"""Finished hands of Dirty Clubs as the columns of `sample`."""

import numpy as np

from clubs_sim.cards.sets import ACES
from clubs_sim.cards.words import SUIT_LETTERS
from clubs_sim.dirty_clubs.play.state import BIDDER, NO_SUIT, ROLES
from clubs_sim.dirty_clubs.tables.card_odds import KIND_PLACES, KINDS
from clubs_sim.model.arrays import Columns, Flags, Hands, Ints
from clubs_sim.model.tabulation import FLAG

CATEGORIES = {"role": list(ROLES), "trump": list(SUIT_LETTERS), "kind": KINDS, "made": FLAG}


def contract(batch: Hands, seat: int) -> tuple[Flags, Flags]:
    """Whether the seat had a bid to make, and whether it made it."""
    bidding = batch["role", seat] == BIDDER
    return bidding, bidding & (batch["tricks", seat] >= batch["high_bid"])


def columns(batch: Hands, seat: int) -> Columns:
    has_bid, made = contract(batch, seat)
    trump, aces = batch["trump"], batch["dealt", seat] & ACES
    small = {
        "role": batch["role", seat],
        "bid": batch["bids", seat],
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
