"""Sampling from the softmax of some logits by the Gumbel-max trick: add noise, and take the best.

The logarithms are our own, so that they can be vectorized, and are the same on every machine.
"""

import math

import numpy as np

from clubs_sim.cards.bits import narrow, up_to, where
from clubs_sim.engine.memory import Memory
from clubs_sim.engine.routines import Routine
from clubs_sim.engine.vectors import prefer_wide_vectors
from clubs_sim.model.layout import LANES
from clubs_sim.players.layers import Logits
from clubs_sim.players.weights import OUTPUT_BITS, UNIT_BITS

Numbers = Memory[np.uint32]

AT_ONCE = 16  # lanes come in whole groups of so many

_MULTIPLIER = 0x2C9277B5  # of a congruential generator (L'Ecuyer, 1999)
_LEVEL_BITS = 9  # of noise, so that a move with odds of under 1 in 5,000 is never made
_SCALE = np.float32(math.log(2) * 2 ** (UNIT_BITS + OUTPUT_BITS))

_ONE, _BIAS, _PER_BIT = np.float32(1), np.float32(127), np.float32(2**-23)
_BULGE, _SKEW = np.float32(0.4228), np.float32(0.156)  # of a cubic that is within 0.001 of log2
_ALL_LEVELS = np.float32(_LEVEL_BITS)


def _keep_best(
    sharpness: int,
    number: int,
    lanes: int,
    counts: Numbers,
    indexes: Numbers,
    logits: Logits,
    seeds: Numbers,
    best: Memory[np.float32],
    picks: Numbers,
) -> int:
    """Pick each lane's candidate `number`, if it has so many, where that is its best so far."""
    prefer_wide_vectors()
    scale = _SCALE / np.float32(sharpness)
    for lane in range(lanes & 2 * LANES - AT_ONCE):
        seeds[lane] = bits = narrow(seeds[lane] * _MULTIPLIER + 1)
        level = np.float32(np.int32(bits >> 32 - _LEVEL_BITS | 1))
        noisy = np.float32(logits[lane]) - scale * _log2(_ALL_LEVELS - _log2(level))
        before, is_in = best[lane], up_to(counts[lane] - number, 1) != 0
        is_best = is_in & ((noisy > before) | (number == 0))
        best[lane] = noisy if is_best else before
        picks[lane] = where(is_best, indexes[lane], picks[lane])
    return 0


keep_best = Routine(
    _keep_best, (int, int, int, np.uint32, np.uint32, np.int32, np.uint32, np.float32, np.uint32)
)


def _log2(number: np.float32) -> np.float32:
    bits = np.float32(number).view(np.int32)
    fraction = np.float32(np.int32(bits & 0x7FFFFF)) * _PER_BIT
    straight = np.float32(bits) * _PER_BIT - _BIAS
    return straight + fraction * (_ONE - fraction) * (_BULGE - _SKEW * fraction)
