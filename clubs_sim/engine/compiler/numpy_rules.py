"""Which of numpy's functions compiled code may call, and of what type their results are.

numba has its own version of each. Only those that round and break ties as numpy's do are listed.
The type of a result is found by asking numpy, with examples of the arguments.
"""

import warnings
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
from numba import types

from clubs_sim.engine.compiler import scalars
from clubs_sim.engine.compiler.internals import refusal

_EXACT = frozenset(
    """
    absolute add all any append arange argmax argmin argsort argwhere array array_equal asarray
    ascontiguousarray astype bincount bitwise_and bitwise_or bitwise_xor ceil clip column_stack
    concatenate copy count_nonzero cumprod cumsum delete diag diff divide dtype empty empty_like
    equal eye fabs fill flatnonzero flatten flip floor full full_like greater
    greater_equal hstack identity invert isfinite isin isinf isnan item itemsize less less_equal
    logical_and logical_not logical_or logical_xor max amax maximum min amin minimum multiply ndim
    negative nonzero not_equal ones ones_like outer prod ravel remainder repeat reshape rint roll
    round around searchsorted shape sign size sort sqrt square stack subtract sum mean T take
    transpose trunc unique vstack where zeros zeros_like iinfo finfo
    """.split()  # noqa: SIM905 - a list would take a line for each
)
_IN_MATH = frozenset(["exp", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "tanh"])
_USUAL = {np.dtype(bool), np.dtype(np.int64), np.dtype(np.float64)}
_STABLE = types.literal("stable"), types.literal("mergesort")
_CONVERT = "use int(), float(), .astype() or dtype="


def require_exact(name: str) -> None:
    if name not in _EXACT:
        instead = f"use math.{name}" if name in _IN_MATH else "write it with a loop or operators"
        raise refusal(f"numpy's {name} may give another value in compiled code; {instead}")


def _examples(kind: Any) -> list[Any]:
    """A value for each class that it may have. None of them, if it is no number or array."""
    if isinstance(kind, types.StringLiteral | types.BooleanLiteral):
        return [kind.literal_value]
    if scalars.is_number(kind):
        return [each(1) for each in sorted(scalars.classes_of(kind), key=repr)]
    if isinstance(kind, types.Array) and scalars.is_number(kind.dtype):
        return [np.full((1,) * kind.ndim, each) for each in _examples(scalars.element_of(kind))]
    if isinstance(kind, types.List):
        return [[each] for each in _examples(kind.dtype)]
    if isinstance(kind, types.BaseTuple):
        items = list(map(_examples, kind))
        turns = range(max(map(len, items), default=1) * all(items))
        return [tuple(each[turn % len(each)] for each in items) for turn in turns]
    if isinstance(kind, types.NumberClass | types.DType):
        return [np.dtype(str(kind.dtype))]
    return [None] if kind == types.none else []


def results(function: Callable[..., Any], args: Any, keywords: Any = ()) -> Iterator[Any]:
    """What Python gives for examples of these types. What it cannot take is refused."""
    names = dict(keywords)
    for values in product(*map(_examples, (*args, *names.values()))):
        named = dict(zip(names, values[len(args) :], strict=True))
        if named.get("axis"):  # of the examples' 1, which a row does not have
            named["axis"] = 0
        try:
            with warnings.catch_warnings(action="ignore"):
                result = function(*values[: len(args)], **named)
        except (TypeError, OverflowError) as error:
            name = "TypeError" if isinstance(error, TypeError) else "OverflowError"
            raise refusal(f"Python would raise {name} ({error})") from None
        except (ValueError, IndexError, ZeroDivisionError):  # only the example does not suit
            continue
        yield result


def _dtype(kind: Any) -> Any:
    number = kind.dtype if isinstance(kind, types.Array) else kind
    return np.dtype(str(scalars.plain(types.unliteral(number))))


def _has_floats(kind: Any) -> bool:
    return isinstance(getattr(kind, "dtype", kind), types.Float)


def check_call(name: str, args: Any, keywords: Any) -> None:
    """Refuse a function that is not listed, or a use in which it is not exact."""
    require_exact(name)
    if name == "argsort" and not any(kind in _STABLE for kind in (*args, *keywords.values())):
        raise refusal('numpy leaves the order of ties open; give argsort kind="stable"')
    if name in ("sum", "mean") and _has_floats(args[0]):
        raise refusal(f"numpy's {name} of floats takes one row of float64 here, and no options")
    if name in ("round", "around") and len(args) + len(keywords) > 1:
        raise refusal(f"numpy's {name} takes no digits here; use Python's round")
    if name == "arange" and any(map(_has_floats, (*args, *keywords.values()))):
        raise refusal("numpy's arange takes whole numbers here; multiply its result")
    if isinstance(getattr(np, name, None), np.ufunc) or name in ("isin", "searchsorted"):
        numbers = [k for k in args if scalars.is_number(k) or isinstance(k, types.Array)]
        dtypes = set(map(_dtype, numbers))
        if len(dtypes) > 1 and dtypes & {np.dtype(np.float32), np.dtype(np.uint64)}:
            raise refusal(f"numpy's {name} mixes these types in another way; {_CONVERT}")


def result_type(name: str, numbas: Any, examples: list[Any]) -> Any:
    """The type of a result, to which numba gives the type `numbas`, if numpy agrees with it."""
    is_array = isinstance(numbas, types.Array)
    if not (examples and (is_array or scalars.is_number(numbas))):
        return scalars.from_numpy(numbas) if name != "iinfo" else numbas
    dtypes = {np.asarray(each).dtype for each in examples}
    if _dtype(numbas) in dtypes and (len(dtypes) == 1 or dtypes <= _USUAL):
        if is_array and len(dtypes) == 1:
            return numbas
        if (
            is_array
            and (numbas.dtype, numbas.ndim) == (types.float64, 1)
            and np.dtype(bool) not in dtypes
        ):
            return scalars.MixedArray(numbas)
        if not is_array and not any(isinstance(each, np.ndarray) for each in examples):
            return scalars.type_for(map(type, examples))
    given = " or ".join(sorted(map(str, dtypes)))
    raise refusal(f"numpy's {name} gives {given} here, which compiled code would not; {_CONVERT}")
