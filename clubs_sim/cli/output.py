"""Where a command's results go: standard output, and the file at `--out`."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from clubs_sim.inputs.claims import claimed
from clubs_sim.inputs.errors import InputError, unknown
from clubs_sim.inputs.files import FILE_FORMATS, file_kind, parse_path

if TYPE_CHECKING:
    from clubs_sim.display.page import Page
    from clubs_sim.results.result import Result

_FORMATS = ("text", "csv", "json", "markdown")
_NARROWEST = 40

_claims: ContextVar[ExitStack] = ContextVar("claims")


@contextmanager
def keeping_claims() -> Iterator[None]:
    """Around a command: the files that it claims are its own until it ends."""
    with ExitStack() as claims:
        claims.callback(_claims.reset, _claims.set(claims))
        yield


def claim_out(out: str, kinds: Sequence[str], force: bool) -> None:
    path = parse_path(out, "out")
    file_kind(path, kinds)
    claim(path, force)


def claim(path: Path, force: bool) -> None:
    _claims.get().enter_context(claimed(path, force))


def require_two_files(records: str | None, out: str | None) -> None:
    if records and out and parse_path(records, "records").resolve() == parse_path(out).resolve():
        raise InputError("--records and --out need a file each")


@dataclass
class Output:
    """Checked when it is made, so that a mistake is found before the work starts."""

    form: str
    table: str | None
    out: str | None
    force: bool
    kinds: Sequence[str] = tuple(FILE_FORMATS)
    saves_itself: bool = False  # a run keeps its own .json, and knows whether the file is its own

    def __post_init__(self) -> None:
        self.form = self.form.lower()
        if self.form not in _FORMATS:
            raise unknown("format", self.form, _FORMATS)
        if self.out is not None and self.running_file is None:
            claim_out(self.out, self.kinds, self.force)

    @property
    def running_file(self) -> str | None:
        is_json = self.out is not None and Path(self.out).suffix.lower() == ".json"
        return self.out if is_json and self.saves_itself else None

    def deliver(self, results: Sequence["Result"], is_seed_new: bool = False) -> None:
        from clubs_sim.results.result import save_results

        if is_seed_new and self.form == "csv":  # the one format with no place for it
            print(f"seed {results[0].seed}", file=sys.stderr)
        try:
            if self.out is not None and self.running_file is None:
                if len(results) == 1:
                    results[0].save(self.out, self.table)  # a kind of result may have its own files
                else:
                    save_results(results, self.out, self.table)
        finally:  # a full disk must not cost the result
            self.show(results)

    def show(self, results: Sequence["Result"]) -> None:
        from clubs_sim.display.text import to_ascii
        from clubs_sim.results.result import pages, render

        if self.form == "text":
            show_pages(pages(results, self.table))
        else:
            content = render(results, self.form, self.table)
            sys.stdout.write(to_ascii(content) if ascii_only() else content)


def ascii_only() -> bool:
    return "utf" not in (sys.stdout.encoding or "utf-8").lower()


def terminal_width() -> int:
    return max(_NARROWEST, min(shutil.get_terminal_size().columns, 120))


def show_pages(pages: Sequence["Page"], is_plain: bool = False) -> None:
    from clubs_sim.display.text import to_text

    terminal, width, is_plain = sys.stdout.isatty(), terminal_width(), is_plain or ascii_only()
    bold = terminal and "NO_COLOR" not in os.environ and os.environ.get("TERM") != "dumb"
    sys.stdout.write("\n".join(to_text(page, width, bold, is_plain) for page in pages))
