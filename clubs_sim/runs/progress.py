"""How far a long job has come: told to the caller's function, or shown on standard error."""

import inspect
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from clubs_sim.inputs.errors import InputError, quoted

Progress = Callable[[int, int], None]  # (done, total)
ProgressLike = Progress | bool | None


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


class _Notes(logging.Handler):
    """Prints warnings. Lesser records name what is being compiled, and label the bar."""

    def __init__(self, describe: Callable[[str], None]) -> None:
        super().__init__()
        self._describe, self._told = describe, False

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            print(record.getMessage(), file=sys.stderr)
            return
        if not self._told:
            print("Compiling for this machine. That takes a while, once.", file=sys.stderr)
        self._told = True
        self._describe(record.getMessage())


@contextmanager
def progress_shown(doing: str) -> Iterator[Progress]:
    """A bar on a terminal or in a notebook, and anywhere a note when code has to be compiled."""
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
    notes = _Notes(lambda text: bar.update(task, description=text))
    with ExitStack() as undo:
        undo.callback(log.setLevel, log.level)
        undo.callback(setattr, log, "propagate", log.propagate)
        undo.callback(log.removeHandler, notes)
        log.addHandler(notes)
        log.setLevel(logging.INFO)
        log.propagate = False
        if not bar.disable:
            undo.enter_context(bar)
        yield lambda done, total: bar.update(task, description=doing, completed=done, total=total)
