"""The state of a hand of Dirty Clubs."""

from typing import TYPE_CHECKING

from clubs_sim.cards.bits import where
from clubs_sim.cards.sets import Cards
from clubs_sim.dirty_clubs.rules import DirtyClubs
from clubs_sim.model.layout import Layout
from clubs_sim.model.state import BySeat, HandState, SeatView, by_seat, option_fields, outcome, row

DEALT, BID, TRUMP, STAY, LEAD, FOLLOW, TAKE = (1 << place for place in range(7))

PASS = 0
NO_SUIT = 4  # as trump: none is named yet, or the hand has none

ROLES = ("void", "bidder", "defender", "dirty", "dropped")
IDLE, BIDDER, DEFENDER, DIRTY, DROPPED = range(len(ROLES))


if TYPE_CHECKING:
    _Options = DirtyClubs
else:
    _Options = option_fields(DirtyClubs)


class View(SeatView, _Options):
    """What the seat to move may know. A strategy's functions get it as `view`.

    It is read-only. Each option of `cs.DirtyClubs` is a field too, such as `view.players`, with 1
    for true and 0 for false. A list has an entry for each seat, from `[1]` on the dealer's left.
    Where a field names a seat, 0 is nobody.

    Attributes
    ----------
    seat : int
        Your seat: the one to move.
    hand : Cards
        The cards that you hold.
    legal : Cards
        Those of them that you may play to this trick.
    upcard : Cards
        The card that was turned up.
    dirty : int
        1 if the upcard is a club, so that clubs are trump and nobody bids.
    bids : list of int
        Each seat's bid; 0 for a pass, or if it has not spoken yet.
    high_bid : int
        The highest bid so far, or 0.
    bidder : int
        The seat that made it.
    trump : int
        The trump suit, or 4 until it is named.
    trumps : Cards
        All the trumps, with the left bauer; 0 until trump is named.
    staying : int
        Bit `seat` is set for each seat that has not dropped out. `is_in` reads it.
    seen : Cards
        All cards played so far, this trick's too.
    dealt : list of Cards
        What you know each seat was dealt: your own five cards, and those that others have played.
    trick : Cards
        The cards played to this trick so far.
    led : Cards
        All the cards that follow suit in this trick; 0 before the lead.
    beating : Cards
        All the cards that would take the trick as it stands; 0 before the lead.
    leader : int
        The seat that leads this trick.
    winner : int
        The seat that is winning this trick so far.
    tricks : list of int
        How many tricks each seat has won.
    shown_out : list of int
        For each seat, bit `suit` is set if it has failed to follow that suit. `cannot_hold` reads
        it.
    in_game : int
        1 if this hand is part of a game, and 0 if it is played by itself.
    totals : list of int
        Each seat's total on the score pad before this hand, if `in_game`.
    random : int
        A random number below 2**32, new for each decision. The seed settles it.

    Examples
    --------
    >>> view = view_after("bid 2")
    >>> view.seat, view.bids[1], text(view.hand)
    (2, 2, 'AS KS QS TC TS')
    """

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
    leads: Cards = row()  # the cards that led a trick
    takers: Cards = row()  # and those that took one
    role: BySeat = outcome(bits=4)
    trumps_held: BySeat = outcome(bits=4)
    bauers_held: BySeat = outcome(bits=4)


def cards_of(state: State, seat: int) -> Cards:
    """Those that a seat plays with: as dealt, unless it has taken the upcard in Buck Euchre."""
    taken = where(seat == state.players, state.picked_up, 0)
    return (state.dealt[seat] | taken) & ~state.laid_away


LAYOUT = Layout(State, View, word_bits=32, seats=6, usual_rules=DirtyClubs())
