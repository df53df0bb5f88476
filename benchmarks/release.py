"""The checkout's time as a multiple of the release's, turn by turn so that both meet one noise."""

import json
from collections.abc import Iterator

import numpy as np

import clubs_sim as cs
from benchmarks.commits import CHECKOUT, RELEASE, checked_out, run_in
from benchmarks.play import heading
from benchmarks.rates import TABLES
from benchmarks.report import Row

_TURNS = 4
_SCRIPT = """
import json, sys, time
import clubs_sim as cs

for kind, options in json.loads(sys.argv[1]):
    rules, hands = getattr(cs, kind)(**options), 30_000 if kind == "Clubs" else 150_000
    cs.simulate(rules, 1, threads=1)
    start = time.process_time()
    cs.simulate(rules, hands, seed=1, threads=1)
    print(time.process_time() - start)
"""


def hands() -> Iterator[Row]:
    """Hands with `strong` in every seat, on one core: the median of four turns."""
    tables = [*TABLES, cs.load_rules("euchre-deck")]
    # Only what differs from the usual, for the release does not know every option.
    asked = [
        (type(rules).__name__, dict(vars(rules).items() - vars(cs.load_rules(rules.game)).items()))
        for rules in tables
    ]
    with checked_out(RELEASE) as release:
        turns = [
            [run_in(tree, _SCRIPT, json.dumps(asked)).split() for tree in (CHECKOUT, release)]
            for _ in range(_TURNS)
        ]
    seconds = np.array(turns, float)
    for rules, ratio in zip(tables, np.median(seconds[:, 0] / seconds[:, 1], axis=0), strict=True):
        yield {"table": heading(rules)["table"], "times the release's time": f"{ratio:.1f}"}
