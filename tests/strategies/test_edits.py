"""Whatever a strategy reads, an edit to it changes the strategy's version and its compiled code."""

import random
from pathlib import Path

import numba
import pytest
from command_line import finished, python

import clubs_sim as cs
from clubs_sim.dirty_clubs import kit
from clubs_sim.engine.compiler.fingerprints import code_version, fingerprint
from clubs_sim.engine.routines import kernel

IMPORTS = """\
import dataclasses, enum, functools, math, types, typing
import numba, numpy as np
from clubs_sim.dirty_clubs import kit
def module(**members):
    made = types.ModuleType("tuning")
    vars(made).update(members)
    return made
"""
# What is defined, with # for the number that is edited, and an expression that reads the number.
SETTINGS = {
    "constant": ("A = #", "A"),
    "named tuple": ("class B0(typing.NamedTuple):\n level: int\nB = B0(#)", "B.level"),
    "nested tuple": ("C = (1, (2.5, (#,)))", "C[1][1][0]"),
    "array": ("D = np.array([1, #])", "D[1]"),
    "large array": ("E = np.zeros(200_000, int)\nE[99_999] = #", "E[99_999]"),
    "array in a tuple": ("F = (np.full((2, 2), #).T, 1)", "F[0][1, 0]"),
    "enum": ("class G(enum.Enum):\n LEVEL = #", "G.LEVEL.value"),
    "enum member": ("H = enum.IntEnum('H', {'LEVEL': #}).LEVEL", "H + 0"),
    "class attribute": ("class I:\n level = #", "I.level"),
    "dataclass": ("@dataclasses.dataclass\nclass J0:\n level: int\nJ = J0(#)", "J.level"),
    "module attribute": ("K = module(inner=module(level=#))", "K.inner.level"),
    "module as a value": ("L = module(level=#)\ndef l(m): return m.level", "l(L)"),
    "closure": ("def m0(n): return lambda: n\nm = m0(#)", "m()"),
    "default": ("def n(level=#): return level", "n()"),
    "keyword default": ("def o(*, level=#): return level", "o()"),
    "helper in a tuple": ("P = (lambda: #, 1)", "P[0]()"),
    "njit helper": ("Q = #\n@numba.njit\ndef q(): return Q", "q()"),
    "wrapper of ours": ("r = functools.wraps(kit.count)(lambda cards: #)", "r(0)"),
}
NUMBERS = ["1", "1.0", "True", "0", "0.0", "-0.0", "np.int8(1)", "np.uint8(1)", "'1'", "(1,)"]


def defined(source):
    scope = {"__name__": "mine"}
    exec(IMPORTS + source, scope)
    return scope


def reading(levels):
    """A function that gives the number in each of some settings."""
    sources = [SETTINGS[name][0].replace("#", str(level)) for name, level in levels.items()]
    reads = "".join(f"{SETTINGS[name][1]}, " for name in levels)
    return defined("\n".join([*sources, f"def read(): return {reads}"]))["read"]


def compiled(read):
    return kernel(lambda: read())()


@pytest.mark.parametrize("name", SETTINGS)
def test_an_edit_changes_the_version_and_the_cache_key_and_nothing_else_does(name):
    first, edited, again = (reading({name: level}) for level in (1, 5, 1))
    assert code_version(first) == code_version(again) != code_version(edited)
    assert fingerprint(first).digest == fingerprint(again).digest != fingerprint(edited).digest
    assert fingerprint(first).is_complete


def test_equal_numbers_of_different_kinds_differ():
    for name in ("constant", "nested tuple", "default", "helper in a tuple"):
        assert len({code_version(reading({name: number})) for number in NUMBERS}) == len(NUMBERS)


@pytest.mark.filterwarnings("ignore:First-class function")  # for the helper in a tuple
def test_compiled_code_follows_random_edits():
    rng, levels = random.Random(1), dict.fromkeys(SETTINGS, 1)
    for _ in range(3):
        assert compiled(reading(levels)) == tuple(levels.values())
        levels |= {name: rng.randint(2, 99) for name in rng.sample(list(SETTINGS), 12)}


def test_changing_an_array_in_place_takes_effect_at_the_next_run():
    read = reading({"large array": 1})
    running = kernel(lambda: read())
    assert running() == (1,)
    read.__globals__["E"][99_999] = 5
    assert (running(), compiled(read)) == ((1,), (5,))


def test_code_that_reads_an_object_of_unknown_content_is_never_reused(caplog):
    increment = numba.vectorize(["int64(int64)"])(lambda number: number + 1)
    with caplog.at_level("INFO", "clubs_sim"):
        assert [compiled(lambda: increment(1)) for _ in range(2)] == [2, 2]
    assert caplog.text.count("compiling") == 2


def test_a_version_is_the_same_in_every_process():
    code = """
from test_edits import *
words = defined("def read(word): return word in {'a', 'b', 'c', 'd'}")["read"]
print(code_version(words), code_version(reading(dict.fromkeys(SETTINGS, 1))))
"""
    folders = [str(folder) for folder in Path(__file__).parents[:2]]
    code = f"import sys; sys.path[:0] = {folders!r}{code}"
    both = [python(code, PYTHONHASHSEED=seed) for seed in "12"]
    first, second = map(finished, both)
    assert first == second
    assert first.split()[1] == code_version(reading(dict.fromkeys(SETTINGS, 1)))


def test_tuning_our_kit_changes_the_cache_key_but_not_a_users_version(monkeypatch):
    def bid(view, params):
        return kit.bid_or_pass(view, 3)

    version, key = code_version(bid), fingerprint(bid).digest
    monkeypatch.setattr(kit, "HAND_SIZE", 4)
    assert code_version(bid) == version
    assert fingerprint(bid).digest != key


def test_editing_a_named_tuple_in_a_file_changes_the_bid(tmp_path):
    deal = "JH AH KH AS TC / JD QH KS QS AC / TH AD KD KC QC"
    position = cs.Position(cs.DirtyClubs(players=3), deal, upcard="TD")
    for level in (1, 5):
        (tmp_path / "mine.py").write_text(
            "import typing, clubs_sim as cs\n"
            f"class Cfg(typing.NamedTuple):\n    level: int\nCFG = Cfg({level})\n"
            "mine = cs.Strategy('mine', base='basic', bid=lambda view, params: CFG.level)\n"
        )
        assert position.suggest(str(tmp_path / "mine.py")) == f"bid {level}"
