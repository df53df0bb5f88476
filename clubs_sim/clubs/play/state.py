"""The state of a hand of Clubs."""

from typing import TYPE_CHECKING

from clubs_sim.cards.bits import where
from clubs_sim.cards.sets import JOKERS, TWOS, Cards, deck_of
from clubs_sim.clubs.rules import Clubs
from clubs_sim.model.layout import Layout
from clubs_sim.model.state import BySeat, HandState, SeatView, by_seat, option_fields, outcome, row

DEALT, BID, LEAD, FOLLOW, TAKE, MELD = (1 << place for place in range(6))

DECK = deck_of(54)
WILDS = TWOS | JOKERS
NATURALS = DECK & ~WILDS


if TYPE_CHECKING:
    _Options = Clubs
else:
    _Options = option_fields(Clubs)


class View(SeatView, _Options):
    """What the seat to move may know. docs/strategies.md describes each field."""

    bids: BySeat = by_seat(bits=12)
    sizes: BySeat = by_seat(bits=8)
    known: BySeat = by_seat()
    melds: BySeat = by_seat()
    melded: Cards = row()
    tricks: BySeat = by_seat(bits=12)
    tricks_played: int = row()
    joker_led: int = row()
    out: int = row()


class State(View, HandState):
    may_meld: int = row()  # the seats that still have a turn after this trick
    emptied: int = row()  # the seats that played their last card to this trick
    counted: BySeat = outcome()  # the ranks whose melds scored
    contract: BySeat = outcome(bits=1)


LAYOUT = Layout(State, View, word_bits=64, seats=5)


def partner_of(view: View, seat: int) -> int:
    """The seat across the table, or 0 without partners."""
    return where(view.partners, (seat + 1 & 3) + 1, 0)
