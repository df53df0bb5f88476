"""The classes that a result has in Python, found by asking with examples of the arguments."""

import warnings
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from numba import types

from clubs_sim.engine.compiler import scalars
from clubs_sim.engine.compiler.internals import refusal

_MAY_WRAP = ("add", "subtract", "multiply", "power", "left_shift")


def _examples(kind: Any) -> list[Any]:
    """A value for each class that it may have. None of them, if it is no number or array."""
    if isinstance(kind, types.StringLiteral | types.BooleanLiteral):
        return [kind.literal_value]
    if scalars.is_number(kind):
        one = -1 if getattr(kind, "literal_value", 0) < 0 else 1  # `n ** -1` is a float
        return [each(one) for each in sorted(scalars.classes_of(kind), key=repr)]
    if isinstance(kind, types.Array):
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


def results(function: Callable[..., Any], args: Any, keywords: Any = ()) -> list[Any]:
    """What Python gives for examples of these types. It is refused if it takes none of them."""
    names, found, errors = dict(keywords), [], []
    for values in product(*map(_examples, (*args, *names.values()))):
        named = dict(zip(names, values[len(args) :], strict=True))
        try:
            with warnings.catch_warnings(action="ignore"):
                found.append(function(*values[: len(args)], **named))
        except (TypeError, OverflowError) as error:
            errors.append(error)
        except (ValueError, IndexError, ZeroDivisionError):  # only the example does not suit
            continue
    if errors and not found:
        raise refusal(f"Python would raise {type(errors[0]).__name__} ({errors[0]})")
    return found


def result_type(name: str, numbas: Any, examples: list[Any]) -> Any:
    """The type of a result of numpy's, to which numba gives the type `numbas`."""
    is_array = isinstance(numbas, types.Array)
    number = numbas.dtype if is_array else numbas
    if not (examples and scalars.is_number(number)):
        return scalars.from_numpy(numbas)
    own = np.dtype(str(types.unliteral(number)))
    dtypes = [np.asarray(each).dtype for each in examples]
    # A float of another width differs only in its last bits.
    dtypes = [own if each.kind == own.kind == "f" else each for each in dtypes]
    if set(dtypes) == {own} and is_array:
        return numbas
    wraps = name in _MAY_WRAP and any(each.itemsize < own.itemsize for each in dtypes)
    if all(np.can_cast(each, own) for each in dtypes) and not wraps:
        if not is_array:
            pairs = zip(examples, dtypes, strict=True)
            return scalars.type_for(d.type if hasattr(e, "dtype") else type(e) for e, d in pairs)
        if number in (types.int64, types.float64):
            return scalars.MixedArray(numbas, scalars.type_for(d.type for d in (own, *dtypes)))
    given = min(map(str, set(dtypes) - {own}))
    raise refusal(f"numpy's {name} gives {given} here, and compiled code {own}; convert it first")
