"""Running a user's strategy file, afresh each time so that an edit always takes effect."""

import importlib
import linecache
import sys
from pathlib import Path
from types import ModuleType

from clubs_sim.engine.user_errors import place, raised_at, users_line
from clubs_sim.inputs.errors import InputError, StrategyError
from clubs_sim.inputs.files import parse_path, read_text

MAX_STRATEGY_BYTES = 10_000_000


def load_from_file(file: str) -> dict[str, object]:
    """The file's globals. It may import modules and packages that lie beside it."""
    file = str(parse_path(file))
    source, folder = read_text(file, MAX_STRATEGY_BYTES), Path(file).resolve().parent
    module = ModuleType("clubs_strategy")
    module.__file__ = file
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    linecache.checkcache()
    importlib.invalidate_caches()
    sys.path.insert(0, str(folder))
    sys.modules[module.__name__] = module  # dataclasses look their module up there
    sys.dont_write_bytecode = True  # cached bytecode misses an edit made within a second
    try:
        exec(compile(source, file, "exec"), vars(module))
    except SyntaxError as error:
        raise StrategyError(
            f"{place(error.filename or file, error.lineno or 1)}: {error.msg}"
        ) from error
    except InputError as error:
        raise StrategyError(f"{users_line(error) or file}: {error}") from error
    except (Exception, SystemExit) as error:
        raise StrategyError(f"{file} raised {raised_at(error)}") from error
    finally:
        helpers = [name for name in set(sys.modules) - before if _lies_in(folder, name)]
        for name in (module.__name__, *helpers):  # so that they are read afresh too
            sys.modules.pop(name, None)
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_bytecode
    return vars(module)


def _lies_in(folder: Path, name: str) -> bool:
    """Whether a module was found through `folder`, and not in a virtual environment below it."""
    top = name.partition(".")[0]
    module = sys.modules.get(top)
    places = [getattr(module, "__file__", None), *getattr(module, "__path__", ())]
    return top != "clubs_sim" and any(Path(each).parent == folder for each in places if each)
