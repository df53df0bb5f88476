"""`strong` against its hardest rivals: networks trained to beat it."""

import json
from collections.abc import Iterator
from pathlib import Path

import clubs_sim as cs
from benchmarks.commits import CHECKOUT, checked_out, run_in
from benchmarks.play import SEED, TRAINED_TABLES, heading
from benchmarks.report import Row
from clubs_sim.model.options import Rules

# A commit that can train a response, and at which `strong` has known weaknesses.
_WEAKER = "2fca184"

_SCRIPT = """
import json, sys, time, types
import clubs_sim as cs
from clubs_sim.display.page import percent, rows_of
try:
    from clubs_sim.learning import trainer
except ImportError:  # in the tree of the weaker player
    from clubs_sim.training import course as trainer

kind, options, seed = sys.argv[1:]
rules = getattr(cs, kind)(**json.loads(options))
# Five minutes of the processor's time, however busy the machine is.
trainer.USUAL_SECONDS, trainer.time = 300, types.SimpleNamespace(monotonic=time.process_time)
match = cs.train(rules, against="strong", width=128, games=60_000, seed=seed, threads=1)
print(percent(rows_of(match.tables["standings"])[0], "p_win"))
"""


def _share(tree: Path, rules: Rules) -> str:
    """Of a response to that tree's `strong`."""
    return run_in(tree, _SCRIPT, type(rules).__name__, json.dumps(vars(rules)), SEED)


def attacks() -> Iterator[Row]:
    """The share of 60,000 games won by a response four times as wide, after five minutes."""
    for rules in TRAINED_TABLES:
        yield heading(rules) | {"response": _share(CHECKOUT, rules)}


def teeth() -> Iterator[Row]:
    """The same attack on a weaker player, to show that it finds a weakness where there is one."""
    with checked_out(_WEAKER) as tree:
        for rules in (cs.DirtyClubs(), cs.load_rules("euchre-deck"), cs.Clubs()):
            yield heading(rules) | {"response": _share(tree, rules)}
