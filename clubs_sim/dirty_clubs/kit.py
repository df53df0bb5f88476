"""All that a Dirty Clubs strategy needs: its view, and helpers for card sets.

Every helper works both compiled and in plain Python. docs/strategies.md has an example.
"""

from clubs_sim.cards.bits import first_nonempty, prefer, where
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
    """Bid `tricks` if that is enough. Otherwise pass, or if stuck, bid the least."""
    tricks, least = min(tricks, HAND_SIZE), lowest_bid(view)
    return where(tricks >= least, tricks, where(must_bid(view), least, PASS))


def unseen(view: View) -> Cards:
    """The cards that other seats may hold."""
    return deck_of(view.deck) & ~(view.hand | view.seen | view.upcard)


def cannot_hold(view: View, seat: int) -> Cards:
    """The cards of the suits that `seat` has failed to follow."""
    return suits_marked(view.shown_out[seat], view.trumps)


def is_in(view: View, seat: int) -> bool:
    """Whether `seat` has not dropped out."""
    return has_seat(view.staying, seat)


def seats_to_play(view: View) -> int:
    """How many seats will play to this trick after the seat to move."""
    return count(view.staying & seats_between(view.seat, view.leader, view.players))
