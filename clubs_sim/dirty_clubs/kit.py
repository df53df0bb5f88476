"""All that a Dirty Clubs strategy needs: its `View`, and helpers for card sets.

A card set (`Cards`) is an integer with one bit for each card, and a single card is a set of one. `a
& b` is the cards in both, `a | b` those in either, and `a & ~b` those only in `a`. The suits
`CLUBS`, `DIAMONDS`, `HEARTS` and `SPADES` are the numbers 0 to 3. `Params` is the type of a
strategy's `params`, an array of floats.

`ACES`, `KINGS`, `QUEENS`, `JACKS` and `TENS` are sets of four cards. `PASS` is the bid 0.

Every helper works both compiled and in plain Python. Their examples assume these lines:

Examples
--------
>>> import clubs_sim as cs
>>> from clubs_sim.cards import parse, text
>>> from clubs_sim.dirty_clubs.kit import *
>>> def view_after(moves, **options):
...     deal = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
...     rules = cs.DirtyClubs(players=3, **options)
...     return cs.Position(rules, deal, upcard="AD", moves=moves).view()
"""

from clubs_sim.cards.bits import first_nonempty, narrow, prefer, where
from clubs_sim.cards.seats import has_seat, seats_between
from clubs_sim.cards.sets import (
    ACES,
    CLUBS,
    DIAMONDS,
    HEARTS,
    JACKS,
    KINGS,
    QUEENS,
    SPADES,
    TENS,
    Cards,
    deck_of,
    rank_cards,
    rank_of,
)
from clubs_sim.dirty_clubs.play.auction import lowest_bid, must_bid
from clubs_sim.dirty_clubs.play.ranking import (
    count,
    highest,
    left_bauer,
    lowest,
    right_bauer,
    strongest,
    suit_cards,
    suit_with,
    suits_marked,
    trump_cards,
    weakest,
)
from clubs_sim.dirty_clubs.play.state import PASS, View
from clubs_sim.dirty_clubs.rules import HAND_SIZE
from clubs_sim.model.arrays import Params

__all__ = [
    "ACES", "CLUBS", "DIAMONDS", "HEARTS", "JACKS", "KINGS", "PASS", "QUEENS", "SPADES", "TENS",
    "Cards", "Params", "View", "bid_or_pass", "cannot_hold", "count", "first_nonempty", "highest",
    "is_in", "left_bauer", "lowest", "lowest_bid", "must_bid", "prefer", "rank_cards", "rank_of",
    "right_bauer", "seats_to_play", "strongest", "suit_cards", "suit_with", "trump_cards", "unseen",
    "weakest", "where",
]  # fmt: skip


def bid_or_pass(view: View, tricks: int) -> int:
    """Turn the tricks that you expect into a legal bid.

    Parameters
    ----------
    view : View
        What the seat to move knows.
    tricks : int
        How many you would bid. More than 5 counts as 5.

    Returns
    -------
    int
        That bid if it is high enough. If not, `PASS`, or the lowest bid for a seat that must bid.

    Examples
    --------
    >>> bid_or_pass(view_after("bid 2"), 3), bid_or_pass(view_after("bid 2"), 2) == PASS
    (3, True)
    """
    tricks, least = min(tricks, HAND_SIZE), lowest_bid(view)
    return where(tricks >= least, tricks, where(must_bid(view), least, PASS))


def unseen(view: View) -> Cards:
    """The cards that other seats may hold.

    Parameters
    ----------
    view : View
        What the seat to move knows.

    Returns
    -------
    Cards
        The deck without your hand, the cards played, and the upcard unless the dealer has taken
        it. Some were never dealt.

    Examples
    --------
    >>> text(unseen(view_after("bid 2")) & JACKS)
    'JC JD JH JS'
    """
    out_of_play = view.upcard & ~view.picked_up | view.discard
    return narrow(deck_of(view.deck)) & ~(view.hand | view.seen | out_of_play)


def cannot_hold(view: View, seat: int) -> Cards:
    """The cards that a seat has shown it does not hold.

    Parameters
    ----------
    view : View
        What the seat to move knows.
    seat : int
        A seat, from 1.

    Returns
    -------
    Cards
        All cards of the suits that it has failed to follow, and an upcard that another has taken.

    Examples
    --------
    >>> view = view_after("bid 2, pass, pass, trump H, stay, stay, play JH, play TC")
    >>> cannot_hold(view, 2) == trump_cards(HEARTS)
    True
    """
    anothers = where(seat == view.players, 0, view.picked_up)
    return suits_marked(view.shown_out[seat], view.trumps) | anothers


def is_in(view: View, seat: int) -> bool:
    """Whether a seat is still in the hand.

    Parameters
    ----------
    view : View
        What the seat to move knows.
    seat : int
        A seat, from 1.

    Returns
    -------
    bool
        False once it has dropped out.

    Examples
    --------
    >>> is_in(view_after("bid 2, pass, pass, trump H, drop"), 2)
    False
    """
    return has_seat(view.staying, seat)


def seats_to_play(view: View) -> int:
    """How many seats will play to this trick after you.

    Parameters
    ----------
    view : View
        What the seat to move knows.

    Returns
    -------
    int
        0 if you play last. Seats that dropped out do not count.

    Examples
    --------
    >>> seats_to_play(view_after("bid 2, pass, pass, trump H, stay, stay, play JH"))
    1
    """
    return count(view.staying & seats_between(view.seat, view.leader, view.players))
