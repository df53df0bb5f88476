"""The state of a hand of Clubs."""

from typing import TYPE_CHECKING

from clubs_sim.cards.bits import where
from clubs_sim.cards.sets import JOKERS, TWOS, Cards, deck_of
from clubs_sim.clubs.rules import DECK_SIZE, MOST_SEATS, Clubs
from clubs_sim.model.layout import Layout
from clubs_sim.model.state import BySeat, HandState, SeatView, by_seat, option_fields, outcome, row

DEALT, BID, LEAD, FOLLOW, TAKE, MELD = (1 << place for place in range(6))

DECK = deck_of(DECK_SIZE)
WILDS = TWOS | JOKERS
NATURALS = DECK & ~WILDS


if TYPE_CHECKING:
    _Options = Clubs
else:
    _Options = option_fields(Clubs)


class View(SeatView, _Options):
    """What the seat to move may know. A strategy's functions get it as `view`.

    It is read-only. Each option of `cs.Clubs` is a field too, such as `view.players`, with 1 for
    true and 0 for false. A list has an entry for each seat, from `[1]` on the dealer's left. Where
    a field names a seat, 0 is nobody.

    Attributes
    ----------
    seat : int
        Your seat: the one to move.
    hand : Cards
        The cards that you hold.
    legal : Cards
        Those of them that you may play to this trick.
    bids : list of int
        Each seat's bid, or 0 if it has not bid yet. `pairs_bid`, `tresses_bid` and `clubs_bid` read
        one.
    sizes : list of int
        How many cards each seat holds.
    known : list of Cards
        The cards that each seat picked up from tricks and still holds.
    melds : list of int
        Each seat's melds. `ranks_laid`, `pairs_laid`, `tresses_laid`, `clubs_laid`, `natural_clubs`
        and `wild_melds` read them.
    melded : Cards
        All cards in all seats' melds.
    seen : Cards
        All cards played or melded so far, even if they were picked up again.
    dealt : list of Cards
        What you know each seat was dealt: your own cards, and those that others have shown.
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
    tricks_played : int
        How many tricks are complete.
    joker_led : int
        1 if a joker led this trick, so that the suit named must be followed.
    shown_out : list of int
        For each seat, bit `suit` is set if it has ever failed to play that suit to a led joker.
    out : int
        The seat that has gone out, by having no cards left.
    in_game : int
        1 if this hand is part of a game, and 0 if it is played by itself.
    totals : list of int
        Each seat's total on the score pad before this hand, if `in_game`.
    random : int
        A random number below 2**32, new for each decision. The seed settles it.

    Examples
    --------
    >>> view = cs.deal(cs.Clubs(), seed=1).view()
    >>> view.seat, view.sizes[1], view.sizes[4], view.target
    (1, 14, 13, 500)
    """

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


LAYOUT = Layout(State, View, word_bits=64, seats=MOST_SEATS, usual_rules=Clubs())


def partner_of(view: View, seat: int) -> int:
    """A seat's partner.

    Parameters
    ----------
    view : View
        What the seat to move knows.
    seat : int
        A seat, from 1.

    Returns
    -------
    int
        The seat across the table, or 0 in a game without partners.

    Examples
    --------
    >>> partner_of(cs.deal(cs.Clubs(partners=True)).view(), 1)
    3
    """
    return where(view.partners, (seat + 1 & 3) + 1, 0)
