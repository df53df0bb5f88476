"""Saving long work every few seconds as it goes. A file that cannot be written never costs it."""

import logging
import time
import warnings
from collections.abc import Callable

from clubs_sim.inputs.errors import InputError
from clubs_sim.storage.claims import Claim

log = logging.getLogger("clubs_sim")

SAVE_SECONDS = 3

Unsaved = Callable[[InputError], None]  # is told if the last try to write a file fails


def warn_unsaved(error: InputError) -> None:
    warnings.warn(f"{error}; the whole result is only in memory", RuntimeWarning, stacklevel=1)


def finish(write: Callable[[], None], unsaved: Unsaved) -> None:
    try:
        write()
    except InputError as error:
        unsaved(error)


class Autosave:
    def __init__(self, claim: Claim) -> None:
        self._claim, self._saved_at, self._has_warned = claim, time.monotonic(), False
        self._content: Callable[[], bytes] | None = None  # of what is not yet saved

    def update(self, content: Callable[[], bytes]) -> None:
        self._content = content

    def save_if_due(self, at_once: bool = False) -> None:
        """A failure does not end the work, whose next save may succeed."""
        if at_once or time.monotonic() - self._saved_at > SAVE_SECONDS:
            finish(self.save, self._warn_once)
            self._saved_at = time.monotonic()

    def _warn_once(self, error: InputError) -> None:
        if not self._has_warned:
            log.warning("Not saved: %s. The run goes on, and will try again.", error)
        self._has_warned = True

    def save(self) -> None:
        if self._content:
            self._claim.write(self._content())
            self._content = None
