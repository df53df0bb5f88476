"""What compiled code runs where numba's own function would give another value than Python's.

These are compiled with the same checks as a user's code.
"""

from typing import Any


def total(values: Any, start: Any = 0) -> Any:
    result = start
    for value in values:
        result = result + value
    return result


def largest(values: Any) -> Any:
    is_first = True
    for value in values:
        if is_first:
            best, is_first = value, False
        elif value > best:
            best = value
    return best


def smallest(values: Any) -> Any:
    is_first = True
    for value in values:
        if is_first:
            best, is_first = value, False
        elif value < best:
            best = value
    return best


def listed(values: Any) -> Any:
    return [value for value in values]  # noqa: C416 - this is what `list` stands for


def contains(values: Any, wanted: Any) -> bool:
    found = False
    for value in values:
        found |= bool(value == wanted)
    return found


def in_order(values: Any, key: Any, reverse: bool = False) -> Any:
    """Items with equal keys keep their order, which numba's quicksort does not see to."""
    items, sign = list(values), -1 if reverse else 1
    keys = [(key(item), sign * place) for place, item in enumerate(items)]
    return [items[abs(place)] for _, place in sorted(keys, reverse=reverse)]


def sort(values: Any, key: Any, reverse: bool = False) -> None:
    values[:] = in_order(values, key, reverse)
