"""Running simulations and matches with their files: saving as they go, and resuming."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from clubs_sim.api.results import Result
from clubs_sim.api.tallied import Keeper, Kind, Progress, carry_on
from clubs_sim.core.errors import InputError, Interrupted
from clubs_sim.core.files import PathLike, check_writable, explained, file_kind, replacing
from clubs_sim.core.numbers import parse_seed
from clubs_sim.runs.chunks import Work, Workers
from clubs_sim.runs.simulation import Chunk

# Given the seed: the empty result, and what makes its work (which may take a compile).
Plan = Callable[[int], tuple[Kind, Callable[[], Work[Chunk]]]]


def _saved_at(keeper: Keeper, resume: bool, overwrite: bool) -> list[Result] | None:
    from clubs_sim.api.saved import load_all  # it knows every kind of result, these too

    if not Path(keeper.path).exists() or (overwrite and not resume):
        return None
    try:
        saved = load_all(keeper.path)
    except InputError as error:
        raise keeper.refusal(str(error)) from None
    return saved


def run_plans(
    plans: Sequence[Plan[Kind]],
    seed: Any,
    workers: Workers,
    progress: Progress | None = None,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    records: PathLike | None = None,
) -> list[Kind]:
    """On Ctrl-C, `Interrupted.partial` lists the results that have begun."""
    if resume and (out is None or records is not None):
        raise InputError("--resume needs --out FILE.json, and cannot add to --records")
    keeper, saved = None, None
    if out is not None:
        file_kind(out, [".json"])
        keeper = Keeper(out, resume, overwrite)
        saved = _saved_at(keeper, resume, overwrite)
    if records is not None:
        check_writable(records, overwrite)
        if out is not None and Path(out).resolve() == Path(records).resolve():
            raise InputError("the records and the saved run need a file each")
    seed = parse_seed(saved[0].seed if resume and saved and seed is None else seed)
    empty, makers = zip(*(plan(seed) for plan in plans), strict=True)
    planned: list[Kind] = keeper.adopt(list(empty), saved) if keeper else list(empty)
    if records is not None:  # records cover the whole run, so it starts afresh
        planned = list(empty)

    done: list[Kind] = []
    with ExitStack() as stack:
        file: BinaryIO | None = None
        if records is not None:
            stack.enter_context(explained("write", records))
            file = stack.enter_context(replacing(records))
        try:
            for number, (result, make_work) in enumerate(zip(planned, makers, strict=True)):
                save = partial(keeper.save, number) if keeper else None
                done.append(carry_on(result, make_work(), workers, progress, save, file))
            return done
        except KeyboardInterrupt as stop:
            done += filter(None, [getattr(stop, "partial", None)])
            if not done:
                raise Interrupted([]) from None
    raise Interrupted(done)


def run_plan(plan: Plan[Kind], *args: Any, **options: Any) -> Kind:
    try:
        return run_plans([plan], *args, **options)[0]
    except Interrupted as stop:
        raise Interrupted(next(iter(stop.partial), None)) from None
