"""The errors that bad input raises, and a helper for wording them."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_FLAGS = {"overwrite": "force", "strategies": "strategy"}  # those named unlike their arguments
_by_flags = ContextVar("by_flags", default=False)


class InputError(ValueError):
    """A value, option, card or file that cannot be used. The message says how to mend it."""


class IllegalMoveError(InputError):
    """A move that the rules forbid."""


class StrategyError(InputError):
    """A strategy that does not compile, raises, or makes an illegal move."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, suggesting the nearest."""
    choices = list(known)
    nearest = difflib.get_close_matches(str(name).lower(), choices, n=1)
    advice = f"did you mean {nearest[0]}?" if nearest else f"choose from {', '.join(choices)}"
    return InputError(f"unknown {kind} {quoted(name)}; {advice}")


@contextmanager
def at_the_command_line() -> Iterator[None]:
    """Within this, messages name flags, not Python's arguments."""
    token = _by_flags.set(True)
    try:
        yield
    finally:
        _by_flags.reset(token)


def argument(name: str, value: object = None) -> str:
    """An argument as its user writes it: `seat="dealer"` in Python, or `--seat dealer`."""
    if not _by_flags.get():
        return f"`{name}`" if value is None else f"{name}={value!r}"
    flag = f"--{_FLAGS.get(name, name).replace('_', '-')}"
    return flag if value is None or value is True else f"{flag} {value}"


def require(condition: object, otherwise: str) -> None:
    """For the checks of a saved file, whose reader names the file."""
    if not condition:
        raise ValueError(otherwise)


def quoted(value: object) -> str:
    """A user's value, short enough for a one-line message."""
    try:
        text = repr(value)
    except ValueError:
        return "a number of thousands of digits"
    if "\n" in text:
        return f"a value of type {type(value).__name__}"
    return text if len(text) <= 60 else f"{text[:57]}..."


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a long run. `partial` is the result so far, or None if there is none."""

    def __init__(self, partial: Any = None) -> None:
        super().__init__()
        self.partial = partial
