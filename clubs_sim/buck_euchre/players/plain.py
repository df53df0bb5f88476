"""`random`, `basic` and `casual`. They play their cards as in Dirty Clubs.

`basic` is the fixed yardstick, and its play must never change. `params[0]` is its boldness, in
tricks added to what it expects of a hand.
"""

import numpy as np

from clubs_sim.buck_euchre.kit import (
    ACES,
    CLUBS,
    DIAMONDS,
    HEARTS,
    KINGS,
    NO_SUIT,
    PASS,
    QUEENS,
    SPADES,
    Cards,
    Params,
    View,
    calling,
    count,
    first_nonempty,
    hand_if_ordered,
    lowest,
    must_call,
    suit_of,
    weakest,
    where,
)
from clubs_sim.buck_euchre.players.features import calls, short_suits
from clubs_sim.buck_euchre.rules import TO_MAKE
from clubs_sim.cards.random_card import nth_card
from clubs_sim.dirty_clubs.players import basic, casual, random
from clubs_sim.dirty_clubs.players.basic import side_strength, strength
from clubs_sim.model.chance import below
from clubs_sim.players.scalar import ScalarPlayer

_ENOUGH, _CASUAL_ENOUGH = 21, 24  # in tenths of a trick
_GIFT = 3  # what it costs to give the dealer a trump


def top_cards(hand: Cards) -> int:
    """Aces, kings beside their aces, and queens beside both."""
    kings = hand & KINGS & (hand & ACES) << 4
    return count(hand & ACES | kings | hand & QUEENS & kings << 4)


def _rated(view: View, suit: int) -> int:
    """Tenths of a trick, with the suit in the last two bits; 0 if it may not be made trump now."""
    hand = where(view.turned_down, view.hand, hand_if_ordered(view))
    is_open = (suit == suit_of(view.upcard)) != (view.turned_down != 0)
    return where(is_open, 4 * (1 + strength(hand, suit) + side_strength(hand, suit)) + suit, 0)


def _call_with(view: View, enough: int) -> int:
    best = max(
        _rated(view, CLUBS), _rated(view, DIAMONDS), _rated(view, HEARTS), _rated(view, SPADES)
    )
    is_good = best >> 2 > enough
    no_trump = where(
        (top_cards(view.hand) >= TO_MAKE) & (not is_good), calling(view, NO_SUIT), PASS
    )
    return first_nonempty(no_trump, where(is_good | must_call(view), calling(view, best & 3), PASS))


def _basic_bid(view: View, params: Params) -> int:
    gives_trump = (view.turned_down == 0) & (view.seat != view.players)
    return _call_with(view, _ENOUGH + _GIFT * gives_trump - int(10 * params[0]))


def _casual_bid(view: View, params: Params) -> int:
    """It counts its own cards, and not what the dealer gets."""
    return _call_with(view, _CASUAL_ENOUGH)


def _random_bid(view: View, params: Params) -> int:
    legal = calls(view, 0xF)
    return count(nth_card(legal, below(view.random, count(legal))) - 1)


def basic_discard(view: View, params: Params) -> Cards:
    """A card that is alone in a side suit, unless an ace; or else the weakest."""
    alone = short_suits(view.hand & ~view.trumps) & ~ACES
    return first_nonempty(lowest(alone), weakest(view.hand, view.trump))


def _casual_discard(view: View, params: Params) -> Cards:
    return weakest(view.hand, view.trump)


def _stay(view: View, params: Params) -> bool:
    """With about a trick, as `casual` counts in Dirty Clubs; without trumps, that is an ace."""
    return casual.stay(view, params) | (view.trumps == 0) & (view.hand & ACES != 0)


_DECISIONS = {
    "random": (_random_bid, random.play, random.stay, random.play),
    "basic": (_basic_bid, basic_discard, _stay, basic.play),
    "casual": (_casual_bid, _casual_discard, _stay, casual.play),
}
PLAYERS = {
    name: ScalarPlayer(
        name,
        dict(zip(("bid", "discard", "stay", "play"), functions, strict=True)),
        np.zeros(int(name == "basic")),
        edition="1",
    )
    for name, functions in _DECISIONS.items()
}
