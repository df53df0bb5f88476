"""Error messages that point at the user's own code."""

import linecache
import traceback
from collections.abc import Callable

from clubs_sim.engine.compiler.code_scan import INSTALLED

_LIBRARY_PLACES = ("<frozen ", *INSTALLED)


def place(filename: str, line: int) -> str:
    source = linecache.getline(filename, line).strip()
    return f"{filename}, line {line}" + (f" (`{source}`)" if source else "")


def definition(function: Callable[..., object]) -> str:
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


def users_line(error: BaseException) -> str:
    """The last line of the user's code that an exception passed through, if there is one."""
    frames = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not _is_library(frame.f_globals.get("__name__", ""), frame.f_code.co_filename)
    ]
    return place(*frames[-1]) if frames else ""


def _is_library(module: str, filename: str) -> bool:
    return module.startswith(("clubs_sim.", "numpy")) or filename.startswith(_LIBRARY_PLACES)


def raised_at(error: BaseException) -> str:
    """An exception on one line, and where in the user's code it came from."""
    where = f" at {line}" if (line := users_line(error)) else ""
    return f"{type(error).__name__} ({' '.join(str(error).split())}){where}"
