"""Running simulations and matches with their files: saving as they go, and resuming."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from clubs_sim.display.page import Row
from clubs_sim.inputs.errors import InputError, Interrupted
from clubs_sim.inputs.files import PathLike, check_writable, explained, file_kind, replacing
from clubs_sim.inputs.numbers import parse_seed
from clubs_sim.results.opening import opened
from clubs_sim.results.saved_file import read_saved, write_saved
from clubs_sim.results.tallied_result import Kind, Tallied, difference, spans_text
from clubs_sim.runs.chunks import Work, Workers
from clubs_sim.runs.progress import Progress, ProgressLike, reporting
from clubs_sim.runs.simulation import Chunk

# Given the seed: the empty result, and what makes its work (which may take a compile).
Plan = Callable[[int], tuple[Kind, Callable[[], Work[Chunk]]]]

SAVE_SECONDS = 3


class _RunFile:
    """The file of a run, or of two games' runs, which is saved again as they go."""

    def __init__(self, path: PathLike, resume: bool, overwrite: bool) -> None:
        file_kind(path, [".json"])
        check_writable(path, overwrite=True)
        self._path, self._resume = path, resume
        self._entries: list[Row] = []
        self._results: list[Tallied] = []
        if Path(path).exists() and (resume or not overwrite):
            try:
                self._entries = read_saved(path)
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
        old = opened(entry, self._path)
        assert isinstance(old, Tallied)  # it is of the same kind
        if cause := difference(old, new):
            raise self._refusal(f"they differ in {cause}")
        [(first, stop)] = new._asked
        # A run may be lengthened. A shorter one is more likely a forgotten --hands than a wish.
        if any(a != first or b > stop for a, b in old._asked + old._covered):
            raise self._refusal(f"it is of {spans_text(old._asked)}, not {spans_text(new._asked)}")
        return replace(new, _covered=old._covered, _tallies=old._tallies)

    def _refusal(self, cause: str) -> InputError:
        advice = (
            "--resume needs the options that began the run"
            if self._resume
            else "choose another name, carry it on with --resume, or overwrite it with --force"
        )
        return InputError(f"{self._path} is not this run's: {cause}; {advice}")

    def save(self, number: int, result: Tallied) -> None:
        self._results[number] = result
        write_saved(self._path, [each._saved() for each in self._results])


def _carry_on(
    result: Kind,
    work: Work[Chunk],
    workers: Workers,
    progress: Progress | None,
    save: Callable[[Tallied], None] | None,
    records: BinaryIO | None,
) -> Kind:
    """Play the deals that `result` still lacks."""
    [(first, stop)], saved_at = result._asked, time.monotonic()
    start = first + result._done
    records_end = records.tell() if records and records.seekable() else 0
    try:
        with closing(workers.chunks(work, start, stop - start)) as chunks:
            for size, chunk in chunks:
                written = records.write(chunk.records) if records else 0
                longer = result._with((start, start + size), chunk.tallies)
                # In one statement without calls, so that Ctrl-C cannot come between the two.
                result, records_end = longer, records_end + written
                start += size
                if progress:
                    progress(start - first, stop - first)
                if save and time.monotonic() - saved_at > SAVE_SECONDS:
                    save(result)
                    saved_at = time.monotonic()
    except KeyboardInterrupt:
        if records and records.seekable():
            records.truncate(records_end)
        raise Interrupted(result if result._done else None) from None
    finally:
        if save and result._done:
            save(result)
    return result


def run_plans(
    plans: Sequence[Plan[Kind]],
    seed: object,
    workers: Workers,
    progress: ProgressLike = None,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    records: PathLike | None = None,
) -> list[Kind]:
    """On Ctrl-C, `Interrupted.partial` lists the results that have begun."""
    if resume and out is None:
        raise InputError("--resume needs --out FILE.json, the file that the run was saved to")
    if records is not None:
        if resume:
            raise InputError("--resume cannot add to --records; leave out one of the two")
        if out is not None and Path(out).resolve() == Path(records).resolve():
            raise InputError("the records and the saved run need a file each")
        check_writable(records, overwrite)
    file = None if out is None else _RunFile(out, resume, overwrite)
    seed = parse_seed(file.seed if file and seed is None else seed)
    empty, makers = zip(*(plan(seed) for plan in plans), strict=True)
    planned: list[Kind] = file.adopt(list(empty)) if file else list(empty)

    done: list[Kind] = []
    with ExitStack() as stack:
        report = stack.enter_context(reporting(progress, "playing"))
        lines: BinaryIO | None = None
        if records is not None:
            planned = list(empty)  # records cover the whole run, so it starts afresh
            stack.enter_context(explained("write", records))
            lines = stack.enter_context(replacing(records))
        try:
            for number, (result, make_work) in enumerate(zip(planned, makers, strict=True)):
                save = partial(file.save, number) if file else None
                done.append(_carry_on(result, make_work(), workers, report, save, lines))
            return done
        except KeyboardInterrupt as stop:
            if isinstance(stop, Interrupted) and stop.partial:
                done.append(stop.partial)
            if not done:
                raise Interrupted([]) from None
    raise Interrupted(done)  # only now, so that the records so far are kept


@contextmanager
def as_one_run() -> Iterator[None]:
    """For a single plan, `Interrupted.partial` is its result, not a list."""
    try:
        yield
    except Interrupted as stop:
        raise Interrupted(next(iter(stop.partial), None)) from None
