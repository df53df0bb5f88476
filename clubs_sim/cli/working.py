"""While a command works: progress and notes on standard error, and the cluster to work on."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from clubs_sim.core.errors import InputError

CONNECT_SECONDS = 10


class _CompileNote(logging.Handler):
    def __init__(self, describe: Callable[[str], None]) -> None:
        super().__init__()
        self._describe, self._told = describe, False

    def emit(self, record: logging.LogRecord) -> None:
        if not self._told:
            print("Compiling for this machine. That takes a while, once.", file=sys.stderr)
        self._told = True
        self._describe(record.getMessage())


@contextmanager
def progress_shown(doing: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and anywhere a note when code has to be compiled."""
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
        redirect_stdout=False,
    )
    task, log = bar.add_task(doing, total=None), logging.getLogger("clubs_sim")
    note = _CompileNote(lambda text: bar.update(task, description=text))
    log.addHandler(note)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        if not bar.disable:
            bar.start()
        yield lambda done, total: bar.update(task, description=doing, completed=done, total=total)
    finally:
        if not bar.disable:
            bar.stop()
        log.removeHandler(note)
        log.propagate = True


@contextmanager
def cluster(address: str | None) -> Iterator[Any]:
    """A Dask client, or None without an address."""
    if address is None:
        yield None
        return
    with _client_of(address) as client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(
                f"the scheduler at {address} has no workers; start one with `dask worker`"
            ) from None
        try:
            yield client
        except InputError:
            raise
        except Exception as error:  # Dask's errors for a lost task have no common class
            raise InputError(
                f"the cluster at {address} failed ({error!r}); check that "
                "it still runs, and that the scheduler and all workers have clubs-sim"
            ) from error


def _client_of(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import resolve_address
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: install clubs-sim with the extra [dask]"
        ) from None
    try:
        resolve_address(address)  # a Client with a malformed address hangs when Python exits
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address} ({error}); "
            "check that it runs, and write its address like tcp://HOST:8786"
        ) from None
