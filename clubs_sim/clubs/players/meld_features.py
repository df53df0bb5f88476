"""What the network for melds reads in Clubs."""

from clubs_sim.cards.bits import up_to
from clubs_sim.cards.sets import (
    deck_of,
    rank_counts,
    rank_shift,
)
from clubs_sim.clubs.kit import (
    JOKERS,
    TWOS,
    View,
    natural_clubs,
    partner_of,
    unseen,
    where,
)
from clubs_sim.clubs.play.melds import (
    CLUB,
    PAIR,
    TRES,
)
from clubs_sim.clubs.play.state import State
from clubs_sim.clubs.players import candidates
from clubs_sim.clubs.players.features import (
    common_features,
    live_ranks,
    room,
    suit_count,
    up_to_three,
)
from clubs_sim.clubs.rules import MOST_SEATS
from clubs_sim.model.learning import WORD_BITS, Context, Features, FeatureSet

_TWOS_SHIFT, _SIZE_SHIFT = rank_shift(2), 56
_HIGH, _MIDDLING = deck_of(20), deck_of(36)  # down to the tens, and to the sixes


def _melding_table(view: View) -> Features:
    return common_features(view, view.leader)


def _owner_context(view: View, owner: int) -> Context:
    """Its melds, its live ranks, and in digits 2 to 4 the room for melds of that size, plus one.

    Digit 1 has how many melds its contract lacks, and digit 5 whether it has a natural club.
    """
    melds = view.melds[owner]
    pairs, tresses, clubs = room(melds, view.bids[owner])
    rooms = (
        up_to(pairs, 15) + up_to(tresses, 15) + up_to(clubs, 15) << 4
        | up_to(pairs + 1, 3) << 4 * PAIR
        | up_to(tresses + 1, 3) << 4 * TRES
        | up_to(clubs + 1, 3) << 4 * CLUB
        | (natural_clubs(melds) != 0) << 20
    )
    return melds, live_ranks(view, melds), rooms


def melding_context(view: View) -> Context:
    known = 0
    for seat in range(1, MOST_SEATS + 1):
        known |= view.known[seat]
    elsewhere = up_to_three(rank_counts(unseen(view))) + 4 * up_to_three(
        rank_counts(known & ~view.hand)
    )
    hand, partners = view.hand, _owner_context(view, partner_of(view, view.seat))
    counts = rank_counts(hand) | view.sizes[view.seat] << _SIZE_SHIFT
    return _owner_context(view, view.seat) + partners + (elsewhere, hand & ~JOKERS, counts)


def of_owner(context: Context, index: int) -> Context:
    is_given = index >= WORD_BITS
    return (
        where(is_given, context[3], context[0]),
        where(is_given, context[4], context[1]),
        where(is_given, context[5], context[2]),
    )


def _meld_features(context: Context, index: int) -> Features:
    """What it makes and of what, what is left, and how near the contract then is."""
    is_given, shift = index >= WORD_BITS, index & 60  # a skip's digit is empty
    melds, live, rooms = of_owner(context, index)
    elsewhere, hand, counts = context[6:]
    before, is_live, held = melds >> shift & 7, live >> shift & 1, counts >> shift & 7
    naturals, twos, jokers = candidates.cards_needed(held, counts >> _TWOS_SHIFT & 7, before, index)
    size = before + naturals + twos + jokers
    room_now, room_before = rooms >> 4 * size & 3, rooms >> 4 * before & 3
    short = (rooms >> 4 & 15) - (room_now > 1) + (room_before > 0)
    kept = held - naturals
    left = hand & ~(where(kept, 0, 15 << shift) | where(twos, TWOS, 0))
    makes_club = is_live & (before + naturals == CLUB)
    return (
        before + size + 8 * is_given,
        shift >> 2,
        where(kept, 3 + 2 * kept, twos + 3 * jokers) + 8 * is_live,  # never both
        elsewhere >> shift & 15,
        room_now + 4 * room_before,
        min((counts >> _SIZE_SHIFT) + before - size, 15),
        min(short, 3) + 4 * (rooms >> 20) + 8 * makes_club,
        up_to(suit_count(left), 3) + 4 * (left & ~_HIGH != 0) + 8 * (left & ~_MIDDLING != 0),
    )


MELDING: FeatureSet[State] = FeatureSet(
    name="meld",
    candidates=candidates.melds,
    move_at=candidates.meld_at,
    table_features=_melding_table,
    context=melding_context,
    move_features=_meld_features,
    is_provable=candidates.is_last_meld,
    best_of=candidates.scoring_most,
    entropy_bonus=0.003,
)
