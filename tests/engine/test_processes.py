"""The compile cache, forks and threads: where simulators have been known to hang or go stale."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from command_line import COMMAND, PATIENCE, finished, python, start

import clubs_sim as cs

# Dealing takes few kernels, so it compiles quickly.
DEAL = """
import logging, sys
logging.basicConfig(stream=sys.stdout, format="%(message)s")
logging.getLogger("clubs_sim").setLevel(logging.INFO)
import clubs_sim as cs
print(cs.deal(cs.DirtyClubs(), seed=1, index=0).record()["deal"])
"""


def dealt(process):
    """Whether it compiled, and the cards."""
    *notes, cards = finished(process).splitlines()
    return bool(notes), cards


@pytest.fixture(scope="module")
def cards():
    return str(cs.deal(cs.DirtyClubs(), seed=1, index=0).record()["deal"])


@pytest.fixture
def install(tmp_path, monkeypatch):
    """A copy of the package, which new processes import instead."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return shutil.copytree(Path(cs.__file__).parent, tmp_path / "site" / "clubs_sim")


@pytest.fixture(scope="module")
def first_runs(tmp_path_factory):
    """The cache that two first runs at once have filled, and the cards that they dealt."""
    folder = tmp_path_factory.mktemp("warm")
    both = [python(DEAL, NUMBA_CACHE_DIR=str(folder)) for _ in range(2)]
    return folder, [dealt(process)[1] for process in both]


@pytest.fixture
def cache(first_runs, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return shutil.copytree(first_runs[0], tmp_path / "cache")


@pytest.mark.usefixtures("cache")
def test_two_first_runs_at_once_leave_a_cache_that_works(first_runs, cards):
    assert first_runs[1] == [cards, cards]
    assert dealt(python(DEAL)) == (False, cards)


def test_a_corrupt_cache_is_rebuilt(cache, cards):
    for file in (cache / "clubs-sim").iterdir():
        file.write_bytes(file.read_bytes()[:-100] + bytes(100))
    assert dealt(python(DEAL)) == (True, cards)
    assert dealt(python(DEAL)) == (False, cards)


@pytest.mark.usefixtures("cache")
def test_an_upgrade_of_a_helper_in_another_file_takes_effect(install, cards):
    source = install / "engine" / "batch.py"
    original = f"{source.read_text()}\n# No file is hashed whole, so a comment costs no compile.\n"
    source.write_text(original)
    assert dealt(python(DEAL)) == (False, cards)
    # With `blocks_in` at 0, the kernel in dealing.py deals no cards.
    source.write_text(original.replace("(size + LANES - 1) // LANES", "size // LANES"))
    compiled, new_cards = dealt(python(DEAL))
    assert compiled
    assert new_cards != cards


def test_disabling_the_compiler_gets_one_line(tmp_path):
    settings = {"NUMBA_DISABLE_JIT": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    process = start([*COMMAND, "--hands", "10"], **settings)
    out, err = process.communicate(timeout=PATIENCE)
    assert (process.returncode, out) == (2, "")
    assert err == "clubs-sim: the engine runs only as compiled code; unset NUMBA_DISABLE_JIT\n"


def test_a_read_only_install_needs_no_writable_home(install, tmp_path, monkeypatch, cards):
    # Permissions do not bind root, so home is beneath a file and the install is checked afterwards.
    (tmp_path / "file").touch()
    for name in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    before = set(install.rglob("*"))
    folders = [install, *filter(Path.is_dir, before)]
    for folder in folders:
        folder.chmod(0o555)
    try:
        assert dealt(python(DEAL, HOME=str(tmp_path / "file" / "home")))[1] == cards
    finally:
        for folder in folders:
            folder.chmod(0o755)
    assert set(install.rglob("*")) == before


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_can_simulate_again():
    code = """
import multiprocessing
import clubs_sim as cs

def simulated():
    return cs.simulate(cs.DirtyClubs(), 50_000, seed=1, strategies="basic", threads=2).to_dict()

first = simulated()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(simulated).get(120) == first == simulated())
"""
    assert finished(python(code)) == "True\n"


def test_threads_can_call_the_library_at_once():
    def simulated(rules):
        return cs.simulate(rules, 100_000, seed=1, strategies="basic", threads=2).to_dict()

    tables = [cs.DirtyClubs(), cs.DirtyClubs(players=5), cs.Clubs()]
    with ThreadPoolExecutor(len(tables)) as pool:
        assert list(pool.map(simulated, tables)) == list(map(simulated, tables))
