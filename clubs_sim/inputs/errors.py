"""The errors that bad input raises, and a helper for wording them."""

import difflib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_FLAGS = {"overwrite": "force", "strategies": "strategy"}  # those named unlike their arguments
_by_flags = ContextVar("by_flags", default=False)


class InputError(ValueError):
    """A value, option, card or file that cannot be used. The message says how to mend it.

    It is a `ValueError`.

    Attributes
    ----------
    partial : Result or None
        What `sweep`, `odds` or `review` had finished before the error, if anything.

    Examples
    --------
    >>> try:
    ...     cs.Clubs(players=9)
    ... except cs.InputError as error:
    ...     print(error)
    players must be a whole number from 3 to 5, not 9
    """

    partial: Any = None


class IllegalMoveError(InputError):
    """A move that the rules forbid. The message gives the rule's number in the manual.

    It is an `InputError`.

    Examples
    --------
    >>> try:
    ...     cs.deal(cs.Clubs()).apply("bid 2P1T0C")
    ... except cs.IllegalMoveError as error:
    ...     print(error)
    seat 1 cannot 'bid 2P1T0C': a bid has at least one club (C3)
    """


class StrategyError(InputError):
    """A strategy that does not compile, raises an error, or makes an illegal move.

    It is an `InputError`. Where it can, the message names the line of your code.

    Examples
    --------
    >>> try:
    ...     cs.Strategy("mine", bid=lambda view: 1)
    ... except cs.StrategyError as error:
    ...     print(error)
    strategy mine: bid must be a function of (view, params)
    """


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, suggesting the nearest."""
    choices = list(known)
    nearest = difflib.get_close_matches(plain_text(name).lower(), choices, n=1)
    advice = f"did you mean {nearest[0]}?" if nearest else f"choose from {', '.join(choices)}"
    return InputError(f"unknown {kind} {quoted(name)}; {advice}")


def one_of(kind: str, name: object, known: Collection[str]) -> str:
    if not isinstance(name, str) or name not in known:
        raise unknown(kind, name, known)
    return name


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


def plain_text(value: object) -> str:
    """`str(value)`, or nothing for a number so long that Python refuses to write it."""
    try:
        return str(value)
    except ValueError:
        return ""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during long work, such as `simulate` or `train`. It keeps the work that was done.

    It is a `KeyboardInterrupt`.

    Parameters
    ----------
    partial : Result or None
        The result so far, or None if nothing had been played. It is kept as `partial`.

    Examples
    --------
    >>> def press_ctrl_c(done, total):
    ...     raise KeyboardInterrupt
    >>> try:
    ...     cs.simulate(cs.DirtyClubs(), 1e8, strategies="basic", progress=press_ctrl_c)
    ... except cs.Interrupted as stop:
    ...     run = stop.partial
    >>> 0 < run.hands < 1e8
    True
    """

    def __init__(self, partial: Any = None) -> None:
        super().__init__()
        self.partial = partial


@contextmanager
def keeping(so_far: Callable[[], object]) -> Iterator[None]:
    """If Ctrl-C or an error ends the work within this, its `partial` is what `so_far` gives."""
    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted(so_far()) from None
    except InputError as error:
        error.partial = so_far()
        raise
