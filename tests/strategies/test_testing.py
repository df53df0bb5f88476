"""`clubs_sim.testing` reaches every option and decision, and its check finds real faults."""

import importlib
import sys
from dataclasses import fields

import numba
import pytest
from hypothesis import given, settings

import clubs_sim as cs
from clubs_sim import testing
from clubs_sim.dirty_clubs import kit

QUICK = {"hands": 50, "rule_sets": 6, "positions": 40}


def examples(strategy, count):
    found = []

    @settings(max_examples=count)
    @given(strategy)
    def collect(example):
        found.append(example)

    collect()
    return found


@pytest.mark.parametrize("game", ["dirty-clubs", "clubs"])
def test_rules_reach_both_ends_of_every_option(game):
    drawn = examples(testing.rules(game), 200)
    for option in fields(cs.load_rules(game)):
        values = [getattr(rules, option.name) for rules in drawn]
        assert (min(values), max(values)) == option.metadata.get("range", (False, True))


def test_deals_are_of_either_game_or_of_the_rules_given():
    assert {deal.rules.game for deal in examples(testing.deals(), 20)} == {"dirty-clubs", "clubs"}
    rules = cs.Clubs(players=5)
    for deal in examples(testing.deals(rules=rules), 5):
        assert (deal.rules, deal.record()["moves"]) == (rules, [])


@pytest.mark.parametrize(
    ("game", "verbs"), [("dirty-clubs", "bid trump stay play"), ("clubs", "bid play skip meld")]
)
def test_positions_reach_every_decision(game, verbs):
    drawn = examples(testing.positions(rules=testing.rules(game)), 100)
    assert not any(position.over for position in drawn)
    offered = {move.split()[0] for position in drawn for move in position.legal_moves()}
    assert offered >= set(verbs.split())


@pytest.mark.parametrize("game", ["dirty-clubs", "clubs"])
@pytest.mark.parametrize("strategy", ["random", "basic", "casual", "strong"])
def test_built_in_players_pass_the_check(strategy, game):
    testing.check_strategy(strategy, game, **QUICK)


def test_the_check_finds_a_move_that_only_a_house_rule_forbids():
    timid = cs.Strategy("timid", base="basic", bid=lambda view, params: kit.PASS)
    testing.check_strategy(timid, cs.DirtyClubs(), **QUICK)
    with pytest.raises(cs.StrategyError, match=r"must bid.*stick_the_dealer=True"):
        testing.check_strategy(timid, "dirty-clubs", **QUICK)


def test_the_check_finds_code_that_means_something_else_when_compiled():
    suit = 0
    stale = numba.njit("int64()")(lambda: suit)  # in Python it keeps the value that it has now
    suit = 1

    def trump(view, params):
        return stale()

    with pytest.raises(cs.StrategyError, match=r"returns 0 in Python but 1 .*from_record"):
        testing.check_strategy(cs.Strategy("stale", base="basic", trump=trump), cs.DirtyClubs())


def test_without_hypothesis_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "hypothesis", None)
    monkeypatch.delitem(sys.modules, "clubs_sim.testing")
    with pytest.raises(ImportError, match=r"clubs-sim\[testing\]"):
        importlib.import_module("clubs_sim.testing")
