"""The calls and discards that a network weighs in Buck Euchre, and what it reads."""

from dataclasses import replace
from typing import cast

from clubs_sim.buck_euchre.calling import must_call
from clubs_sim.buck_euchre.kit import (
    ACES,
    CLUBS,
    JACKS,
    KINGS,
    NO_SUIT,
    Cards,
    View,
    count,
    first_nonempty,
    hand_if_ordered,
    is_in,
    suit_cards,
    suit_of,
    trump_cards,
    unseen,
    weakest,
    where,
)
from clubs_sim.buck_euchre.state import NAMED, NO_TRUMP, ORDER, State
from clubs_sim.cards.bits import narrow, up_to
from clubs_sim.cards.seats import has_seat
from clubs_sim.dirty_clubs.play.ranking import cards_beating
from clubs_sim.dirty_clubs.play.state import State as DirtyState
from clubs_sim.dirty_clubs.players import candidates
from clubs_sim.dirty_clubs.players import features as dirty
from clubs_sim.dirty_clubs.players.features import below_any, holding_features, promise
from clubs_sim.model.learning import Candidates, Context, Features, FeatureSet


def calls(view: View, suits: int) -> int:
    """A bit for each legal call, but of the suits to name only these."""
    named = (suits & ~(1 << suit_of(view.upcard))) << NAMED | view.no_trump << NO_TRUMP
    return narrow(where(view.turned_down, named, 1 << ORDER) | (not must_call(view)))


def _calls_to_weigh(view: View) -> Candidates:
    """A dealer who is stuck with one suit, which is turned down, must still name another."""
    held = candidates.suits(view)[0]
    return (first_nonempty(calls(view, held), calls(view, 0xF)),)


def _other_suits(view: View) -> tuple[int, int]:
    """The `promise` of the best two that are not the upcard's."""
    up = suit_of(view.upcard)
    same_colour, one, other = promise(view, up ^ 3), promise(view, up ^ 1), promise(view, up ^ 2)
    high, low = max(one, other), min(one, other)
    return max(high, same_colour), max(low, min(high, same_colour))


def _calling_table(view: View) -> Features:
    """The hand is described for its likeliest trump in this round, and in brief for the others."""
    up, is_second, hand = suit_of(view.upcard), view.turned_down, view.hand
    best, second = _other_suits(view)
    held = where(is_second, hand, hand_if_ordered(view))
    is_given = (is_second == 0) & (view.seat != view.players)
    hidden, suit = unseen(view) | where(is_given, view.upcard, 0), where(is_second, best & 3, up)
    over_upcard = cards_beating(view.upcard, 0, up, trump_cards(up)) & hand
    others = (
        view.seat - 1 + 4 * is_second + 8 * (suit ^ up == 3),
        (count(view.upcard - 1) >> 2) + 6 * is_given,
        up_to(count(over_upcard), 3) + 4 * up_to(count(hand & JACKS), 3),
        up_to(where(is_second, second, best) >> 5, 7) + 8 * ((best ^ up) & 3 == 3),
        count(hand & ACES) + 5 * up_to(count(hand & KINGS & below_any(hand)), 2),
        up_to(count(hand & ~below_any(unseen(view))), 3) + 4 * up_to(count(hand & KINGS), 3),
    )
    scores = dirty.score_features(view, dirty.yet_to_speak(view))
    return holding_features(held, hidden, view.upcard, suit) + others + scores


def _calling_context(view: View) -> Context:
    return view.hand, _other_suits(view)[0] & 3, view.called_clubs_dirty, view.seat


def _call_features(context: Context, call: int) -> Features:
    hand, likeliest, clubs_are_dirty, seat = context
    suit = where(call >= NAMED, call - NAMED, NO_SUIT)
    kind = where(call < NAMED, call, where(suit == likeliest, 2, 3 + (suit == NO_SUIT)))
    trumps = hand & trump_cards(suit)
    return (
        kind + 5 * (clubs_are_dirty & (suit == CLUBS)),
        up_to(count(trumps), 4) + 5 * count(trumps & JACKS),
        where(call, up_to(count(hand & ACES & ~trumps), 3) + 4 * (seat == 1), 8),
        (trumps & JACKS & suit_cards(suit) != 0) + 2 * (trumps & ACES != 0),
    )


def short_suits(cards: Cards) -> Cards:
    """Those that are alone in their printed suit."""
    return candidates.lowest_of_each_suit(cards) & ~below_any(cards)


def _discards(view: View) -> Candidates:
    """The lowest card of each side suit, or with none the lowest trump."""
    side = candidates.lowest_of_each_suit(view.hand & ~view.trumps)
    return (first_nonempty(side, weakest(view.hand, view.trump)),)


def _discarding_table(view: View) -> Features:
    return dirty.hand_features(view, view.trump) + (view.bidder,)


def _making_features(view: View) -> Features:
    """How trump was made, and where the upcard is if another seat may yet play it."""
    upcard, dealer = view.picked_up & unseen(view), view.players
    live = where(is_in(view, dealer), upcard, 0)
    trumps_above = count(cards_beating(live, 0, view.trump, view.trumps) & view.hand)
    how = where(view.trumps, 1 + view.turned_down, 0)
    return (
        how + 3 * where(live, 1 + has_seat(candidates.later_seats(view), dealer), 0),
        where(live, 1 + up_to(trumps_above, 2) + 3 * (live & view.beating != 0), 0)
        + 7 * (view.bidder == dealer),
    )


def _extended(feature_set: FeatureSet[DirtyState]) -> FeatureSet[State]:
    table_features = feature_set.table_features

    def with_making(view: State) -> Features:
        return table_features(view) + _making_features(view)

    return replace(cast(FeatureSet[State], feature_set), table_features=with_making)


CALLING: FeatureSet[State] = FeatureSet(
    name="bid",
    candidates=_calls_to_weigh,
    move_at=candidates.as_numbered,
    table_features=_calling_table,
    context=_calling_context,
    move_features=_call_features,
    entropy_bonus=0.004,
    exploration=0.015,
)
DISCARDING: FeatureSet[State] = FeatureSet(
    name="discard",
    candidates=_discards,
    move_at=candidates.card_at,
    table_features=_discarding_table,
    context=dirty.LEADING.context,
    move_features=dirty.LEADING.move_features,
    entropy_bonus=0.002,
)
STAYING, LEADING, FOLLOWING = map(_extended, (dirty.STAYING, dirty.LEADING, dirty.FOLLOWING))
