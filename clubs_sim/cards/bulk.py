"""The public helpers of `clubs_sim.cards`."""

import re
from typing import Any, SupportsIndex

import numpy as np
import pandas as pd

from clubs_sim.cards.columns import as_sets, one_set
from clubs_sim.cards.notation import CardsLike, cards_text, parse_rank, parse_suit
from clubs_sim.cards.sets import FIRST_JOKER, JOKERS, rank_cards, suit_cards
from clubs_sim.inputs.errors import InputError

Sets = Any  # one hand, an array or a column of them; what comes back is of the same sort

_CARD_COLUMN = re.compile(r"cards(_\d+)?|upcard|discard")


def parse(cards: Sets) -> Sets:
    """The set of some written cards: an integer with one bit for each card.

    Parameters
    ----------
    cards : str, list of str, int, array or Series
        Cards in any form, such as "JH JD 10c", "AKQh J9s" or ["JH", "JD"]. An array or a
        Series may hold a whole hand in each row, as `text` gives them. If each row is one card,
        and they all differ, they are taken for one hand.

    Returns
    -------
    int, array or Series
        The set, or a set for each of those hands.

    Examples
    --------
    >>> cs.cards.parse("AC KD") == cs.cards.parse(["A♣", "king of diamonds"]) == 0b100001
    True
    """
    if isinstance(cards, np.ndarray | pd.Series) and cards.size:
        sets = as_sets(cards)
        if isinstance(sets, int) or np.any(np.bitwise_count(sets) != 1):
            return sets
        if len(np.unique(np.asarray(sets))) < cards.size - (np.sum(sets >= FIRST_JOKER) == 2):
            return sets
    return one_set(cards)


def suit(name: str | SupportsIndex) -> int:
    """The set of the cards printed with a suit.

    Parameters
    ----------
    name : str or int
        Such as "H", "hearts" or "♥"; or 0 to 3, for clubs, diamonds, hearts and spades.

    Returns
    -------
    int
        Thirteen cards. The left bauer stays in its printed suit.

    Examples
    --------
    >>> cs.cards.text(cs.cards.suit("H") & cs.cards.parse("JH JD 9H"))
    'JH 9H'
    """
    return suit_cards(parse_suit(name))


def rank(name: str | SupportsIndex) -> int:
    """The set of the cards of a rank.

    Parameters
    ----------
    name : str or int
        Such as "J" or "jack"; or 2 to 14, where the jack is 11 and the ace 14.

    Returns
    -------
    int
        Four cards.

    Examples
    --------
    >>> cs.cards.text(cs.cards.rank(11))
    'JC JD JH JS'
    """
    return rank_cards(parse_rank(name))


def count(sets: Sets, among: CardsLike | None = None) -> Sets:
    """How many cards each hand has.

    Parameters
    ----------
    sets : int, str, list, array or Series
        One hand, as a set, as text or as a list of single cards; or many such hands.
    among : str, list of str or int, optional
        Count only these cards. A joker here stands for both.

    Returns
    -------
    int, array or Series
        A count for each hand.

    Examples
    --------
    >>> int(cs.cards.count("JH JD"))
    2
    >>> cs.cards.count(["JH JD 9C", "AS JS"], among=cs.cards.rank("J")).tolist()
    [2, 1]
    """
    sets = as_sets(sets)
    if among is not None:
        mask = one_set(among)
        sets = sets & (mask | JOKERS if mask & JOKERS else mask)
    return np.bitwise_count(sets).astype(np.int8)


def holds(sets: Sets, cards: CardsLike) -> Sets:
    """Whether each hand has all of some cards.

    Parameters
    ----------
    sets : int, str, list, array or Series
        One hand, as a set, as text or as a list of single cards; or many such hands.
    cards : str, list of str or int
        The cards to look for. Either joker will do for "JO".

    Returns
    -------
    bool, array or Series
        An answer for each hand.

    Examples
    --------
    >>> cs.cards.holds(["JH JD 9C", "JH AS"], "JH JD").tolist()
    [True, False]
    """
    sets, wanted = as_sets(sets), one_set(cards)
    others = wanted & ~JOKERS
    return (sets & others == others) & (count(sets, JOKERS) >= count(wanted & JOKERS))


def text(sets: Sets) -> Sets:
    """Each hand as written cards, from the highest.

    Parameters
    ----------
    sets : int, str, list, array, Series or DataFrame
        One hand, as a set, as text or as a list of single cards; or many such hands. Of a frame
        such as `sample` gives, the columns of cards are meant: `cards`, `upcard` and the like.

    Returns
    -------
    str, array, Series or DataFrame
        The standard form of each hand. A frame keeps its other columns, ready to print or save.

    Examples
    --------
    >>> cs.cards.text("AK.J9.7.")
    'AS KS JH 9H 7D'
    """
    if isinstance(sets, pd.DataFrame):
        names = [name for name in sets.columns if _CARD_COLUMN.fullmatch(str(name))]
        if not names:
            raise InputError("this frame has no column of cards, such as `cards` or `cards_1`")
        return sets.assign(**{name: text(sets[name]) for name in names})
    no_hands = isinstance(sets, list | tuple) and not sets
    sets = np.zeros(0, np.int64) if no_hands else as_sets(sets)
    if isinstance(sets, int):
        return cards_text(sets)
    distinct, places = np.unique(np.asarray(sets), return_inverse=True)
    texts = np.array([cards_text(cards) for cards in distinct.tolist()], object)[places]
    return pd.Series(texts, sets.index, name=sets.name) if isinstance(sets, pd.Series) else texts
