"""The wrapper passes PettingZoo's own tests, and shows an agent only its own cards."""

import importlib
import re
import sys
from collections import Counter
from functools import partial

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import clubs_sim as cs
from clubs_sim.pettingzoo import env


@pytest.mark.filterwarnings("ignore::UserWarning")  # it has advice for any dict of observations
@pytest.mark.parametrize("rules", [cs.DirtyClubs(start_score=3), cs.Clubs(max_tricks=4)])
def test_pettingzoos_own_tests_pass(rules):
    api_test(env(rules, max_hands=3), num_cycles=100)
    seed_test(lambda: env(rules, max_hands=3), num_cycles=30)
    render_test(partial(env, rules))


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


def named(game, agent, field):
    """The columns of a field that are not 0."""
    columns = zip(game.features, game.observe(agent)["observation"].tolist(), strict=True)
    return {name: value for name, value in columns if value and name.startswith(field)}


def turns(game, seed):
    """Plays the last legal action, and stops before each."""
    game.reset(seed=seed)
    for agent in game.agent_iter():
        yield agent
        seen, _, terminated, truncated, _ = game.last()
        game.step(None if terminated or truncated else np.flatnonzero(seen["action_mask"])[-1])


@pytest.mark.parametrize(("start", "winners"), [(15, []), (3, ["player_4"])])
def test_the_last_observation_is_of_the_finished_hand(start, winners):
    game, ends = env(cs.DirtyClubs(start_score=start), max_hands=1), {}
    for agent in turns(game, seed=2):
        _, reward, terminated, truncated, info = game.last()
        assert all(each.keys() == {"won"} for each in game.infos.values())
        if terminated or truncated:
            assert (terminated, info["won"]) == (bool(winners), agent in winners)
            assert not named(game, agent, ("hand", "decision"))
            ends[agent] = reward, 16 * named(game, agent, "totals").get("totals[+0]/16", 0)
    assert [ends[agent] for agent in game.possible_agents] == [(n, start - n) for n in (0, 0, 2, 3)]


def test_each_agent_sees_its_own_cards_and_the_latest_move():
    game = env(cs.Clubs())
    game.reset(seed=1)
    hands = {agent: named(game, agent, "hand:") for agent in game.agents}
    assert [sum(cards.values()) for cards in hands.values()] == [14, 14, 13, 13]
    assert len(set().union(*hands.values())) == 53  # the jokers share a column
    game.step(game.action_names.index("bid 0P0T1C"))
    for offset, agent in zip((0, 3, 2, 1), game.agents, strict=True):
        assert named(game, agent, "hand:") == hands[agent]
        assert named(game, agent, "bids") == {f"bids[+{offset}]:clubs/4": 0.25}
        assert game.observe(agent)["action_mask"].any() == (agent == "player_2")


@pytest.mark.parametrize("rules", [cs.DirtyClubs(), cs.Clubs(partners=True)])
def test_the_text_shows_what_the_mover_holds_and_at_last_the_result(rules):
    game = env(rules, max_hands=3, render_mode="ansi")
    for agent in turns(game, seed=1):
        text = game.render()
        if not game.truncations[agent]:
            shown = text.partition(f"{agent} to ")[2].split()[1:]
            assert Counter(f"hand:{card}" for card in shown) == named(game, agent, "hand:")
    [(unit, total)] = named(game, agent, "totals[+0]").items()
    assert text.startswith("Hand 3") and "The game is over" in text
    assert re.search(rf"{agent} +{total * int(unit.partition('/')[2]):.0f} ", text)


def test_human_mode_prints_what_ansi_returns(capsys):
    ansi, human = (env(cs.DirtyClubs(), render_mode=mode) for mode in ("ansi", "human"))
    for _ in zip(turns(ansi, seed=2), turns(human, seed=2), range(3), strict=False):
        assert capsys.readouterr().out == ansi.render() + "\n"
    assert env(cs.DirtyClubs(), render_mode=None).metadata["render_modes"] == ["ansi", "human"]
    with pytest.raises(cs.InputError, match="unknown render mode"):
        env(cs.DirtyClubs(), render_mode="rgb_array")


@pytest.mark.parametrize(
    "call", [lambda game: game.observe("player_1"), lambda game: game.render()]
)
def test_there_is_nothing_to_see_before_a_reset(call):
    with pytest.raises(cs.InputError, match=r"call reset\(\)"):
        call(env(cs.DirtyClubs(), render_mode="ansi"))


def test_without_the_extra_the_error_is_one_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.delitem(sys.modules, "clubs_sim.pettingzoo")
    with pytest.raises(ImportError, match=r"\A.*pip install 'clubs-sim\[pettingzoo\]'\Z"):
        importlib.import_module("clubs_sim.pettingzoo")
