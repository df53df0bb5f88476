"""The state of a hand of Dirty Clubs."""

from clubs_sim.cards.sets import Cards
from clubs_sim.model.layout import Layout
from clubs_sim.model.state import BySeat, HandState, SeatView, by_seat, outcome, row, shared

DEALT, BID, TRUMP, STAY, LEAD, FOLLOW, TAKE = (1 << place for place in range(7))

PASS = 0
NO_SUIT = 4

ROLES = ("void", "bidder", "defender", "dirty", "dropped")
IDLE, BIDDER, DEFENDER, DIRTY, DROPPED = range(len(ROLES))


class View(SeatView):
    """What the seat to move may know. docs/strategies.md describes each field."""

    deck: int = shared()
    start_score: int = shared()
    set_penalty: int = shared()
    set_costs_bid: int = shared()
    no_trick_penalty: int = shared()
    min_bid: int = shared()
    dealer_may_match: int = shared()
    stick_the_dealer: int = shared()
    bidder_leads: int = shared()
    drop_out: int = shared()
    called_clubs_dirty: int = shared()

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
