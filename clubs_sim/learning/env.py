"""`Env`: many games at once as arrays, for learning."""

import secrets
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.stopping import interruptible
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.numbers import parse_count, parse_seed, whole_number
from clubs_sim.learning.endless_games import EndlessGames, Standing, users_engine
from clubs_sim.model.options import Rules, describe_rules
from clubs_sim.players.encoder import encoder_of
from clubs_sim.players.step import Step
from clubs_sim.simulation.games import DEFAULT_MAX_HANDS, MAX_GAME_HANDS
from clubs_sim.strategies.seating import opponents_for, warn_of_other_rules
from clubs_sim.strategies.strategy import DEFAULT, Strategies

MAX_SIZE = 2**20  # a step of this many rows takes gigabytes
LARGEST_OBSERVED = 2.0**31  # no column of an observation reaches this


class Env:
    """Many whole games at once, as arrays, for learning. Finished games restart by themselves.

    `reset` and `step` give a *step*, whose arrays have a row for each game:

    - `observation`: float32 [size, len(features)], all that the mover may know.
    - `mask`: bool [size, actions], the legal actions.
    - `view`: the mover's `View` as arrays, such as `view["hand"]` or `view["bids"][:, seat]`.
    - `seat`, `player`: who is to move, from 1.
    - `hand_over`, `points`: whether a hand has just ended, and [size, players] what it brought each
      player. More is better, and partners both get their side's sum.
    - `game_over`, `won`: whether that ended the game, and [size, players] who won it.
    - `terminated`, `truncated`: whether the game that ended was won, or cut off by `max_hands`.
    - `final_observation`: where a game has ended, its last hand and its final totals as the player
      who acted last sees them. Other rows are zeros.

    Where a hand has ended, the first four already show the next one.

    Parameters
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game and its options.
    size : int, default 1024
        How many games go on at once. Some thousands are quickest.
    seed : int, optional
        The same seed, size and actions give the same games.
    opponents : strategy, list of them, or None, default "strong"
        You are player 1, and these play the others, your partner included: one strategy for all, or
        one for each from player 2. With None, you move for every seat.
    max_hands : int, default 500
        A game that nobody has won after this many hands is truncated, without a winner.

    Attributes
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        As given.
    size : int
        As given.
    features : tuple of str
        The name of each column of an observation.
    actions : int
        How many actions there are.
    action_names : tuple of str
        Each action as text.

    Examples
    --------
    >>> env = cs.Env(cs.DirtyClubs(), size=100, seed=1, opponents="basic")
    >>> step = env.reset()
    >>> step.observation.shape == (100, len(env.features)), step.mask.shape
    (True, (100, 44))
    >>> env.features[0], env.action_names[33]
    ('hand:AC', 'bid 1')
    """

    def __init__(
        self,
        rules: Rules,
        size: int = 1024,
        *,
        seed: int | None = None,
        opponents: Strategies | None = DEFAULT,
        max_hands: int = DEFAULT_MAX_HANDS,
    ) -> None:
        game = game_of(rules)
        self.rules, self.size = rules, parse_count(size, "size", high=MAX_SIZE)
        self._max_hands = parse_count(max_hands, "max_hands", high=MAX_GAME_HANDS)
        # Nobody has to type a drawn seed, so it can be too long to work out from the cards.
        first_seed = secrets.randbits(64) if seed is None else parse_seed(seed)
        others = [] if opponents is None else opponents_for(game, rules, opponents)
        warn_of_other_rules(others, rules)
        self._may_hang = any(each not in game.players.values() for each in others)
        self._engine = users_engine(game, rules, others)
        self._encoder = encoder_of(game, rules.players)
        self.features, self.action_names = self._encoder.features, self._encoder.action_names
        self.actions = len(self.action_names)
        self._games = self._seeded(first_seed)
        self._standing: Standing | None = None

    def reset(self, seed: int | None = None) -> Step:
        """Begin a new game in every row.

        Parameters
        ----------
        seed : int, optional
            Start over, as a new `Env` with this seed would. Without it, each reset deals new games.

        Returns
        -------
        Step
            Your first decision in each game.

        Examples
        --------
        >>> env = cs.Env(cs.Clubs(), size=4, opponents="basic")
        >>> env.reset(seed=1).seat.tolist()
        [1, 2, 3, 4]
        """
        if seed is not None:
            self._games, self._standing = self._seeded(parse_seed(seed)), None
        games = self._standing.games + 1 if self._standing else np.zeros(self._games.size, np.int64)
        return self._take(partial(self._games.begin, games))

    def step(self, actions: ArrayLike) -> Step:
        """Make one move in every game, and play on to your next decision there.

        Parameters
        ----------
        actions : array of int
            One for each row, which the last step's `mask` allows.

        Returns
        -------
        Step
            Your next decision in each game, and the hand or game that ended on the way to it.

        Raises
        ------
        IllegalMoveError
            If any action is illegal. No game changes, so you may try again.

        Examples
        --------
        >>> env = cs.Env(cs.DirtyClubs(), size=100, seed=1, opponents="basic")
        >>> step = env.reset()
        >>> while not step.hand_over.any():
        ...     step = env.step(step.mask.argmax(axis=1))  # the first legal action
        >>> step.points.shape
        (100, 4)
        """
        if self._standing is None:
            raise InputError("no game has begun; call reset() before step()")
        moves = self._encoder.moves(self._standing.hands, actions)
        return self._take(partial(self._games.advance, self._standing, moves))

    def _seeded(self, seed: int) -> EndlessGames:
        dealer = Dealer.fresh(self._engine.game, self._engine.rules, seed)
        return EndlessGames(self._engine, dealer, self.size, self._max_hands)

    def _take(self, play: Callable[[], tuple[Standing, Step]]) -> Step:
        # A thread lets Ctrl-C end a strategy that never returns. Built-ins are spared its cost.
        self._standing, step = interruptible(play)() if self._may_hang else play()
        return step

    def __repr__(self) -> str:
        return f"<Env of {self.size:,} games: {describe_rules(self.rules)}>"


def one_action(games: Env, action: object) -> int:
    """As the wrappers of a single game are given it."""
    given = action.item() if isinstance(action, np.ndarray) and action.size == 1 else action
    return whole_number(given, "action", 0, games.actions - 1)
