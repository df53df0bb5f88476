"""One game as a PettingZoo environment. For speed, use `clubs_sim.Env`, which this wraps."""

from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ImportError:
    raise ImportError(
        "clubs_sim.pettingzoo needs PettingZoo; install it with: "
        "pip install 'clubs-sim[pettingzoo]'"
    ) from None

from clubs_sim.api.env import Env
from clubs_sim.environment.step import Step
from clubs_sim.inputs.errors import InputError, one_of
from clubs_sim.inputs.numbers import whole_number
from clubs_sim.model.options import Rules
from clubs_sim.runs.games import DEFAULT_MAX_HANDS

__all__ = ["env"]

_LARGEST = 2.0**31  # no column of an observation reaches this


def env(rules: Rules, *, max_hands: int = DEFAULT_MAX_HANDS) -> AECEnv:
    """Make a PettingZoo environment, in which an episode is one whole game.

    The agents are "player_1", "player_2" and so on. An observation is a dict of `observation` and
    `action_mask`, as in a row of `cs.Env`. The reward is an agent's points, after each hand. Once
    the game is over, an agent's info says whether it `won`.

    Parameters
    ----------
    rules : DirtyClubs or Clubs
        The game and its options.
    max_hands : int, default 500
        A game that nobody has won after this many hands is truncated.

    Returns
    -------
    pettingzoo.AECEnv
        It also has the `features` and `action_names` of `cs.Env`.

    Examples
    --------
    >>> from clubs_sim.pettingzoo import env
    >>> game = env(cs.Clubs())
    >>> game.reset(seed=1)
    >>> game.step(game.action_names.index("bid 1P0T1C"))
    >>> game.agent_selection
    'player_2'
    """
    return _OneGame(Env(rules, 1, opponents=None, max_hands=max_hands))


class _OneGame(AECEnv):  # type: ignore[misc]  # PettingZoo has no types
    metadata: ClassVar = {"name": "clubs_sim_v0", "render_modes": [], "is_parallelizable": False}
    render_mode = None

    def __init__(self, games: Env) -> None:
        super().__init__()
        self._games, self.features, self.action_names = games, games.features, games.action_names
        self.possible_agents = [f"player_{n}" for n in range(1, games.rules.players + 1)]
        self.agents: list[str] = []
        self._last_seen: dict[str, NDArray[np.float32]] = {}
        self._masks: dict[str, NDArray[np.bool_]] = {}  # the mover's alone
        self.action_spaces = {a: spaces.Discrete(games.actions) for a in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-_LARGEST, _LARGEST, (len(games.features),), np.float32),
                action_mask=spaces.Box(0, 1, (games.actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        step = self._games.reset(seed)
        self.agents, self._last_seen = self.possible_agents.copy(), {}
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, bool]] = {agent: {} for agent in self.agents}
        self._give_turn(step)

    def observe(self, agent: str) -> dict[str, NDArray[np.generic]]:
        """An agent that is not to move sees what it saw at its last turn, and has no action."""
        one_of("agent", agent, self.possible_agents)
        seen = self._last_seen.get(agent, np.zeros(len(self.features)))
        mask = self._masks.get(agent, np.zeros(len(self.action_names)))
        return {"observation": seen.astype(np.float32), "action_mask": mask.astype(np.int8)}

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise InputError("no game is in play; call reset() before step()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        number = action.item() if isinstance(action, np.ndarray) and action.size == 1 else action
        step = self._games.step([whole_number(number, "action", 0, len(self.action_names) - 1)])
        self._cumulative_rewards[agent] = 0
        self.rewards = dict(zip(self.agents, step.points[0].tolist(), strict=True))
        self._accumulate_rewards()
        if step.game_over[0]:
            self._end(step.won[0].tolist())
        else:
            self._give_turn(step)

    def _give_turn(self, step: Step) -> None:
        self.agent_selection = agent = self.possible_agents[step.player[0] - 1]
        self._last_seen[agent], self._masks = step.observation[0], {agent: step.mask[0]}

    def _end(self, won: list[bool]) -> None:
        self.terminations = dict.fromkeys(self.agents, any(won))
        self.truncations = dict.fromkeys(self.agents, not any(won))
        self.infos = {agent: {"won": each} for agent, each in zip(self.agents, won, strict=True)}
        self._masks = {}
