"""`casual`: plays as people do. It bids what it expects to lay, and then tries to lay just that."""

from clubs_sim.clubs.kit import (
    JOKERS,
    NATURALS,
    WILDS,
    Cards,
    Params,
    View,
    add_to,
    bid_of,
    clubs_bid,
    first_nonempty,
    give_to,
    highest,
    lowest,
    most_valuable,
    naming,
    natural_clubs,
    new_meld,
    of_a_kind,
    pairs_bid,
    pairs_laid,
    partner_of,
    prefer,
    rank_of,
    ranks_in,
    ranks_laid,
    suit_of,
    tresses_bid,
    tresses_laid,
    where,
    whole_ranks,
    wild_melds,
)

_PATIENCE = 30  # tricks, after which it only wants the hand to end


def bid(view: View, params: Params) -> int:
    """Its best rank is to become the club. The other threes and a pair or two are bid as held."""
    clubs = max(ranks_in(of_a_kind(view.hand, 4)), 1)
    tresses = max(ranks_in(of_a_kind(view.hand, 3)) - clubs, 0)
    pairs = max(ranks_in(of_a_kind(view.hand, 2)) - clubs - tresses, 0)
    return bid_of(min(pairs, 2), tresses, clubs)


def _missing(view: View, seat: int) -> tuple[int, int, int]:
    """The pairs, tresses and natural clubs that a seat has still to lay; below 0, to spare."""
    melds, promised = view.melds[seat], view.bids[seat]
    return (
        pairs_bid(promised) - ranks_in(pairs_laid(melds)),
        tresses_bid(promised) - ranks_in(tresses_laid(melds)),
        clubs_bid(promised) - ranks_in(natural_clubs(melds)),
    )


def play(view: View, params: Params) -> int:
    """Win a trick that brings its bid nearer; otherwise throw the lowest odd card."""
    hand, legal, melds = view.hand, view.legal, view.melds[view.seat]
    pairs, tresses, clubs = _missing(view, view.seat)
    wanted = where(max(tresses, clubs) > 0, of_a_kind(hand | view.trick, 3, melds), 0)
    wanted |= where(pairs > 0, of_a_kind(hand | view.trick, 2) & ~of_a_kind(hand, 2, melds), 0)
    winners = legal & view.beating
    for_partner = view.winner == partner_of(view, view.seat)
    is_patient = view.tricks_played < _PATIENCE
    fights = (view.trick & wanted != 0) & (winners != 0) & (not for_partner) & is_patient

    spare = prefer(prefer(legal, NATURALS), ~of_a_kind(hand, 3, melds))
    spare = prefer(spare, ~of_a_kind(hand, 2, melds))
    spare = prefer(where(is_patient, spare, legal), ~view.beating)
    card = where(fights, highest(prefer(winners, JOKERS)), lowest(prefer(spare, ~JOKERS)))
    leads_joker = (view.trick == 0) & (card & JOKERS != 0)
    return where(leads_joker, naming(card, suit_of(card)), card)


def _growth(view: View, owner: int) -> Cards:
    """A natural card for one of a seat's melds, unless its bid needs that meld as it is."""
    melds = view.melds[owner]
    pairs, tresses, clubs = _missing(view, owner)
    ranks = where((pairs < 0) | (tresses > 0) | (clubs > 0), pairs_laid(melds), 0)
    ranks |= where((tresses < 0) & (clubs <= 0), tresses_laid(melds), 0)
    ranks |= where(clubs > 0, tresses_laid(melds) & ~wild_melds(melds), 0)
    return highest(prefer(view.hand & NATURALS & ranks, tresses_laid(melds)))


def meld(view: View, params: Params) -> int:
    """Lay what the bid still lacks, the biggest first. With the club down, shed all that it can."""
    hand, mine = view.hand, view.melds[view.seat]
    pairs, tresses, clubs = _missing(view, view.seat)
    sheds = (clubs <= 0) | (view.tricks_played >= _PATIENCE)

    fresh = hand & NATURALS & ~ranks_laid(mine)
    fours, threes = of_a_kind(fresh, 4), of_a_kind(fresh, 3)
    ready = where(sheds | (max(pairs, tresses) > 0), of_a_kind(fresh, 2), threes)
    laid = fresh & whole_ranks(most_valuable(prefer(prefer(ready, threes), fours)))
    own, given = _growth(view, view.seat), _growth(view, partner_of(view, view.seat))
    # A wild card turns a pair that it can spare into a tres.
    wild = where((pairs < 0) & (sheds | (tresses > 0)), highest(hand & WILDS), 0)

    move = first_nonempty(where(fours, 0, add_to(rank_of(own), own)), new_meld(laid))
    move = first_nonempty(move, add_to(rank_of(most_valuable(pairs_laid(mine))), wild))
    return first_nonempty(move, give_to(rank_of(given), given))
