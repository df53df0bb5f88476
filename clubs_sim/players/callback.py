"""A policy that is a Python function of many hands at once, called back from the engine."""

import ctypes
import threading
from collections.abc import Callable

import numpy as np

from clubs_sim.engine.batch import Batch
from clubs_sim.model.arrays import Ints
from clubs_sim.model.layout import Layout
from clubs_sim.model.player import Policy
from clubs_sim.model.state import ASKED, INVALID, UNDECIDED

# A block function is a C function of a block, its lanes and two spare integers.
_BLOCK_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * 4)


def python_policy(layout: Layout, decide: Callable[[Batch], Ints]) -> Policy:
    """`decide` gets copies of the summoned hands, hidden cards and all, and gives moves."""
    local = threading.local()

    def call_back(address: int, lanes: int, _a: int, _b: int) -> int:
        block = Batch.at(layout, address, lanes)
        moves = block["move"]
        asked = np.flatnonzero(moves == ASKED)
        try:
            hands = block.take(asked)
            hands["move"] = UNDECIDED
            moves[asked] = decide(hands)
        except BaseException as error:  # it cannot cross the compiled engine
            moves[asked], local.error = INVALID, error
        block["move"] = moves
        return 0

    def failure() -> None:
        if error := vars(local).pop("error", None):
            raise error

    function = _BLOCK_FUNCTION(call_back)
    return Policy(
        ctypes.cast(function, ctypes.c_void_p).value or 0, keeps=function, failure=failure
    )
