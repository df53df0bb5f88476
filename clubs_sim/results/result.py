"""What every function returns: tidy tables, and ways to show and keep them."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self

import pandas as pd

from clubs_sim.display import text
from clubs_sim.display.page import Page
from clubs_sim.games import rules_from
from clubs_sim.inputs.errors import unknown
from clubs_sim.inputs.files import FILE_FORMATS, PathLike, explained, file_kind, write_atomically
from clubs_sim.model.options import Rules, changed_options, describe_rules
from clubs_sim.results.saved_file import write_saved
from clubs_sim.stats.tables import Tables


@dataclass(eq=False, repr=False, kw_only=True)
class Result:
    """`tables` holds the figures. `print` it for a summary, or `save` it."""

    _kind: ClassVar[str]
    _command_name: ClassVar[str] = ""

    rules: Rules | None
    seed: int | None = None
    strategies: list[str] = field(default_factory=list)
    _facts: dict[str, Any] = field(default_factory=dict)  # further entries of its JSON form
    _stored: Tables = field(default_factory=dict)

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        return self._make_tables()

    def _make_tables(self) -> Tables:
        return self._stored

    def _page(self) -> Page:
        raise NotImplementedError

    def _plots(self) -> dict[str, Any]:
        """The plots that suit this result, by name: functions that take `ax=`."""
        return {}

    def _options(self) -> dict[str, Any]:
        """Its command's own options."""
        return {}

    def _title(self, what: str = "") -> str:
        return ": ".join(filter(None, [describe_rules(self.rules) if self.rules else "", what]))

    def _played_by(self) -> str:
        names = self.strategies
        who = f"all seats {names[0]}" if len(set(names)) == 1 else f"seats {', '.join(names)}"
        return f"{who}; seed {self.seed}; ± is a 95% interval"

    def _command(self) -> str:
        """The command line that gives this result again."""
        words = ["clubs-sim", *self._command_name.split()]
        if self.rules:
            options = changed_options(self.rules)
            words += ["--game", self.rules.game, "--players", str(options.pop("players"))]
            for name, value in options.items():
                words += ["--set", f"{name}={str(value).lower()}"]
        named = self._facts.get("strategy_sources", self.strategies)
        strategy = ",".join(named if len(set(named)) > 1 else named[:1])
        for name, value in {**self._options(), "strategy": strategy, "seed": self.seed}.items():
            if value is True:
                words.append(f"--{name}")
            elif value not in (None, "", []) and value is not False:
                words += [
                    f"--{name}",
                    ",".join(map(str, value)) if isinstance(value, list) else str(value),
                ]
        return shlex.join(words)

    def _heading(self) -> dict[str, Any]:
        rules = {"game": self.rules.game, "rules": asdict(self.rules)} if self.rules else {}
        played = {"seed": self.seed, "strategies": self.strategies} if self.strategies else {}
        return {"kind": self._kind, **rules, **played, **self._facts}

    def to_dict(self) -> dict[str, Any]:
        """Plain data: this result's entry in `--format json`."""
        tables = {name: text.to_records(table) for name, table in self.tables.items()}
        return self._heading() | {"tables": tables}

    def _saved(self) -> dict[str, Any]:
        columns = {name: list(table.columns) for name, table in self.tables.items()}
        return self.to_dict() | {"columns": columns}

    @classmethod
    def _from_saved(cls, entry: dict[str, Any]) -> Self:
        facts = {key: value for key, value in entry.items() if key != "kind"}
        rules = None
        if "game" in facts:
            rules = rules_from({**facts.pop("rules"), "game": facts.pop("game")})
        seed, strategies = facts.pop("seed", None), facts.pop("strategies", [])
        contents = cls._take_contents(facts)
        return cls(rules=rules, seed=seed, strategies=strategies, _facts=facts, **contents)

    @classmethod
    def _take_contents(cls, facts: dict[str, Any]) -> dict[str, Any]:
        """Remove from a saved entry what `_saved` added, and return it as fields."""
        tables, columns = facts.pop("tables"), facts.pop("columns", {})
        return {"_stored": {n: text.from_records(tables[n], columns.get(n)) for n in tables}}

    def save(self, path: PathLike, table: str | None = None) -> None:
        """Write a file of the kind that its extension names. `cs.load` opens a `.json`."""
        save_results([self], path, table)

    def __repr__(self) -> str:
        return text.to_text(self._page()).rstrip()

    def _repr_html_(self) -> str:
        from clubs_sim.display.html import fragment

        return fragment(self._page())


def render(results: Sequence[Result], form: str, table: str | None = None) -> str:
    """Results as text, markdown, html, json or csv."""
    if form == "json":
        entries = [r.to_dict() for r in (results if table is None else _having(results, table))]
        if table is not None:
            entries = [entry | {"tables": {table: entry["tables"][table]}} for entry in entries]
        return json.dumps({"results": entries}) + "\n"
    if form == "csv":
        return text.to_csv(_one_table(results, table))
    if form == "html":
        from clubs_sim.display.html import document

        return document([(r._page(), r._plots(), r._command()) for r in results])
    show = text.to_markdown if form == "markdown" else text.to_text
    return "\n".join(show(page) for page in pages(results, table))


def pages(results: Sequence[Result], table: str | None) -> list[Page]:
    """Each result's summary, or else one table in full."""
    if table is None:
        return [result._page() for result in results]
    return [text.table_page(r._page(), table, r.tables[table]) for r in _having(results, table)]


def _having(results: Sequence[Result], table: str) -> list[Result]:
    having = [result for result in results if table in result.tables]
    if not having:
        raise unknown("table", table, dict.fromkeys(name for r in results for name in r.tables))
    return having


def _one_table(results: Sequence[Result], table: str | None) -> pd.DataFrame:
    name = table or next(iter(results[0].tables))
    having = _having(results, name)
    if len(results) == 1:
        return having[0].tables[name]
    parts = [r.tables[name].assign(game=r.rules.game if r.rules else "") for r in having]
    # As objects, or counts would turn into floats in a column that only one game has.
    joined = pd.concat([part.astype(object) for part in parts], ignore_index=True)
    return joined[["game", *joined.columns.drop("game")]]


def save_results(results: Sequence[Result], path: PathLike, table: str | None = None) -> None:
    form = FILE_FORMATS[file_kind(path, FILE_FORMATS)]
    if form == "json":
        write_saved(path, [result._saved() for result in results])
    else:
        content = render(results, form, table).encode()
        with explained("write", path):
            write_atomically(path, content)
