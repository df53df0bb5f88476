"""Writing users' files: the right to one is claimed before the work, and keeps other runs off."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from clubs_sim.inputs.errors import InputError, argument
from clubs_sim.inputs.files import (
    draft_of,
    drafts_of,
    explained,
    hidden_beside,
    is_stream,
    write_atomically,
)
from clubs_sim.inputs.names import printable

_MOST_PENDING_BYTES = 2**20


class Claim:
    """The right to write one file."""

    def __init__(self, path: Path, overwrite: bool) -> None:
        self.path, self.overwrite, self._own = path, overwrite, _stamp(path)

    def require_new(self) -> None:
        if self._own and not self.overwrite:
            raise InputError(
                f"{self.path} exists; choose another name, or overwrite it with "
                f"{argument('overwrite', True)}"
            )

    def destination(self) -> Path:
        """Its path; or if something else has been put there meanwhile, a free one beside it."""
        if not self.overwrite and _stamp(self.path) not in (None, self._own):
            taken, self.path = self.path, free_name(self.path)
            _warn(f"Something else has written {taken} meanwhile, so this is {self.path}.")
        return self.path

    def write(self, content: bytes) -> None:
        path = self.destination()
        with explained("write", path):
            write_atomically(path, content)
        self._own = _stamp(path)


def _warn(line: str) -> None:
    logging.getLogger("clubs_sim").warning(printable(line))


def _stamp(path: Path) -> tuple[int, int] | None:
    """Changes when a file does. None if there is none."""
    with suppress(OSError):
        if path.is_file():
            return path.stat().st_mtime_ns, path.stat().st_size
    return None


def free_name(path: Path, but_not: Path | None = None) -> Path:
    """`game.html`, or if that is taken `game-2.html`, and so on."""
    stem = re.sub(r"-\d{1,2}$", "", path.stem)
    names = chain([path], (path.with_stem(f"{stem}-{number}") for number in count(2)))
    return next(name for name in names if name != but_not and not name.exists())


@contextmanager
def claimed(path: Path, overwrite: bool) -> Iterator[Claim]:
    """Within this, no other run can claim `path`. The caller may go on with a file that exists."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if is_stream(path):
        yield Claim(path, overwrite)
        return
    target = path.resolve()
    with explained("write", path):
        trial = draft_of(target)
        trial.touch()
        trial.unlink(missing_ok=True)
    with _locked(path, hidden_beside(target, "lock")):
        with suppress(OSError):
            for draft in drafts_of(target):  # of a run that was killed
                draft.unlink()
        yield Claim(path, overwrite)


@contextmanager
def _locked(path: Path, lock_file: Path) -> Iterator[None]:
    """The system lifts this lock when its process ends, however that comes about."""
    from filelock import FileLock, Timeout  # slow to import

    lock = FileLock(lock_file, blocking=False)
    with explained("write", path):
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                f"another run is writing {path}; wait for it, or choose another name"
            ) from None
    try:
        yield
    finally:
        # While it is held, or this could delete the next run's. On Windows, release deletes it.
        with suppress(OSError):
            lock_file.unlink()
        lock.release()


class LineFile:
    """A file that grows as the work goes on, and always ends in a whole line.

    A failure to write does not stop the work. Some lines wait for the next try, and `close` tells
    if any are missing.
    """

    def __init__(self, claim: Claim, kept: int | None = None) -> None:
        """`kept` is how many bytes stay of the file that is there, to go on after them."""
        self.claim, self._size = claim, kept or 0
        self._mode = "wb" if kept is None else "r+b"
        self._file: int | None = None
        self._pending, self._has_gap = b"", False
        self._error: InputError | None = None

    def add(self, lines: bytes) -> None:
        self._has_gap |= len(self._pending) > _MOST_PENDING_BYTES
        if not self._has_gap:
            self._pending += lines
            self._try_to_write()

    def close(self) -> None:
        if self._pending:
            self._try_to_write()
        if self._file is not None:
            with suppress(OSError):  # a pipe has nothing to sync
                os.fsync(self._file)
            os.close(self._file)
            self._file = None
        if self._error and (self._pending or self._has_gap):
            raise InputError(f"{self._error}; it holds only the first hands")

    def _try_to_write(self) -> None:
        try:
            with explained("write", self.claim.path):
                self._write()
        except InputError as error:
            if self._error is None:
                _warn(f"Not recorded: {error}. Play goes on.")
            self._error = error

    def _write(self) -> None:
        if self._file is None:
            with self.claim.destination().open(self._mode) as file:
                self._file = os.dup(file.fileno())
            self._cut_back(self._file)
        written = 0
        try:
            while written < len(self._pending):
                written += os.write(self._file, memoryview(self._pending)[written:])
        finally:
            whole = self._pending.rfind(b"\n", 0, written) + 1
            self._size, self._pending = self._size + whole, self._pending[whole:]
            if self._pending:
                self._cut_back(self._file)

    def _cut_back(self, file: int) -> None:
        if not is_stream(self.claim.path):
            os.ftruncate(file, self._size)
            os.lseek(file, self._size, os.SEEK_SET)
