"""What compiled code runs where numba's own function would give another value than Python's.

These are compiled with the same checks as a user's code.
"""

from typing import Any

import numpy as np


def total(values: Any, start: Any = 0) -> Any:
    result = start
    for value in values:
        result = result + value
    return result


def compensated_total(values: Any, start: Any, has_ints: bool, has_numpys: bool) -> Any:
    """From Python 3.12 on, `sum` carries what is rounded away in adding two of its own floats."""
    result, least, most = start, 0.0, 0.0
    for value in values:
        new = result + value
        lost = (result - new) + value if abs(result) >= abs(value) else (value - new) + result
        in_doubt = has_numpys or (has_ints and (value % 1 == 0 or result % 1 == 0))
        least += min(lost, 0.0) if in_doubt else lost
        most += max(lost, 0.0) if in_doubt else lost
        result = new
    if not (least or most) or not abs(result) < 1e308:
        return result
    if result + least != result + most:
        raise ValueError("this sum depends on the classes of its items; put float() around each")
    return result + least


def total_of_floats(values: Any, start: Any = 0) -> Any:
    return compensated_total(values, start, False, False)


def total_with_ints(values: Any, start: Any = 0) -> Any:
    return compensated_total(values, start, True, False)


def total_with_numpys(values: Any, start: Any = 0) -> Any:
    return compensated_total(values, start, True, True)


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


def sort(values: Any, key: Any, reverse: bool = False) -> None:
    """Items with equal keys keep their order, which numba's quicksort does not see to."""
    keys = [key(value) for value in values]
    for last in range(1, len(keys)):
        for place in range(last, 0, -1):
            before = place - 1
            if not (keys[before] < keys[place] if reverse else keys[place] < keys[before]):
                break
            keys[before], keys[place] = keys[place], keys[before]
            values[before], values[place] = values[place], values[before]


def in_order(values: Any, key: Any, reverse: bool = False) -> Any:
    items = list(values)
    sort(items, key, reverse)
    return items


def row_sum(array: Any) -> Any:
    """numpy adds floats in eight columns, so it rounds otherwise than a plain loop does."""
    if len(array) > 128:
        raise ValueError("numpy's sum and mean take at most 128 floats here; use Python's sum")
    result, end = np.float64(0), len(array) // 8 * 8
    if end:
        a, b, c, d, e, f, g, h = array[:8]
        for row in range(8, end, 8):
            a, b, c, d = a + array[row], b + array[row + 1], c + array[row + 2], d + array[row + 3]
            e, f = e + array[row + 4], f + array[row + 5]
            g, h = g + array[row + 6], h + array[row + 7]
        result += ((a + b) + (c + d)) + ((e + f) + (g + h))
    for place in range(end, len(array)):
        result += array[place]
    return result


def row_mean(array: Any) -> Any:
    return row_sum(array) / len(array)


def array_sum(array: Any) -> Any:
    return np.sum(*(array,))  # numba's own: a plain call would be led back here


def array_mean(array: Any) -> Any:
    if np.abs(array.astype(np.float64)).max() * array.size >= 2**53:
        raise OverflowError("these whole numbers are too large for the mean to be exact")
    return array_sum(array) / array.size
