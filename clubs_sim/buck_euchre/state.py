"""The state of a hand of Buck Euchre."""

from clubs_sim.buck_euchre.rules import DECK, BuckEuchre
from clubs_sim.cards.sets import Cards
from clubs_sim.dirty_clubs.play import state as dirty
from clubs_sim.dirty_clubs.play.state import NO_SUIT
from clubs_sim.model.layout import Layout
from clubs_sim.model.state import row, shared

DISCARD = dirty.TRUMP  # it takes that phase's place
ORDER, NAMED = 1, 2  # a call is PASS, ORDER, or NAMED plus a suit
NO_TRUMP = NAMED + NO_SUIT


class View(dirty.View):
    """What the seat to move may know. A strategy's functions get it as `view`.

    It is read-only, and has the fields of the `View` of Dirty Clubs, where `bidder` is the maker,
    `high_bid` is 3 once there is one, and `bids` has each seat's last call. A hand with no trumps
    has `trump` 4 and `trumps` 0. Each option of `cs.BuckEuchre` is a field too, and so are these.

    Attributes
    ----------
    turned_down : int
        1 once all have passed in the first round.
    picked_up : Cards
        The upcard, if the dealer has taken it; or else 0.
    discard : Cards
        The card that you laid away as the dealer; 0 in any other seat.

    Examples
    --------
    >>> view = view_after("order")
    >>> view.seat, view.bidder, text(view.picked_up)
    (3, 1, '9H')
    """

    no_trump: int = shared()
    turned_down: int = row()
    picked_up: Cards = row()
    discard: Cards = row()

    deck = DECK
    drop_out = True
    min_bid = 0
    set_costs_bid = dealer_may_match = bidder_leads = False


class State(View, dirty.State):
    laid_away: Cards = row()


LAYOUT = Layout(State, View, word_bits=32, seats=4, usual_rules=BuckEuchre())
