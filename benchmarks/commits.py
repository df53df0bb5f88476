"""Running a script on the package as it was at some commit, in a process of its own."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
RELEASE = "067d950"


@contextmanager
def checked_out(commit: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit, "clubs_sim"], cwd=CHECKOUT)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        yield Path(folder)


def run_in(tree: Path, script: str, *arguments: object, **environment: str) -> str:
    """What the script prints. It imports the package from `tree`, and numpy keeps to one core."""
    return subprocess.check_output(
        [sys.executable, "-c", script, *map(str, arguments)],
        cwd=tree,
        env=os.environ | {"PYTHONPATH": str(tree), "OPENBLAS_NUM_THREADS": "1"} | environment,
        text=True,
    ).strip()
