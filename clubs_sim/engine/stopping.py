"""How a worker thread learns that its result is no longer wanted."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_current = threading.local()


class Stopped(BaseException):
    """Unwinds a worker thread after Ctrl-C, or after an error in another."""


@contextmanager
def obeying(stop: threading.Event) -> Iterator[None]:
    _current.stop = stop
    try:
        yield
    finally:
        del _current.stop


def checkpoint() -> None:
    if hasattr(_current, "stop") and _current.stop.is_set():
        raise Stopped
