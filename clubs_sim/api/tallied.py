"""Results that are tallies over a range of deals, and so can be saved, resumed and merged."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any, BinaryIO, Self, TypeVar

from clubs_sim.api.results import Result
from clubs_sim.api.saved_file import write_saved
from clubs_sim.core.errors import InputError, Interrupted
from clubs_sim.core.files import PathLike, check_writable
from clubs_sim.core.options import Rules
from clubs_sim.core.tallies import Tallies
from clubs_sim.runs.chunks import Work, Workers
from clubs_sim.runs.simulation import Chunk

Progress = Callable[[int, int], None]  # (done, total)
Span = tuple[int, int]  # the first deal, and the one after the last

_SAVE_SECONDS = 3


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

    def _notes(self) -> list[str]:
        if self.partial:
            share = self._done / sum(stop - first for first, stop in self._asked)
            return [f"PARTIAL: this run was stopped after {share:.1%} of its deals."]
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


class Keeper:
    """The file of a run, or of two games' runs, which is saved again as they go."""

    def __init__(self, path: PathLike, resume: bool, overwrite: bool) -> None:
        self.path, self._overwrite, self._resume = path, overwrite, resume
        self.results: list[Tallied] = []
        check_writable(path, overwrite=True)

    def adopt(self, planned: list[Kind], saved: Sequence[Result] | None) -> list[Kind]:
        """The runs to go on with. A file that is not theirs is left alone."""
        if saved is None or (self._overwrite and not self._resume):
            self.results = list(planned)
            return planned
        if [(r._kind, r.rules and r.rules.game) for r in saved] != [
            (r._kind, r.rules.game) for r in planned
        ]:
            raise self.refusal("it holds other games, or another kind of result")
        resumed = []
        for new, old in zip(planned, saved, strict=True):
            assert isinstance(old, Tallied)
            [(first, stop)] = new._asked
            if cause := difference(old, new):
                raise self.refusal(f"they differ in {cause}")
            if len(old._covered) > 1 or any(a != first or b > stop for a, b in old._covered):
                raise self.refusal(
                    f"it covers deals {old._covered}, not the start of {first} to {stop}"
                )
            resumed.append(replace(new, _covered=old._covered, _tallies=old._tallies))
        self.results = list(resumed)
        return resumed

    def refusal(self, cause: str) -> InputError:
        return InputError(
            f"{self.path} is not this run's: {cause}; choose another name, or overwrite it with --force"
        )

    def save(self, number: int, result: Tallied) -> None:
        self.results[number] = result
        write_saved(self.path, [each._saved() for each in self.results])


def carry_on(
    result: Kind,
    work: Work[Chunk],
    workers: Workers,
    progress: Progress | None,
    save: Callable[[Tallied], None] | None = None,
    records: BinaryIO | None = None,
) -> Kind:
    """Play the deals that `result` still lacks."""
    [(first, stop)], saved_at = result._asked, time.monotonic()
    chunks: Iterator[tuple[int, Chunk]] = workers.chunks(
        work, first + result._done, stop - first - result._done
    )
    state = result, 0  # with the length of its records, changed in one step
    try:
        with closing(chunks):  # type: ignore[type-var]
            for size, chunk in chunks:
                start, written = (
                    first + state[0]._done,
                    records.write(chunk.records) if records else 0,
                )
                state = state[0]._with((start, start + size), chunk.tallies), state[1] + written
                if progress:
                    progress(state[0]._done, stop - first)
                if save and time.monotonic() - saved_at > _SAVE_SECONDS:
                    save(state[0])
                    saved_at = time.monotonic()
    except KeyboardInterrupt:
        if records and records.seekable():
            records.truncate(state[1])
        raise Interrupted(state[0] if state[0]._done else None) from None
    finally:
        if save and state[0]._done:
            save(state[0])
    return state[0]
