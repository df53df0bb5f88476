"""Running `clubs-sim` in a test: in this process where that proves the same, or in its own."""

import io
import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from clubs_sim import cli

BOTH = "--strategy basic --seed 1"
QUICK = f"--game dirty-clubs {BOTH}"
COMMAND = [sys.executable, "-m", "clubs_sim"]
PATIENCE = 600  # seconds: enough for a first compile on a busy machine


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def run(line):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = cli.run(shlex.split(line))
    return Outcome(status, out.getvalue(), err.getvalue())


def changed(line, changes):
    """The line with these options, in the place of any that it has by the same names."""
    for flag in re.findall(r"--[\w-]+", changes):
        if flag != "--set":
            line = re.sub(rf"{flag} [^-\s]\S*", "", line)
    return f"{line} {changes}"


def printed(line):
    status, out, err = run(line)
    assert status == 0, err
    return out


def results(line):
    return json.loads(printed(f"{line} --format json"))["results"]


def refusal(line):
    """The message for bad input, which must be one line, with status 2 and nothing printed."""
    status, out, err = run(line)
    assert (status, out) == (2, "")
    [message] = [text for text in err.splitlines() if not text.startswith("Compiling")]
    return message


def python(code, **environment):
    """Start a Python process. `finished` gives what it printed."""
    return start([sys.executable, "-c", code], **environment)


def start(arguments, **environment):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(arguments, env=os.environ | environment, text=True, **pipes)


def finished(process):
    try:
        out, err = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    assert process.returncode == 0, err
    return out
