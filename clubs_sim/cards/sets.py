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
    """The cards printed with a suit.

    Parameters
    ----------
    suit : int
        `CLUBS`, `DIAMONDS`, `HEARTS` or `SPADES`.

    Returns
    -------
    Cards
        All thirteen.

    Examples
    --------
    >>> text(parse("AS KH 2H") & suit_cards(HEARTS))
    'KH 2H'
    """
    return EACH_RANK << suit


def rank_shift(rank: int) -> int:
    return 4 * (ACE - rank)


def rank_cards(rank: int) -> Cards:
    """The cards of a rank.

    Parameters
    ----------
    rank : int
        From 2 to 14: the jack is 11, and the ace 14.

    Returns
    -------
    Cards
        All four.

    Examples
    --------
    >>> text(rank_cards(11))
    'JC JD JH JS'
    """
    return 0xF << rank_shift(rank)


def count(cards: Cards) -> int:
    """Count cards.

    Parameters
    ----------
    cards : Cards
        Any card set.

    Returns
    -------
    int
        How many there are.

    Examples
    --------
    >>> count(parse("AS KH JO"))
    3
    """
    return bit_count(cards)


def highest(cards: Cards) -> Cards:
    """The card of highest printed rank. Jokers come below the twos.

    Parameters
    ----------
    cards : Cards
        Any card set.

    Returns
    -------
    Cards
        One card, or 0 if there is none.

    Examples
    --------
    >>> text(highest(parse("KH 9C JO")))
    'KH'
    """
    return bottom_bit(cards)


def lowest(cards: Cards) -> Cards:
    """The card of lowest printed rank. Jokers come below the twos.

    Parameters
    ----------
    cards : Cards
        Any card set.

    Returns
    -------
    Cards
        One card, or 0 if there is none.

    Examples
    --------
    >>> text(lowest(parse("KH 9C 3D")))
    '3D'
    """
    return top_bit(cards)


def above(card: Cards) -> Cards:
    """The cards that come before `card`: within its suit, the ones that outrank it."""
    return card - 1


def is_single(cards: Cards) -> bool:
    """Whether there is exactly one card."""
    return (cards != 0) & (cards & (cards - 1) == 0)


def rank_of(cards: Cards) -> int:
    """The rank of a card, or of the highest of several.

    Parameters
    ----------
    cards : Cards
        At least one card.

    Returns
    -------
    int
        From 2 to 14: the jack is 11, and the ace 14.

    Examples
    --------
    >>> rank_of(parse("KH 9C"))
    13
    """
    return ACE - bit_count((highest(cards) - 1) & (EACH_RANK << 3))


def suit_of(card: Cards) -> int:
    """The printed suit of a card.

    Parameters
    ----------
    card : Cards
        One card, not a joker.

    Returns
    -------
    int
        `CLUBS`, `DIAMONDS`, `HEARTS` or `SPADES`.

    Examples
    --------
    >>> suit_of(parse("KH")) == HEARTS
    True
    """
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
    """Widen some cards to their whole ranks.

    Parameters
    ----------
    cards : Cards
        Any card set. Jokers are ignored.

    Returns
    -------
    Cards
        All four cards of each rank among them.

    Examples
    --------
    >>> text(whole_ranks(parse("KH")))
    'KC KD KH KS'
    """
    halves = cards | cards >> 2
    return ranks_marked(halves | halves >> 1)
