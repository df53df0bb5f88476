"""The caller's executor or Dask cluster: how to hand it a task, and how large it is just now."""

import logging
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager, suppress
from typing import Protocol, runtime_checkable

from clubs_sim.engine.stopping import interruptible
from clubs_sim.inputs.errors import InputError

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
