"""Finding out before the work starts that its result can be kept, and keeping other runs off."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from clubs_sim.inputs.errors import InputError, argument
from clubs_sim.inputs.files import draft_of, drafts_of, explained, hidden_beside, is_stream


@contextmanager
def claimed(path: Path, overwrite: bool) -> Iterator[None]:
    """Within this, no other run can claim `path`."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if is_stream(path):
        yield
        return
    target = path.resolve()
    with explained("write", path):
        trial = draft_of(target)
        trial.touch()
        trial.unlink(missing_ok=True)
    with _locked(path, hidden_beside(target, "lock")):
        if path.exists() and not overwrite:
            raise InputError(
                f"{path} exists; choose another name, or overwrite it with "
                f"{argument('overwrite', True)}"
            )
        with suppress(OSError):
            for draft in drafts_of(target):  # of a run that was killed
                draft.unlink()
        yield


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
