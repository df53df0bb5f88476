"""The layers of a network in 16-bit fixed point. `compiler.vectors` has their machine code."""

import numpy as np
from numpy.typing import NDArray

from clubs_sim.model.blocks import compiled_only

Shorts = NDArray[np.int16]

GROUP = 4  # units worked out together, which fills the registers of AVX2


def store_column(rows: NDArray[np.number], lane: int, values: tuple[int, ...]) -> None:
    """Write one lane of a matrix whose rows are a strip long."""
    compiled_only()


def hidden_layer(weights: int, inputs: Shorts, width: int, outputs: Shorts, height: int) -> None:
    """outputs = max(0, bias + weights @ inputs)"""
    compiled_only()


def output_layer(weights: int, inputs: Shorts, width: int, outputs: Shorts, height: int) -> None:
    """outputs = bias + the sum of (weights * inputs >> 16)"""
    compiled_only()
