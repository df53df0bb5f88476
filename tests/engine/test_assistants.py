"""Compiling in other processes: it must help where it can, and never get in the way."""

import os
import subprocess
import sys

import pytest

from clubs_sim.engine.compiler import agenda as agendas
from clubs_sim.engine.compiler import kernels
from clubs_sim.engine.compiler.agenda import Agenda, Order
from clubs_sim.engine.routines import Routine
from clubs_sim.jobs import progress

# It has no `__main__` guard, and waits for the assistant so that the test need not race it.
SCRIPT = """
import logging, time
from clubs_sim.engine.compiler import agenda
from clubs_sim.engine.routines import Routine

def adding(amount):
    return Routine(lambda number: number + amount, (int,))

print("begun")
agenda.usable_cores = lambda: 2
logging.basicConfig(level=logging.INFO)
first, *others = routines = list(map(adding, range(7)))
for routine in routines:
    routine.expect(None)
first(1)
while agenda.agenda._assistants:
    time.sleep(0.05)
print(sum(routine(1) for routine in others))
"""


def test_an_assistant_needs_no_main_guard_and_no_cache(tmp_path):
    script, no_folder = tmp_path / "script.py", tmp_path / "file"
    script.write_text(SCRIPT)
    no_folder.touch()
    environment = os.environ | {"NUMBA_CACHE_DIR": str(no_folder)}
    done = subprocess.run([sys.executable, script], env=environment, capture_output=True, text=True)
    assert done.stdout.split() == ["begun", "27"], done.stderr
    assert done.stderr.count("compiling") == 1


@pytest.fixture
def agenda(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(agendas, "usable_cores", lambda: 2)
    fresh = Agenda()
    for module in ("compiler.kernels", "routines"):
        monkeypatch.setattr(f"clubs_sim.engine.{module}.agenda", fresh)
    return fresh


def _adding(amount):
    return Routine(lambda number: number + amount, (int,))


@pytest.mark.parametrize(
    "program",
    [
        "raise SystemExit(1)",
        "print('a greeting from sitecustomize')",
        "import sys; sys.stdout.buffer.write(b'N.'); sys.stdout.flush(); sys.stdin.buffer.read(1)",
        "import sys; sys.stdin.read()",
    ],
    ids=["never starts", "talks nonsense", "dies at work", "hangs"],
)
def test_what_a_broken_assistant_leaves_is_compiled_here(agenda, monkeypatch, program):
    started = []

    def start():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        started.append(subprocess.Popen([sys.executable, "-c", program], **pipes))
        return started[-1]

    monkeypatch.setattr(agendas, "_new_assistant", start)
    amounts = [len(program) * 10 + step for step in range(7)]
    routines = list(map(_adding, amounts))
    for routine in routines:
        routine.expect(None)
    assert [routine(1) for routine in routines] == [amount + 1 for amount in amounts]
    assert len(started) == 1
    started[0].kill()


@pytest.mark.parametrize(("platform", "flags"), [("win32", 0x200), ("linux", 0)])
def test_an_assistant_is_out_of_the_reach_of_ctrl_c(monkeypatch, platform, flags):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
        patch.setattr(subprocess, "Popen", lambda command, **options: options)
        options = agendas._new_assistant()
    assert (options["start_new_session"], options["creationflags"]) == (True, flags)


def test_with_all_in_the_cache_no_assistant_starts(agenda, monkeypatch):
    assert _adding(-1)(1) == 0
    monkeypatch.setattr(agenda, "share_out", None)
    again = _adding(-1)
    again.expect(None)
    assert again(2) == 1
    assert not agenda.expected


def test_an_assistant_with_other_code_delivers_nothing():
    with pytest.raises(LookupError):
        kernels.compiled_for_another("lambda_of_another_build", Order(lambda n: n, (int,), False))


def test_without_a_terminal_a_long_compile_says_how_far_it_is(agenda, monkeypatch, capsys):
    monkeypatch.setattr(agendas, "usable_cores", lambda: 1)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    routines = [_adding(amount) for amount in (-11, -12, -13)]
    for routine in routines:
        routine.expect(None)
    with progress.progress_shown("playing"):
        assert [routine(0) for routine in routines] == [-11, -12, -13]
    assert capsys.readouterr().err.splitlines()[1:] == [
        "Compiling: 1 of 3 parts are done.",
        "Compiling: 2 of 3 parts are done.",
    ]
