"""Bare memory for compiled code, which compiles sooner and runs quicker than an array.

`compiler.memory_code` gives it its machine code. It has no length, and no index is checked.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from clubs_sim.model.blocks import Block, compiled_only
from clubs_sim.model.state import HandState

Number = TypeVar("Number", bound=np.number)
Memory = NDArray[Number]  # to a type checker; compiled code can only index it


def scratch(length: int, kind: type[Number]) -> Memory[Number]:
    """Room of constant length on the stack, not cleared."""
    compiled_only()


def memory_at(address: int, kind: type[Number]) -> Memory[Number]:
    """It must lie outside every block."""
    compiled_only()


def row_of(block: Block[HandState], row: int) -> Memory[np.unsignedinteger]:
    """The words in one row of a block, whatever their field."""
    compiled_only()


def onward(memory: Memory[Number], start: int) -> Memory[Number]:
    """`memory[start:]`."""
    compiled_only()


def loaded_like(
    values: tuple[int, ...], memory: Memory[np.integer], start: int, step: int
) -> tuple[int, ...]:
    """`memory[start::step]` as a tuple as long as `values`."""
    compiled_only()


def store_spaced(
    memory: Memory[np.integer], start: int, step: int, values: tuple[int, ...]
) -> None:
    """`memory[start::step] = values`, for a tuple of mixed types. It takes an array too."""
    compiled_only()
