"""Guessing the card that the dealer laid away. It is one more pile, which the dealer was dealt.

Before any move is heard, each of the dealer's unplayed cards is as likely to be it. One of the
unknown ones is dealt apart from the others, for it alone may be of a suit that the dealer has shown
out of. Then either that or a known card, such as the upcard, becomes the discard.
"""

from collections.abc import Sequence

import numpy as np

from clubs_sim.engine.batch import Batch
from clubs_sim.model.arrays import Ints
from clubs_sim.model.parts import Pile
from clubs_sim.model.state import FACE_DOWN, HandState
from clubs_sim.stats.intervals import Doubles

PILE = Pile("laid_away", 0, 1)


class Discards:
    def __init__(
        self, states: Sequence[HandState], missing: Ints, barred: Ints, known_are_held: bool
    ) -> None:
        """`missing` and `barred` are those of the dealer's pile in each state."""
        self._dealer, self._barred = states[0].players - 1, barred
        self._known = np.array([state.laid_away for state in states])  # that it may be
        self._unknown = missing * (is_open := self._known == FACE_DOWN)
        unplayed = np.array([(s.dealt[s.players] | s.picked_up) & ~s.seen for s in states])
        self._known[is_open] = 0 if known_are_held else unplayed[is_open]
        is_shown = is_open & (self._known & barred != 0)
        self._known[is_shown] &= barred[is_shown]
        self._unknown[is_shown] = 0

    def to_deal(self, missing: Ints) -> Ints:
        """[position, pile], with one of the dealer's cards in the last pile."""
        apart = missing.copy()
        apart[:, -1] = self._unknown > 0
        apart[:, self._dealer] -= apart[:, -1]
        return apart

    def leaning(self, leaning: Doubles) -> Doubles:
        return np.vstack([leaning[:-1], leaning[self._dealer]])

    def choose(self, which: Ints, cards: Ints, luck: Doubles) -> Doubles:
        """Complete both piles. Gives the luck that is left, which is over 1 for a deal to drop."""
        apart, known, unknown = cards[:, -1].copy(), self._known[which], self._unknown[which]
        choices = np.maximum(unknown + np.bitwise_count(known), 1)
        places, rest = np.divmod(luck * choices, 1)
        for _ in range(int(choices.max())):
            known = np.where(places > unknown, known & known - 1, known)
            places -= places > unknown
        is_forced = apart & self._barred[which] != 0
        cards[:, self._dealer] |= apart
        cards[:, -1] = np.where(is_forced | (places < unknown), apart, known & -known)
        return np.asarray(np.where(is_forced, luck * choices / np.maximum(unknown, 1), rest))


def taken_back(hands: Batch) -> Ints:
    """Each guess's discard. Hands that have not begun get it back, to make it in its turn."""
    if (discards := hands[PILE.field]).any():
        hands[PILE.field] = discards * (hands["picked_up"] != 0)
    return discards
