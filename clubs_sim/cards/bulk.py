"""The public helpers of `clubs_sim.cards`."""

from typing import Any

import numpy as np
import pandas as pd

from clubs_sim.cards.notation import CardsLike, cards_text, parse_cards, parse_rank, parse_suit
from clubs_sim.cards.sets import JOKERS, rank_cards, suit_cards

Sets = Any  # one set, an array or a column of them; what comes back is of the same sort


def parse(cards: CardsLike) -> int:
    """The set of some written cards, such as "JH JD 10c"."""
    return parse_cards(cards)


def suit(name: str) -> int:
    """The set of the cards printed with a suit, such as "H"."""
    return suit_cards(parse_suit(name))


def rank(name: str) -> int:
    """The set of the four cards of a rank, such as "J"."""
    return rank_cards(parse_rank(str(name).upper()))


def count(sets: Sets, among: CardsLike | int | None = None) -> Sets:
    """How many cards each set has, or how many of those in `among`."""
    if among is not None:
        mask = among if isinstance(among, int) else parse(among)
        sets = sets & (mask | JOKERS if mask & JOKERS else mask)
    return np.bitwise_count(sets).astype(np.int8)


def holds(sets: Sets, cards: CardsLike) -> Sets:
    """Whether each set has all of `cards`."""
    wanted = parse(cards)
    others = wanted & ~JOKERS
    return (sets & others == others) & (count(sets, JOKERS) >= count(wanted & JOKERS))


def text(sets: Sets) -> Sets:
    """Each set as written cards, from the highest."""
    if np.ndim(sets) == 0:
        return cards_text(int(sets))
    distinct, places = np.unique(np.asarray(sets), return_inverse=True)
    texts = np.array([cards_text(cards) for cards in distinct.tolist()], object)[places]
    return pd.Series(texts, sets.index, name=sets.name) if isinstance(sets, pd.Series) else texts
