"""The Dask cluster that `--scheduler` names."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from clubs_sim.inputs.errors import InputError

if TYPE_CHECKING:
    from clubs_sim.jobs.chunks import DaskClient

CONNECT_SECONDS = 10
_CLOSE_SECONDS = 2


@contextmanager
def cluster(address: str | None) -> Iterator["DaskClient | None"]:
    """A Dask client, or None without an address."""
    if address is None:
        yield None
        return
    with ExitStack() as stack:
        client = _client_of(address)
        stack.callback(_close, client)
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


def _silence_dask() -> None:
    """What matters of its pages of logs is said here in one line. It logs on after `close`."""
    warnings.filterwarnings("ignore", module="distributed")
    for name in ("distributed", "distributed.client", "tornado.application", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)


def _close(client: Any) -> None:
    with suppress(OSError):  # a scheduler that dies at the very end must not cost the result
        client.close(timeout=_CLOSE_SECONDS)


def _client_of(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import resolve_address
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: install clubs-sim with the extra [dask]"
        ) from None
    _silence_dask()  # after the import, which sets the levels
    try:
        resolve_address(address)  # a Client with a malformed address hangs when Python exits
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address} ({error}); "
            "check that it runs, and write its address like tcp://HOST:8786"
        ) from None
