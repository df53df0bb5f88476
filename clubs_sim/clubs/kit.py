"""All that a Clubs strategy needs: its `View`, and helpers for card sets, bids and melds.

A card set (`Cards`) is an integer with one bit for each card, and a single card is a set of one. `a
& b` is the cards in both, `a | b` those in either, and `a & ~b` those only in `a`. The suits
`CLUBS`, `DIAMONDS`, `HEARTS` and `SPADES` are the numbers 0 to 3. `Params` is the type of a
strategy's `params`, an array of floats.

`TWOS` and `JOKERS` together are the `WILDS`, and all other cards are the `NATURALS`. A meld is a
pair, a tres (three cards) or a club (four). `SKIP` is the meld move that lays nothing. A helper
that gives ranks gives all four cards of each, so `view.hand & ranks` is your cards of them.

Every helper works both compiled and in plain Python. Their examples assume these lines, in which
seat 1 has laid a pair of aces, a tres of kings, a natural club of queens and a wild club of jacks:

Examples
--------
>>> import clubs_sim as cs
>>> from clubs_sim.cards import parse, text
>>> from clubs_sim.clubs.kit import *
>>> deal = ["AC AD KC KD KH QC QD QH QS JC JD JH 2C 3C 4C 5C 6C 3D",
...         "7C 8C 9C TC 4D 5D 6D 7D 8D 9D TD 2D AH 3H 4H 5H 6H 7H",
...         "8H 9H TH 2H AS KS JS TS 9S 8S 7S 6S 5S 4S 3S 2S JO JO"]
>>> position = cs.Position(cs.Clubs(players=3), deal, moves='''
...     bid 1P1T2C; bid 0P0T1C; bid 0P0T1C
...     play 3C; play 7C; play 3S; skip; meld AC AD
...     play 8C; play 4S; play 4C; skip; meld KC KD KH
...     play 9C; play 5S; play 5C; skip; meld QC QD QH QS
...     play TC; play 6S; play 6C; skip''')
>>> view = position.view()  # seat 1 is about to meld its jacks
>>> position.apply("meld JC JD JH 2C")
>>> melds = position.view().melds[1]
"""

from clubs_sim.cards.bits import first_nonempty, prefer, where
from clubs_sim.cards.sets import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    JOKERS,
    SPADES,
    TWOS,
    Cards,
    count,
    highest,
    lowest,
    rank_cards,
    rank_counts,
    rank_of,
    ranks_reaching,
    suit_cards,
    suit_of,
    whole_ranks,
)
from clubs_sim.clubs.play.bids import bid_of, clubs_bid, pairs_bid, tresses_bid
from clubs_sim.clubs.play.melds import (
    SKIP,
    add_to,
    clubs_laid,
    give_to,
    meld_foul,
    meld_sizes,
    natural_clubs,
    new_meld,
    pairs_laid,
    ranks_laid,
    tresses_laid,
    wild_melds,
)
from clubs_sim.clubs.play.scoring import most_valuable, ranks_in
from clubs_sim.clubs.play.state import DECK, NATURALS, WILDS, View, partner_of
from clubs_sim.clubs.play.tricks import naming
from clubs_sim.model.arrays import Params

__all__ = [
    "CLUBS", "DIAMONDS", "HEARTS", "JOKERS", "NATURALS", "SKIP", "SPADES", "TWOS", "WILDS",
    "Cards", "Params", "View", "add_to", "bid_of", "clubs_bid", "clubs_laid", "count",
    "first_nonempty", "give_to", "highest", "is_legal_meld", "lowest", "most_valuable", "naming",
    "natural_clubs", "new_meld", "of_a_kind", "pairs_bid", "pairs_laid", "partner_of", "prefer",
    "rank_cards", "rank_of", "ranks_in", "ranks_laid", "suit_cards", "suit_of", "tresses_bid",
    "tresses_laid", "unseen", "where", "whole_ranks", "wild_melds",
]  # fmt: skip


def of_a_kind(cards: Cards, least: int, melds: int = 0) -> Cards:
    """The ranks of which there are enough natural cards. Wild cards do not count.

    Parameters
    ----------
    cards : Cards
        Any card set.
    least : int
        How many cards of one rank are enough, from 1.
    melds : int, optional
        A seat's melds, as in `view.melds[seat]`, if all their cards are to count too.

    Returns
    -------
    Cards
        All four cards of each such rank.

    Examples
    --------
    >>> text(of_a_kind(parse("KS KH 9C 2C 2D"), 2))
    'KC KD KH KS'
    """
    return ranks_reaching(rank_counts(cards & NATURALS) + meld_sizes(melds), least) & NATURALS


def unseen(view: View) -> Cards:
    """The cards that other seats hold and have never shown.

    Parameters
    ----------
    view : View
        What the seat to move knows.

    Returns
    -------
    Cards
        The pack without your hand and all cards played or melded so far.

    Examples
    --------
    >>> text(unseen(view) & rank_cards(14))
    'AH AS'
    """
    return DECK & ~(view.seen | view.hand)


def is_legal_meld(view: View, move: int) -> bool:
    """Whether the rules allow a meld move.

    Parameters
    ----------
    view : View
        What the seat to move knows.
    move : int
        `SKIP`, or a move from `new_meld`, `add_to` or `give_to`.

    Returns
    -------
    bool
        True if the seat to move could make it.

    Examples
    --------
    >>> is_legal_meld(view, new_meld(parse("JC 2C")))  # it needs two natural cards
    False
    """
    return not meld_foul(view, move)
