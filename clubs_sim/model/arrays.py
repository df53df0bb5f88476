"""Many hands at once, as numpy arrays."""

from collections.abc import Callable
from typing import Protocol, cast

import numpy as np
from numpy.typing import NDArray

from clubs_sim.model.layout import Layout

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Words = NDArray[np.unsignedinteger]  # blocks of hands, as `model.layout` lays them out
Params = NDArray[np.float64]
"""A strategy's `params`, as its functions get them: a read-only array of floats."""
Columns = dict[str, NDArray[np.generic]]


class Hands(Protocol):
    """What a game may read of a batch of hands. A kernel reaches them with `block_at`."""

    size: int
    layout: Layout

    def __getitem__(self, key: str | tuple[str, int]) -> Ints:
        """A field for every hand: `hands["trick"]`, `hands["score", seat]`, `hands["score"]`."""


def elementwise(rule: Callable[[int], int]) -> Callable[[Ints], Ints]:
    """A rule that uses only operators, and so works on an array as it stands."""
    return cast(Callable[[Ints], Ints], rule)
