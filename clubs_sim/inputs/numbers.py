"""Counts, seeds, other whole numbers and switches, as people type them."""

import numbers
import re
import secrets
from decimal import Decimal

from clubs_sim.inputs.errors import InputError, plain_text, quoted

MAX_HANDS = 10**13
MAX_SEED = 2**64 - 1

_COUNT = re.compile(r"(\d{1,30}\.?\d{0,30}(?:e[+-]?\d{1,3})?)\s*([kmbg]?)", re.ASCII)
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+")
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}
_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "1": True}
_SWITCH_WORDS |= {"false": False, "no": False, "off": False, "0": False}


def whole_number(value: object, name: str, low: int, high: int) -> int:
    """An integer in `low`..`high`, given as a number or as digits."""
    number = value
    if isinstance(value, str) and re.fullmatch(r"[+-]?\d{1,30}", value.strip(), re.ASCII):
        number = int(value)
    if isinstance(value, float) and value.is_integer():
        number = int(value)
    if (
        isinstance(number, bool)
        or not isinstance(number, numbers.Integral)
        or not low <= int(number) <= high
    ):
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {quoted(value)}")
    return int(number)


def parse_count(value: object, name: str, low: int = 1, high: int = MAX_HANDS) -> int:
    """A count such as 1e7, 10_000_000, 10,000,000, 10M or 2.5k."""
    text = plain_text(value).strip().lower().replace("_", "")
    if _THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    if match := _COUNT.fullmatch(text):
        count = Decimal(match[1]) * _SCALES[match[2]]
        if low <= count <= high and count == int(count):
            return int(count)
    raise InputError(
        f"{name} must be a whole number from {low} to {high:,}, written like 1000, 2.5k or 1e5, "
        f"not {quoted(value)}"
    )


def parse_switch(value: object, name: str) -> bool:
    """True or false, also as yes or no, on or off, and 1 or 0."""
    word = plain_text(value).strip().lower()
    if word not in _SWITCH_WORDS:
        raise InputError(f"{name} must be true or false, not {quoted(value)}")
    return _SWITCH_WORDS[word]


def parse_seed(value: object) -> int:
    """The given seed, or a short fresh one that is easy to type again."""
    if value is None:
        return secrets.randbelow(1_000_000)
    return whole_number(value, "seed", 0, MAX_SEED)
