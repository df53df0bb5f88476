"""`random`: every legal bid and card is equally likely.

Melds are an approximation. It picks evenly among skipping and the ranks that it could lay or add
to, then how many natural and wild cards to use, and skips if that turns out illegal.
"""

from clubs_sim.cards.bits import where, wide_product
from clubs_sim.cards.random_card import nth_card
from clubs_sim.cards.sets import (
    EACH_RANK,
    JOKERS,
    TWOS,
    Cards,
    count,
    highest,
    rank_of,
    whole_ranks,
)
from clubs_sim.clubs.kit import is_legal_meld, of_a_kind
from clubs_sim.clubs.play.bids import bid_of
from clubs_sim.clubs.play.melds import (
    ADD,
    GIVE,
    NEW,
    SKIP,
    growable,
    meld_move,
    ranks_laid,
)
from clubs_sim.clubs.play.state import NATURALS, WILDS, View, partner_of
from clubs_sim.clubs.play.tricks import naming
from clubs_sim.model.arrays import Params
from clubs_sim.model.chance import below


def bid(view: View, params: Params) -> int:
    """Three of 15 places cut the other twelve into pairs, tresses, further clubs and the rest."""
    first, bits = wide_product(view.random, 15)
    second, bits = wide_product(bits, 14)
    second += second >= first
    third = below(bits, 13)
    third += third >= min(first, second)
    third += third >= max(first, second)
    low, high = min(first, second, third), max(first, second, third)
    middle = first + second + third - low - high
    return bid_of(low, middle - low - 1, high - middle)


def play(view: View, params: Params) -> int:
    others, joker, leading = view.legal & ~JOKERS, highest(view.legal & JOKERS), view.trick == 0
    choice = below(view.random, count(others) + where(joker, where(leading, 4, 1), 0))
    suit = choice - count(others)
    return where(suit < 0, nth_card(others, choice), where(leading, naming(joker, suit & 3), joker))


def _highest_few(cards: Cards, few: int) -> Cards:
    return cards & nth_card(cards, few) - 1


def meld(view: View, params: Params) -> int:
    hand, mine = view.hand, view.melds[view.seat]
    new = (of_a_kind(hand, 2) | where(hand & TWOS == TWOS, TWOS, 0)) & ~ranks_laid(mine)
    own, theirs = (
        growable(mine, hand),
        growable(view.melds[partner_of(view, view.seat)], hand),
    )
    marks = (new | own | theirs) & EACH_RANK
    choice, bits = wide_product(view.random, count(marks) + 1)
    rank = whole_ranks(nth_card(marks, choice))
    kind = where(rank & own, ADD, where(rank & theirs, GIVE, NEW))
    held, least = hand & rank & NATURALS, where(kind == NEW, 2, 0)
    extra, bits = wide_product(bits, max(count(held) - least, 0) + 1)
    wilds = where(least + extra == 0, 1, below(bits, 2))
    cards = _highest_few(held, least + extra) | _highest_few(hand & WILDS, wilds)
    move = meld_move(kind, rank_of(rank), where(rank == TWOS, TWOS, where(rank, cards, 0)))
    return where(is_legal_meld(view, move), move, SKIP)
