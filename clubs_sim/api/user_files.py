"""Running a user's strategy file, afresh each time so that an edit always takes effect."""

import linecache
import sys
from pathlib import Path
from typing import Any

from clubs_sim.core.blame import place, raised_at
from clubs_sim.core.errors import InputError, StrategyError
from clubs_sim.core.files import read_text

MAX_STRATEGY_BYTES = 10_000_000


def load_from_file(file: str) -> dict[str, Any]:
    """The file's globals. It may import modules that lie beside it."""
    source, folder = read_text(file, MAX_STRATEGY_BYTES), Path(file).resolve().parent
    scope: dict[str, Any] = {"__name__": "clubs_strategy", "__file__": file}
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    linecache.checkcache()
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # cached bytecode misses an edit made within a second
    try:
        exec(compile(source, file, "exec"), scope)
    except SyntaxError as error:
        raise StrategyError(
            f"{place(error.filename or file, error.lineno or 1)}: {error.msg}"
        ) from error
    except InputError as error:
        raise StrategyError(f"{file}: {error}") from error
    except Exception as error:
        raise StrategyError(f"{file} raised {raised_at(error)}") from error
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_bytecode
        for name in set(sys.modules) - before:  # its own helpers are read afresh too
            if Path(getattr(sys.modules[name], "__file__", None) or "/").parent == folder:
                del sys.modules[name]
    return scope
