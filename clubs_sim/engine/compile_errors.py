"""Telling a user, in Python's terms, why a strategy's function does not compile."""

import dis
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType

from clubs_sim.engine.compiler.code_scan import is_ours, reached, unseeded_draws
from clubs_sim.engine.user_errors import definition, place
from clubs_sim.inputs.errors import InputError, StrategyError

_TERMINAL_STYLE = re.compile(r"\x1b\[[0-9;]*m")
_PLACE = re.compile(r'File "(.+?)", line (\d+)|(?:at|from) (\S+) \((\d+)\)')
_UNDEFINED = r"name '(\w+)' is not defined"
_TYPE_NAMES = {  # numba's names, and Python's
    r"<(?:builtins|numpy)\.[\w.|]+>": "",
    r"Literal\[(\w+)\]\([^()]*\)": r"\1",
    r"OptionalType\(\w+\)|\bnone\b": "None",
    r"\w+\.BySeat\[\w+\.View\.(\w+)\]": r"view.\1",
    r"\blayout_\w+\.View": "view",
    r"type\(CPUDispatcher\(.*?\)\)|Function\(<intrinsic \S+>\)": "function",
    r"type Module\(<module '(\w+)'>\)": r"\1",
    r"\bunicode_type\b": "str",
    r"\b(?:u?(int)|(float))\d+\b": r"\1\2",
    r"\.? Raised from .*": "",
}
_CAUSES = {
    r"Unknown attribute '(\w+)' of type \w+\.View": "the view has no field {}",
    r"Variable '(\w+)' is not defined": "{} may be read before it has a value",
    _UNDEFINED: "the name {} is not defined",
    r">>> setitem\(\w+\.BySeat\[\w+\.View\.(\w+)": "a view is read-only, so view.{} cannot be set",
    r">>> setitem\(.*(readonly) array": "params and global arrays are read-only",
    r"unsupported opcode \((IMPORT_NAME)": "it imports; move the import to the top of the file",
    r"Untyped global name '(\w+)'": (
        "compiled code cannot read {}; keep it in numbers, tuples or a numpy array"
    ),
    r"(reflected) (?:list|set)": "a global list or set cannot be read; make it a tuple",
    r"(yield) in a closure": "it has a generator; put [ ] around it to make a list",
    r"(~bool)": "~ does not negate a truth value; write `not` instead",
    r"refused: (.*)": "{}",
    r"(it must return a whole number.*|a view is read-only.*)": "{}",
    r"(too many positional arguments|missing a required argument.*)": "a call is wrong: {}",
    r"((?:Cannot unify|Can't unify|Unknown attribute|Use of unsupported|Invalid use).*)": "{}",
    r"(?s).*>>> (?!attempt)([^\n]*)": "compiled code has no {}",
    r"(?s).*Error: (?:Failed in [^\n]*\n)?([^\n]+)": "{}",
}

_warned: dict[str | tuple[str, type[Warning], int], int] = {}  # so that each line warns only once


@contextmanager
def compile_failure(strategy: str, function: FunctionType) -> Iterator[None]:
    """Boil numba's pages of report down to the cause and the user's line."""
    try:
        yield
    except Exception as error:
        if is_ours(function) or isinstance(error, InputError):
            raise
        report = _TERMINAL_STYLE.sub("", str(error))
        causes = (t.format(m[1]) for p, t in _CAUSES.items() if (m := re.search(p, report)))
        lines = (line.strip() for line in report.splitlines() if not line.startswith("Failed in"))
        cause = next(causes, next(filter(None, lines), type(error).__name__))
        if f"refused: {cause}" not in report:
            for pattern, plain in _TYPE_NAMES.items():
                cause = re.sub(pattern, plain, cause)
        users = [each for each in reached(function) if not is_ours(each)]
        files = {each.__code__.co_filename for each in users}
        mentioned = ((m[1] or m[3], int(m[2] or m[4])) for m in _PLACE.finditer(report))
        places: Iterator[str] = (
            place(file, line)
            for name, line in mentioned
            for file in files
            if file.endswith(name.lstrip("./"))
        )
        if undefined := re.search(_UNDEFINED, report):  # numba gives only the function's first line
            places = _uses_of(undefined[1], users)
        raise StrategyError(
            f"strategy {strategy}: {function.__name__} does not compile: {cause}; "
            f"see {next(places, definition(function))}"
        ) from error


def warn_of_unseeded_draws(strategy: str, function: FunctionType) -> None:
    message = (
        f"strategy {strategy} draws random numbers that the seed does not decide, so this run "
        "cannot be repeated; use view.random, as in `view.random % 4`"
    )
    for file, line in unseeded_draws(function):
        warnings.warn_explicit(message, UserWarning, file, line, registry=_warned)


def _uses_of(name: str, functions: list[FunctionType]) -> Iterator[str]:
    for function in functions:
        for step in dis.get_instructions(function):
            if step.argval == name and step.positions and step.positions.lineno:
                yield place(function.__code__.co_filename, step.positions.lineno)
