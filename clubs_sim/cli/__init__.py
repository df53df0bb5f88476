"""The `clubs-sim` command: each subcommand parses, calls the library, and prints."""

import errno
import gc
import io
import os
import sys
from typing import NoReturn

import typer
from typing_extensions import Buffer

from clubs_sim.cli.commands import (
    advise,
    bids,
    match,
    merge,
    odds,
    play,
    plot,
    replay,
    report,
    review,
    rules,
    simulate,
    solve,
    sweep,
    train,
    web,
)
from clubs_sim.cli.options import Command, Group
from clubs_sim.cli.output import keeping_claims
from clubs_sim.engine.stopping import take_signals_for_ctrl_c
from clubs_sim.inputs.errors import InputError, at_the_command_line

app = typer.Typer(
    cls=Group,
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback(invoke_without_command=True)(simulate.simulate)
for _command in (
    web.web,
    bids.bids,
    advise.advise,
    play.play,
    review.review,
    odds.odds,
    match.match,
    sweep.sweep,
    train.train,
    solve.solve,
    replay.replay,
    plot.plot,
    report.report,
    merge.merge,
    rules.rules,
):
    app.command(cls=Command)(_command)


def run(arguments: list[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    if (sys.argv[1:] if arguments is None else arguments)[:1] == ["simulate"]:
        return _refuse("simulating is the main command; leave out the word `simulate`")
    try:
        with at_the_command_line(), keeping_claims():
            status = typer.main.get_command(app).main(arguments, "clubs-sim", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:
        return 0
    except SystemExit as stop:  # typer answers a broken pipe with status 1, which here means a foul
        if isinstance(stop.__context__, BrokenPipeError):
            return 0
        raise
    except (KeyboardInterrupt, typer.Abort):
        return 130
    except MemoryError:
        return _refuse("out of memory; ask for less at once")
    except (InputError, OSError) as error:
        return _refuse(str(error))
    except Exception as error:
        if not hasattr(error, "format_message"):  # typer keeps its usage errors' class private
            raise
        return _refuse(error.format_message())
    return int(status or 0)


def _refuse(message: str) -> int:
    line = "".join(c if c.isprintable() else " " for c in message)
    print(f"clubs-sim: {line}", file=sys.stderr)
    return 2


class _Terminal(io.FileIO):
    """Once its window is closed it takes no more, which must not keep files from being written."""

    def write(self, data: Buffer) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno != errno.EIO:
                raise
            return len(memoryview(data))


def main() -> NoReturn:
    take_signals_for_ctrl_c()
    for name, stream in (("stdout", sys.stdout), ("stderr", sys.stderr)):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
            if os.name == "posix" and stream.isatty():
                raw = io.BufferedWriter(_Terminal(stream.fileno(), "w", closefd=False))
                setattr(sys, name, io.TextIOWrapper(raw, stream.encoding, "replace", None, True))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would only slow the start
    status = run()
    try:
        sys.stdout.flush()
    except OSError:  # the reader has gone, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if status == 130:  # a thread may be amid a strategy or a compile, which a tidy exit could crash
        sys.stderr.flush()
        os._exit(status)
    gc.freeze()  # or Python would first search all that a compile has left behind
    sys.exit(status)
