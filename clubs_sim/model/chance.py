"""Chance as a pure function of its place: Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).

The key is the seed. The counter is the deal's index, its round, and a word that says what the
bits are for, so that no two uses ever share them.
"""

from enum import IntEnum

from clubs_sim.cards.bits import wide_product
from clubs_sim.model.state import HandState, S

WORD = 0xFFFFFFFF
Words = tuple[int, int, int, int]

_MULTIPLIERS = 0xD2511F53, 0xCD9E8D57
_KEY_STEPS = 0x9E3779B9, 0xBB67AE85
_DECISIONS = 1 << 23


class Purpose(IntEnum):
    """Independent streams under one seed."""

    PLAY = 0
    PILOT = 1  # finds out how rare the deals are that fit a position
    CHOOSE = 2  # picks among candidates
    REPORT = 3  # measures what was picked
    SEARCH = 4
    SEATING = 5  # of a match


def seeded(state: S, seed: int, purpose: Purpose = Purpose.PLAY) -> S:
    """A copy of `state` that draws from the given stream."""
    copy = type(state)().copied_from(state)
    copy.seed_high, copy.seed_low, copy.purpose = seed >> 32, seed & WORD, int(purpose)
    return copy


def _round(words: Words, key_low: int, key_high: int, number: int) -> Words:
    high0, low0 = wide_product(words[0], _MULTIPLIERS[0])
    high1, low1 = wide_product(words[2], _MULTIPLIERS[1])
    key0 = (key_low + number * _KEY_STEPS[0]) & WORD
    key1 = (key_high + number * _KEY_STEPS[1]) & WORD
    return high1 ^ words[1] ^ key0, low1, high0 ^ words[3] ^ key1, low0


def _five_rounds(words: Words, key_low: int, key_high: int, first: int) -> Words:
    # Written out, because only a loop with no loop inside it is vectorized.
    words = _round(words, key_low, key_high, first)
    words = _round(words, key_low, key_high, first + 1)
    words = _round(words, key_low, key_high, first + 2)
    words = _round(words, key_low, key_high, first + 3)
    return _round(words, key_low, key_high, first + 4)


def philox(counter: Words, key_low: int, key_high: int) -> Words:
    return _five_rounds(_five_rounds(counter, key_low, key_high, 0), key_low, key_high, 5)


def deal_bits(state: HandState, number: int) -> Words:
    """The `number`th 128 bits for shuffling this hand."""
    counter = state.index_low, state.index_high, state.round, state.purpose << 24 | number
    return philox(counter, state.seed_low, state.seed_high)


def decision_bits(state: HandState) -> int:
    """32 bits for the player to move, for this decision alone."""
    return deal_bits(state, _DECISIONS | state.player_at[state.seat] << 20 | state.moves_made)[0]


def seating_bits(seed: int, index: int) -> int:
    """32 bits for who sits next to whom with one set of cards."""
    counter = index & WORD, index >> 32, 0, Purpose.SEATING << 24
    return philox(counter, seed & WORD, seed >> 32)[0] & WORD  # the mask is for arrays


def below(bits: int, bound: int) -> int:
    """A number from 0 to `bound` - 1, made from 32 random bits."""
    return wide_product(bits, bound)[0]
