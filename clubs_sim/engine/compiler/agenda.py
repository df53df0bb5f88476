"""The routines that will soon be needed, shared out between this process and its assistants.

An assistant is a second Python that compiles what it is sent. It is started as a program of its
own, so it never runs the user's script, and it answers through a pipe, so it needs no cache.
Whatever goes wrong with one, the routine is simply compiled here.
"""

import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import cloudpickle

from clubs_sim.engine.compiler import cache
from clubs_sim.engine.cores import usable_cores
from clubs_sim.model.layout import Layout

_MOST_ASSISTANTS = 3  # each takes 200 MB, and more would mostly wait for the longest routine
_ORDERS_EACH = 5  # an assistant takes as long to start as a few routines take to compile
_ASSISTANT = "clubs_sim.engine.compiler.assistant"


class Order(NamedTuple):
    function: Callable[..., int]
    arguments: tuple[Layout | type, ...]
    interleaves: bool


class Agenda:
    def __init__(self) -> None:
        self.expected: dict[Order, Layout] = {}  # and the layout of the game that needs each
        self.forget_assistants()

    def forget_assistants(self) -> None:
        self._changed = threading.Condition()
        self._waiting: dict[str, tuple[Order, Layout]] = {}  # these three go by a kernel's name
        self._away: set[str] = set()
        self._delivered: dict[str, bytes] = {}
        self._assistants = self._orders = 0

    def share_out(self, name_if_missing: Callable[[Order], str | None]) -> None:
        """Call once something has to be compiled. Until then, to expect a routine costs nothing."""
        with self._changed:
            if not self._waiting and not self._away:
                self._orders = 0
            for order, layout in self.expected.copy().items():
                self.expected.pop(order, None)
                name = name_if_missing(order)
                if name and name not in (*self._waiting, *self._away, *self._delivered):
                    self._waiting[name] = order, layout
                    self._orders += 1
                    self._hire()

    def _hire(self) -> None:
        wanted = min(usable_cores() - 1, _MOST_ASSISTANTS, len(self._waiting) // _ORDERS_EACH)
        # A pool's workers have the other cores, and a frozen program has no Python to start.
        works_alone = multiprocessing.parent_process() or getattr(sys, "frozen", False)
        if self._assistants < wanted and not works_alone:
            self._assistants += 1
            threading.Thread(target=self._employ, daemon=True).start()

    def meanwhile(self, name: str) -> Order | None:
        """Other work, for as long as an assistant has `name`. Without any, it waits."""
        with self._changed:
            self._changed.wait_for(lambda: name not in self._away or self._waiting)
            if name in self._away:
                return self._waiting.pop(next(iter(self._waiting)))[0]
            self._waiting.pop(name, None)
            return None

    def delivery(self, name: str) -> bytes | None:
        return self._delivered.pop(name, None)

    def progress(self) -> tuple[int, int]:
        """How many routines are done, and of how many, while this process compiles one."""
        total = max(self._orders, 1)
        return max(0, total - len(self._waiting) - len(self._away) - 1), total

    def _employ(self) -> None:
        with suppress(Exception), _new_assistant() as assistant:
            assert assistant.stdin and assistant.stdout
            pickle.load(assistant.stdout)  # it gets nothing until it has shown that it runs
            while request := self._send_away():
                name, payload = request[0], None
                try:
                    cloudpickle.dump(request, assistant.stdin)
                    assistant.stdin.flush()
                    payload = pickle.load(assistant.stdout)
                finally:
                    self._take_back(name, payload)
        with self._changed:
            self._assistants -= 1

    def _send_away(self) -> tuple[str, Order] | None:
        """The first order of the last game. Two games share little, so little is done twice."""
        with self._changed:
            if not self._waiting:
                return None
            *_, (_, last) = self._waiting.values()
            name = next(name for name, (_, layout) in self._waiting.items() if layout is last)
            self._away.add(name)
            return name, self._waiting.pop(name)[0]

    def _take_back(self, name: str, payload: bytes | None) -> None:
        if payload:
            cache.save(name, payload)
        with self._changed:
            if payload:
                self._delivered[name] = payload
            self._away.remove(name)
            self._changed.notify_all()


def _new_assistant() -> subprocess.Popen[bytes]:
    """Ctrl-C is for its employer to answer, so it gets a session or a process group of its own."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        [sys.executable, "-P", "-m", _ASSISTANT],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,
        creationflags=flags,
    )


agenda = Agenda()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=agenda.forget_assistants)
