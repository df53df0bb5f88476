"""The moves that a network weighs in Clubs.

A card's index is its number, and a led joker's is that of the first joker plus the suit named. A
meld's is in the digit of its rank: one for each size, made with natural cards before twos and twos
before jokers, and one for a joker in the place of a two. A second word has the partner's melds.
"""

from clubs_sim.cards.bits import bottom_bit
from clubs_sim.cards.seats import has_seat, seats_between
from clubs_sim.cards.sets import (
    ACE,
    EACH_RANK,
    rank_counts,
    ranks_reaching,
)
from clubs_sim.clubs.kit import (
    JOKERS,
    NATURALS,
    TWOS,
    WILDS,
    Cards,
    View,
    bid_of,
    count,
    highest,
    naming,
    of_a_kind,
    partner_of,
    ranks_laid,
    tresses_laid,
    where,
    wild_melds,
)
from clubs_sim.clubs.play.melds import (
    ADD,
    CLUB,
    GIVE,
    NEW,
    PAIR,
    TRES,
    may_go_wild,
    meld_move,
    meld_sizes,
    melds_with,
    unfinished,
)
from clubs_sim.clubs.play.scoring import most_valuable, score_with
from clubs_sim.model.learning import WORD_BITS, Candidates

_BIDS = [
    "001",
    "101",
    "201",
    "301",
    "011",
    "111",
    "211",
    "311",
    "411",
    "221",
    "321",
    "002",
    "012",
    "322",
    "445",
]
# For each kind of meld, how many each of those names, in a digit.
_PAIRS, _TRESSES, _CLUBS = (int("".join(kind), 16) for kind in zip(*_BIDS[::-1], strict=True))
_EVERY_BID = (1 << len(_BIDS)) - 1

JOKER_INDEX = SKIP_INDEX = 52
_SMALL_HAND = 8
_WITH_JOKER = 3  # in a meld's digit


def bids(_view: View) -> Candidates:
    return (_EVERY_BID,)


def bid_at(_view: View, index: int) -> int:
    shift = 4 * (index & 15)
    return bid_of(_PAIRS >> shift & 15, _TRESSES >> shift & 15, _CLUBS >> shift & 15)


def _lowest_of_each_suit(cards: Cards) -> Cards:
    higher = cards >> 4
    higher |= higher >> 4
    higher |= higher >> 8
    higher |= higher >> 16
    return cards & ~(higher | higher >> 32)


def every_lead(view: View) -> Candidates:
    return (view.hand & ~JOKERS | where(view.hand & JOKERS, 15 << JOKER_INDEX, 0),)


def leads(view: View) -> Candidates:
    """From a large hand it leads from a pair or more only if that card is the lowest to spare."""
    hand, naturals = view.hand, view.hand & NATURALS
    spare = _lowest_of_each_suit(naturals & ~of_a_kind(hand, CLUB))
    spare |= _lowest_of_each_suit(naturals & ~of_a_kind(hand, TRES))
    spare |= _lowest_of_each_suit(hand & ~JOKERS) | ~of_a_kind(hand, PAIR)
    return (every_lead(view)[0] & where(view.sizes[view.seat] > _SMALL_HAND, spare, -1),)


def lead_at(view: View, index: int) -> int:
    joker = naming(highest(view.hand & JOKERS), index & 3)
    return where(index < JOKER_INDEX, 1 << (index & 63), joker)


def follows(view: View) -> Candidates:
    return (view.legal & ~JOKERS | highest(view.legal & JOKERS),)


def card_at(_view: View, index: int) -> Cards:
    return 1 << (index & 63)


def _ways_to_fill(view: View, melds: int, ranks: Cards) -> int:
    """To make a tres or a club in each of `ranks`."""
    wilds, sizes = view.hand & WILDS, rank_counts(view.hand & NATURALS) + meld_sizes(melds)
    spare = where(wilds, EACH_RANK, 0) + where(wilds & wilds - 1, EACH_RANK, 0)
    threes, fours = ranks_reaching(sizes, TRES), ranks_reaching(sizes, CLUB)
    tresses = ranks_reaching(sizes + spare, TRES) & ~tresses_laid(melds)
    any_club = may_go_wild(view, melds)
    clubs = where(any_club, ranks_reaching(sizes + spare, CLUB), fours & ~wild_melds(melds))
    has_both = (wilds & TWOS != 0) & (wilds & JOKERS != 0)
    with_joker = where(has_both, ~where(any_club, fours, threes), 0)
    return ranks & (tresses & 2 * EACH_RANK | clubs & 4 * EACH_RANK | with_joker & 8 * EACH_RANK)


def melds(view: View) -> Candidates:
    own, partners = view.melds[view.seat], view.melds[partner_of(view, view.seat)]
    new = of_a_kind(view.hand, PAIR) & ~ranks_laid(own)
    has_eight = (view.hand & TWOS == TWOS) & may_go_wild(view, own)
    others = new & EACH_RANK | where(has_eight, TWOS & 4 * EACH_RANK, 0) | 1 << SKIP_INDEX
    return (
        _ways_to_fill(view, own, new | unfinished(own)) | others,
        _ways_to_fill(view, partners, unfinished(partners)),
    )


def cards_needed(held: int, twos_held: int, before: int, index: int) -> tuple[int, int, int]:
    """How many cards of its rank, twos and jokers a meld takes, if it has `before` already."""
    with_joker = index & 3 == _WITH_JOKER
    more = where(with_joker, held + 1, PAIR + (index & 3) - before)
    more = where(index == SKIP_INDEX, 0, more)
    naturals = min(held, more)
    twos = where(with_joker, 0, min(more - naturals, twos_held))
    return naturals, twos, more - naturals - twos


def _first(cards: Cards, number: int) -> Cards:
    """Up to two of them."""
    rest = cards & cards - 1
    return cards ^ where(number == 0, cards, where(number == 1, rest, rest & rest - 1))


def meld_of(hand: Cards, melds: int, index: int) -> int:
    """`melds` are those of its owner."""
    shift = index & 60
    before, held = melds >> shift & 7, hand & 15 << shift
    naturals, twos, jokers = cards_needed(count(held), count(hand & TWOS), before, index)
    cards = _first(held, naturals)
    cards |= _first(held ^ cards, max(naturals - 2, 0))
    cards |= _first(hand & TWOS, twos) | _first(hand & JOKERS, jokers)
    kind = where(index >= WORD_BITS, GIVE, where(before, ADD, NEW))
    return meld_move(kind, ACE - (shift >> 2), cards)


def meld_at(view: View, index: int) -> int:
    owner = where(index >= WORD_BITS, partner_of(view, view.seat), view.seat)
    return meld_of(view.hand, view.melds[owner], index)


def is_last_meld(view: View) -> bool:
    """Of its side in this hand."""
    partner = partner_of(view, view.seat)
    is_to_come = has_seat(seats_between(view.seat, view.leader, view.players), partner)
    ends = (view.out != 0) | (view.tricks_played == view.max_tricks)
    return ends & ((view.sizes[partner] == 0) | (not is_to_come))


def _worth_scoring(ways: int, melds: int, hand: Cards) -> int:
    """A joker scores as a two does, and of new melds that are alike the most valuable is best."""
    new, fours = ways & ~ranks_laid(melds) & NATURALS, of_a_kind(hand, CLUB)
    best = ways & ~new & ~(EACH_RANK << _WITH_JOKER) | new & fours & 4 * EACH_RANK
    for size in range(_WITH_JOKER):
        best |= most_valuable(new & EACH_RANK << size)
    return best


def _best_for(view: View, owner: int, ways: int) -> tuple[int, int]:
    """The one of `ways` with which `owner` scores most if the hand then ends, and that score."""
    melds, best, most = view.melds[owner], 0, -1 << 30
    ways = _worth_scoring(ways, melds, view.hand)
    while ways:
        way, ways = bottom_bit(ways), ways & ways - 1
        index = count(way - 1)
        held, before = count(view.hand >> (index & 60) & 15), melds >> (index & 60) & 7
        naturals, twos, jokers = cards_needed(held, count(view.hand & TWOS), before, index)
        laid, is_wild = naturals + twos + jokers, (twos + jokers > 0) | (way & TWOS != 0)
        goes_out = (view.out == 0) & (laid == count(view.hand))
        score = score_with(view, owner, melds_with(melds, index & 60, laid, is_wild))
        score += goes_out * view.out_bonus
        best, most = where(score > most, way, best), max(score, most)
    return best, most


def scoring_most(view: View, candidates: Candidates) -> Candidates:
    own, score = _best_for(view, view.seat, candidates[0])
    if candidates[1]:
        partner = partner_of(view, view.seat)
        give, theirs = _best_for(view, partner, candidates[1])
        gain = theirs - score_with(view, partner, view.melds[partner])
        if gain > score - score_with(view, view.seat, view.melds[view.seat]):
            return 0, give
    return own, 0
