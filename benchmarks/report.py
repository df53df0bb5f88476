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
    """Run the sections named on the command line, or all of them."""
    wanted = sys.argv[1:] or list(sections)
    if not set(wanted) <= set(sections):
        sys.exit(f"usage: {Path(sys.argv[0]).name} [{' | '.join(sections)}]...")
    print(machine())
    for name in wanted:
        table = pd.DataFrame(sections[name]()).fillna("")
        print(f"\n## {name}\n\n{sections[name].__doc__}\n\n{markdown_table(table)}", flush=True)
