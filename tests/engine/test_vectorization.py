"""The stages work on many lanes at once. Losing that changes no result, only the generated code."""

import inspect
import re

import pytest
from llvmlite.binding import get_host_cpu_features

import clubs_sim as cs
from clubs_sim.buck_euchre.game import GAME as BUCK
from clubs_sim.clubs.game import GAME as CLUBS
from clubs_sim.dirty_clubs.game import GAME as DIRTY
from clubs_sim.dirty_clubs.players import basic
from clubs_sim.engine.compiler.kernels import code_at
from clubs_sim.engine.engine import stages_of
from clubs_sim.players.scalar import ScalarPlayer

pytestmark = pytest.mark.skipif(
    not get_host_cpu_features().get("avx2"), reason="LLVM may find narrower vectors not worth it"
)
each_game = pytest.mark.parametrize(
    ("game", "rules"),
    [(DIRTY, cs.DirtyClubs(no_trick_penalty=5)), (CLUBS, cs.Clubs()), (BUCK, cs.BuckEuchre())],
    ids=["dirty", "clubs", "buck"],
)


def is_vectorized(address):
    """Whether it reads and writes lanes only as vectors. Lanes alone are accessed unaligned."""
    code, by_lane = code_at(address), set()
    for pointer, parts in re.findall(r"(%\S+) = getelementptr .*?ptr (.*)", code):
        base, *indexes = parts.split(", ")
        if base in by_lane or any("%" in index for index in indexes):
            by_lane.add(pointer)
    singly = re.findall(r"(?:load|store) i\d+\b.*, ptr (%\S+), align 1\b", code)
    return bool(re.search(r"store <\d+ x i", code)) and by_lane.isdisjoint(singly)


def scalar_decisions(player, game, rules):
    phases = [phase for phase in game.phases if phase.decision]
    policies = [(phase.decision, player.policy(game.layout, rules, phase)) for phase in phases]
    return [decision for decision, policy in policies if not is_vectorized(policy.function)]


@each_game
def test_the_rules_and_the_scoring_are_vectorized(game, rules):
    *others, steps = stages_of(game, rules)
    stages = [*others, *steps.values()]
    assert [each.function.__name__ for each in stages if not is_vectorized(each.address)] == []


@each_game
def test_the_built_in_players_are_vectorized(game, rules):
    for name in game.players.keys() - {"strong"}:
        assert scalar_decisions(game.players[name], game, rules) == [], name


@each_game
def test_a_network_finds_its_features_in_vectors(game, rules):
    for phase in (phase for phase in game.phases if phase.shows_cards):
        code = code_at(game.strong.policy(game.layout, rules, phase).function)
        # The offsets of features' rows, and nothing else, have 16 bits.
        assert re.search(r"store <\d+ x i16>", code) and not re.search(r"store i16 %", code)


def trump_by_a_loop(view, params):
    cards = view.hand
    while cards > 3:
        cards //= 3
    return cards


def test_a_users_copy_of_basic_is_vectorized_and_a_loop_of_unknown_length_is_not():
    copy = {"__name__": "mine"}
    exec(inspect.getsource(basic), copy)
    functions = {"bid": copy["bid"], "trump": trump_by_a_loop, "play": copy["play"]}
    mine = ScalarPlayer("mine", functions, base=DIRTY.players["basic"])
    assert scalar_decisions(mine, DIRTY, cs.DirtyClubs()) == ["trump"]
