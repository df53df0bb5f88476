"""One player's game as a Gymnasium environment. For speed, use `cs.Env`, which this wraps."""

import warnings
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

try:
    import gymnasium
except ImportError:
    raise ImportError(
        "clubs_sim.gymnasium needs Gymnasium; install it with: pip install 'clubs-sim[gymnasium]'"
    ) from None

from clubs_sim.inputs.errors import InputError
from clubs_sim.learning.env import LARGEST_OBSERVED, Env, one_action
from clubs_sim.model.options import Rules
from clubs_sim.players.step import Step
from clubs_sim.simulation.games import DEFAULT_MAX_HANDS
from clubs_sim.strategies.strategy import DEFAULT, Strategies

__all__ = ["env"]

Observation = NDArray[np.float32]
Info = dict[str, Any]


def env(
    rules: Rules, opponents: Strategies = DEFAULT, *, max_hands: int = DEFAULT_MAX_HANDS
) -> gymnasium.Env[Observation, np.int64]:
    """Make a Gymnasium environment, in which an episode is one whole game against opponents.

    An observation is a row of `cs.Env`'s. The reward is your points, after each hand.
    `action_masks()` gives the legal actions, as `MaskablePPO` expects. The info has that
    `action_mask` too, and says whether you have `won` and whether your action `was_legal`.
    Gymnasium lets an agent take any action, so for an illegal one the first legal one is made.

    Parameters
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game and its options.
    opponents : strategy or list of them, default "strong"
        One for all the others, or one for each, clockwise from your left.
    max_hands : int, default 500
        A game that nobody has won after this many hands is truncated.

    Returns
    -------
    gymnasium.Env
        It also has the `features` and `action_names` of `cs.Env`.

    Examples
    --------
    >>> from clubs_sim.gymnasium import env
    >>> game = env(cs.Clubs(), opponents="basic")
    >>> observation, info = game.reset(seed=1)
    >>> game.action_names[game.action_masks().argmax()]
    'bid 0P0T1C'
    """
    if opponents is None:
        raise InputError("name the opponents; to move for every seat, use clubs_sim.pettingzoo")
    return _OnePlayer(Env(rules, 1, opponents=opponents, max_hands=max_hands))


class _OnePlayer(gymnasium.Env[Observation, np.int64]):
    metadata: ClassVar = {"render_modes": []}  # type: ignore[misc]  # Gymnasium declares it loosely

    def __init__(self, games: Env) -> None:
        self._games, self.features, self.action_names = games, games.features, games.action_names
        self.action_space = gymnasium.spaces.Discrete(games.actions)
        self.observation_space = gymnasium.spaces.Box(
            -LARGEST_OBSERVED, LARGEST_OBSERVED, (len(games.features),), np.float32
        )
        self._step: Step | None = None
        self._is_over = False

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        # After a game the next is dealt already. To skip it would skip a starting seat.
        if seed is not None or self._step is None or not self._is_over:
            self._step = self._games.reset(seed)
        super().reset(seed=seed)
        self._is_over = False
        return self._step.observation[0].copy(), self._info(won=False, was_legal=True)

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, Info]:
        if self._step is None or self._is_over:
            raise InputError("no game is in play; call reset() before step()")
        number, mask = one_action(self._games, action), self._step.mask[0]
        if not (was_legal := bool(mask[number])):
            warnings.warn(
                "an illegal action was replaced by a legal one; see action_masks()", stacklevel=2
            )
        self._step = step = self._games.step([number if was_legal else mask.argmax()])
        self._is_over = bool(step.game_over[0])
        seen = (step.final_observation if self._is_over else step.observation)[0].copy()
        ends = bool(step.terminated[0]), bool(step.truncated[0])
        return seen, float(step.points[0, 0]), *ends, self._info(bool(step.won[0, 0]), was_legal)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        if self._step is None:
            raise InputError("no game has begun; call reset() first")
        return np.asarray(self._step.mask[0] & (not self._is_over))

    def _info(self, won: bool, was_legal: bool) -> Info:
        mask = self.action_masks().astype(np.int8)
        return {"action_mask": mask, "won": won, "was_legal": was_legal}
