"""The program of a process that compiles for another; see `agenda`. It writes no file."""

import os
import pickle
import sys
import threading
from queue import SimpleQueue

from clubs_sim.engine.compiler import kernels
from clubs_sim.engine.compiler.agenda import Order


def _listen(requests: SimpleQueue[tuple[str, Order]]) -> None:
    """Apart from the work, so that the process ends the moment that its employer does."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _answer(answer: object) -> None:
    pickle.dump(answer, sys.stdout.buffer)
    sys.stdout.flush()


def serve() -> None:
    requests: SimpleQueue[tuple[str, Order]] = SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    try:
        _answer("ready")
        while True:
            _answer(kernels.compiled_for_another(*requests.get()))
    finally:
        os._exit(0)


if __name__ == "__main__":
    serve()
