"""Rows of numbers that compiled code keeps in vector registers: the arithmetic of a network.

`compiler.vector_code` gives them their machine code. Whole numbers wrap around, and so give the
same result on every machine.
"""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from clubs_sim.model.blocks import compiled_only

GROUP = 8


class Vector(Protocol):
    def __add__(self, other: "Vector") -> "Vector": ...

    def __mul__(self, factor: float) -> "Vector": ...


class Vectors(Protocol):
    """Memory, seen as one vector after another. No index is checked."""

    def __getitem__(self, row: int) -> Vector: ...

    def __setitem__(self, row: int, value: Vector) -> None: ...


def vectors_at(place: int | NDArray[np.number], kind: type[np.number], width: int) -> Vectors:
    """At an address, in some memory or in an array. `width` is a constant power of two."""
    compiled_only()


def zeros_like(vector: Vector) -> Vector:
    compiled_only()


def if_positive(gate: Vector, vector: Vector) -> Vector:
    """`vector`, with zeros wherever `gate` is not above zero."""
    compiled_only()


def float_dot(first: Vector, second: Vector) -> float:
    compiled_only()


def dot_in_parts(first: Vector, second: Vector) -> Vector:
    """The dot product of 16-bit numbers, as `GROUP` sums of 32 bits that have yet to be added."""
    compiled_only()


def totals(parts: tuple[Vector, ...]) -> Vector:
    """The sum of each of `GROUP` such vectors."""
    compiled_only()


def row_offsets(values: tuple[int, ...], levels: int, row_bytes: int) -> tuple[int, ...]:
    """For each value, modulo `levels`: where that row begins within a table."""
    compiled_only()


def paired(values: tuple[int, ...], levels: int) -> tuple[int, ...]:
    """Each two values, modulo `levels`, as the digits of one. An odd one is followed by 0."""
    compiled_only()


def loaded_vector(address: int, like: Vector) -> Vector:
    compiled_only()


def times_pair(pairs: Vector, pair: int) -> Vector:
    """The dot product of each two 16-bit numbers with the two that `pair` holds, in 32 bits."""
    compiled_only()


def shortened(vector: Vector, shift: int) -> Vector:
    """32-bit numbers, shifted right and cut to 16 bits."""
    compiled_only()


def prefer_wide_vectors() -> None:
    """Vectorize the caller's loops with the widest registers, which its vectors use anyway."""
    compiled_only()
