"""The way into compiled code. numba is imported only when a kernel is first called."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar, cast

import numpy as np

from clubs_sim.engine.user_errors import place

Args = ParamSpec("Args")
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
