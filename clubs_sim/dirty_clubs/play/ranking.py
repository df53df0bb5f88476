"""D9: which cards are trumps, and which beat which."""

from clubs_sim.cards.bits import bit_count32, bottom_bit32, narrow, prefer, top_bit32, where
from clubs_sim.cards.sets import ACES, EACH_RANK, JACKS, Cards, above, deck_of
from clubs_sim.cards.sets import suit_of as printed_suit

_ONE_SUIT = EACH_RANK & deck_of(32)


def count(cards: Cards) -> int:
    """How many cards there are."""
    return bit_count32(cards)


def highest(cards: Cards) -> Cards:
    """The card of highest printed rank, or 0."""
    return bottom_bit32(cards)


def lowest(cards: Cards) -> Cards:
    """The card of lowest printed rank, or 0."""
    return top_bit32(cards)


def suit_cards(suit: int) -> Cards:
    """The cards printed with a suit, from seven to ace."""
    return narrow(_ONE_SUIT << (suit & 3))


def right_bauer(trump: int) -> Cards:
    return JACKS & suit_cards(trump)


def left_bauer(trump: int) -> Cards:
    return right_bauer(trump ^ 3)  # clubs pair with spades, diamonds with hearts


def trump_cards(trump: int) -> Cards:
    """The trump suit, with the left bauer."""
    return suit_cards(trump) | left_bauer(trump)


def suit_with(card: Cards, trumps: Cards) -> Cards:
    """All the cards that follow suit to `card`."""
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
    """The best trump among `cards`, or else the highest card."""
    trumps = prefer(cards, trump_cards(trump))
    return highest(prefer(prefer(trumps, right_bauer(trump)), left_bauer(trump)))


def weakest(cards: Cards, trump: int) -> Cards:
    """The lowest card that is no trump, or else the lowest trump."""
    trumps = trump_cards(trump)
    plain = prefer(prefer(cards, ~trumps), ~(trumps & JACKS))
    return lowest(prefer(plain, ~right_bauer(trump)))
