"""Error messages that point at the user's own code."""

import linecache
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

from clubs_sim.core.errors import StrategyError
from clubs_sim.core.reach import is_ours, reached

_TERMINAL_STYLE = re.compile(r"\x1b\[[0-9;]*m")
_PLACE = re.compile(r'File "(.+?)", line (\d+)|at (\S+) \((\d+)\)')
_CAUSES = {
    r"Unknown attribute '(\w+)' of type \w+\.View": "the view has no field {}",
    r"name '(\w+)' is not defined": "the name {} is not defined",
    r"Untyped global name '(\w+)'": "{} is of a type that compiled code cannot use",
    r"(it must return a whole number.*|a view is read-only.*)": "{}",
    r"(too many positional arguments|missing a required argument.*)": "a call has {}",
    r"((?:Cannot unify|Can't unify|Unknown attribute|Use of unsupported|Invalid use).*)": "{}",
    r"(?s).*>>> ([^\n]*)": "compiled code has no {}",
}


def place(filename: str, line: int) -> str:
    source = linecache.getline(filename, line).strip()
    return f"{filename}, line {line}" + (f" (`{source}`)" if source else "")


def definition(function: Callable[..., Any]) -> str:
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


@contextmanager
def compile_failure(strategy: str, function: FunctionType) -> Iterator[None]:
    """Boil numba's pages of report down to the cause and the user's line."""
    try:
        yield
    except Exception as error:
        if is_ours(function):
            raise
        report = _TERMINAL_STYLE.sub("", str(error))
        causes = (t.format(m[1]) for p, t in _CAUSES.items() if (m := re.search(p, report)))
        lines = (line.strip() for line in report.splitlines() if not line.startswith("Failed in"))
        cause = next(causes, next(filter(None, lines), type(error).__name__))
        files = {f.__code__.co_filename for f in reached(function) if not is_ours(f)}
        mentioned = ((m[1] or m[3], int(m[2] or m[4])) for m in _PLACE.finditer(report))
        places = (
            place(file, line)
            for name, line in mentioned
            for file in files
            if file.endswith(name.lstrip("./"))
        )
        raise StrategyError(
            f"strategy {strategy}: {function.__name__} does not compile: {cause}; "
            f"see {next(places, definition(function))}"
        ) from error


def raised_at(error: BaseException) -> str:
    """An exception, and the last line of the user's code that it passed through."""
    frames = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith(("clubs_sim.", "numpy", "importlib"))
    ]
    where = f" at {place(*frames[-1])}" if frames else ""
    return f"{type(error).__name__} ({error}){where}"
