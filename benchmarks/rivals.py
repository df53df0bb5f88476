"""`strong` against its hardest rivals: networks trained to beat it, and its first edition."""

import json
from collections.abc import Iterator
from pathlib import Path

import clubs_sim as cs
from benchmarks.commits import CHECKOUT, checked_out, run_in
from benchmarks.play import SEED, TRAINED_TABLES, heading, seated
from benchmarks.report import Row
from clubs_sim.games import game_of
from clubs_sim.model.options import Rules

# The last commit at which `strong` is the first edition. It can also play today's weights.
_BOTH_EDITIONS = "2fca184"

_SCRIPT = """
import json, sys, time, types
import clubs_sim as cs
from clubs_sim.display.page import percent, rows_of
try:
    from clubs_sim.learning import trainer
except ImportError:  # in the tree that has both editions
    from clubs_sim.training import course as trainer

kind, options, seed, *seats = sys.argv[1:]
rules = getattr(cs, kind)(**json.loads(options))
if seats:
    match = cs.match(rules, seats, games=30_000, seed=seed)
else:  # five minutes of the processor's time, however busy the machine is
    trainer.USUAL_SECONDS = 300
    trainer.time = types.SimpleNamespace(monotonic=time.process_time)
    match = cs.train(rules, against="strong", width=128, games=60_000, seed=seed, threads=1)
print(percent(rows_of(match.tables["standings"])[0], "p_win"))
"""


def _share(tree: Path, rules: Rules, *seats: str) -> str:
    """Of the first of `seats`; without them, of a response to that tree's `strong`."""
    return run_in(tree, _SCRIPT, type(rules).__name__, json.dumps(vars(rules)), SEED, *seats)


def attacks() -> Iterator[Row]:
    """The share of 60,000 games won by a response four times as wide, after five minutes."""
    for rules in TRAINED_TABLES:
        yield heading(rules) | {"response": _share(CHECKOUT, rules)}


def teeth() -> Iterator[Row]:
    """The same attack on the first edition, to show that it finds a weakness where there is one."""
    with checked_out(_BOTH_EDITIONS) as tree:
        for rules in (cs.DirtyClubs(), cs.load_rules("euchre-deck"), cs.Clubs()):
            yield heading(rules) | {"response": _share(tree, rules)}


def first_edition() -> Iterator[Row]:
    """The share of 30,000 games that one `strong` wins among those of the first edition."""
    with checked_out(_BOTH_EDITIONS) as tree:
        for rules in TRAINED_TABLES:
            seats = seated(rules, str(game_of(rules).learning.shipped(rules)), "strong")
            yield heading(rules) | {"among the first edition": _share(tree, rules, *seats)}
