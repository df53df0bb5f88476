"""Names: of options and columns as people type them, and those that they give to things."""

import re
from numbers import Real

from clubs_sim.inputs.errors import InputError, plain_text, quoted

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def counted(number: int, thing: str) -> str:
    """Such as "1 hand" or "1,000 hands"."""
    return f"{number:,} {thing}" if number == 1 else f"{number:,} {thing}s"


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROL.sub("?", text)


def option_name(text: str) -> str:
    return text.strip().lower().replace("-", "_").replace(" ", "_")


def parse_label(value: object, name: str) -> str:
    """What a user calls something. A number will do, as in a sweep over one parameter."""
    if isinstance(value, str):
        return value
    text = plain_text(value)
    if isinstance(value, bool) or not isinstance(value, Real) or text in ("", "nan"):
        raise InputError(f"{name} must be text, not {quoted(value)}")
    return text
