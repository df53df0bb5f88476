"""The state of a hand of Dirty Clubs."""

from typing import TYPE_CHECKING

from clubs_sim.cards.sets import Cards
from clubs_sim.dirty_clubs.rules import DirtyClubs
from clubs_sim.model.layout import Layout
from clubs_sim.model.state import BySeat, HandState, SeatView, by_seat, option_fields, outcome, row

DEALT, BID, TRUMP, STAY, LEAD, FOLLOW, TAKE = (1 << place for place in range(7))

PASS = 0
NO_SUIT = 4

ROLES = ("void", "bidder", "defender", "dirty", "dropped")
IDLE, BIDDER, DEFENDER, DIRTY, DROPPED = range(len(ROLES))


if TYPE_CHECKING:
    _Options = DirtyClubs
else:
    _Options = option_fields(DirtyClubs)


class View(SeatView, _Options):
    """What the seat to move may know. docs/strategies.md describes each field."""

    upcard: Cards = row()
    dirty: int = row()
    bids: BySeat = by_seat(bits=4)
    high_bid: int = row()
    bidder: int = row()
    trump: int = row()
    trumps: Cards = row()
    staying: int = row()
    tricks: BySeat = by_seat(bits=4)


class State(View, HandState):
    role: BySeat = outcome(bits=4)
    trumps_held: BySeat = outcome(bits=4)
    bauers_held: BySeat = outcome(bits=4)


LAYOUT = Layout(State, View, word_bits=32, seats=6)
