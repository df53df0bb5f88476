"""Results that are tallies over a range of deals, and so can be saved, resumed and merged."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from clubs_sim.model.options import Rules
from clubs_sim.results.result import Result
from clubs_sim.stats.tallies import Tallies

Progress = Callable[[int, int], None]  # (done, total)
Span = tuple[int, int]  # the first deal, and the one after the last


@dataclass(eq=False, repr=False, kw_only=True)
class Tallied(Result):
    rules: Rules
    _asked: list[Span]
    _covered: list[Span] = field(default_factory=list)
    _tallies: Tallies = field(default_factory=Tallies)

    @property
    def partial(self) -> bool:
        """Whether it was stopped before it had played all that was asked."""
        return self._covered != self._asked

    @property
    def _done(self) -> int:
        return sum(stop - first for first, stop in self._covered)

    def _identity(self) -> dict[str, Any]:
        """All that two results must share to be parts of one."""
        heading = Result._heading(self)
        heading.pop("strategy_sources", None)
        return heading

    def _heading(self) -> dict[str, Any]:
        deals = [list(span) for span in self._covered]
        return super()._heading() | {"deals": deals, "partial": self.partial}

    def _saved(self) -> dict[str, Any]:
        asked = [list(span) for span in self._asked]
        return self._heading() | {"asked": asked, "tallies": self._tallies.rows()}

    @classmethod
    def _take_contents(cls, facts: dict[str, Any]) -> dict[str, Any]:
        tallies = Tallies(
            (name, Counter({tuple(map(int, row[:-1])): int(row[-1]) for row in rows}))
            for name, rows in facts.pop("tallies").items()
        )
        asked, covered = ([(int(a), int(b)) for a, b in facts.pop(k)] for k in ("asked", "deals"))
        for derived in ("hands", "games", "partial"):
            facts.pop(derived, None)
        return {"_asked": asked, "_covered": covered, "_tallies": tallies}

    def _notes(self) -> list[str]:
        if self.partial:
            asked = sum(stop - first for first, stop in self._asked)
            return [f"PARTIAL: stopped after {self._done:,} of {asked:,} deals."]
        return []

    def _with(self, span: Span, tallies: Tallies) -> Self:
        """A new result, so that Ctrl-C can never catch one half updated."""
        covered = joined([*self._covered, span])
        return replace(self, _covered=covered, _tallies=Tallies().add(self._tallies).add(tallies))


Kind = TypeVar("Kind", bound=Tallied)


def joined(spans: Sequence[Span]) -> list[Span]:
    result: list[Span] = []
    for first, stop in sorted(spans):
        if result and first <= result[-1][1]:
            result[-1] = result[-1][0], max(stop, result[-1][1])
        elif stop > first:
            result.append((first, stop))
    return result


def spans_text(spans: Sequence[Span]) -> str:
    return "deals " + " and ".join(f"{first:,} to {stop - 1:,}" for first, stop in spans)


def difference(first: Tallied, second: Tallied) -> str | None:
    """The first thing in which two results differ, if they are not parts of one."""
    ours, theirs = first._identity(), second._identity()
    for key in ours | theirs:
        a, b = ours.get(key), theirs.get(key)
        if isinstance(a, dict) and isinstance(b, dict) and a != b:
            key = next(name for name in a | b if a.get(name) != b.get(name))
            a, b = a.get(key), b.get(key)
        if a != b:
            return f"{key.replace('_', ' ')}: {a} and {b}"
    return None
