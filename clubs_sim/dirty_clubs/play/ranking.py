"""D9: which cards are trumps, and which beat which."""

from clubs_sim.cards.bits import bit_count32, bottom_bit32, narrow, prefer, top_bit32, where
from clubs_sim.cards.sets import ACES, EACH_RANK, JACKS, Cards, above, deck_of
from clubs_sim.cards.sets import suit_of as printed_suit
from clubs_sim.dirty_clubs.play.state import NO_SUIT

_ONE_SUIT = EACH_RANK & deck_of(32)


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
    >>> count(parse("AS JH JD") & JACKS)
    2
    """
    return bit_count32(cards)


def highest(cards: Cards) -> Cards:
    """The card of highest printed rank, whatever is trump.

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
    >>> text(highest(parse("KS JH 9C")))
    'KS'
    """
    return bottom_bit32(cards)


def lowest(cards: Cards) -> Cards:
    """The card of lowest printed rank, whatever is trump.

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
    >>> text(lowest(parse("KS JH 9C")))
    '9C'
    """
    return top_bit32(cards)


def suit_cards(suit: int) -> Cards:
    """The cards printed with a suit.

    Parameters
    ----------
    suit : int
        `CLUBS`, `DIAMONDS`, `HEARTS` or `SPADES`.

    Returns
    -------
    Cards
        All eight, from the ace to the seven. There are none of suit 4, which is no trump.

    Examples
    --------
    >>> text(suit_cards(HEARTS))
    'AH KH QH JH TH 9H 8H 7H'
    """
    return where(suit & NO_SUIT, 0, narrow(_ONE_SUIT << (suit & 3)))


def right_bauer(trump: int) -> Cards:
    """The best trump.

    Parameters
    ----------
    trump : int
        The trump suit.

    Returns
    -------
    Cards
        The jack of that suit.

    Examples
    --------
    >>> text(right_bauer(HEARTS))
    'JH'
    """
    return JACKS & suit_cards(trump)


def left_bauer(trump: int) -> Cards:
    """The second best trump.

    Parameters
    ----------
    trump : int
        The trump suit.

    Returns
    -------
    Cards
        The other jack of that suit's colour.

    Examples
    --------
    >>> text(left_bauer(HEARTS))
    'JD'
    """
    return right_bauer(trump ^ 3)  # clubs pair with spades, diamonds with hearts


def trump_cards(trump: int) -> Cards:
    """All the trumps.

    Parameters
    ----------
    trump : int
        The trump suit.

    Returns
    -------
    Cards
        The cards of that suit, and the left bauer.

    Examples
    --------
    >>> text(parse("AS JD 9H") & trump_cards(HEARTS))
    'JD 9H'
    """
    return suit_cards(trump) | left_bauer(trump)


def suit_with(card: Cards, trumps: Cards) -> Cards:
    """The cards that follow suit to a card. The left bauer counts as a trump.

    Parameters
    ----------
    card, trumps : Cards
        One card, and all the trumps, as in `view.trumps`.

    Returns
    -------
    Cards
        Its whole suit, with the card itself.

    Examples
    --------
    >>> text(suit_with(parse("AD"), trump_cards(HEARTS)))
    'AD KD QD TD 9D 8D 7D'
    """
    return where(card & trumps, trumps, suit_cards(printed_suit(card)) & ~trumps)


def suits_marked(marks: int, trumps: Cards) -> Cards:
    """The cards of some suits, each given by its ace."""
    printed = narrow((marks & ACES) * _ONE_SUIT)
    return printed & ~trumps | where(marks & ACES & trumps, trumps, 0)


def cards_beating(card: Cards, suit: Cards, trump: int, trumps: Cards) -> Cards:
    """The cards that take a trick from `card`, which is a trump or of `suit`, the suit led."""
    bauers = trumps & JACKS
    over_trump = where(card & bauers, right_bauer(trump) & ~card, above(card) & trumps | bauers)
    return where(card & trumps, over_trump, above(card) & suit | trumps)


def strongest(cards: Cards, trump: int) -> Cards:
    """The best trump among some cards, or else the highest card.

    Parameters
    ----------
    cards : Cards
        Any card set.
    trump : int
        The trump suit.

    Returns
    -------
    Cards
        One card, or 0 if there is none.

    Examples
    --------
    >>> text(strongest(parse("AS AH JD"), HEARTS))
    'JD'
    """
    trumps = prefer(cards, trump_cards(trump))
    return highest(prefer(prefer(trumps, right_bauer(trump)), left_bauer(trump)))


def weakest(cards: Cards, trump: int) -> Cards:
    """The lowest card that is no trump, or else the lowest trump.

    Parameters
    ----------
    cards : Cards
        Any card set.
    trump : int
        The trump suit.

    Returns
    -------
    Cards
        One card, or 0 if there is none.

    Examples
    --------
    >>> text(weakest(parse("AS KC 7H"), HEARTS))
    'KC'
    """
    trumps = trump_cards(trump)
    plain = prefer(prefer(cards, ~trumps), ~(trumps & JACKS))
    return lowest(prefer(plain, ~right_bauer(trump)))
