"""While a command works: progress and notes on standard error, and the cluster to work on."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from clubs_sim.core.errors import InputError

_CONNECT_SECONDS = 10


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
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: install clubs-sim with the extra [dask]"
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address} ({error}); check the address and that it runs"
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(
                f"the scheduler at {address} has no workers; start one with `dask worker`"
            ) from None
        yield client
