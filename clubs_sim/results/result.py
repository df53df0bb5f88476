"""What every function returns: tidy tables, and ways to show and keep them."""

import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd
from msgspec import to_builtins
from msgspec.json import encode

from clubs_sim.display import text
from clubs_sim.display.page import Page, Plot, Row
from clubs_sim.inputs.errors import unknown
from clubs_sim.inputs.files import FILE_FORMATS, PathLike, explained, file_kind, write_atomically
from clubs_sim.model.options import Rules, changed_options, describe_rules
from clubs_sim.results.saved_file import write_saved
from clubs_sim.results.shapes import Heading
from clubs_sim.stats.tables import Tables

Options = Mapping[str, int | str | list[int] | None]  # of a command, by flag


@dataclass(eq=False, repr=False, kw_only=True)
class Result:
    """`tables` holds the figures. `print` it for a summary, or `save` it."""

    rules: Rules | None
    seed: int | None = None
    _stored: Tables = field(default_factory=dict)

    @property
    def strategies(self) -> list[str]:
        """The name of each seat's strategy; empty if nothing was played."""
        return []

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The figures, as tidy tables by name."""
        return self._make_tables()

    def _make_tables(self) -> Tables:
        return self._stored

    def _heading(self) -> Heading:
        """All that its saved entry holds beside the figures."""
        raise NotImplementedError

    def _check(self) -> None:
        """Raise `ValueError` unless the parts of a loaded result agree with each other."""

    def _page(self) -> Page:
        raise NotImplementedError

    def _plots(self) -> dict[str, Plot]:
        """The plots that suit this result, by name."""
        return {}

    def _commands(self) -> list[str]:
        """The command lines that give this result again, if there are any."""
        return []

    def _command(self, name: str, options: Options) -> str:
        words = ["clubs-sim", *name.split()]
        if self.rules:
            changed = changed_options(self.rules)
            words += ["--game", self.rules.game, "--players", str(changed.pop("players"))]
            for option, setting in changed.items():
                words += ["--set", f"{option}={str(setting).lower()}"]
        for flag, value in options.items():
            if value is True:
                words.append(f"--{flag}")
            elif isinstance(value, list):
                words += [f"--{flag}", ",".join(map(str, value))]
            elif value is not None and value is not False:
                words += [f"--{flag}", str(value)]
        return shlex.join(words)

    @property
    def _kind(self) -> str:
        return str(self._heading().__struct_config__.tag)

    def _title(self, what: str = "") -> str:
        return ": ".join(filter(None, [describe_rules(self.rules) if self.rules else "", what]))

    def to_dict(self) -> Row:
        """Plain data: this result's entry in `--format json`."""
        tables = {name: text.to_records(table) for name, table in self.tables.items()}
        return {**json.loads(encode(self._heading())), "tables": tables}

    def _contents(self) -> Row:
        """The figures, as they are saved."""
        return {
            "tables": {name: self._saved_rows(table) for name, table in self.tables.items()},
            "columns": {name: list(table.columns) for name, table in self.tables.items()},
        }

    def _saved_rows(self, table: pd.DataFrame) -> Sequence[object]:
        return text.to_records(table)

    def _saved(self) -> Row:
        return {**to_builtins(self._heading()), **self._contents()}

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

        return document([(r._page(), r._plots(), "\n".join(r._commands())) for r in results])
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
