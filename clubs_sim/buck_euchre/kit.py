"""All that a Buck Euchre strategy needs: its `View`, and the helpers of Dirty Clubs.

A card set (`Cards`) is an integer with one bit for each card, as `clubs_sim.dirty_clubs.kit` tells.
The suits `CLUBS`, `DIAMONDS`, `HEARTS` and `SPADES` are the numbers 0 to 3, and `NO_SUIT` is the
trump of a hand that has none. `ACES`, `KINGS`, `QUEENS`, `JACKS` and `TENS` are sets of four cards,
and `Params` is the type of a strategy's `params`.

A strategy's `bid` returns `PASS`, or `calling(view, suit)`, which in the first round is `ORDER`.

Every helper works both compiled and in plain Python. Their examples assume these lines:

Examples
--------
>>> import clubs_sim as cs
>>> from clubs_sim.cards import parse, text
>>> from clubs_sim.buck_euchre.kit import *
>>> def view_after(moves, **options):
...     deal = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
...     rules = cs.BuckEuchre(players=3, **options)
...     return cs.Position(rules, deal, upcard="9H", moves=moves).view()
"""

from clubs_sim.buck_euchre.calling import call_foul, must_call
from clubs_sim.buck_euchre.state import NAMED, ORDER, View
from clubs_sim.cards.sets import suit_of
from clubs_sim.dirty_clubs.kit import (
    ACES,
    CLUBS,
    DIAMONDS,
    HEARTS,
    JACKS,
    KINGS,
    PASS,
    QUEENS,
    SPADES,
    TENS,
    Cards,
    Params,
    cannot_hold,
    count,
    first_nonempty,
    highest,
    is_in,
    left_bauer,
    lowest,
    prefer,
    rank_cards,
    rank_of,
    right_bauer,
    seats_to_play,
    strongest,
    suit_cards,
    suit_with,
    trump_cards,
    unseen,
    weakest,
    where,
)
from clubs_sim.dirty_clubs.play.state import NO_SUIT

__all__ = [
    "ACES", "CLUBS", "DIAMONDS", "HEARTS", "JACKS", "KINGS", "NO_SUIT", "ORDER", "PASS", "QUEENS",
    "SPADES", "TENS", "Cards", "Params", "View", "calling", "cannot_hold", "count",
    "first_nonempty", "hand_if_ordered", "highest", "is_in", "left_bauer", "lowest", "must_call",
    "prefer", "rank_cards", "rank_of", "right_bauer", "seats_to_play", "strongest", "suit_cards",
    "suit_of", "suit_with", "trump_cards", "unseen", "weakest", "where",
]  # fmt: skip


def calling(view: View, suit: int) -> int:
    """Turn the trump that you want into a call.

    Parameters
    ----------
    view : View
        What the seat to move knows.
    suit : int
        A suit, or `NO_SUIT` for no trump.

    Returns
    -------
    int
        The call that makes it trump, or `PASS` if none does in this round.

    Examples
    --------
    >>> calling(view_after(""), HEARTS) == ORDER, calling(view_after(""), SPADES) == PASS
    (True, True)
    """
    call = where(suit == suit_of(view.upcard), ORDER, NAMED + suit)
    return where(bool(call_foul(view, call)), PASS, call)


def hand_if_ordered(view: View) -> Cards:
    """The five cards that you would play with if the upcard were ordered up.

    Parameters
    ----------
    view : View
        What the seat to move knows, in the first round.

    Returns
    -------
    Cards
        Your hand; or for the dealer, that and the upcard without the weakest of the six.

    Examples
    --------
    >>> text(hand_if_ordered(view_after("pass, pass")))
    'AC KC QC QD 9H'
    """
    return where(view.seat == view.players, with_upcard(view.hand, view.upcard), view.hand)


def with_upcard(hand: Cards, upcard: Cards) -> Cards:
    return (hand | upcard) ^ weakest(hand | upcard, suit_of(upcard))
