"""Users' strategies: they run compiled, follow edits, and fail with a line that points at them."""

import logging
import random
import re
from random import randint

import numpy as np
import pytest

import clubs_sim as cs
from clubs_sim.dirty_clubs import kit
from clubs_sim.dirty_clubs.game import GAME
from clubs_sim.strategies.lookup import player_for

RULES = cs.DirtyClubs(players=3)
DEAL = "JH AH KH AS TC / JD QH KS QS AC / TH AD KD KC QC"
OPENING = 1
LEVELS = [0, 1, 2, 3]

FILE = """\
import clubs_sim as cs
from my_bid_helper import opening

def bid(view, params):
    return opening() + {extra}

mine = cs.Strategy("mine", base="basic", bid=bid)
"""


def first_move(strategy):
    return cs.Position(RULES, DEAL, upcard="TD").suggest(strategy)


def bidding(function, params=()):
    return cs.Strategy("mine", base="basic", bid=function, params=params)


def fixed_bid(view, params):
    return kit.bid_or_pass(view, int(params[0]))


def test_other_decisions_fall_back_to_the_base():
    mine, start = bidding(fixed_bid, [5]), {"seed": 1, "upcard": "JC"}  # dirty, so nobody bids
    rows = [cs.sample(RULES, 300, strategies=each, **start) for each in (mine, "basic", "random")]
    assert rows[0].equals(rows[1])
    assert not rows[0].equals(rows[2])
    assert set(cs.sample(RULES, 300, seed=1, strategies=mine)["bid"]) == {0, 5}


def test_new_params_compile_nothing(caplog):
    mine = bidding(fixed_bid, [2])
    assert first_move(mine) == "bid 2"
    with caplog.at_level(logging.INFO, "clubs_sim"):
        assert first_move(mine.with_params([4])) == "bid 4"
        assert first_move(bidding(fixed_bid, [3, 0.5])) == "bid 3"
        assert "compiling" not in caplog.text
        with pytest.raises(cs.StrategyError):  # never cached, so it shows that the log is heard
            first_move(bidding(peeks))
        assert "compiling" in caplog.text


def test_redefining_a_global_takes_effect(monkeypatch):
    mine = bidding(lambda view, params: OPENING)
    assert first_move(mine) == "bid 1"
    monkeypatch.setitem(globals(), "OPENING", 4)
    assert first_move(mine) == "bid 4"


def test_editing_the_file_or_its_helper_takes_effect(tmp_path):
    for extra, opening in [(0, 1), (1, 1), (1, 3)]:
        (tmp_path / "mine.py").write_text(FILE.format(extra=extra))
        (tmp_path / "my_bid_helper.py").write_text(f"def opening():\n    return {opening}\n")
        assert first_move(f"{tmp_path / 'mine.py'}:mine") == f"bid {extra + opening}"


def test_loops_and_print_work(capsys):
    def bid(view, params):
        longest = 0
        for suit in range(4):
            longest = max(longest, kit.count(view.hand & kit.suit_cards(suit)))
        print("longest", longest)
        return longest

    assert first_move(bidding(bid)) == "bid 3"
    assert capsys.readouterr().out == "longest 3\n"


def peeks(view, params):
    return view.seed_low


def writes(view, params):
    view.high_bid = 0
    return 0


def writes_a_bid(view, params):
    view.bids[1] = 0
    return 0


def misspells(view, params):
    return lowest_bdi(view)  # noqa: F821


def returns_text(view, params):
    return "pass"


def adds_text(cards):
    return cards + "AH"


def calls_a_bad_helper(view, params):
    return adds_text(view.hand)


def raises(view, params):
    if view.seat == 2:
        raise RuntimeError("no idea")
    return 0


def overbids(view, params):
    return 6


def reads_a_list(view, params):
    return LEVELS[view.seat]


def line_of(function, offset):
    return f"test_user_strategies.py, line {function.__code__.co_firstlineno + offset}"


@pytest.mark.parametrize(
    ("function", "cause", "place"),
    [
        (peeks, "does not compile: the view has no field seed_low", line_of(peeks, 1)),
        (writes, "does not compile: a view is read-only", line_of(writes, 1)),
        (writes_a_bid, "view.bids cannot be set", line_of(writes_a_bid, 1)),
        (misspells, "the name lowest_bdi is not defined", line_of(misspells, 1)),
        (returns_text, "a whole number on every path, not str;", line_of(returns_text, 0)),
        (calls_a_bad_helper, r"has no add\(int, str\)", line_of(adds_text, 1)),
        (reads_a_list, "make it a tuple", line_of(reads_a_list, 1)),
        (raises, r"seat 2 on deal \d+: bid raised RuntimeError \(no idea\)", line_of(raises, 2)),
        (overbids, r"on deal \d+: .* chose 'bid 6', .* to 5 tricks", line_of(overbids, 0)),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_fault_gets_one_line_that_points_at_the_users_code(function, cause, place):
    with pytest.raises(cs.StrategyError, match=f"^strategy mine.*{cause}") as caught:
        cs.simulate(RULES, 20, seed=1, strategies=bidding(function))
    assert re.search(rf"{place}\b", str(caught.value))
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\ndef bid(:\n", r"mine\.py, line 2"),
        ("x = 1\ny = x / 0\n", r"ZeroDivisionError .*mine\.py, line 2 \(`y = x / 0`\)"),
        ("raise ValueError('two\\nlines')\n", r"two lines.*mine\.py, line 1"),
        ("import sys\nsys.exit(0)\n", r"SystemExit.*mine\.py, line 2"),
        ("import clubs_sim as cs\ncs.Strategy('a', bet=len)\n", r"line 2.*unknown decision"),
        ("x = 1\n", "defines no strategy"),
    ],
)
def test_a_broken_file_gets_one_line(source, message, tmp_path):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(cs.StrategyError, match=message) as caught:
        first_move(f"{tmp_path / 'mine.py'}:mine")
    assert "\n" not in str(caught.value)


def test_a_file_may_define_dataclasses_and_import_a_package_beside_it(tmp_path):
    (tmp_path / "my_tuning").mkdir()
    (tmp_path / "mine.py").write_text(
        "from __future__ import annotations\n"
        "import dataclasses, clubs_sim as cs\n"
        "from my_tuning.values import NAME\n"
        "@dataclasses.dataclass\nclass Settings:\n    name: str\n"
        "mine = cs.Strategy(Settings(NAME).name, base='basic')\n"
    )
    (tmp_path / "my_tuning" / "__init__.py").touch()
    for name in ("first", "other"):
        (tmp_path / "my_tuning" / "values.py").write_text(f"NAME = {name!r}\n")
        run = cs.simulate(RULES, 1, seed=1, strategies=f"{tmp_path / 'mine.py'}:mine")
        assert run.strategies[0] == name


def draws(view, params):
    level = 2
    return random.randint(level, level)


@pytest.mark.filterwarnings("ignore:.*cannot be repeated")
def test_a_run_with_unseeded_random_numbers_does_not_claim_to_repeat(tmp_path):
    cs.simulate(RULES, 1, seed=1, strategies=bidding(draws), upcard="JC", out=tmp_path / "a.json")
    run = cs.load(tmp_path / "a.json")
    assert "repeats the cards but not the play" in str(run)
    assert (run.to_dict()["repeats"], run._commands()) == (False, [])


def test_unseeded_random_numbers_get_a_warning_at_their_line():
    with pytest.warns(UserWarning, match=r"cannot be repeated; use view\.random") as caught:
        assert first_move(bidding(draws)) == "bid 2"
    [warning] = caught
    assert (warning.filename, warning.lineno) == (__file__, draws.__code__.co_firstlineno + 2)


@pytest.mark.parametrize(
    ("function", "repeats"),
    [
        (draws, False),
        (lambda view, params: draws(view, params), False),
        (lambda view, params: randint(0, 3), False),
        (lambda view, params: np.random.randint(3), False),
        (lambda view, params: [np.random.rand() for _ in range(2)][1] > 0.5, False),
        (lambda view, params: view.random % 4 + int(np.sqrt(2)), True),
    ],
)
def test_a_player_repeats_unless_it_or_its_base_draws_unseeded_numbers(function, repeats):
    mine = bidding(function)
    assert player_for(GAME, RULES, mine).repeats is repeats
    assert player_for(GAME, RULES, cs.Strategy("heir", base=mine)).repeats is repeats


def test_params_reach_basic_through_a_strategy_that_only_renames_it():
    def points(base):
        bold = cs.Strategy("bold", base=base, params=[1])
        return cs.sample(cs.DirtyClubs(), 200, seed=1, strategies=bold)["points"].tolist()

    assert points(cs.Strategy("plain", base="basic")) == points("basic")
    with pytest.raises(cs.StrategyError, match="strong takes none"):
        points(cs.Strategy("plain", base="strong"))
