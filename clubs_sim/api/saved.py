"""`load` and `merge`: saved results."""

import os
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import Any

from clubs_sim.api.advice import Advice
from clubs_sim.api.bids import BidTable
from clubs_sim.api.matches import Match
from clubs_sim.api.replay import Replay
from clubs_sim.api.simulation import Run
from clubs_sim.api.solving import Solution
from clubs_sim.games import rules_class
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.inputs.files import PathLike
from clubs_sim.results.result import Result
from clubs_sim.results.saved_file import damage_reported, read_saved
from clubs_sim.results.tallied_result import Tallied, difference, joined, spans_text
from clubs_sim.stats.tallies import Tallies

_KINDS: dict[str, type[Result]] = {
    k._kind: k for k in (Run, Match, Advice, BidTable, Replay, Solution)
}


def load_all(path: PathLike) -> list[Result]:
    entries = read_saved(path)
    with damage_reported(path):
        results = [_KINDS[entry["kind"]]._from_saved(entry) for entry in entries]
        for result in results:
            result._page()  # a damaged file fails now, not when it is used
    return results


def load(path: PathLike, game: str | None = None) -> Any:
    """Open a saved result. A file with both games gives a list, unless `game` picks one."""
    results = load_all(path)
    if game is not None:
        results = [result for result in results if isinstance(result.rules, rules_class(game))]
        if not results:
            raise InputError(f"{path} has no result for {game}")
    return results[0] if len(results) == 1 else results


def merge(*runs: Any) -> Any:
    """Add up simulations or matches of other deals: results, their files, or a list of either."""
    listed = runs[0] if len(runs) == 1 and isinstance(runs[0], list | tuple) else runs
    parts = [_as_list(run) for run in listed]
    if not parts:
        raise InputError("merge needs at least one run")
    if len({len(part) for part in parts}) > 1:
        raise InputError("cannot merge: some files hold one game, and some both")
    merged = [reduce(_added, same_game) for same_game in zip(*parts, strict=True)]
    return merged[0] if len(merged) == 1 else merged


def _as_list(run: Any) -> list[Tallied]:
    if isinstance(run, str | os.PathLike):
        run = load_all(run)
    results = run if isinstance(run, list) else [run]
    for result in results:
        if not isinstance(result, Tallied):
            what = f"a result of kind {result._kind}" if isinstance(result, Result) else quoted(run)
            raise InputError(f"only simulations and matches can be merged, not {what}")
    return results


def _added(total: Tallied, result: Tallied) -> Tallied:
    if cause := difference(total, result):
        hint = "; use one seed, and --first-hand for other deals" * cause.startswith("seed")
        raise InputError(f"cannot merge runs that differ in {cause}{hint}")
    for ours, theirs in product(total._covered, result._covered):
        first, stop = max(ours[0], theirs[0]), min(ours[1], theirs[1])
        if first < stop:
            raise InputError(
                f"cannot merge overlapping runs: both cover {spans_text([(first, stop)])}; "
                "give each its own --first-hand"
            )
    return replace(
        total,
        _asked=joined(total._asked + result._asked),
        _covered=joined(total._covered + result._covered),
        _tallies=Tallies().add(total._tallies).add(result._tallies),
    )
