"""The two ways into compiled code. numba is imported only when one is first taken.

A *kernel* takes numpy arrays, and only Python calls it. A *routine* takes numbers and bare memory.
Routines compile sooner, can call each other by address, and are known before their first call, so
that several can be compiled at once.
"""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Concatenate, Generic, NamedTuple, ParamSpec, TypeVar, cast

import numpy as np

from clubs_sim.engine.compiler.agenda import Order, agenda
from clubs_sim.engine.user_errors import place
from clubs_sim.model.arrays import Hands
from clubs_sim.model.layout import Layout

Args = ParamSpec("Args")
Kind = Layout | type  # of an argument: a block's layout, `int`, or the type in some memory


@dataclass(frozen=True, eq=False)
class Routine:
    """It returns a whole number, and must not raise. Python calls it without the GIL."""

    function: Callable[..., int]
    arguments: tuple[Kind, ...]
    interleaves: bool = False  # two vectors at once hide a short loop's waits; others would spill

    @cached_property
    def address(self) -> int:
        """For `blocks.call`."""
        from clubs_sim.engine.compiler import kernels

        return kernels.address_of(self._order)

    @property
    def _order(self) -> Order:
        return Order(self.function, self.arguments, self.interleaves)

    def expect(self, layout: Layout) -> None:
        """Say that a game will soon need it, so that another core can compile it. Ours only."""
        if "address" not in vars(self):
            agenda.expected.setdefault(self._order, layout)

    @cached_property
    def _c_function(self) -> Callable[..., int]:
        word = ctypes.c_int64
        return ctypes.CFUNCTYPE(word, *[word] * len(self.arguments))(self.address)

    def __call__(self, *arguments: object) -> int:
        return self._c_function(*map(_as_word, arguments, self.arguments))


class Job(NamedTuple):
    """A call of a routine, for Python to make now or compiled code later."""

    routine: Routine
    arguments: tuple[object, ...]

    @property
    def words(self) -> list[int]:
        return list(map(_as_word, self.arguments, self.routine.arguments))

    def do(self) -> int:
        return self.routine(*self.arguments)


def _as_word(value: object, kind: Kind) -> int:
    if kind is int or type(value) is int:  # which may be an address
        return cast(int, value)
    if isinstance(value, np.ndarray):
        assert value.dtype.type is kind and value.flags.c_contiguous, f"not plain memory of {kind}"
        return value.ctypes.data
    return cast(int, vars(value)["address"])


def block_routine(function: Callable[..., int], layout: Layout, is_short: bool = True) -> Routine:
    """For a block function: `function(block, lanes, int, int)`."""
    return Routine(function, (layout, int, int, int), is_short and layout.word_bits == 32)


class BatchRoutine(Generic[Args]):
    """A function of a batch and more, with a routine for each layout."""

    def __init__(
        self, function: Callable[Concatenate[Hands, Args], int], others: tuple[type, ...]
    ) -> None:
        self._function, self._others = function, others
        self._routines: dict[Layout, Routine] = {}

    def of(self, layout: Layout) -> Routine:
        if layout not in self._routines:
            kinds = [layout if kind is Hands else kind for kind in (Hands, *self._others)]
            self._routines[layout] = Routine(self._function, tuple(kinds))
        return self._routines[layout]

    def job(self, batch: Hands, /, *args: Args.args, **_none: Args.kwargs) -> Job:
        return Job(self.of(batch.layout), (batch, *args))

    def __call__(self, batch: Hands, /, *args: Args.args, **_none: Args.kwargs) -> int:
        return self.of(batch.layout)(batch, *args)


def batch_routine(
    *others: type,
) -> Callable[[Callable[Concatenate[Hands, Args], int]], BatchRoutine[Args]]:
    """`others` are the kinds of the arguments after the batch. `Hands` is a further batch."""
    return lambda function: BatchRoutine(function, others)


Result = TypeVar("Result")


def kernel(function: Callable[Args, Result]) -> Callable[Args, Result]:
    """Run `function` compiled and without the GIL. It takes batches, arrays and numbers."""
    entry_points: dict[tuple[object, ...], Callable[..., Result]] = {}

    @wraps(function)
    def run(*args: object) -> Result:
        kinds = tuple(map(_kind, args))
        if kinds not in entry_points:
            from clubs_sim.engine.compiler.kernels import entry_point

            entry_points[kinds] = entry_point(function, args)
        return entry_points[kinds](*args)

    return cast(Callable[Args, Result], run)


def _kind(value: object) -> object:
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.c_contiguous, value.flags.writeable
    return getattr(value, "layout", type(value))


def traced_failure(function: Callable[..., object], *args: object) -> str:
    """Compile and run `function` afresh, to say what it raises and at which line of a user's."""
    from clubs_sim.engine.compiler import kernels

    if failure := kernels.traced_failure(function, *args):
        error, file, line = failure
        return f"{error}, at {place(file, line)}"
    return ""
