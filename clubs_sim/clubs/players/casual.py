"""`casual`: our model of an amateur.

It bids what it hopes to lay, fishes with a joker, ducks other tricks, and lays what its bid lacks.
It sees its hand, the trick and the melds, and remembers nothing.
"""

from clubs_sim.clubs.kit import (
    JOKERS,
    NATURALS,
    TWOS,
    WILDS,
    Cards,
    Params,
    View,
    add_to,
    bid_of,
    clubs_laid,
    count,
    first_nonempty,
    give_to,
    highest,
    lowest,
    most_valuable,
    naming,
    natural_clubs,
    new_meld,
    of_a_kind,
    pairs_laid,
    partner_of,
    prefer,
    rank_of,
    ranks_in,
    ranks_laid,
    suit_of,
    tresses_laid,
    where,
    whole_ranks,
    wild_melds,
)
from clubs_sim.clubs.play.melds import may_go_wild
from clubs_sim.clubs.players.features import room

_LARGE_HAND = 15
_PATIENCE = 12  # tricks, after which it only wants the hand to end


def bid(view: View, params: Params) -> int:
    """With its club in sight it bids little more, to be safe. Otherwise it bids what it holds."""
    hand = view.hand
    fours, threes = ranks_in(of_a_kind(hand, 4)), ranks_in(of_a_kind(hand, 3))
    pairs, twos = ranks_in(of_a_kind(hand, 2)) - threes, count(hand & TWOS)
    safe = bid_of(0, int(threes >= 2), 1)
    tresses = min(threes + twos, 2)
    hopeful = bid_of(min(pairs, 3 - tresses), tresses, 1)
    return where((fours > 0) | (hand & JOKERS != 0), safe, hopeful)


def _has_club(view: View) -> bool:
    """A natural one, laid or in hand."""
    melds = view.melds[view.seat]
    return natural_clubs(melds) | of_a_kind(view.hand, 4, melds) & ~wild_melds(melds) != 0


def _sought(view: View, least: int) -> Cards:
    """The cards that it lacks in ranks of which it has so many, if none is in another's meld."""
    melds = view.melds[view.seat]
    spoilt = whole_ranks(view.melded) & ~ranks_laid(melds) | wild_melds(melds)
    return of_a_kind(view.hand, least, melds) & ~(spoilt | view.hand | view.melded)


def play(view: View, params: Params) -> int:
    hand, legal, melds = view.hand, view.legal, view.melds[view.seat]
    fourths = _sought(view, 3)
    sought = first_nonempty(fourths, _sought(view, 2))
    is_fishing = (not _has_club(view)) & (view.tricks_played < _PATIENCE)
    joker = where(is_fishing, highest(legal & JOKERS), 0)

    spare = prefer(prefer(legal, ~JOKERS), ~of_a_kind(hand, 4, melds))
    low = lowest(spare)
    spare = prefer(prefer(spare, ~view.beating), ~of_a_kind(hand, 3, melds))
    spare = prefer(prefer(spare, NATURALS), ~of_a_kind(hand, 2, melds))

    card = first_nonempty(joker, where(_has_club(view), low, lowest(spare)))
    lead = where(card & JOKERS, naming(card, suit_of(highest(sought))), card)
    partner = partner_of(view, view.seat)
    winners = where(view.winner == partner, 0, legal & view.beating)
    winner = where(view.trick & fourths, highest(winners), joker & winners)
    # A partner who leads an ordinary card from a large hand wants to lose the lead.
    is_stuck = (view.leader == partner) & (view.sizes[partner] > _LARGE_HAND)
    frees = is_stuck & (view.winner == partner)
    winner = where(frees, lowest(legal & view.beating & ~JOKERS), where(is_fishing, winner, 0))
    return where(view.trick, first_nonempty(winner, highest(spare)), lead)


def _room(view: View, seat: int) -> tuple[int, int, int]:
    return room(view.melds[seat], view.bids[seat])


def _one_more(view: View, owner: int, wild: Cards) -> tuple[int, Cards]:
    """A rank and a card for one of a seat's melds, unless its bid needs that meld as it is."""
    melds, (pairs, tresses, clubs) = view.melds[owner], _room(view, owner)
    ranks = where((pairs < 0) | (tresses > 0), pairs_laid(melds), 0)
    may_grow = may_go_wild(view, melds) & ((tresses < 0) | (clubs > 0))
    ranks |= where(may_grow, tresses_laid(melds), 0)
    card = most_valuable(view.hand & NATURALS & ranks)
    rank = rank_of(first_nonempty(card, most_valuable(ranks)))
    return rank, where(ranks, first_nonempty(card, wild), 0)


def _fresh_meld(view: View, wild: Cards) -> Cards:
    """Of its best rank: the largest meld that the bid has room for, or else all that it can."""
    melds, (pairs, tresses, clubs) = view.melds[view.seat], _room(view, view.seat)
    fresh = view.hand & NATURALS & ~ranks_laid(melds)
    only_pair = (pairs > 0) & (tresses <= 0)
    threes = of_a_kind(fresh, 3)
    best = prefer(of_a_kind(fresh, 2), where(only_pair & _has_club(view), ~threes, threes))
    cards = fresh & whole_ranks(most_valuable(best))
    cards ^= where(cards & of_a_kind(fresh, 4), lowest(cards), 0)
    is_three = cards & threes != 0
    wants_club = (clubs > 0) & (not _has_club(view)) & may_go_wild(view, melds)
    is_club = is_three & (wild != 0) & wants_club
    usual = where(
        is_three,
        where(only_pair, cards ^ lowest(cards), cards),
        where(only_pair, cards, cards | wild),
    )
    return where(cards, where(is_club, cards | wild, usual), 0)


def meld(view: View, params: Params) -> int:
    """Its natural club comes first. It adds to a meld to fill the bid, or as a last resort."""
    hand, melds, partner = view.hand, view.melds[view.seat], partner_of(view, view.seat)
    fours = of_a_kind(hand, 4, melds) & ~wild_melds(melds) & ~clubs_laid(melds)
    pairs, tresses, clubs = _room(view, view.seat)
    is_due = (natural_clubs(melds) == 0) | (clubs > 0) | (max(pairs, tresses) <= 0)
    club = where(is_due, hand & whole_ranks(most_valuable(prefer(fours, ~ranks_laid(melds)))), 0)
    keeps_joker = (not _has_club(view)) & (view.tricks_played < 3) & (view.out == 0)
    wild = highest(hand & where(keeps_joker, TWOS, WILDS))
    own, given = _one_more(view, view.seat, wild), _one_more(view, partner, 0)
    move = where(club & ranks_laid(melds), add_to(rank_of(club), club), new_meld(club))
    fresh = _fresh_meld(view, wild)
    adds_first = (pairs < 0) & (tresses > 0) & (count(fresh) < 3) & (own[1] != 0)
    move = first_nonempty(move, new_meld(where(adds_first, 0, fresh)))
    return first_nonempty(first_nonempty(move, add_to(*own)), give_to(*given))
