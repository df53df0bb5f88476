"""Running a benchmark's sections, and printing each as a Markdown table."""

import platform
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numba
import pandas as pd
from llvmlite.binding import get_host_cpu_name

from clubs_sim.display.text import markdown_table
from clubs_sim.engine.cores import usable_cores

Row = dict[str, Any]
Section = Callable[[], Iterable[Row]]


def machine() -> str:
    return (
        f"{platform.machine()} ({get_host_cpu_name()}), {usable_cores()} cores, "
        f"Python {platform.python_version()}, numba {numba.__version__}"
    )


def main(sections: Mapping[str, Section]) -> None:
    """Run the sections named on the command line, or all. `name=value` gives one an argument."""
    wanted = [word.split("=", 1) for word in sys.argv[1:] or sections]
    if not {name for name, *_ in wanted} <= set(sections):
        sys.exit(f"usage: {Path(sys.argv[0]).name} [{' | '.join(sections)}]...")
    print(machine())
    for name, *arguments in wanted:
        table = pd.DataFrame(sections[name](*arguments)).fillna("")
        print(f"\n## {name}\n\n{sections[name].__doc__}\n\n{markdown_table(table)}", flush=True)
