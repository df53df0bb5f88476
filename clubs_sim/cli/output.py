"""What every command does around its work: check where the result goes, and then take it there.

A command can only work through `Output.answer`. So no mistake in these options is found after the
work, and whatever is finished is delivered, also after Ctrl-C or when a file cannot be written.
"""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import typer

from clubs_sim.cli.cluster import cluster
from clubs_sim.engine.stopping import ctrl_c_held_back
from clubs_sim.inputs.errors import InputError, Interrupted, one_of
from clubs_sim.inputs.files import FILE_FORMATS, file_kind, parse_path
from clubs_sim.jobs.progress import Progress, note, progress_shown
from clubs_sim.storage.claims import Claim, claimed

if TYPE_CHECKING:
    from clubs_sim.display.page import Page
    from clubs_sim.jobs.chunks import DaskClient
    from clubs_sim.storage.result import Result

_FORMATS = ("text", "csv", "json", "markdown")
_NARROWEST = 40

_claims: ContextVar[ExitStack] = ContextVar("claims")


@contextmanager
def keeping_claims() -> Iterator[None]:
    """Around a command: the files that it claims are its own until it ends."""
    with ExitStack() as claims:
        claims.callback(_claims.reset, _claims.set(claims))
        yield


def claim(path: Path, force: bool) -> Claim:
    return _claims.get().enter_context(claimed(path, force))


def claim_out(out: str, kinds: Sequence[str], force: bool) -> Claim:
    path = parse_path(out, "out")
    file_kind(path, kinds)
    (file := claim(path, force)).require_new()
    return file


def require_two_files(records: str | None, out: str | None) -> None:
    if records and out and parse_path(records, "records").resolve() == parse_path(out).resolve():
        raise InputError("--records and --out need a file each")


class Job(NamedTuple):
    """What a command's work is given."""

    progress: Progress
    executor: "DaskClient | None"
    unsaved: Callable[[InputError], None]  # for a file of its own that it could not finish


@dataclass
class Output:
    form: str
    table: str | None
    out: str | None
    force: bool
    kinds: Sequence[str] = tuple(FILE_FORMATS)
    saves_itself: bool = False  # a run keeps its own .json, and knows whether the file is its own
    file: Claim | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self.form = one_of("format", self.form.lower(), _FORMATS)
        if self.out is not None and self.running_file is None:
            self.file = claim_out(self.out, self.kinds, self.force)

    @property
    def running_file(self) -> str | None:
        is_json = self.out is not None and Path(self.out).suffix.lower() == ".json"
        return self.out if is_json and self.saves_itself else None

    def answer(
        self,
        doing: str,
        work: "Callable[[Job], Result | Sequence[Result]]",
        tables: Callable[[], Iterable[str]],
        *,
        is_seed_new: bool = False,
        scheduler: str | None = None,
        to_carry_on: str = "",
    ) -> None:
        """`tables` names those that the result will have."""
        if self.table is not None:
            one_of("table", self.table, dict.fromkeys(tables()))
        results: list[Result] = []
        unsaved: list[InputError] = []
        try:
            with cluster(scheduler) as executor, progress_shown(doing) as progress:
                results = _listed(work(Job(progress, executor, unsaved.append)))
        except InputError as error:
            self._save(_listed(error.partial), unsaved)
            if error.partial and self.file and not unsaved:
                note(f"{self.file.path} holds what was finished.")
            raise
        except KeyboardInterrupt as stop:
            is_partial = not results
            if results := _listed(stop.partial) if isinstance(stop, Interrupted) else results:
                with ctrl_c_held_back():
                    self._deliver(results, is_seed_new, unsaved)
                for failure in unsaved:
                    note(f"clubs-sim: {failure}")
                if is_partial:
                    note(f"Stopped. The result is partial{'' if unsaved else to_carry_on}.")
            else:
                unwritten = f", so {self.file.path} was not written" if self.file else ""
                note(f"Stopped before any part was finished{unwritten}.")
            raise typer.Exit(130) from None
        self._deliver(results, is_seed_new, unsaved)
        if unsaved:
            raise unsaved[0]

    def _deliver(
        self, results: Sequence["Result"], is_seed_new: bool, unsaved: list[InputError]
    ) -> None:
        self._save(results, unsaved)  # first, for there may be no terminal left
        if self.form == "csv":  # the one format with no place for these
            seeds = [f"seed {results[0].seed}"] if is_seed_new else []
            for line in dict.fromkeys([*(n for r in results for n in r._notices()), *seeds]):
                note(line)
        self.show(results)

    def _save(self, results: Sequence["Result"], unsaved: list[InputError]) -> None:
        from clubs_sim.storage.result import file_content

        if self.file and results:
            try:
                with ctrl_c_held_back():
                    self.file.write(file_content(results, self.file.path, self.table))
            except InputError as error:
                unsaved.append(error)

    def show(self, results: Sequence["Result"]) -> None:
        from clubs_sim.display.text import to_ascii
        from clubs_sim.storage.result import pages, render

        has_table = any(self.table in result.tables for result in results)
        table = self.table if has_table else None  # a partial result may lack it
        if self.form == "text":
            show_pages(pages(results, table))
        else:
            content = render(results, self.form, table)
            sys.stdout.write(to_ascii(content) if ascii_only() else content)
        if self.table is not None and not has_table:
            raise InputError(f"this result has no table {self.table}")


def _listed(results: "Result | Sequence[Result] | None") -> "list[Result]":
    return list(results) if isinstance(results, Sequence) else [results] if results else []


def ascii_only() -> bool:
    return "utf" not in (sys.stdout.encoding or "utf-8").lower()


def terminal_width() -> int:
    return max(_NARROWEST, min(shutil.get_terminal_size().columns, 120))


def show_pages(pages: Sequence["Page"], is_plain: bool = False) -> None:
    from clubs_sim.display.text import to_text

    terminal, width, is_plain = sys.stdout.isatty(), terminal_width(), is_plain or ascii_only()
    bold = terminal and "NO_COLOR" not in os.environ and os.environ.get("TERM") != "dumb"
    sys.stdout.write("\n".join(to_text(page, width, bold, is_plain) for page in pages))
