"""While a command works: its progress and notes, on standard error."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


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
