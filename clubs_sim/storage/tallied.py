"""Results that are tallies over a range of deals, and so can be saved, resumed and merged."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Annotated, Any, Self, TypeVar

from msgspec import Meta, Struct, convert, structs

from clubs_sim.display.page import Row
from clubs_sim.inputs.errors import InputError, argument, require
from clubs_sim.stats.tallies import Tallies
from clubs_sim.storage.played import OfPlayers, Played
from clubs_sim.storage.shapes import Count

# Entries of a heading in which two parts of one result may differ.
_OF_THE_PART = ("deals", "partial", "hands", "games", "strategy_sources", "strategy_notes")


Span = tuple[Count, Count]  # the first deal, and the one after the last


class OfDeals(OfPlayers, kw_only=True):
    deals: list[Span]  # those that were played


class _Contents(Struct):
    asked: list[Span]
    tallies: dict[str, list[Annotated[list[int], Meta(min_length=2)]]]  # a cell, then its count


@dataclass(eq=False, repr=False)
class Tallied(Played):
    _heading: OfDeals
    _asked: list[Span] = field(kw_only=True)
    _tallies: Tallies = field(kw_only=True, default_factory=Tallies)

    @classmethod
    def _of(cls, heading: Any, entry: Row) -> Self:
        contents = convert(entry, _Contents)
        tallies = Tallies(
            (name, Counter({tuple(row[:-1]): row[-1] for row in rows}))
            for name, rows in contents.tallies.items()
        )
        return cls(heading, _asked=contents.asked, _tallies=tallies)

    @property
    def _covered(self) -> list[Span]:
        return self._heading.deals

    def _derived(self) -> Row:
        played, unit = self._extent()
        return {"partial": self._covered != self._asked, unit: played}

    def _stopped(self) -> str:
        asked = sum(stop - first for first, stop in self._asked)
        return "" if self._covered == self._asked else f"after {self._done:,} of {asked:,} deals"

    @property
    def _done(self) -> int:
        return sum(stop - first for first, stop in self._covered)

    def _extent(self) -> tuple[int, str]:
        """How many were played, and whether they are hands or games."""
        raise NotImplementedError

    def _setting(self) -> dict[str, str]:
        """What was known at the start."""
        return {}

    def _identity(self) -> Row:
        """All that two results must share to be parts of one."""
        about = structs.asdict(self._heading) | self._about()  # which leaves out the defaults
        return {k: v for k, v in about.items() if k not in _OF_THE_PART}

    def _contents(self) -> Row:
        return {"asked": self._asked, "tallies": self._tallies.rows()}

    def _check(self) -> None:
        super()._check()
        for spans in (self._asked, self._covered):
            require(spans == joined(spans), "its ranges of deals overlap or are out of order")
        covers_more = joined(self._asked + self._covered) != self._asked
        require(self._asked and not covers_more, "it covers deals that were not asked for")

    def _command_for(self, first: int, deals: int, out: str | None) -> str:
        raise NotImplementedError

    def _commands_to_play(self) -> list[str]:
        """With gaps between its deals, one command for each range and one to merge them."""
        if len(self._covered) <= 1:
            return [self._command_for(first, stop - first, None) for first, stop in self._covered]
        parts = {
            f"{self.rules.game}-from-{first}.json": (first, stop) for first, stop in self._covered
        }
        playing = [
            self._command_for(first, stop - first, out) for out, (first, stop) in parts.items()
        ]
        return [*playing, f"clubs-sim merge {' '.join(parts)}"]

    def _with(self, spans: Sequence[Span], tallies: Tallies) -> Self:
        """A new result, so that Ctrl-C can never catch one half updated."""
        heading = structs.replace(self._heading, deals=joined([*self._covered, *spans]))
        return replace(self, _heading=heading, _tallies=Tallies().add(self._tallies).add(tallies))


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


def changed_player(first: Tallied, second: Tallied) -> str | None:
    """The name of a player who plays in another way in each, where both have the same names."""
    ours, theirs = first._heading.strategy_versions, second._heading.strategy_versions
    if (first.strategies, first.rules) != (second.strategies, second.rules):
        return None
    seats = zip(first.strategies, ours, theirs, strict=True)
    return next((name for name, one, other in seats if one != other), None)


def merged(total: Tallied, result: Tallied) -> Tallied:
    if changed := changed_player(total, result):
        raise InputError(
            f"cannot merge runs that differ in strategy versions: "
            f"the player {changed} has changed between them"
        )
    if cause := difference(total, result):
        hint = f"; use one seed, and {argument('first_hand')} for other deals"
        hint = hint if cause.startswith("seed") else ""
        raise InputError(f"cannot merge runs that differ in {cause}{hint}")
    for ours, theirs in product(total._covered, result._covered):
        first, stop = max(ours[0], theirs[0]), min(ours[1], theirs[1])
        if first < stop:
            raise InputError(
                f"cannot merge overlapping runs: both cover {spans_text([(first, stop)])}; "
                f"give each its own {argument('first_hand')}"
            )
    longer = total._with(result._covered, result._tallies)
    return replace(longer, _asked=joined(total._asked + result._asked))
