"""`basic`: a few sound rules of thumb, and the fixed yardstick. Its play must never change.

`params[0]` is its boldness, in threes of a kind added to a hand when it weighs an exact bid.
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
    first_nonempty,
    give_to,
    highest,
    lowest,
    naming,
    natural_clubs,
    new_meld,
    of_a_kind,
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
from clubs_sim.clubs.play.melds import unfinished


def bid(view: View, params: Params) -> int:
    """Go for the contract with a four or two threes; otherwise let every meld count."""
    threes, pairs = of_a_kind(view.hand, 3), of_a_kind(view.hand, 2)
    promise = ranks_in(threes) + ranks_in(of_a_kind(view.hand, 4))
    exact = bid_of(min(ranks_in(pairs & ~threes), 1), where(ranks_in(threes) > 1, 1, 0), 1)
    return where(promise + int(params[0]) >= 2, exact, bid_of(5, 4, 4))


def play(view: View, params: Params) -> int:
    """Win a trick that makes three or four of a kind; otherwise throw the lowest odd card."""
    hand, legal, melds = view.hand, view.legal, view.melds[view.seat]
    spare = prefer(prefer(legal, NATURALS), ~of_a_kind(hand, 3, melds))
    spare = prefer(spare, ~of_a_kind(hand, 2, melds))
    wanted = view.trick & of_a_kind(hand | view.trick, 3, melds)
    winners = legal & view.beating
    for_partner = view.winner == partner_of(view, view.seat)
    fights = (wanted != 0) & (winners != 0) & (not for_partner)
    card = where(fights, highest(prefer(winners, JOKERS)), lowest(prefer(spare, ~view.beating)))
    leads_joker = (view.trick == 0) & (card & JOKERS != 0)
    return where(leads_joker, naming(card, suit_of(card)), card)


def _growth(hand: Cards, melds: int, view: View) -> Cards:
    """The natural cards that can be added to one of `melds`."""
    barred = (view.natural_club_first != 0) & (natural_clubs(melds) == 0)
    open_ranks = unfinished(melds) & ~where(barred, wild_melds(melds), 0)
    cards = hand & NATURALS & open_ranks
    cards &= whole_ranks(highest(cards))
    return where(cards & tresses_laid(melds), highest(cards), cards)


def _smallest_hand(view: View) -> int:
    fourth = where(view.players >= 4, view.sizes[4], view.sizes[1])
    fifth = where(view.players == 5, view.sizes[5], view.sizes[1])
    return min(view.sizes[1], view.sizes[2], view.sizes[3], fourth, fifth)


def meld(view: View, params: Params) -> int:
    """Lay the biggest meld at hand. Pairs and wild cards wait for a natural club, or the end."""
    hand, mine = view.hand, view.melds[view.seat]
    fresh = hand & NATURALS & ~ranks_laid(mine)
    fours, threes, pairs = of_a_kind(fresh, 4), of_a_kind(fresh, 3), of_a_kind(fresh, 2)
    has_club = natural_clubs(mine) != 0
    late = has_club | (_smallest_hand(view) <= 3)
    ready = where(late, pairs, threes)
    laid = fresh & whole_ranks(highest(prefer(prefer(ready, threes), fours)))
    own = _growth(hand, mine, view)
    given = _growth(hand, view.melds[partner_of(view, view.seat)], view)

    may_go_wild = has_club | (view.natural_club_first == 0)
    targets = unfinished(mine) & ~where(may_go_wild, 0, tresses_laid(mine))
    wild = where(late & (targets != 0), highest(hand & WILDS), 0)
    laid = where((hand & TWOS == TWOS) & may_go_wild & (fours == 0), TWOS, laid)

    adds_first = (own != 0) & (fours == 0)
    move = where(adds_first, add_to(rank_of(own), own), give_to(rank_of(given), given))
    move = first_nonempty(where(fours, 0, move), new_meld(laid))
    return first_nonempty(move, add_to(rank_of(targets), wild))
