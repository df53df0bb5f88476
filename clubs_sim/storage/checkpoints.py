"""Running simulations and matches with their files: saving as they go, and resuming."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from clubs_sim.display.page import Row
from clubs_sim.engine.stopping import ctrl_c_held_back, interruptible
from clubs_sim.inputs.errors import InputError, Interrupted, argument, quoted
from clubs_sim.inputs.files import (
    FILE_FORMATS,
    PathLike,
    file_kind,
    parse_path,
)
from clubs_sim.inputs.numbers import parse_seed
from clubs_sim.jobs.chunks import Work, Workers
from clubs_sim.jobs.progress import Progress, ProgressLike, reporting
from clubs_sim.stats.tallies import Chunk
from clubs_sim.storage.autosave import Autosave, Unsaved, finish, warn_unsaved
from clubs_sim.storage.claims import Claim, LineFile, claimed
from clubs_sim.storage.file import read_saved, saved_content
from clubs_sim.storage.tallied import Kind, Tallied, changed_player, difference, spans_text


class RunFile(Autosave):
    def __init__(self, claim: Claim, resume: bool) -> None:
        super().__init__(claim)
        self._path, self._resume = claim.path, resume
        self._entries: list[Row] = []
        self._results: list[Tallied] = []
        if self._path.exists() and (resume or not claim.overwrite):
            try:
                self._entries = read_saved(self._path)
            except InputError:
                raise self._refusal("it is not a saved result") from None

    @property
    def seed(self) -> object:
        """That of the run to resume, if there is one."""
        return self._entries[0].get("seed") if self._resume and self._entries else None

    def adopt(self, planned: list[Kind]) -> list[Kind]:
        """The runs to go on with. A file that is not theirs is left alone."""
        if self._entries:
            held = [(entry.get("kind"), entry.get("game")) for entry in self._entries]
            if held != [(run._kind, run.rules.game) for run in planned]:
                what = " and ".join(f"a {kind} of {game or 'hands'}" for kind, game in held)
                raise self._refusal(f"it holds {what}")
            planned = list(map(self._continued, planned, self._entries))
        self._results = list(planned)
        return planned

    def _continued(self, new: Kind, entry: Row) -> Kind:
        old = new._opened(entry, self._path)
        if cause := difference(old, new):
            if changed := changed_player(old, new):
                has = "has" if new._heading.repeats else "may have"
                raise InputError(
                    f"{self._path} cannot be carried on, for the player {changed} {has} changed "
                    f"since it was saved. It still opens as it is; choose another name for a new "
                    f"run, or start over with {argument('overwrite', True)}"
                )
            if cause.startswith("fit"):
                raise InputError(
                    f"{self._path} cannot be carried on, for its deals only nearly fit its moves. "
                    "It still opens as it is; choose another name for a new run"
                )
            if cause.startswith("seating: given"):
                cause += f" (give {argument('seating', 'given')})"
            raise self._refusal(f"they differ in {cause}")
        [(first, stop)] = new._asked
        # A run may be lengthened. A shorter one is more likely a forgotten --hands than a wish.
        if any(a != first or b > stop for a, b in old._asked + old._covered):
            raise self._refusal(f"it is of {spans_text(old._asked)}, not {spans_text(new._asked)}")
        return new._with(old._covered, old._tallies)

    def _refusal(self, cause: str) -> InputError:
        resume, overwrite = argument("resume", True), argument("overwrite", True)
        advice = (
            f"{resume} needs the options that began the run"
            if self._resume
            else f"choose another name, carry it on with {resume}, or overwrite it with {overwrite}"
        )
        return InputError(f"{self._path} is not this run's: {cause}; {advice}")

    def keep(self, number: int, result: Tallied) -> None:
        if result._done > self._results[number]._done:  # or it plays again, for its records
            self._results[number] = result
            self.update(partial(_content, tuple(self._results)))
        if result.partial:
            self.save_if_due()


def _content(results: tuple[Tallied, ...]) -> bytes:
    return saved_content([each._saved() for each in results])


log = logging.getLogger("clubs_sim")

# Given the seed: the empty result, and what makes its work (which may take a compile).
Planner = Callable[[int], tuple[Kind, Callable[[], Work[Chunk]]]]


def _carry_on(
    result: Kind,
    work: Work[Chunk],
    workers: Workers,
    progress: Progress,
    keep: Callable[[Tallied], None] | None,
    records: LineFile | None,
) -> Kind:
    """Play the deals that `result` still lacks."""
    [(first, stop)] = result._asked
    start = first + result._done
    try:
        with ctrl_c_held_back(), closing(workers.chunks(work, start, stop - start)) as chunks:
            for size, chunk in chunks:
                if records:
                    records.add(chunk.records)
                result = result._with([(start, start + size)], chunk.tallies)
                start += size
                if keep:
                    keep(result)
                progress(start - first, stop - first)
    except KeyboardInterrupt:
        raise Interrupted(result if result._done else None) from None
    return result


def _switch(value: object, name: str) -> bool:
    if not isinstance(value, int | np.bool_ | None) or value not in (True, False, None):
        raise InputError(f"{argument(name)} must be True or False, not {quoted(value)}")
    return bool(value)


def _paths(out: object, records: object, resume: bool) -> tuple[Path | None, Path | None]:
    saved = None if out is None else parse_path(out, "out")
    lines = None if records is None else parse_path(records, "records")
    resuming = argument("resume", True)
    if saved:
        file_kind(saved, [".json"])
    elif resume:
        raise InputError(f"{resuming} needs {argument('out', 'FILE.json')}, the run's file")
    if lines and saved and lines.resolve() == saved.resolve():
        raise InputError("the records and the saved run need a file each")
    return saved, lines


def _recorded_bytes(path: Path, result: Tallied, work: Work[Chunk], lines: int) -> int | None:
    """The length of a file's first so many lines, if they end in this result's last hand."""
    size, last = 0, b""
    with suppress(OSError), path.open("rb") as file:
        for last in islice(file, lines):
            size += len(last)
    return size if last == interruptible(work)(result._covered[-1][1] - 1, 1).records else None


def _records_file(
    claim: Claim, planned: Sequence[Tallied], makers: Sequence[Callable[[], Work[Chunk]]]
) -> tuple[LineFile, bool]:
    """And whether it goes on from the hands that are played already. If not, it is begun anew."""
    if claim.path.suffix.lower() in (*FILE_FORMATS, ".tsv", ".xlsx", ".gz", ".zip"):
        log.warning("%s will hold JSON Lines, whatever its name; .jsonl is usual.", claim.path)
    begun = [number for number, result in enumerate(planned) if result._done]
    if begun and claim.path.is_file() and not any(each.partial for each in planned[: begun[-1]]):
        lines, last = sum(each._done for each in planned), begun[-1]
        if kept := _recorded_bytes(claim.path, planned[last], makers[last](), lines):
            return LineFile(claim, kept), True
    claim.require_new()
    return LineFile(claim), False


def run_plans(
    plans: Sequence[Planner[Kind]],
    seed: object,
    workers: Workers,
    progress: ProgressLike = None,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    records: PathLike | None = None,
    unsaved: Unsaved = warn_unsaved,
) -> list[Kind]:
    """On Ctrl-C, `Interrupted.partial` lists the results that have begun.

    A file that cannot be finished must not cost the results, so `unsaved` gets that error.
    """
    resume, overwrite = _switch(resume, "resume"), _switch(overwrite, "overwrite")
    out, records = _paths(out, records, resume)
    done: list[Kind] = []
    with ExitStack() as stack:
        report = stack.enter_context(reporting(progress, "playing"))
        file = RunFile(stack.enter_context(claimed(out, overwrite)), resume) if out else None
        recorded = stack.enter_context(claimed(records, overwrite)) if records else None
        seed = parse_seed(file.seed if file and seed is None else seed)
        empty, makers = zip(*(plan(seed) for plan in plans), strict=True)
        planned: list[Kind] = file.adopt(list(empty)) if file else list(empty)
        files, lines = stack.enter_context(ExitStack()), None
        if file:
            files.callback(finish, file.save, unsaved)
        if recorded:
            lines, goes_on = _records_file(recorded, planned, makers)
            planned = planned if goes_on else list(empty)  # records cover the whole run
            files.callback(finish, lines.close, unsaved)
        try:
            for number, (result, make_work) in enumerate(zip(planned, makers, strict=True)):
                keep = partial(file.keep, number) if file else None
                done.append(_carry_on(result, make_work(), workers, report, keep, lines))
                if file and number + 1 < len(plans):  # the next game may be long in compiling
                    file.save_if_due(at_once=True)
            with ctrl_c_held_back():
                files.close()
            return done
        except KeyboardInterrupt as stop:
            if isinstance(stop, Interrupted) and stop.partial:
                done.append(stop.partial)
            if not done:
                raise Interrupted([]) from None
            with suppress(KeyboardInterrupt), ctrl_c_held_back():
                files.close()
            raise Interrupted(done) from None


@contextmanager
def as_one_run() -> Iterator[None]:
    """For a single plan, `Interrupted.partial` is its result, not a list."""
    try:
        yield
    except Interrupted as stop:
        raise Interrupted(next(iter(stop.partial), None)) from None
