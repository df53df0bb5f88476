"""One hand or many, given in any form, as card sets."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clubs_sim.cards.notation import as_integer, card_set, parse_cards
from clubs_sim.cards.sets import Cards


def one_set(cards: object) -> Cards:
    number = as_integer(cards)
    return parse_cards(cards) if number is None else card_set(number)


def as_sets(hands: object) -> "Cards | NDArray[np.int64] | pd.Series[int] | pd.DataFrame":
    """Sets in the shape that the hands came in. A plain list of single cards is one hand."""
    if isinstance(hands, pd.Series):
        return pd.Series(_each(hands.to_numpy()), hands.index, name=hands.name, copy=False)
    if isinstance(hands, pd.DataFrame):
        return pd.DataFrame(_each(hands.to_numpy()), hands.index, hands.columns)
    if isinstance(hands, np.ndarray | pd.Index | pd.api.extensions.ExtensionArray):
        array = np.asarray(hands)
        return _each(array) if array.ndim else one_set(array.item())
    if isinstance(hands, list | tuple) and not all(map(_is_one_card, hands)):
        return _each(_as_array(hands))
    return one_set(hands)


def _is_one_card(item: object) -> bool:
    return isinstance(item, str) and parse_cards(item).bit_count() == 1


def _as_array(hands: Sequence[object]) -> NDArray[np.generic]:
    """Numbers keep their nesting. Otherwise each item is a hand, even if it is a list."""
    try:
        if (numbers := np.asarray(hands)).dtype.kind in "iu":
            return numbers
    except ValueError:  # hands of unequal length
        pass
    return np.fromiter(hands, object, len(hands))


def _each(hands: NDArray[np.generic]) -> NDArray[np.int64]:
    if hands.dtype.kind in "iu":
        if hands.size:
            card_set(int(hands.min()))
            card_set(int(hands.max()))
        return hands.astype(np.int64, copy=False)
    from_text = cache(parse_cards)  # a column repeats its hands
    sets = [from_text(h) if isinstance(h, str) else one_set(h) for h in hands.ravel().tolist()]
    return np.array(sets, np.int64).reshape(hands.shape)
