"""Cuts a long job into chunks, runs them on threads or any executor, and hands them back in order.

A chunk's result depends only on which deals it covers, so their sizes may follow the clock.
"""

import hashlib
import os
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Protocol, TypeVar, cast, runtime_checkable

from clubs_sim.engine.stopping import obeying
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.inputs.numbers import whole_number
from clubs_sim.version import __version__

T = TypeVar("T")
Work = Callable[[int, int], T]  # (first deal, how many)


@runtime_checkable
class DaskClient(Protocol):
    def nthreads(self) -> Mapping[str, int]: ...

    def get_executor(self, *, pure: bool) -> Executor: ...


ExecutorLike = Executor | DaskClient

MAX_THREADS = 1024
_CHUNK_SECONDS = 0.5, 2.5  # at first, and once a run has lasted: `search` gains by larger chunks
_GROWTH = 16
_REMOTE_WORKERS = 8  # assumed of an executor that does not say


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def build_id() -> str:
    """The version, and a hash of the code, which tells apart two states of one version."""
    package = Path(__file__).parents[1]
    files = sorted([*package.rglob("*.py"), *package.rglob("*.npz")], key=Path.as_posix)
    code = b"".join(file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return f"{__version__} (build {hashlib.sha256(code).hexdigest()[:8]})"


def run_remotely(build: str, work: bytes, first: int, count: int) -> tuple[object, float]:
    """What a worker process runs. Its name and arguments must never change."""
    if build != build_id():
        raise InputError(
            f"a worker has clubs-sim {build_id()}, but this is {build}; install the same on all"
        )
    return _timed(_unpickled(work), first, count)


@lru_cache(maxsize=2)
def _unpickled(work: bytes) -> Work[object]:
    """Every chunk of a run brings the same work, and setting up its engine takes a while."""
    return cast(Work[object], pickle.loads(work))


def _timed(work: Work[T], first: int, count: int) -> tuple[T, float]:
    start = time.perf_counter()
    return work(first, count), time.perf_counter() - start


@dataclass(frozen=True)
class Workers:
    """Where chunks run: on `threads` of this process, or on the caller's executor."""

    threads: int
    executor: ExecutorLike | None = None

    @classmethod
    def of(cls, threads: object = None, executor: ExecutorLike | None = None) -> "Workers":
        if executor is not None and not hasattr(executor, "submit"):
            raise InputError(
                f"executor must be an Executor or a Dask Client, not {quoted(executor)}"
            )
        if threads is not None:
            return cls(whole_number(threads, "threads", 1, MAX_THREADS), executor)
        if executor is None:
            return cls(usable_cores())
        if isinstance(executor, DaskClient):
            return cls(max(1, sum(executor.nthreads().values())), executor)
        return cls(getattr(executor, "_max_workers", _REMOTE_WORKERS), executor)

    @contextmanager
    def _submitting(self, work: Work[T]) -> Iterator[Callable[[int, int], Future[tuple[T, float]]]]:
        if self.executor is not None:
            pool, payload = self.executor, pickle.dumps(work)
            submit = (
                pool.get_executor(pure=False) if isinstance(pool, DaskClient) else pool
            ).submit
            remote = cast(Callable[..., tuple[T, float]], run_remotely)
            yield lambda first, count: submit(remote, build_id(), payload, first, count)
            return
        stop, threads = threading.Event(), ThreadPoolExecutor(self.threads)

        def run(first: int, count: int) -> tuple[T, float]:
            with obeying(stop):
                return _timed(work, first, count)

        try:
            yield lambda first, count: threads.submit(run, first, count)
        finally:
            stop.set()
            threads.shutdown(wait=False, cancel_futures=True)

    def _in_order(
        self, work: Work[T], plan: Iterable[tuple[int, int]]
    ) -> Iterator[tuple[int, T, float]]:
        waiting: deque[tuple[int, Future[tuple[T, float]]]] = deque()

        def oldest() -> tuple[int, T, float]:
            count, future = waiting[0]
            while not future.done():
                wait([future], timeout=0.2)  # short, because on Windows Ctrl-C cannot end a wait
            waiting.popleft()
            return count, *future.result()

        with self._submitting(work) as submit:
            try:
                for first, count in plan:
                    waiting.append((count, submit(first, count)))
                    if len(waiting) >= 2 * self.threads:
                        yield oldest()
                while waiting:
                    yield oldest()
            finally:
                for _, future in waiting:
                    future.cancel()

    def map(self, work: Work[T], plan: Iterable[tuple[int, int]]) -> Iterator[T]:
        """The results of the given chunks."""
        for _, result, _ in self._in_order(work, plan):
            yield result

    def chunks(self, work: Work[T], first: int, count: int) -> Generator[tuple[int, T], None, None]:
        """(size, result) for chunks that cover the deals, each of a second's work or so."""
        if count == 0:
            return
        yield 1, work(first, 1)  # compiles here, where Ctrl-C and errors are felt at once
        size, stop, began = 1, first + count, time.monotonic()

        def plan() -> Iterator[tuple[int, int]]:
            start = first + 1
            while start < stop:
                # Smaller toward the end, so that all workers finish together.
                share = max((stop - start) // (2 * self.threads), size // 8, 1)
                yield start, (length := min(size, share, stop - start))
                start += length

        for length, result, seconds in self._in_order(work, plan()):
            wanted = min(max((time.monotonic() - began) / 4, _CHUNK_SECONDS[0]), _CHUNK_SECONDS[1])
            fitting = int(length * wanted / max(seconds, 1e-6))
            size = max(1, min(fitting, _GROWTH * max(size, length)))
            yield length, result
