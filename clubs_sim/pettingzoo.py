"""One game as a PettingZoo environment. For speed, use `clubs_sim.Env`, which this wraps."""

from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

try:
    from gymnasium import logger, spaces
    from pettingzoo import AECEnv
except ImportError:
    raise ImportError(
        "clubs_sim.pettingzoo needs PettingZoo; install it with: "
        "pip install 'clubs-sim[pettingzoo]'"
    ) from None

from clubs_sim.coaching.past_hands import totals_after
from clubs_sim.coaching.stories import held, round_title, trick_so_far
from clubs_sim.display.page import Page, Section, text_table
from clubs_sim.display.text import to_text
from clubs_sim.engine.batch import Batch
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError, one_of
from clubs_sim.learning.env import LARGEST_OBSERVED, Env, one_action
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.players.step import Step
from clubs_sim.simulation.games import DEFAULT_MAX_HANDS

__all__ = ["env"]

_RENDER_MODES = ["ansi", "human"]


def env(
    rules: Rules, *, max_hands: int = DEFAULT_MAX_HANDS, render_mode: str | None = None
) -> AECEnv:
    """Make a PettingZoo environment, in which an episode is one whole game.

    The agents are "player_1", "player_2" and so on. An observation is a dict of `observation` and
    `action_mask`, as in a row of `cs.Env`. Each agent sees the table as it is now, and at the end
    the last hand with the final totals. The reward is an agent's points, after each hand. Its info
    says whether it has `won`.

    Parameters
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game and its options.
    max_hands : int, default 500
        A game that nobody has won after this many hands is truncated.
    render_mode : {"ansi", "human"}, optional
        With "ansi", `render()` returns the table and the mover's cards as text. With "human", that
        is printed after each reset and move.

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
    if render_mode is not None:
        one_of("render mode", render_mode, _RENDER_MODES)
    return _OneGame(Env(rules, 1, opponents=None, max_hands=max_hands), render_mode)


class _OneGame(AECEnv):  # type: ignore[misc]  # PettingZoo has no types
    metadata: ClassVar = {
        "name": "clubs_sim_v0",
        "render_modes": _RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(self, games: Env, render_mode: str | None) -> None:
        super().__init__()
        self.render_mode = render_mode
        self._games, self.features, self.action_names = games, games.features, games.action_names
        self.possible_agents = [f"player_{n}" for n in range(1, games.rules.players + 1)]
        self.agents: list[str] = []
        self._turn: dict[str, Step] = {}  # the mover's alone
        self._actions: dict[int, int] = {}  # in this hand, by the number of moves before each
        self.action_spaces = {a: spaces.Discrete(games.actions) for a in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(
                    -LARGEST_OBSERVED, LARGEST_OBSERVED, (len(games.features),), np.float32
                ),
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
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self._arrive_at(step, is_new_hand=True)

    def observe(self, agent: str) -> dict[str, NDArray[np.generic]]:
        """The table as the agent sees it now. Only the mover has an action."""
        one_of("agent", agent, self.possible_agents)
        if step := self._turn.get(agent):
            seen, mask = step.observation[0].copy(), step.mask[0]
        else:
            player = np.array([self.possible_agents.index(agent) + 1])
            [seen] = self._games._encoder.seen_by(self._hand, player)
            mask = np.zeros(len(self.action_names))
        return {"observation": seen, "action_mask": mask.astype(np.int8)}

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise InputError("no game is in play; call reset() before step()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        number = one_action(self._games, action)
        [moves_made] = self._hand["moves_made"]
        step = self._games.step([number])
        self._actions[moves_made] = number
        self._cumulative_rewards[agent] = 0
        self.rewards = dict(zip(self.agents, step.points[0].tolist(), strict=True))
        self._accumulate_rewards()
        self._arrive_at(step, is_new_hand=step.hand_over[0] and not step.game_over[0])

    def render(self) -> str | None:
        """The table and the mover's cards, or the last hand's result once the game is over."""
        if self.render_mode is None:
            logger.warn("render() shows nothing without a render_mode, such as 'ansi'")
            return None
        text = to_text(_table(self._replayed(), self.possible_agents))
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this wherever there is `render`."""

    @property
    def _hand(self) -> Batch:
        """The one in play, or the last of a game that is over."""
        if (standing := self._games._standing) is None:
            raise InputError("no game has begun; call reset() first")
        return standing.finished or standing.hands

    def _arrive_at(self, step: Step, is_new_hand: bool) -> None:
        self.terminations = dict.fromkeys(self.agents, bool(step.terminated[0]))
        self.truncations = dict.fromkeys(self.agents, bool(step.truncated[0]))
        won = zip(self.agents, step.won[0].tolist(), strict=True)
        self.infos = {agent: {"won": each} for agent, each in won}
        self._turn = {}
        if not step.game_over[0]:
            self.agent_selection = self.possible_agents[step.player[0] - 1]
            self._turn[self.agent_selection] = step
        if is_new_hand:
            self._dealt, self._actions = self._hand, {}
        if self.render_mode == "human":
            self.render()

    def _replayed(self) -> Hand:
        """With the order of its moves, which the engine does not keep."""
        [moves_made], game = self._hand["moves_made"], game_of(self._games.rules)
        hand = Hand(game, self._games.rules, self._dealt.state(0))
        for number in range(moves_made):
            if number in self._actions:
                hand.make(int(game.encoding.move_for(hand.state, self._actions[number])))
            else:
                [forced] = hand.legal_moves()
                hand.make(forced)
        return hand


def _table(hand: Hand, agents: list[str]) -> Page:
    state, presentation = hand.state, hand.game.presentation
    names = {seat: agents[player - 1] for seat, player in enumerate(hand.per_seat("player_at"), 1)}
    totals, played = totals_after(hand), dict(trick_so_far(hand))
    rows = []
    for seat, name in names.items():
        row = {"agent": name, "total": totals[seat - 1]}
        if hand.over:
            row |= {"score": state.score[seat], "outcome": presentation.outcome(state, seat)}
        else:
            row |= presentation.in_view(state, hand.history, seat)
        if played:
            row["played"] = played.get(seat, "")
        rows.append(row)
    if hand.over:
        section = Section("The game is over", text_table(rows))
    else:
        cards = (
            f"{names[state.seat]} to {hand.phase.decision}: {'   '.join(held(hand, state.hand))}"
        )
        section = Section(round_title(hand), text_table(rows), cards)
    return Page(f"Hand {state.round + 1}", presentation.headline(state), sections=[section])
