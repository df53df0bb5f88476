"""Stopping work: on Ctrl-C or a like signal, or when its result is no longer wanted.

Compiled code never looks at Ctrl-C, so strategies run on threads that can be left behind.
"""

import atexit
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial, wraps
from queue import SimpleQueue
from typing import ParamSpec, Self, TypeVar

Args = ParamSpec("Args")
T = TypeVar("T")

_POLL_SECONDS = 0.1  # short, because on Windows Ctrl-C cannot end a wait
_ECHO_SECONDS = 1  # a second signal any sooner is an echo, as from a shell that passes it on
_PARTING_SECONDS = 2
_NAMES = "SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"
_SIGNALS = [signal.Signals[name] for name in _NAMES if hasattr(signal, name)]


class _ThreadState(threading.local):
    stop: threading.Event | None = None
    signalled_at = -math.inf
    is_pressed = False  # Ctrl-C is being held back
    is_answered = False


_current = _ThreadState()


class Stopped(BaseException):
    """Unwinds a worker thread after Ctrl-C, or after an error in another."""


def checkpoint() -> None:
    """A place where it is safe to stop."""
    if _current.stop and _current.stop.is_set():
        raise Stopped
    if _current.is_pressed and not _current.is_answered:
        _current.is_answered = True
        raise KeyboardInterrupt


def _is_echo() -> bool:
    if time.monotonic() - _current.signalled_at < _ECHO_SECONDS:
        return True
    _current.signalled_at = time.monotonic()
    return False


def _interrupt(_signal: int, _frame: object) -> None:
    if not _is_echo():
        raise KeyboardInterrupt


def _hold_back(_signal: int, _frame: object) -> None:
    if not _is_echo():
        if _current.is_pressed:
            raise KeyboardInterrupt
        _current.is_pressed = True


def take_signals_for_ctrl_c() -> None:
    """Let `kill` and a closed terminal act as Ctrl-C does, unless ignored, as under `nohup`."""
    for number in _SIGNALS:
        if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
            signal.signal(number, _interrupt)


def _on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


@contextmanager
def ctrl_c_held_back() -> Iterator[None]:
    """Within this, Ctrl-C waits for a `checkpoint` or for the end, unless it is pressed again.

    Raised just anywhere, it can break a lock of `threading`, or be swallowed by a finalizer.
    """
    handlers = {number: signal.getsignal(number) for number in _SIGNALS}
    handlers = {n: h for n, h in handlers.items() if h in (signal.default_int_handler, _interrupt)}
    if not (handlers and _on_main_thread()):
        yield
        return
    try:
        for number in handlers:
            signal.signal(number, _hold_back)
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        is_due = _current.is_pressed and not _current.is_answered
        _current.is_pressed = _current.is_answered = False
        if _interrupt not in handlers.values():  # in a user's program, the next call starts afresh
            _current.signalled_at = -math.inf
    if is_due:
        raise KeyboardInterrupt


def is_done_soon(future: Future[T]) -> bool:
    """Wait a moment for `future`."""
    checkpoint()
    wait([future], _POLL_SECONDS)
    return future.done()


def awaited(future: Future[T]) -> T:
    with ctrl_c_held_back():
        while not is_done_soon(future):
            pass
    return future.result()


class _Worker(threading.Thread):
    """Tells our threads from the program's others."""


class Threads:
    """A pool that, unlike ThreadPoolExecutor, lets Python exit though a task never ends."""

    def __init__(self, size: int) -> None:
        self._size, self._started, self._stop = size, 0, threading.Event()
        self._tasks: SimpleQueue[Callable[[], None] | None] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._stop.set()
        for _ in range(self._started):
            self._tasks.put(None)

    def submit(self, task: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        context = copy_context()  # so that its messages are worded like the caller's

        def run() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(context.run(task))
                except BaseException as error:
                    future.set_exception(error)

        self._tasks.put(run)
        if self._started < self._size:
            self._started += 1
            _Worker(target=self._serve, daemon=True).start()
        return future

    def _serve(self) -> None:
        _current.stop = self._stop
        while (run := self._tasks.get()) and not self._stop.is_set():
            run()


def interruptible(function: Callable[Args, T]) -> Callable[Args, T]:
    """Let Ctrl-C end a call that may never return to Python."""

    @wraps(function)
    def call(*args: Args.args, **kwargs: Args.kwargs) -> T:
        if not _on_main_thread():
            return function(*args, **kwargs)
        with ctrl_c_held_back(), Threads(1) as thread:
            return awaited(thread.submit(partial(function, *args, **kwargs)))

    return call


@atexit.register
def _let_workers_part() -> None:
    """Most stop within a batch, and should not have Python taken down around them."""
    deadline = time.monotonic() + _PARTING_SECONDS
    for thread in threading.enumerate():
        if isinstance(thread, _Worker) and thread.is_alive():
            thread.join(max(0, deadline - time.monotonic()))
