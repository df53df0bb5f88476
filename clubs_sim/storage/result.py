"""What every function returns: tidy tables, and ways to show and keep them."""

import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import pandas as pd
from msgspec import convert
from msgspec.json import encode
from pandas.api.types import infer_dtype

from clubs_sim.display import text
from clubs_sim.display.page import Page, Plot, Row
from clubs_sim.games import rules_from
from clubs_sim.inputs.errors import InputError, one_of, quoted, require, unknown
from clubs_sim.inputs.files import (
    FILE_FORMATS,
    PathLike,
    file_kind,
    parse_path,
)
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules, changed_options, describe_rules, options_of
from clubs_sim.model.player import Player
from clubs_sim.stats.tables import Tables
from clubs_sim.storage.claims import claimed
from clubs_sim.storage.file import damage_reported, saved_content
from clubs_sim.storage.migrations import migrated
from clubs_sim.storage.shapes import Heading, OfGame, TableShape, tables_in

Options = Mapping[str, int | str | list[int] | None]  # of a command, by flag


@dataclass(eq=False, repr=False)
class Result:
    """What `simulate`, `advise`, `review` and the other functions give back.

    Print it for a summary, take the figures from `tables`, or `save` it. You never make one
    yourself.

    Attributes
    ----------
    rules : DirtyClubs, BuckEuchre, Clubs or None
        The game and its options; None for a replay, or a review of hands that differ in them.
    seed : int or None
        Give it again to get the same result; None if chance played no part.

    Examples
    --------
    >>> run = cs.simulate(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
    >>> print(run)  # doctest: +ELLIPSIS
    Dirty Clubs, 4 players, standard rules
    ...
    """

    _heading: Heading
    _stored: Tables = field(default_factory=dict)
    rules: Rules | None = field(init=False)
    seed: int | None = field(init=False)
    _file_kinds: ClassVar[Sequence[str]] = tuple(FILE_FORMATS)

    def __post_init__(self) -> None:
        asked = self._heading
        self.seed, self.rules = getattr(asked, "seed", None), None
        if isinstance(asked, OfGame):
            self.rules = rules_from({**asked.rules, "game": asked.game})

    @classmethod
    def _opened(cls, entry: Row, path: PathLike) -> Self:
        """Checked against its declaration and itself, so that damage is found now, not in use."""
        with damage_reported(path):
            entry = migrated(entry)
            result = cls._of(convert(entry, cls.__dataclass_fields__["_heading"].type), entry)
            result._check()
            rules = {"rules": options_of(result.rules)} if "rules" in entry and result.rules else {}
            for key, value in (rules | result._derived()).items():
                require(entry.get(key) == value, f"its {key} should be {quoted(value)}")
            result._page()
            result._later_pages()
        return result

    @classmethod
    def _of(cls, heading: Any, entry: Row) -> Self:
        return cls(heading, tables_in(entry, cls._shapes(heading)))

    @staticmethod
    def _shapes(_heading: Any) -> dict[str, TableShape]:
        """The tables that a saved one must have."""
        return {}

    def _as_player(self, game: Game, rules: Rules, name: str | None) -> Player:
        """For a result that is given as a strategy. `name` is that of its file, if it has one."""
        raise InputError(f"{name or 'this'} is a result, but not a bid table or a trained player")

    @property
    def strategies(self) -> list[str]:
        """Which strategies played.

        Returns
        -------
        list of str
            A name for each seat, from seat 1; empty if no strategy took part.

        Examples
        --------
        >>> cs.simulate(cs.DirtyClubs(players=3), 10, strategies="basic").strategies
        ['basic', 'basic', 'basic']
        """
        return []

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The figures, as tables by name.

        An estimate `x` comes with `x_low` and `x_high`, the ends of its 95% interval. Chances are
        named `p` or `p_...`, and `count` is how often something happened, out of `samples`. A
        `score` is as on the score pad; `points` are signed so that more is better.

        Returns
        -------
        dict of str to pandas.DataFrame
            Which tables there are depends on the kind of result.

        Examples
        --------
        >>> run = cs.simulate(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
        >>> run.tables["outcomes"][["outcome", "count", "p"]]
            outcome  count      p
        0     dirty    255  0.255
        1      void      0  0.000
        2  walkover      0  0.000
        """
        return {name: text.with_plain_text(each) for name, each in self._make_tables().items()}

    @property
    def partial(self) -> bool:
        """Whether it was stopped before it had done all that was asked.

        Returns
        -------
        bool
            If True, the figures are sound but rest on less play.

        Examples
        --------
        >>> cs.simulate(cs.DirtyClubs(), 100, strategies="basic").partial
        False
        """
        return bool(self._stopped())

    def _stopped(self) -> str:
        """How far it had come, if it is partial."""
        return ""

    def _notices(self) -> list[str]:
        """What a reader must be told, whatever part of the result they see."""
        return [f"PARTIAL: stopped {self._stopped()}."] if self.partial else []

    def _shown(self) -> Page:
        return self._noted(self._page())

    def _noted(self, page: Page) -> Page:
        notices = [line for line in self._notices() if line not in page.notes]
        return replace(page, findings=notices + page.findings)

    def _exported(self, table: str) -> pd.DataFrame:
        """A table that goes into a file by itself."""
        return self.tables[table].assign(partial=True) if self.partial else self.tables[table]

    def _make_tables(self) -> Tables:
        return self._stored

    def _derived(self) -> Row:
        """What follows from the rest, but is written beside its heading for a reader's sake."""
        return {}

    def _about(self) -> Row:
        return {**json.loads(encode(self._heading)), **self._derived()}

    def _check(self) -> None:
        """Raise `ValueError` unless the parts of a loaded result agree with each other."""

    def _page(self) -> Page:
        raise NotImplementedError

    def _later_pages(self) -> list[Page]:
        """What a file has room for, but a terminal has not."""
        return []

    def _drawn_details(self) -> str:
        """HTML for a report, if it can show more than the sections of its page."""
        return ""

    def _plots(self) -> dict[str, Plot]:
        """The plots that suit this result, by name."""
        return {}

    def _commands(self) -> list[str]:
        """The command lines that give this result again, if there are any."""
        return []

    def _command(self, name: str, options: Options) -> str:
        return command_line(name, self.rules, options)

    @property
    def _kind(self) -> str:
        return str(self._heading.__struct_config__.tag)

    def _title(self, what: str = "") -> str:
        return ": ".join(filter(None, [describe_rules(self.rules) if self.rules else "", what]))

    def to_dict(self) -> Row:
        """Turn the result into plain lists, dicts, numbers and text, ready for JSON.

        Returns
        -------
        dict
            What was asked, such as the rules and the seed, and under "tables" each table as a list
            of rows.

        Examples
        --------
        >>> run = cs.simulate(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
        >>> data = run.to_dict()
        >>> data["hands"], data["tables"]["seats"][0]["seat"]
        (1000, 1)
        """
        tables = {name: text.to_records(table) for name, table in self.tables.items()}
        return {**self._about(), "tables": tables}

    def _contents(self) -> Row:
        """The figures, as they are saved."""
        return {
            "tables": {name: self._saved_rows(table) for name, table in self.tables.items()},
            "columns": {name: list(table.columns) for name, table in self.tables.items()},
        }

    def _saved_rows(self, table: pd.DataFrame) -> Sequence[object]:
        return text.to_records(table)

    def _saved(self) -> Row:
        return {**self._about(), **self._contents()}

    def save(self, path: PathLike, table: str | None = None) -> None:
        """Write the result to a file, replacing any of that name unless a run is writing it.

        Parameters
        ----------
        path : str or path
            Its ending says what to write: .json is the whole result, which `cs.load` opens again;
            .csv and .parquet are one table; .txt and .md are the summary; .html is a report with
            plots. A bid table or a sweep can also be a picture: .pdf, .png or .svg.
        table : str, optional
            Which of `tables` goes into a .csv or .parquet; by default, the first. In a .txt or .md,
            it takes the place of the summary. Other kinds of file do not use it.

        Examples
        --------
        >>> run = cs.simulate(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
        >>> run.save("seats.csv", table="seats")
        >>> import pandas as pd
        >>> pd.read_csv("seats.csv").seat.tolist()
        [1, 2, 3, 4]
        """
        if table is not None:
            one_of("table", table, self.tables)
        target = parse_path(path, "path")
        content = file_content([self], target, table)
        with claimed(target, overwrite=True) as file:
            file.write(content)

    def _own_file(self, kind: str) -> bytes:
        """The content of one of its `_file_kinds` that not every result has."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return text.to_text(self._shown()).rstrip()

    def _repr_html_(self) -> str:
        from clubs_sim.display.html import fragment

        return fragment(self._shown())


def command_line(name: str, rules: Rules | None, options: Options, *files: str) -> str:
    words = ["clubs-sim", *name.split(), *files]
    if rules:
        changed = changed_options(rules)
        words += ["--game", rules.game, "--players", str(changed.pop("players"))]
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
        from clubs_sim.display.html import Item, document

        items: list[Item] = []
        for result in results:
            command = "\n".join(result._commands())
            items.append(Item(result._shown(), result._plots(), command, result._drawn_details()))
            items += map(Item, result._later_pages())
        return document(items)
    show = text.to_markdown if form == "markdown" else text.to_text
    later = [page for result in results if table is None for page in result._later_pages()]
    return "\n".join(map(show, pages(results, table) + later))


def pages(results: Sequence[Result], table: str | None) -> list[Page]:
    """Each result's summary, or else one table in full."""
    if table is None:
        return [result._shown() for result in results]
    return [
        text.table_page(r._page(), r._notices(), table, r.tables[table])
        for r in _having(results, table)
    ]


def _having(results: Sequence[Result], table: str) -> list[Result]:
    having = [result for result in results if table in result.tables]
    if not having:
        raise unknown("table", table, dict.fromkeys(name for r in results for name in r.tables))
    return having


def _one_table(results: Sequence[Result], table: str | None) -> pd.DataFrame:
    name = table or next(iter(results[0].tables))
    having = _having(results, name)
    if len(results) == 1:
        return having[0]._exported(name)
    parts = [r._exported(name).assign(game=r.rules.game if r.rules else "") for r in having]
    # As objects, or counts would turn into floats in a column that only one game has.
    joined = pd.concat([part.astype(object) for part in parts], ignore_index=True)
    return joined[["game", *joined.columns.drop("game")]]


def file_content(results: Sequence[Result], path: PathLike, table: str | None = None) -> bytes:
    """What a file of that name holds. Only runs come several at a time."""
    kind = file_kind(path, results[0]._file_kinds)
    if kind not in FILE_FORMATS:
        return results[0]._own_file(kind)
    if kind == ".json":
        return saved_content([result._saved() for result in results])
    if kind == ".parquet":
        return _parquet(_one_table(results, table))
    return render(results, FILE_FORMATS[kind], table).encode()


def _parquet(table: pd.DataFrame) -> bytes:
    """A column has one type there, so one that has both games' bids becomes text."""
    is_mixed = {name: infer_dtype(column) == "mixed-integer" for name, column in table.items()}
    return table.astype({name: "string" for name in table if is_mixed[name]}).to_parquet(
        index=False
    )
