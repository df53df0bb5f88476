"""What may make one move of Dirty Clubs better than another."""

import numpy as np

from clubs_sim.cards.seats import seat_bit
from clubs_sim.dirty_clubs.figures.columns import contract
from clubs_sim.model.arrays import Flags, Hands
from clubs_sim.model.parts import WALKOVER, Aspect


def _is_set(hands: Hands, seat: int) -> Flags:
    has_bid, made = contract(hands, seat)
    return has_bid & ~made


def _rivals_set(hands: Hands, seat: int) -> Flags:
    """[hand, seat]."""
    seats = np.arange(1, hands["tricks"].shape[1] + 1)
    has_bid = (hands["bidder"][:, None] == seats) & (seats != seat)
    return np.asarray(has_bid & (hands["tricks"] < hands["high_bid"][:, None]))


def _sets_leader(hands: Hands, seat: int) -> Flags:
    totals = hands["totals"][0]
    if (totals == totals.min()).sum() > 1:
        return np.zeros(hands.size, bool)
    return np.asarray(_rivals_set(hands, seat)[:, totals.argmin()])


def _sets_bidder(hands: Hands, seat: int) -> Flags:
    return np.asarray(_rivals_set(hands, seat).any(axis=1))


def all_drop(hands: Hands, seat: int) -> Flags:
    return np.asarray(hands["staying"] == seat_bit(seat))


ASPECTS = {
    "set": Aspect(_is_set, less="leaves you set less often"),
    "sets the leader": Aspect(_sets_leader, more="sets the leader of the game more often"),
    "sets the bidder": Aspect(_sets_bidder, more="sets the bidder more often"),
    "tricks": Aspect(lambda hands, seat: hands["tricks", seat], "takes more tricks", "", False),
    WALKOVER: Aspect(all_drop, more="makes all the others drop more often"),
}
