"""The checkout's time as a share of a commit's, turn by turn so that both meet the same noise."""

import json
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import clubs_sim as cs
from benchmarks.commits import CHECKOUT, RELEASE, checked_out, run_in
from benchmarks.play import heading
from benchmarks.processes import BUILDS, command
from benchmarks.rates import FOUR_PLAYERS, TABLES
from benchmarks.report import Row
from clubs_sim.model.options import Rules
from clubs_sim.stats.intervals import Doubles

_TURNS = 3
_SCRIPT = """
import json, sys, time
import clubs_sim as cs

for kind, options in json.loads(sys.argv[1]):
    rules, hands = getattr(cs, kind)(**options), 30_000 if kind == "Clubs" else 200_000
    for strategy, times in (("basic", 5), ("strong", 1)):
        cs.simulate(rules, 20_000, strategies=strategy, threads=1)
        start = time.process_time()
        cs.simulate(rules, times * hands, seed=1, strategies=strategy, threads=1)
        print(time.process_time() - start)
"""
_MAIN = "--hands 1e7"
_ADVISE = 'advise --game dirty-clubs --hand "JH 9H 8H AS 7C" --seat 3 --moves "bid 1, bid 2"'
_RECORD = "--game dirty-clubs --strategy basic --hands 100k --seed 1 --force --records {file}"
# Each command, whether it starts with an empty compile cache, and its turns.
_COMMANDS = [
    (_ADVISE, True, _TURNS),
    ("--hands 1000", True, _TURNS),  # which leaves its cache to the rest
    (_ADVISE, False, _TURNS),
    (_RECORD, False, 1),
    ("replay {file}", False, 1),
]


def _shares(tables: list[Rules], other: Path, **environment: str) -> Doubles:
    """[table, basic and strong]: the median of three turns on one core."""
    # Only what differs from the usual, for an old commit does not know every option.
    asked = [
        (type(rules).__name__, dict(vars(rules).items() - vars(cs.load_rules(rules.game)).items()))
        for rules in tables
    ]
    turns = [
        [
            run_in(tree, _SCRIPT, json.dumps(asked), **environment).split()
            for tree in (CHECKOUT, other)
        ]
        for _ in range(_TURNS)
    ]
    seconds = np.array(turns, float)
    return np.asarray(np.median(seconds[:, 0] / seconds[:, 1], axis=0).reshape(-1, 2))


def hands(commit: str = RELEASE) -> Iterator[Row]:
    """Time for a hand on one core, as a share of the commit's."""
    tables = [*TABLES, cs.load_rules("euchre-deck")]
    with checked_out(commit) as other:
        shares = _shares(tables, other)
    for rules, (basic, strong) in zip(tables, shares, strict=True):
        yield {"table": heading(rules)["table"], "basic": f"{basic:.2f}", "strong": f"{strong:.2f}"}


def builds(commit: str = RELEASE) -> Iterator[Row]:
    """The same with four players, and the main job on all cores, with and without AVX-512."""
    with checked_out(commit) as other:
        for build in ("this machine", "AVX2 only"):
            row: Row = {"build": build}
            shares = _shares(FOUR_PLAYERS, other, **BUILDS[build])
            for rules, (basic, strong) in zip(FOUR_PLAYERS, shares, strict=True):
                row[rules.title] = f"basic {basic:.2f}, strong {strong:.2f}"
            ours, theirs = (command(_MAIN, tree, **BUILDS[build]) for tree in (CHECKOUT, other))
            yield row | {
                _MAIN: f"{ours.seconds:.1f} s, {ours.seconds / theirs.seconds:.2f}",
                "peak MB": f"{ours.megabytes:.0f}, against {theirs.megabytes:.0f}",
            }


def commands(commit: str = RELEASE) -> Iterator[Row]:
    """Whole commands on all cores: the medians of their turns. Cold is with an empty cache."""
    with checked_out(commit) as other, tempfile.TemporaryDirectory() as folder:
        file, caches = shlex.quote(f"{folder}/hands.jsonl"), dict[Path, str]()
        for arguments, cold, count in _COMMANDS:
            turns = []
            for tree in (CHECKOUT, other) * count:
                if cold:
                    caches[tree] = tempfile.mkdtemp(dir=folder)
                usage = command(arguments.format(file=file), tree, NUMBA_CACHE_DIR=caches[tree])
                turns.append(usage.seconds)
            ours, theirs = np.reshape(turns, (-1, 2)).T
            yield {
                "command": arguments.format(file="FILE") + (", cold" if cold else ""),
                "seconds": f"{np.median(ours):.1f}",
                f"at {commit}": f"{np.median(theirs):.1f}",
                "share": f"{np.median(ours / theirs):.2f}",
            }
