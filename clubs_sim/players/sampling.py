"""Sampling from the softmax of some logits by the Gumbel-max trick: add noise, and take the best.

The logarithms are our own, so that they can be vectorized, and are the same on every machine.
"""

import math

import numpy as np

from clubs_sim.cards.bits import narrow
from clubs_sim.players.weights import OUTPUT_BITS, UNIT_BITS

_MULTIPLIER = 0x2C9277B5  # of a congruential generator (L'Ecuyer, 1999)
_LEVEL_BITS = 9  # of noise, so that a move with odds of under 1 in 5,000 is never made
_SCALE = np.float32(math.log(2) * 2 ** (UNIT_BITS + OUTPUT_BITS))

_ONE, _BIAS, _PER_BIT = np.float32(1), np.float32(127), np.float32(2**-23)
_BULGE, _SKEW = np.float32(0.4228), np.float32(0.156)  # of a cubic that is within 0.001 of log2
_ALL_LEVELS = np.float32(_LEVEL_BITS)


def next_bits(bits: int) -> int:
    """From those of one move in a decision to those of the next."""
    return narrow(bits * _MULTIPLIER + 1)


def noise_scale(sharpness: int) -> np.float32:
    return _SCALE / np.float32(sharpness)


def noisy(logit: int, bits: int, scale: np.float32) -> np.float32:
    level = np.float32(np.int32(bits >> 32 - _LEVEL_BITS | 1))
    return np.float32(logit) - scale * _log2(_ALL_LEVELS - _log2(level))


def _log2(number: np.float32) -> np.float32:
    bits = np.float32(number).view(np.int32)
    fraction = np.float32(np.int32(bits & 0x7FFFFF)) * _PER_BIT
    straight = np.float32(bits) * _PER_BIT - _BIAS
    return straight + fraction * (_ONE - fraction) * (_BULGE - _SKEW * fraction)
