"""Finished hands of Clubs as the columns of `sample`."""

import numpy as np

from clubs_sim.cards.sets import EACH_RANK, JOKERS, TWOS
from clubs_sim.cards.words import RANK_NAMES
from clubs_sim.clubs.play.bids import BID_PLACES, LEGAL_BIDS
from clubs_sim.clubs.play.melds import (
    clubs_laid,
    natural_clubs,
    pairs_laid,
    ranks_laid,
    tresses_laid,
)
from clubs_sim.clubs.play.notation import bid_name
from clubs_sim.clubs.tables.tallies import HOLDINGS, holdings
from clubs_sim.model.arrays import Columns, Flags, Hands, Ints, elementwise

CATEGORIES = {"bid": [bid_name(bid) for bid in LEGAL_BIDS], "kind": [*RANK_NAMES, "joker"]}

_LAID = {
    "melds": ranks_laid,
    "pairs_laid": pairs_laid,
    "tresses_laid": tresses_laid,
    "clubs_laid": clubs_laid,
}


def contract(batch: Hands, seat: int) -> tuple[Flags, Flags]:
    """Whether the seat had a bid to make, and whether it made it."""
    return np.ones(batch.size, bool), batch["contract", seat] == 1


def columns(batch: Hands, seat: int) -> Columns:
    melds = batch["melds", seat]
    sets = dict(zip(HOLDINGS, holdings(batch["dealt", seat]), strict=True))
    sets |= {"twos": sets["wilds"] & TWOS, "jokers": sets["wilds"] & JOKERS}
    sets |= {name: elementwise(laid)(melds) & EACH_RANK for name, laid in _LAID.items()}
    return {
        "bid": BID_PLACES[batch["bids", seat]],
        **{name: np.bitwise_count(bits).astype(np.int8) for name, bits in sets.items()},
        "natural_club": elementwise(natural_clubs)(melds) != 0,
        "out": batch["out"] == seat,
        "contract": contract(batch, seat)[1],
        "stalled": batch["out"] == 0,
    }


def play_columns(_batch: Hands, _lanes: Ints, _seats: Ints, cards: Ints) -> Columns:
    return {"kind": (cards // 4).astype(np.int8)}
