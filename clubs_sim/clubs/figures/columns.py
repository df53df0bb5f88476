"""Finished hands of Clubs as the columns of `sample`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from clubs_sim.cards.sets import EACH_RANK
from clubs_sim.clubs.figures.tallies import HOLDINGS, holdings
from clubs_sim.clubs.play.bids import BID_PLACES, LEGAL_BIDS
from clubs_sim.clubs.play.melds import (
    clubs_laid,
    natural_clubs,
    pairs_laid,
    ranks_laid,
    tresses_laid,
)
from clubs_sim.clubs.play.notation import bid_name
from clubs_sim.engine.batch import Batch

CATEGORIES = {"bid": [bid_name(bid) for bid in LEGAL_BIDS]}

_LAID = {
    "melds": ranks_laid,
    "pairs_laid": pairs_laid,
    "tresses_laid": tresses_laid,
    "clubs_laid": clubs_laid,
}


def contract(batch: Batch, seat: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Whether the seat had a bid to make, and whether it made it."""
    return np.ones(batch.size, bool), batch["contract", seat] == 1


def columns(batch: Batch, seat: int) -> dict[str, NDArray[Any]]:
    melds: Any = batch["melds", seat]
    sets = dict(zip(HOLDINGS, holdings(batch["dealt", seat]), strict=True))
    sets |= {name: laid(melds) & EACH_RANK for name, laid in _LAID.items()}
    return {
        "bid": BID_PLACES[batch["bids", seat]],
        **{name: np.bitwise_count(bits).astype(np.int8) for name, bits in sets.items()},
        "natural_club": np.not_equal(natural_clubs(melds), 0),
        "out": batch["out"] == seat,
        "contract": contract(batch, seat)[1],
        "stalled": batch["out"] == 0,
    }
