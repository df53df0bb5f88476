"""The vocabulary of card sets. A set of cards is an integer with one bit for each card:

    bit    53 52 | 51 50 49 48 | ... | 31 30 29 28 | ... |  7  6  5  4 |  3  2  1  0
    card   JO JO | 2S 2H 2D 2C | ... | 7S 7H 7D 7C | ... | KS KH KD KC | AS AH AD AC

Aces come first so that every deck, of 20 cards or of 54, is a run of the lowest bits, and Dirty
Clubs fits in 32. A higher card is thus a *lower* bit. Each rank is one hexadecimal digit, which
lets `rank_counts` count all thirteen at once.
"""

from clubs_sim.cards.bits import bit_count, bottom_bit, top_bit

Cards = int

CLUBS, DIAMONDS, HEARTS, SPADES = range(4)
ACE = 14  # ranks run from 2

EACH_RANK = 0x1111111111111  # a one in every rank's digit; as cards, the suit of clubs
ACES, KINGS, QUEENS, JACKS, TENS = (0xF << 4 * place for place in range(5))
TWOS = 0xF << 48
FIRST_JOKER, SECOND_JOKER = 1 << 52, 1 << 53
JOKERS = FIRST_JOKER | SECOND_JOKER


def deck_of(size: int) -> Cards:
    return (1 << size) - 1


def suit_cards(suit: int) -> Cards:
    """The thirteen cards printed with a suit."""
    return EACH_RANK << suit


def rank_shift(rank: int) -> int:
    return 4 * (ACE - rank)


def rank_cards(rank: int) -> Cards:
    """The four cards of a rank, from 2 to 14 (the ace)."""
    return 0xF << rank_shift(rank)


def count(cards: Cards) -> int:
    """How many cards there are."""
    return bit_count(cards)


def highest(cards: Cards) -> Cards:
    """The card of highest printed rank, or 0. Jokers come below the twos."""
    return bottom_bit(cards)


def lowest(cards: Cards) -> Cards:
    """The card of lowest printed rank, or 0. Jokers come below the twos."""
    return top_bit(cards)


def above(card: Cards) -> Cards:
    """The cards that come before `card`: within its suit, the ones that outrank it."""
    return card - 1


def is_single(cards: Cards) -> bool:
    """Whether there is exactly one card."""
    return (cards != 0) & (cards & (cards - 1) == 0)


def rank_of(cards: Cards) -> int:
    """The rank of the highest card."""
    return ACE - bit_count((highest(cards) - 1) & (EACH_RANK << 3))


def suit_of(card: Cards) -> int:
    """The printed suit of one card."""
    upper = card & (suit_cards(HEARTS) | suit_cards(SPADES))
    odd = card & (suit_cards(DIAMONDS) | suit_cards(SPADES))
    return 2 * (upper != 0) + (odd != 0)


def rank_counts(cards: Cards) -> int:
    """How many cards there are of each rank, each count in its rank's digit."""
    halves = cards - (cards >> 1 & 5 * EACH_RANK)
    return (halves & 3 * EACH_RANK) + (halves >> 2 & 3 * EACH_RANK)


def ranks_marked(marks: int) -> Cards:
    """All four cards of each rank whose digit has its lowest bit set."""
    ones = marks & EACH_RANK
    return (ones << 4) - ones


def ranks_reaching(counts: int, least: int) -> Cards:
    """All four cards of each rank whose count (at most 8) is `least` (at least 1) or more."""
    return ranks_marked((counts + (8 - least) * EACH_RANK) >> 3)


def whole_ranks(cards: Cards) -> Cards:
    """All four cards of each rank that appears among `cards`."""
    halves = cards | cards >> 2
    return ranks_marked(halves | halves >> 1)
