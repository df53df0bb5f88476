"""Ctrl-C ends every command, though a strategy never returns."""

import os
import shlex
import signal
from pathlib import Path

import pytest
from command_line import COMMAND, PATIENCE, start

import clubs_sim as cs

pytestmark = [
    pytest.mark.skipif(os.name != "posix", reason="needs signals"),
    pytest.mark.usefixtures("in_empty_folder"),
]

STRATEGY_FILE = """
import clubs_sim as cs

def bid(view, params):
    if view.hand % int(params[0]) == 0:
        print("stuck")
        level = 1
        while level != params[1]:
            level = (level * 3) % 7
        return level
    return 0

always = cs.Strategy("always", base="basic", bid=bid, params=[1, 0])
seldom = cs.Strategy("seldom", base="basic", bid=bid, params=[101, 0])
"""
MAIN = "from clubs_sim import cli; cli.main()"


def stopped_when_stuck(code, line=""):
    Path("mine.py").write_text(STRATEGY_FILE)
    # A shell's background job would otherwise pass on that it ignores Ctrl-C.
    code = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); {code}"
    process = start([COMMAND[0], "-u", "-c", code, *shlex.split(line)])
    try:
        assert "stuck" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    return process.returncode, err


@pytest.mark.parametrize(
    "command", ["bids", 'advise --hand "JH JD 9C AS 7S" --seat 2 --moves pass']
)
def test_ctrl_c_ends_a_command_that_is_stuck_from_the_start(command):
    status, err = stopped_when_stuck(
        MAIN, f"{command} --game dirty-clubs --strategy mine.py:always"
    )
    assert (status, "Traceback" in err) == (130, False)


def test_ctrl_c_ends_a_script_and_keeps_what_was_done():
    call = "cs.simulate(cs.DirtyClubs(), seed=1, strategies='mine.py:seldom', out='run.json')"
    status, err = stopped_when_stuck(f"import clubs_sim as cs; {call}")
    assert status != 0
    assert err.splitlines()[-1].endswith("Interrupted")
    assert cs.load("run.json").partial
