"""Work in chunks, on threads or on an executor.

A chunk's result depends only on which deals it covers, so their sizes may follow the clock.
"""

import hashlib
import logging
import pickle
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import CancelledError, Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Generic, Protocol, TypeVar, cast, runtime_checkable

import numpy as np

from clubs_sim.engine.cores import usable_cores
from clubs_sim.engine.stopping import Threads, ctrl_c_held_back, interruptible, is_done_soon
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.inputs.numbers import whole_number
from clubs_sim.version import __version__

log = logging.getLogger("clubs_sim")

RECOUNT_SECONDS = 1
_USUAL_WORKERS = 8  # assumed of an executor that does not say
_LOST = "the Dask scheduler is gone, or has dropped this run; check that it runs, and try again"


@runtime_checkable
class DaskClient(Protocol):
    status: str

    def nthreads(self) -> Mapping[str, int]: ...

    def get_executor(self, *, pure: bool) -> Executor: ...


ExecutorLike = Executor | DaskClient


def size_of(executor: ExecutorLike) -> int:
    """How many tasks it can run at once."""
    if not isinstance(executor, DaskClient):
        return getattr(executor, "_max_workers", _USUAL_WORKERS)
    if executor.status == "running":
        with loss_reported(executor), suppress(OSError):
            return sum(interruptible(executor.nthreads)().values())
    raise InputError(_LOST)


@contextmanager
def loss_reported(client: DaskClient) -> Iterator[None]:
    """Once the scheduler is gone, Dask raises errors of many classes, wherever it is called."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if client.status == "running" and not isinstance(error, CancelledError | ConnectionError):
            raise
        raise InputError(_LOST) from None


class ClusterSize:
    """Follows a cluster as workers come and go."""

    def __init__(self, client: DaskClient) -> None:
        self._client, self._threads, self._recount_at = client, 1, -float("inf")

    def __call__(self) -> int:
        if time.monotonic() >= self._recount_at:
            before, self._threads = self._threads, size_of(self._client)
            self._recount_at = time.monotonic() + RECOUNT_SECONDS
            if before and not self._threads:
                log.warning("The cluster has no workers. Waiting for one; Ctrl-C stops the run.")
            elif self._threads and not before:
                log.warning("A worker has joined. Carrying on.")
        return max(1, self._threads)


def build_id() -> str:
    """Strategies travel as bytecode, and numpy's random draws may change with its minor version."""
    python = ".".join(map(str, sys.version_info[:2]))
    numpy = ".".join(np.__version__.split(".")[:2])
    return f"{__version__} (build {_code_hash()}, Python {python}, numpy {numpy})"


@cache
def _code_hash() -> str:
    """Tells apart two states of one version."""
    package = Path(__file__).parents[1]
    found = (file for kind in ("py", "npz", "json") for file in package.rglob(f"*.{kind}"))
    files = sorted(found, key=Path.as_posix)
    code = b"".join(file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return hashlib.sha256(code).hexdigest()[:8]


T = TypeVar("T")
Work = Callable[[int, int], T]  # (first deal, how many)

MAX_THREADS = 1024
BULK_HANDS = 4096
_CHUNK_SECONDS = 0.5, 2.5  # at first, and once a run has lasted: `search` gains by larger chunks
_GROWTH = 64


@dataclass(frozen=True)
class Bounded(Generic[T]):
    """Work whose chunks cannot follow the clock alone."""

    work: Work[T]
    least: int = 1  # deals in a chunk, if each chunk costs much, however small
    most: int = sys.maxsize  # if a chunk's result grows with it

    def __call__(self, first: int, count: int) -> T:
        return self.work(first, count)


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
    cluster_size: ClusterSize | None = None
    is_fixed: bool = True  # or else `threads` is only the cluster's size at the start

    @classmethod
    def of(cls, threads: object = None, executor: ExecutorLike | None = None) -> "Workers":
        if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
            raise InputError(
                f"executor must be an Executor or a Dask Client, not {quoted(executor)}"
            )
        size = ClusterSize(executor) if isinstance(executor, DaskClient) else None
        if threads is not None:
            return cls(whole_number(threads, "threads", 1, MAX_THREADS), executor, size)
        if size:
            return cls(size(), executor, size, is_fixed=False)
        return cls(usable_cores() if executor is None else size_of(executor), executor)

    def _most_in_flight(self) -> int:
        size = self.cluster_size() if self.cluster_size else self.threads
        return 2 * (self.threads if self.is_fixed else size)

    @contextmanager
    def _submitting(self, work: Work[T]) -> Iterator[Work[Future[tuple[T, float]]]]:
        with ExitStack() as stack:
            if self.executor is None:
                threads = stack.enter_context(Threads(self.threads))
                yield lambda first, count: threads.submit(partial(_timed, work, first, count))
                return
            if isinstance(self.executor, DaskClient):
                stack.enter_context(loss_reported(self.executor))
                pool: Executor = self.executor.get_executor(pure=False)
            else:
                pool = self.executor
            remote = cast(Callable[..., tuple[T, float]], run_remotely)
            yield partial(pool.submit, remote, build_id(), pickle.dumps(work))

    def _in_order(
        self, work: Work[T], plan: Iterator[tuple[int, int]]
    ) -> Generator[tuple[int, T, float], None, None]:
        waiting: deque[tuple[int, Future[tuple[T, float]]]] = deque()

        @ctrl_c_held_back()
        def oldest(submit: Work[Future[tuple[T, float]]]) -> tuple[int, T, float] | None:
            while True:
                for first, count in islice(plan, max(0, self._most_in_flight() - len(waiting))):
                    waiting.append((count, submit(first, count)))
                if not waiting:
                    return None
                if is_done_soon(waiting[0][1]):
                    count, future = waiting.popleft()
                    return count, *future.result()

        with self._submitting(work) as submit:
            try:
                while chunk := oldest(submit):
                    yield chunk
            finally:
                for _, future in waiting:
                    future.cancel()

    def map(self, work: Work[T], plan: Iterable[tuple[int, int]]) -> Iterator[T]:
        """The results of the given chunks."""
        for _, result, _ in self._in_order(work, iter(plan)):
            yield result

    def chunks(self, work: Work[T], first: int, count: int) -> Generator[tuple[int, T], None, None]:
        """(size, result) for chunks that cover the deals, each of a second's work or so."""
        if count == 0:
            return
        bounds = work if isinstance(work, Bounded) else Bounded(work)
        least = min(bounds.least, count)
        yield least, interruptible(work)(first, least)  # compiles here, so errors come at once
        size, stop, began = least, first + count, time.monotonic()

        def plan() -> Iterator[tuple[int, int]]:
            start = first + least
            while start < stop:
                # Smaller toward the end, so that all workers finish together.
                share = max((stop - start) // (self._most_in_flight() - 1), size // 8, least)
                yield start, (length := min(size, share, stop - start))
                start += length

        for length, result, seconds in self._in_order(work, plan()):
            wanted = min(max((time.monotonic() - began) / 4, _CHUNK_SECONDS[0]), _CHUNK_SECONDS[1])
            fitting = int(length * wanted / max(seconds, 1e-6))
            size = max(least, min(fitting, _GROWTH * max(size, length), bounds.most))
            yield length, result
