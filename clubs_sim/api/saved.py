"""`load` and `merge`: saved results."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from clubs_sim.api.advice import Advice
from clubs_sim.api.bids import BidTable
from clubs_sim.api.games import rules_class
from clubs_sim.api.matches import Match
from clubs_sim.api.replay import Replay
from clubs_sim.api.results import Result
from clubs_sim.api.rules import rules_from
from clubs_sim.api.saved_file import read_saved
from clubs_sim.api.simulation import Run
from clubs_sim.api.solving import Solution
from clubs_sim.api.tallied import Tallied, difference, joined
from clubs_sim.core.errors import InputError
from clubs_sim.core.files import PathLike
from clubs_sim.core.tallies import Tallies

_KINDS: dict[str, type[Result]] = {
    k._kind: k for k in (Run, Match, Advice, BidTable, Replay, Solution)
}
_DERIVED = ("hands", "games", "partial")


def _result_of(entry: dict[str, Any]) -> Result:
    facts = dict(entry)
    kind = _KINDS[facts.pop("kind")]
    rules = (
        rules_from({**facts.pop("rules"), "game": facts.pop("game")}) if "game" in facts else None
    )
    common: dict[str, Any] = {
        "rules": rules,
        "seed": facts.pop("seed", None),
        "strategies": facts.pop("strategies", []),
    }
    if not issubclass(kind, Tallied):
        tables, columns = facts.pop("tables"), facts.pop("columns", {})
        stored = {name: _table(rows, columns.get(name)) for name, rows in tables.items()}
        return kind(**common, _facts=facts, _stored=stored)
    tallies = Tallies(
        (name, Counter({tuple(map(int, row[:-1])): int(row[-1]) for row in rows}))
        for name, rows in facts.pop("tallies").items()
    )
    asked, covered = ([(int(a), int(b)) for a, b in facts.pop(key)] for key in ("asked", "deals"))
    facts = {key: value for key, value in facts.items() if key not in _DERIVED}
    return kind(**common, _facts=facts, _asked=asked, _covered=covered, _tallies=tallies)


def _table(rows: list[dict[str, Any]], columns: list[str] | None) -> pd.DataFrame:
    """JSON's null is a missing figure in a column of figures, and None in one of text."""
    table = pd.DataFrame(rows, columns=columns, dtype=object)
    figures = [
        n for n, c in table.items() if n != "foul" and not any(isinstance(v, str | list) for v in c)
    ]
    return table.assign(**{str(n): pd.to_numeric(table[n].infer_objects()) for n in figures})


def load_all(path: PathLike) -> list[Result]:
    try:
        results = [_result_of(entry) for entry in read_saved(path)]
        for result in results:
            result._page()  # a damaged file fails now, not when it is used
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise InputError(
            f"{path} is damaged ({type(error).__name__}: {error}); make it again"
        ) from None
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
    parts = [
        _as_list(run)
        for run in (runs[0] if len(runs) == 1 and isinstance(runs[0], list | tuple) else runs)
    ]
    if not parts:
        raise InputError("merge needs at least one run")
    if len({len(part) for part in parts}) > 1:
        raise InputError("cannot merge: some files hold one game, and some both")
    merged = [_merged(same_game) for same_game in zip(*parts, strict=True)]
    return merged[0] if len(merged) == 1 else merged


def _as_list(run: Any) -> list[Result]:
    return (
        [run] if isinstance(run, Result) else list(run) if isinstance(run, list) else load_all(run)
    )


def _merged(results: Iterable[Result]) -> Tallied:
    total: Tallied | None = None
    for result in results:
        if not isinstance(result, Tallied):
            raise InputError(f"only simulations and matches can be merged, not a {result._kind}")
        if total is None:
            total = result
            continue
        if cause := difference(total, result):
            hint = "; use one seed, and --first-hand for other deals" * cause.startswith("seed")
            raise InputError(f"cannot merge runs that differ in {cause}{hint}")
        for a, b in total._covered:
            for c, d in result._covered:
                if max(a, c) < min(b, d):
                    raise InputError(
                        f"cannot merge overlapping runs: both cover deals {max(a, c):,} to "
                        f"{min(b, d) - 1:,}; give each its own --first-hand"
                    )
        total = replace(
            total,
            _asked=joined(total._asked + result._asked),
            _covered=joined(total._covered + result._covered),
            _tallies=Tallies().add(total._tallies).add(result._tallies),
        )
    assert total is not None
    return total
