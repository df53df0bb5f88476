"""The Gymnasium wrapper passes Gymnasium's own checks, and pays every point."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import clubs_sim as cs
from clubs_sim.games import RULES
from clubs_sim.gymnasium import env

EVERY_GAME = pytest.mark.parametrize("rules", [kind() for kind in RULES.values()], ids=RULES)


@EVERY_GAME
@pytest.mark.filterwarnings("ignore:an illegal action", "ignore:.*not having a spec")
@pytest.mark.filterwarnings("error")
def test_it_passes_the_checks(rules):
    with pytest.warns(UserWarning, match="illegal action"):
        check_env(env(rules, "basic"), skip_render_check=True)


@EVERY_GAME
def test_the_rewards_add_up_to_the_points_on_the_score_pad(rules):
    game, rng, seats = env(rules, "casual", max_hands=12), np.random.default_rng(1), []
    [total] = [n for n, name in enumerate(game.features) if name.startswith("totals[+0]/")]
    scale = int(game.features[total].partition("/")[2])
    sign = 1 if rules.game == "clubs" else -1
    for episode in range(4):
        seen, _ = game.reset(seed=None if episode else 1)
        seats.append(game._step.seat[0])
        start, paid, is_over = seen[total], 0, False
        while not is_over:
            seen, reward, *ends, info = game.step(rng.choice(np.flatnonzero(game.action_masks())))
            paid, is_over = paid + reward, any(ends)
            assert info["was_legal"]
        assert paid == sign * scale * (seen[total] - start) != 0
    assert sorted(seats) == [1, 2, 3, 4]
    with pytest.raises(cs.InputError, match="reset"):
        game.step(0)


def test_an_illegal_action_is_replaced_and_told():
    game = env(cs.Clubs(), "basic")
    game.reset(seed=1)
    with pytest.warns(UserWarning, match="illegal action"):
        assert not game.step(game.action_names.index("skip"))[-1]["was_legal"]
