"""Edition 1 of the features, where it differs. Players that were trained on it still read it."""

from dataclasses import replace
from itertools import product

import numpy as np

from clubs_sim.cards.sets import (
    ACES,
    EACH_RANK,
    KINGS,
    rank_shift,
)
from clubs_sim.clubs.kit import (
    JOKERS,
    TWOS,
    WILDS,
    View,
    bid_of,
    clubs_bid,
    count,
    natural_clubs,
    pairs_bid,
    partner_of,
    suit_cards,
    tresses_bid,
    unseen,
    where,
)
from clubs_sim.clubs.play.melds import (
    CLUB,
    kind_of_move,
    rank_of_move,
)
from clubs_sim.clubs.play.state import DECK
from clubs_sim.clubs.players import candidates, features, meld_features
from clubs_sim.clubs.players import trick_features as tricks
from clubs_sim.clubs.players.features import (
    POINTS_SHIFT,
    club_progress,
    graded_size,
    seat_after,
    side_total,
)
from clubs_sim.clubs.players.trick_features import known_later, later_seats
from clubs_sim.model.learning import Candidates, Context, Features
from clubs_sim.players.features import graded_gap


def _standing(view: View, seat: int) -> int:
    """Its side's total, and a rough worth of what it has laid."""
    melds = view.melds[seat]
    laid = 24 * count((melds >> 1 | melds >> 2) & EACH_RANK) + where(natural_clubs(melds), 72, 0)
    return side_total(view, seat) + laid


def _lead_over(view: View, seat: int) -> int:
    return graded_gap(_standing(view, view.seat) - _standing(view, seat), POINTS_SHIFT)


def _score_features(view: View) -> Features:
    return features.score_features(view) + (view.seat,)


def _neighbour_features(view: View, places: int) -> Features:
    seat = seat_after(view, places)
    is_wide = pairs_bid(view.bids[seat]) + tresses_bid(view.bids[seat]) > 5
    progress = club_progress(view, seat) + 4 * is_wide + 8 * (seat == view.leader)
    return graded_size(view.sizes[seat]), progress, _lead_over(view, seat)


def _common_features(view: View) -> Features:
    near = _neighbour_features(view, 1) + _neighbour_features(view, 2)
    far = _neighbour_features(view, 3) + _neighbour_features(view, 4)
    return features.hand_features(view) + near + far + _score_features(view)


_SMALL = product(range(4), range(3), (1, 2))
_OTHERS = (4, 0, 1), (4, 1, 1), (0, 3, 1), (0, 0, 3), (1, 0, 3), (0, 1, 3), (1, 1, 3), (4, 4, 5)
_BIDS = np.array([bid_of(*numbers) for numbers in (*_SMALL, *_OTHERS)])


def _bid_at(_view: View | Context, index: int) -> int:
    return int(_BIDS[index & 31])


def _bid_features(context: Context, index: int) -> Features:
    bid = _bid_at(context, index)
    return pairs_bid(bid), tresses_bid(bid), clubs_bid(bid)


def _every_bid(_view: View) -> Candidates:
    return (0xFFFFFFFF,)


def _bidder_features(view: View, places: int) -> Features:
    return features.bid_feature(view, places), _lead_over(view, seat_after(view, places))


def _bidding_table(view: View) -> Features:
    near = _bidder_features(view, 1) + _bidder_features(view, 2)
    far = _bidder_features(view, 3) + _bidder_features(view, 4)
    return features.dealt_features(view) + near + far + _score_features(view)


def _leading_table(view: View) -> Features:
    tops = min(count(view.hand & ACES), 3) + 4 * min(count(view.hand & KINGS), 3)
    return (tops,) + _common_features(view)


def _lead_features(context: Context, index: int) -> Features:
    hidden, known = context[5:]
    higher = where(index < candidates.JOKER_INDEX, tricks.higher_in_suit(index), 0)
    return tricks.rank_features(context, index) + (
        min(count(higher & hidden), 4) + 5 * min(count(higher & known), 2),
        tricks.drawn_out(context, suit_cards(index & 3)),
    )


def _following_table(view: View) -> Features:
    winner, later, places = view.winner, later_seats(view), view.seat - view.winner
    of_winner = (
        graded_size(view.sizes[winner]),
        where(places < 0, places + view.players, places)
        + 5 * (view.beating & known_later(view) != 0),
        _lead_over(view, winner),
        where(later, 1 + min(count(view.beating & unseen(view)), 6), 0)
        + 8 * (view.legal & view.beating != 0),
    )
    return tricks.prize_features(view) + of_winner + _common_features(view)


def _melding_table(view: View) -> Features:
    is_out = (view.out != 0) + 2 * (view.out == partner_of(view, view.seat))
    return (is_out,) + _common_features(view)


def _melding_context(view: View) -> Context:
    return meld_features.melding_context(view) + (view.hand,)


def _meld_features(context: Context, index: int) -> Features:
    melds, live, rooms = meld_features.of_owner(context, index)
    elsewhere, hand = context[6], context[9]
    move = candidates.meld_of(hand, melds, index)
    shift, cards, kept = rank_shift(rank_of_move(move)), move & DECK, hand & ~move
    before = melds >> shift & 7
    size, is_live = before + count(cards), live >> shift & 1
    short = (rooms >> 4 & 15) + ((rooms >> 20 == 0) & (rooms >> 4 * CLUB & 3 < 2))
    return (
        where(move, 3 * kind_of_move(move) + size - 4, 0),
        shift >> 2,
        (cards & TWOS != 0)
        + 2 * (cards & JOKERS != 0)
        + 4 * is_live
        + 8 * (count(cards & WILDS) > 1),
        elsewhere >> shift & 15,
        (rooms >> 4 * size & 3) + 4 * where(before, rooms >> 4 * before & 3, 3),
        min(count(kept), 15),
        min(count(kept >> shift & 15), 2) + 4 * min(short, 3),
    )


BIDDING = replace(
    features.BIDDING,
    candidates=_every_bid,
    move_at=_bid_at,
    table_features=_bidding_table,
    move_features=_bid_features,
)
LEADING = replace(
    tricks.LEADING,
    table_features=_leading_table,
    candidates=candidates.every_lead,
    context=tricks.wanted_context,
    move_features=_lead_features,
)
FOLLOWING = replace(
    tricks.FOLLOWING,
    table_features=_following_table,
    context=tricks.following_context,
    move_features=tricks.follow_features,
)
MELDING = replace(
    meld_features.MELDING,
    table_features=_melding_table,
    context=_melding_context,
    move_features=_meld_features,
)
