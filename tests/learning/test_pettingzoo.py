"""The wrapper passes PettingZoo's own tests, and shows an agent only its own cards."""

import importlib
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import clubs_sim as cs
from clubs_sim.pettingzoo import env


@pytest.mark.filterwarnings("ignore::UserWarning")  # it has advice for any dict of observations
@pytest.mark.parametrize("rules", [cs.DirtyClubs(start_score=3), cs.Clubs(max_tricks=4)])
def test_pettingzoos_own_tests_pass(rules):
    api_test(env(rules, max_hands=3), num_cycles=100)
    seed_test(lambda: env(rules, max_hands=3), num_cycles=30)


@pytest.mark.parametrize(("start_score", "is_won"), [(2, True), (100, False)])
def test_an_episode_is_one_game_of_an_env(start_score, is_won):
    rules = cs.DirtyClubs(start_score=start_score)
    game, games = env(rules, max_hands=5), cs.Env(rules, 1, seed=1, opponents=None, max_hands=5)
    game.reset(seed=1)
    step, points, rewards, ends = games.reset(), np.zeros(4), np.zeros(4), {}
    for agent in game.agent_iter():
        seen, reward, terminated, truncated, info = game.last()
        rewards[int(agent[-1]) - 1] += reward
        if terminated or truncated:
            ends[agent] = terminated, truncated, info["won"]
            game.step(None)
            continue
        assert agent == f"player_{step.player[0]}"
        assert (seen["observation"] == step.observation[0]).all()
        game.step(action := seen["action_mask"].argmax())
        step = games.step([action])
        points += step.points[0]
    assert points.any() and rewards.tolist() == points.tolist()
    assert [ends[agent] for agent in game.possible_agents] == [
        (is_won, not is_won, won) for won in step.won[0]
    ]


def test_an_agent_never_sees_the_movers_cards():
    game = env(cs.Clubs())
    game.reset(seed=1)
    own = game.observe("player_1")["observation"]
    assert not game.observe("player_2")["observation"].any()
    game.step(game.action_names.index("bid 0P0T1C"))
    assert (game.observe("player_1")["observation"] == own).all()
    assert not game.observe("player_1")["action_mask"].any()


def test_without_the_extra_the_error_is_one_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.delitem(sys.modules, "clubs_sim.pettingzoo")
    with pytest.raises(ImportError, match=r"\A.*pip install 'clubs-sim\[pettingzoo\]'\Z"):
        importlib.import_module("clubs_sim.pettingzoo")
