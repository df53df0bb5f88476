"""The compiler's guards: its cache key and size, and its hold on numba."""

import os
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numba import types

import clubs_sim as cs
from clubs_sim.dirty_clubs.game import GAME
from clubs_sim.engine import vectors
from clubs_sim.engine.compiler import cache, code_scan, internals, lanes, narrow
from clubs_sim.engine.compiler.toolchain import toolchain
from clubs_sim.model import blocks, chance


@pytest.mark.parametrize(
    ("module", "name"),
    [
        (vectors, "GROUP"),
        (blocks, "READ_AHEAD"),
        (lanes, "ROW_LENGTH"),
        (chance, "_DECISIONS"),
    ],
)
def test_what_the_code_generators_read_is_in_the_cache_key(module, name, monkeypatch):
    before = toolchain.__wrapped__()
    monkeypatch.setattr(module, name, 2 * getattr(module, name))
    assert toolchain.__wrapped__() != before


def test_a_layout_counts_by_its_shape_and_not_by_its_module():
    layout = GAME.layout
    moved = replace(layout, state=type("Moved", (layout.state,), {"__module__": "elsewhere"}))
    assert repr(lanes.BlockType(moved)) == repr(lanes.BlockType(layout))
    for change in ({"word_bits": 64}, {"seats": 5}, {"view": layout.state}):
        assert repr(lanes.BlockType(replace(layout, **change))) != repr(lanes.BlockType(layout))


def test_a_full_cache_drops_what_was_used_least_recently(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "MAX_BYTES", 3500)
    names = [cache.entry_name("kernel", number) for number in range(4)]
    for age, name in enumerate(names[:3]):
        cache.save(name, bytes(1000))
        os.utime(cache.cache_folder() / name, (age, age))
    (cache.cache_folder() / "notes.txt").write_bytes(bytes(5000))
    (cache.cache_folder() / cache.entry_name("vanished")).symlink_to(tmp_path / "nothing")
    assert cache.load(names[0]) == bytes(1000)
    cache.save(names[3], bytes(1000))
    assert [cache.load(name) is not None for name in names] == [True, False, True, True]
    assert (cache.cache_folder() / "notes.txt").exists()


def test_one_file_imports_the_internals_of_numba():
    files = Path(cs.__file__).parent.rglob("*.py")
    private = re.compile(r"(from|import) numba\.(?!extending\b)")
    assert [file.name for file in files if private.search(file.read_text())] == ["internals.py"]


def test_overriding_a_method_that_numba_lacks_fails():
    with pytest.raises(RuntimeError, match=r"has no JITCodeLibrary\._optimize_it"):

        @internals.overriding
        class Library(internals.JITCodeLibrary):
            def _optimize_it(self):
                pass


def test_an_override_that_numba_passes_by_fails(monkeypatch):
    monkeypatch.delattr(internals._ForLinkingOnly, "_optimize_final_module")
    with pytest.raises(RuntimeError, match="finishes a library in another way"):
        internals.translate(lambda number: number, (types.int64,))


def test_a_flag_that_numba_lacks_fails(monkeypatch):
    monkeypatch.delattr(internals.compiler.Flags, "forceinline")
    with pytest.raises(RuntimeError, match="has no flag forceinline"):
        internals.translate(lambda number: number, (types.int64,))


def test_losing_the_narrow_operators_fails(monkeypatch):
    narrow.check_precedence()
    monkeypatch.setattr(narrow, "is_whole", lambda kind: False)
    with pytest.raises(RuntimeError, match="chooses the types for and_ in another way"):
        narrow.check_precedence()


def test_numpy_is_a_library_wherever_it_is_installed(monkeypatch):
    monkeypatch.setattr(code_scan, "INSTALLED", ("/elsewhere",))  # as after `pip install --user`
    assert code_scan.members(np) is None
    assert set(code_scan.members(cs.cards)) == set(cs.cards.__all__)
