"""`load` and `merge`: saved results."""

import os
from collections.abc import Sequence
from functools import reduce
from typing import Any

from clubs_sim import registry
from clubs_sim.games import rules_class
from clubs_sim.inputs.errors import InputError, quoted, require
from clubs_sim.inputs.files import PathLike, parse_path
from clubs_sim.storage.file import damage_reported, read_saved
from clubs_sim.storage.result import Result
from clubs_sim.storage.tallied import Tallied, merged


def load_all(path: PathLike) -> list[Result]:
    results = []
    for entry in read_saved(path):
        with damage_reported(path):
            kind = entry["kind"]
            require(kind in registry.RESULTS, f"there is no kind of result called {quoted(kind)}")
        results.append(registry.imported(registry.RESULTS[kind])._opened(entry, path))
    return results


def load(path: PathLike, game: str | None = None) -> Any:
    """Open a result that was saved as a .json file.

    Parameters
    ----------
    path : str or path
        The file, from `Result.save` or from `out`.
    game : {"dirty-clubs", "clubs", "buck-euchre"}, optional
        Which result to take from a file that holds both games, as the command line can write.

    Returns
    -------
    Result or list of Result
        A result of the kind that was saved, such as a `Run`. A file with both games gives a list,
        unless `game` picks one.

    Examples
    --------
    >>> run = cs.simulate(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
    >>> run.save("run.json")
    >>> cs.load("run.json").hands
    1000
    """
    results = load_all(parse_path(path, "path"))
    if game is not None:
        results = [result for result in results if isinstance(result.rules, rules_class(game))]
        if not results:
            raise InputError(f"{path} has no result for {game}")
    return results[0] if len(results) == 1 else results


def merge(*runs: Tallied | PathLike | Sequence[Tallied | PathLike]) -> Any:
    """Add up simulations, or matches, that played different deals.

    The parts must have the same rules, strategies and seed, and no deal in common: give each its
    own `first_hand`. The sum is exactly what one long run would have given.

    Parameters
    ----------
    *runs : Run, Match, str or path
        The results or their .json files, one by one or in a list.

    Returns
    -------
    Run, Match or list
        The sum. Files that hold both games give a list, with a sum for each.

    Examples
    --------
    >>> run = cs.simulate(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
    >>> more = cs.simulate(cs.DirtyClubs(), 500, first_hand=1000, seed=1, strategies="basic")
    >>> cs.merge(run, more).hands
    1500
    """
    listed = runs[0] if len(runs) == 1 and isinstance(runs[0], list | tuple) else runs
    parts = [_as_list(run) for run in listed]
    if not any(parts):
        raise InputError("merge needs at least one run")
    if len({len(part) for part in parts}) > 1:
        raise InputError("cannot merge: some files hold one game, and some both")
    totals = [reduce(merged, same_game) for same_game in zip(*parts, strict=True)]
    return totals[0] if len(totals) == 1 else totals


def _as_list(run: object) -> list[Tallied]:
    if isinstance(run, str | os.PathLike):
        run = load_all(parse_path(run, "runs"))
    return [_mergeable(result) for result in (run if isinstance(run, list) else [run])]


def _mergeable(result: object) -> Tallied:
    if not isinstance(result, Tallied):
        what = f"a result of kind {result._kind}" if isinstance(result, Result) else quoted(result)
        raise InputError(f"only simulations and matches can be merged, not {what}")
    return result
