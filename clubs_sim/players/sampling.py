"""Sampling one move for each decision from the softmax of its logits, by the Gumbel-max trick."""

import numpy as np

from clubs_sim.cards.bits import narrow
from clubs_sim.engine.memory import Memory, scratch
from clubs_sim.engine.routines import Routine
from clubs_sim.engine.vectors import prefer_wide_vectors
from clubs_sim.model.arrays import Ints
from clubs_sim.players.layers import PIECE, Bytes, Longs
from clubs_sim.players.weights import OUTPUT_BITS, UNIT_BITS

Seeds = Memory[np.uint32]

_PLACE_BITS, _OWNER_SHIFT = 12, 52  # a move's key is its decision, its logit and its place
STEP = 0x9E3779B9  # from one move's seed to the next: the golden ratio
_STIRS = 0x7FEB352D, 0x846CA68B  # the multipliers of Wellons's hash, lowbias32

# Gumbel noise, rounded so coarsely that no machine's `log` gives other numbers.
_NOISE = np.rint(-16 * np.log(-np.log((np.arange(256) + 0.5) / 256))).astype(np.int64)
_NOISE <<= UNIT_BITS + OUTPUT_BITS - 4 + _PLACE_BITS


def _sample(
    sharpness: int, seeds: Seeds, owners: Bytes, logits: Longs, moves: int, best_keys: Ints
) -> int:
    """Give each decision its highest key. A later decision's keys exceed all before them."""
    prefer_wide_vectors()
    keys, noises = scratch(PIECE, np.int64), scratch(PIECE, np.uint32)
    highest, factor = -(1 << _OWNER_SHIFT), (sharpness & 31) << _PLACE_BITS
    for start in range(0, moves, PIECE):
        for move in range(PIECE):
            place = start + move
            noises[move] = _stirred(seeds[place] + place * STEP)
        for move in range(PIECE):  # apart, because its 64 bits would halve the lanes
            place = start + move
            keys[move] = (owners[place] << _OWNER_SHIFT) + logits[place] * factor + place
        for move in range(min(PIECE, moves - start)):
            highest = max(highest, keys[move] + _NOISE[noises[move]])
            best_keys[owners[start + move]] = highest
    return 0


sample = Routine(_sample, (int, np.uint32, np.uint8, np.int32, int, np.int64))


def place_in(key: int) -> int:
    """Where in its run the move with this key is."""
    return key % (1 << _PLACE_BITS)


def _stirred(seed: int) -> int:
    """Eight bits that are unlike those of any other seed."""
    bits = narrow(seed)
    bits = narrow((bits ^ narrow(bits >> 16)) * _STIRS[0])
    return narrow((bits ^ narrow(bits >> 15)) * _STIRS[1]) >> 24
