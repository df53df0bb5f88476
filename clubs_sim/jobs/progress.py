"""How far a long job has come: told to the caller's function, or shown on standard error."""

import inspect
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.inputs.names import printable

Progress = Callable[[int, int], None]  # (done, total)
ProgressLike = Progress | bool | None

_SECONDS_BETWEEN_LINES = 1.5  # where no bar can be drawn


@contextmanager
def reporting(progress: object, doing: str) -> Iterator[Progress]:
    """The function to call for a user's `progress`: their own, a bar for True, or a silent one."""
    if progress is True:
        with progress_shown(doing) as bar:
            yield bar
    elif progress is None or progress is False:
        yield lambda done, total: None
    elif callable(progress) and _takes_two(progress):
        yield progress
    else:
        raise InputError(
            f"progress must be True, False or a function of (done, total), not {quoted(progress)}"
        )


def _takes_two(function: Callable[..., object]) -> bool:
    try:
        inspect.signature(function).bind(0, 0)
    except TypeError:
        return False
    except ValueError:  # some built-in functions do not say
        pass
    return True


def note(line: str) -> None:
    """Tell the user something beside the result."""
    print(printable(line), file=sys.stderr)


class _Notes(logging.Handler):
    """Prints warnings. Lesser records say how far the compiling has come."""

    def __init__(self, bar: Progress | None) -> None:
        super().__init__()
        self._bar, self._last_line = bar, 0.0

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            note(record.getMessage())
            return
        done, total = vars(record).get("progress", (0, 1))
        if not self._last_line:
            self._say("Compiling for this machine. That takes a while, once.", record.created)
        if self._bar:
            self._bar(done, total)
        elif done and record.created - self._last_line > _SECONDS_BETWEEN_LINES:
            self._say(f"Compiling: {done} of {total} parts are done.", record.created)

    def _say(self, line: str, now: float) -> None:
        note(line)
        self._last_line = now


@contextmanager
def progress_shown(doing: str) -> Iterator[Progress]:
    """A bar on a terminal or in a notebook, and elsewhere lines while code is being compiled."""
    from rich.console import Console
    from rich.progress import Progress as Bar

    # As text in a notebook too, where rich's own way needs ipywidgets.
    in_notebook = Console().is_jupyter
    bar = Bar(
        console=Console(stderr=True, force_jupyter=False, force_terminal=in_notebook or None),
        transient=True,
        disable=not (in_notebook or sys.stderr.isatty()),
        redirect_stdout=False,
    )
    task, log = bar.add_task(doing, total=None), logging.getLogger("clubs_sim")

    def show(description: str, done: int, total: int) -> None:
        bar.update(task, description=description, completed=done, total=total)

    notes = _Notes(None if bar.disable else partial(show, "compiling"))
    with ExitStack() as undo:
        undo.callback(log.setLevel, log.level)
        undo.callback(setattr, log, "propagate", log.propagate)
        undo.callback(log.removeHandler, notes)
        log.addHandler(notes)
        log.setLevel(logging.INFO)
        log.propagate = False
        if not bar.disable:
            undo.enter_context(bar)
        yield partial(show, doing)
