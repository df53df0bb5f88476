"""Whole processes: starting up, memory, and other builds of the same code."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.commits import CHECKOUT
from benchmarks.report import Row

_PROBE = """
import hashlib, json, clubs_sim as cs
from benchmarks.rates import FOUR_PLAYERS, rate
runs = [cs.simulate(r, 10_007, seed=1, strategies="strong").to_dict() for r in FOUR_PLAYERS]
print(hashlib.sha256(json.dumps(runs).encode()).hexdigest()[:8])
print(*(rate(rules, s)[0] for rules in FOUR_PLAYERS for s in ("basic", "strong")))
"""
# A child's peak memory starts at its parent's, so a small process has to start it.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], capture_output=True).returncode
print(status, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
BUILDS = {
    "this machine": {},
    "AVX2 only": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""},
    "not vectorized": {"NUMBA_LOOP_VECTORIZE": "0"},
}


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def command(arguments: str, tree: Path = CHECKOUT, **environment: str) -> Usage:
    """Run `clubs-sim` as it is in `tree`."""
    program = sys.executable, "-m", "clubs_sim", *shlex.split(arguments)
    status, seconds, peak = subprocess.check_output(
        [sys.executable, "-c", _LAUNCHER, *program], cwd=tree, env=os.environ | environment
    ).split()
    if int(status) != 2 * ("nonsense" in arguments):
        raise RuntimeError(f"clubs-sim {arguments} ended with status {int(status)}")
    return Usage(float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10))


def _row(arguments: str, usage: Usage, note: str = "") -> Row:
    return {
        "command": f"clubs-sim {arguments}{note}",
        "seconds": f"{usage.seconds:.2f}",
        "peak MB": f"{usage.megabytes:.0f}",
    }


def starts() -> Iterator[Row]:
    """Whole commands on all cores. A cold start has an empty compile cache."""
    for arguments in ("--help", "--hands nonsense"):
        yield _row(arguments, min(command(arguments) for _ in range(5)))
    for strategy in ("basic", "strong"):
        with tempfile.TemporaryDirectory() as cache:
            small, large = (f"--hands {hands} --strategy {strategy}" for hands in ("1", "1e7"))
            yield _row(small, command(small, NUMBA_CACHE_DIR=cache), ", cold")
            yield _row(small, command(small, NUMBA_CACHE_DIR=cache))
            yield _row(large, command(large, NUMBA_CACHE_DIR=cache))


def memory() -> Iterator[Row]:
    """Memory does not grow with the number of hands."""
    command("--game dirty-clubs --strategy basic --hands 1")
    for hands in ("1e7", "1e8", "1e9"):
        arguments = f"--game dirty-clubs --strategy basic --hands {hands}"
        yield {"hands of Dirty Clubs": hands, "peak MB": f"{command(arguments).megabytes:.0f}"}


def builds() -> Iterator[Row]:
    """Millions of four-player hands a second on one core. Equal hashes are equal results."""
    for name, environment in BUILDS.items():
        output = subprocess.check_output(
            [sys.executable, "-c", _PROBE], env=os.environ | environment, text=True
        )
        digest, *speeds = output.split()
        columns = ["Dirty Clubs, basic", "Dirty Clubs, strong", "Clubs, basic", "Clubs, strong"]
        yield {"build": name, "hash": digest} | {
            c: f"{float(s):.2f}" for c, s in zip(columns, speeds, strict=True)
        }
