"""Running simulations and matches with their files: saving as they go, and resuming."""

import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np

from clubs_sim.engine.stopping import ctrl_c_held_back
from clubs_sim.inputs.claims import claimed
from clubs_sim.inputs.errors import InputError, Interrupted, argument, quoted
from clubs_sim.inputs.files import (
    FILE_FORMATS,
    PathLike,
    explained,
    file_kind,
    parse_path,
    replacing,
)
from clubs_sim.inputs.numbers import parse_seed
from clubs_sim.results.run_file import RunFile
from clubs_sim.results.tallied_result import Kind, Tallied
from clubs_sim.runs.chunks import Work, Workers
from clubs_sim.runs.progress import Progress, ProgressLike, reporting
from clubs_sim.runs.simulation import Chunk

log = logging.getLogger("clubs_sim")

# Given the seed: the empty result, and what makes its work (which may take a compile).
Plan = Callable[[int], tuple[Kind, Callable[[], Work[Chunk]]]]

SAVE_SECONDS = 3


def _carry_on(
    result: Kind,
    work: Work[Chunk],
    workers: Workers,
    progress: Progress,
    keep: Callable[[Tallied], None] | None,
    records: BinaryIO | None,
) -> Kind:
    """Play the deals that `result` still lacks."""
    [(first, stop)] = result._asked
    start = first + result._done
    records_end = records.tell() if records and records.seekable() else 0
    try:
        with ctrl_c_held_back(), closing(workers.chunks(work, start, stop - start)) as chunks:
            for size, chunk in chunks:
                written = records.write(chunk.records) if records else 0
                longer = result._with((start, start + size), chunk.tallies)
                # In one statement without calls, so that no Ctrl-C can come between the two.
                result, records_end = longer, records_end + written
                start += size
                if keep:
                    keep(result)
                progress(start - first, stop - first)
    except KeyboardInterrupt:
        if records and records.seekable():
            records.truncate(records_end)
        raise Interrupted(result if result._done else None) from None
    return result


def _warn_unsaved(error: InputError) -> None:
    warnings.warn(f"{error}; the result is only in memory", RuntimeWarning, stacklevel=1)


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
    if lines and resume:
        raise InputError(f"{resuming} cannot add to {argument('records')}; leave one out")
    if lines and saved and lines.resolve() == saved.resolve():
        raise InputError("the records and the saved run need a file each")
    return saved, lines


@contextmanager
def _recording(path: Path, unsaved: Callable[[InputError], None]) -> Iterator[BinaryIO]:
    if path.suffix.lower() in (*FILE_FORMATS, ".tsv", ".xlsx", ".gz", ".zip"):
        log.warning("%s will hold JSON Lines, whatever its name; .jsonl is the usual ending.", path)
    is_played = False
    try:
        with explained("write", path), replacing(path) as file:
            yield file
            is_played = True
    except InputError as error:
        if not is_played:
            raise
        unsaved(error)


def _save_last(file: RunFile, unsaved: Callable[[InputError], None]) -> None:
    try:
        file.save()
    except InputError as error:
        unsaved(error)


def run_plans(
    plans: Sequence[Plan[Kind]],
    seed: object,
    workers: Workers,
    progress: ProgressLike = None,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    records: PathLike | None = None,
    unsaved: Callable[[InputError], None] = _warn_unsaved,
) -> list[Kind]:
    """On Ctrl-C, `Interrupted.partial` lists the results that have begun.

    A file that cannot be finished must not cost the results, so `unsaved` gets that error.
    """
    resume, overwrite = _switch(resume, "resume"), _switch(overwrite, "overwrite")
    out, records = _paths(out, records, resume)
    done: list[Kind] = []
    with ExitStack() as stack:
        report = stack.enter_context(reporting(progress, "playing"))
        if out:
            stack.enter_context(claimed(out, overwrite=True))  # `RunFile` knows whose it is
        if records:
            stack.enter_context(claimed(records, overwrite))
        file = RunFile(out, resume, overwrite, SAVE_SECONDS) if out else None
        seed = parse_seed(file.seed if file and seed is None else seed)
        empty, makers = zip(*(plan(seed) for plan in plans), strict=True)
        planned: list[Kind] = file.adopt(list(empty)) if file else list(empty)
        if records:
            planned = list(empty)  # records cover the whole run, so it starts afresh

        files = stack.enter_context(ExitStack())
        lines = files.enter_context(_recording(records, unsaved)) if records else None
        if file:
            files.callback(_save_last, file, unsaved)
        try:
            for number, (result, make_work) in enumerate(zip(planned, makers, strict=True)):
                keep = partial(file.update, number) if file else None
                done.append(_carry_on(result, make_work(), workers, report, keep, lines))
                if file and number + 1 < len(plans):  # the next game may be long in compiling
                    file.try_to_save()
            with ctrl_c_held_back():
                files.close()
            return done
        except KeyboardInterrupt as stop:
            if isinstance(stop, Interrupted) and stop.partial:
                done.append(stop.partial)
            if not done:
                raise Interrupted([]) from None
            with suppress(KeyboardInterrupt), ctrl_c_held_back():
                files.close()  # without an error, so that the records so far are kept
            raise Interrupted(done) from None


@contextmanager
def as_one_run() -> Iterator[None]:
    """For a single plan, `Interrupted.partial` is its result, not a list."""
    try:
        yield
    except Interrupted as stop:
        raise Interrupted(next(iter(stop.partial), None)) from None
