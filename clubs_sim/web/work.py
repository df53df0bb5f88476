"""Long work, done beside the requests that ask for it. Only so much can wait, or is kept."""

import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

from clubs_sim.engine.stopping import Threads
from clubs_sim.inputs.errors import InputError
from clubs_sim.jobs.progress import Progress

T = TypeVar("T")
_QUIET_SECONDS = 6  # longer than one routine takes to compile


class BusyError(InputError):
    pass


class Job(Generic[T]):
    future: Future[T]
    share = 0.0  # of it that is done, as far as it says

    def report(self, done: int, total: int) -> None:
        self.share = done / max(total, 1)


class Jobs:
    def __init__(self, threads: Threads, kept: int) -> None:
        self._threads, self._kept, self._lock = threads, kept, threading.Lock()
        self._jobs: OrderedDict[Hashable, Job[Any]] = OrderedDict()

    def get(self, key: Hashable, work: Callable[[Progress], T]) -> Job[T]:
        """The job with this key. It is begun if it is not known."""
        with self._lock:
            if key not in self._jobs:
                finished = [each for each, job in self._jobs.items() if job.future.done()]
                if len(self._jobs) >= self._kept:
                    if not finished:
                        raise BusyError("The computer is busy. Try again in a moment.")
                    del self._jobs[finished[0]]
                job = self._jobs[key] = Job[T]()
                job.future = self._threads.submit(lambda: work(job.report))
            self._jobs.move_to_end(key)
            return self._jobs[key]

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._jobs.pop(key, None)


class Compiling(logging.Handler):
    """Hears how far the compiler has come."""

    _share, _heard_at = 0.0, -float("inf")

    def emit(self, record: logging.LogRecord) -> None:
        if progress := vars(record).get("progress"):
            self._share, self._heard_at = progress[0] / progress[1], time.monotonic()

    @property
    def share(self) -> float | None:
        """None if it is not at work."""
        return self._share if time.monotonic() - self._heard_at < _QUIET_SECONDS else None
