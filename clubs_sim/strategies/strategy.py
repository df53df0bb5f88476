"""`Strategy`: a user's own player."""

import inspect
import os
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from reprlib import recursive_repr

import numpy as np
from numpy.typing import ArrayLike

from clubs_sim.engine.compiler.code_scan import as_function
from clubs_sim.games import RULES, game_named
from clubs_sim.inputs.errors import InputError, StrategyError, quoted, unknown
from clubs_sim.inputs.names import parse_label
from clubs_sim.model.arrays import Params
from clubs_sim.model.player import Decision
from clubs_sim.players.policy import Model
from clubs_sim.storage.result import Result

DEFAULT = "strong"


class Strategy:
    """Your own player: a plain function for each decision that you care about.

    Each function takes `(view, params)` and returns its move. The view is what the seat may know;
    each game's kit, such as `clubs_sim.dirty_clubs.kit`, describes it and has helpers. The
    functions are compiled, so keep to numbers, `if`, loops, tuples, `math`, the kit and helpers of
    your own.

    Parameters
    ----------
    name : str
        What results call this player.
    base : strategy, default "strong"
        Who makes the decisions for which you give no function: a name such as "basic", another
        `Strategy`, a `BidTable` or a file.
    params : list of float, optional
        Numbers to tune, which your functions get as an array. With no functions and the base
        "basic", one number shifts its bidding: 0.5 is half a trick bolder in Dirty Clubs.
    policy : function, optional
        A model in plain Python, in the place of `base`. It gets a step as `Env` gives one, with a
        row for each of many hands, and returns an action for each row. It is not compiled.
    **decisions : function
        In Dirty Clubs, `bid` returns `PASS` or 1 to 5, `trump` a suit, `stay` true or false, and
        `play` one card of `view.legal`. In Clubs, `bid` returns `bid_of(...)`, `play` one card of
        `view.legal` (a led joker as `naming(joker, suit)`), and `meld` returns `SKIP`,
        `new_meld(...)`, `add_to(...)` or `give_to(...)`. Buck Euchre is like Dirty Clubs, but
        `bid` returns `PASS` or `calling(...)`, and `discard` a card in place of `trump`.

    Attributes
    ----------
    name : str
        As given.
    base : strategy
        As given.
    params : numpy.ndarray
        As given, in one row of floats.

    Examples
    --------
    >>> from clubs_sim.dirty_clubs.kit import ACES, JACKS, bid_or_pass, count
    >>> def bid(view, params):
    ...     return bid_or_pass(view, int(params[0] * count(view.hand & (ACES | JACKS))))
    >>> counter = cs.Strategy("counter", base="basic", bid=bid, params=[1.0])
    >>> cards = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
    >>> position = cs.Position(cs.DirtyClubs(players=3), cards, upcard="AD")
    >>> position.suggest(counter)
    'bid 3'
    >>> position.suggest(cs.Strategy("first", policy=lambda step: step.mask.argmax(axis=1)))
    'pass'
    """

    def __init__(
        self,
        name: str,
        *,
        base: "StrategyLike" = DEFAULT,
        params: ArrayLike | None = (),
        policy: Model | None = None,
        **decisions: Decision,
    ) -> None:
        self.name, self.base, self.params = _as_name(name), as_strategy(base), _as_params(params)
        self._functions = {key: _checked(name, key, value) for key, value in decisions.items()}
        self._policy = None if policy is None else _as_policy(name, policy, self.base)

    def with_params(self, params: ArrayLike | None, name: str | None = None) -> "Strategy":
        """Copy the strategy with other numbers. Nothing is compiled again, so a sweep is quick.

        Parameters
        ----------
        params : list of float
            The numbers for the copy.
        name : str, optional
            What results call the copy; by default, the same as the original.

        Returns
        -------
        Strategy
            The copy. The original is unchanged.

        Examples
        --------
        >>> bold = cs.Strategy("bold", base="basic", params=[0.5])
        >>> bold.with_params([1], name="bolder")
        Strategy('bolder', base='basic', params=[1.0])
        """
        twin = copy(self)
        twin.params, twin.name = _as_params(params), self.name if name is None else _as_name(name)
        return twin

    @recursive_repr()
    def __repr__(self) -> str:
        rest = f"base={self.base!r}" if self._policy is None else f"policy={quoted(self._policy)}"
        return f"Strategy({self.name!r}, {rest}, params={self.params.tolist()})"


StrategyLike = str | os.PathLike[str] | Strategy | Result
Strategies = StrategyLike | Sequence[StrategyLike]


def as_strategy(value: object) -> StrategyLike:
    if not isinstance(value, str | os.PathLike | Strategy | Result):
        raise InputError(
            f"a strategy is a name, a file, a cs.Strategy, a bid table or a trained player, "
            f"not {quoted(value)}"
        )
    return value


def _as_name(name: object) -> str:
    text = parse_label(name, "a strategy's name")
    if not text.strip():
        raise InputError("a strategy's name cannot be empty")
    return text


def _as_params(params: ArrayLike | None) -> Params:
    with suppress(TypeError, ValueError, OverflowError):
        numbers = np.array(() if params is None else params, np.float64).ravel()
        if not np.isnan(numbers).any():  # numpy also reads None as NaN
            return numbers
    raise StrategyError(f"params must be a list of numbers, not {quoted(params)}")


def _as_policy(strategy: str, policy: Model, base: StrategyLike) -> Model:
    if base != DEFAULT:
        raise StrategyError(f"strategy {strategy}: a policy makes every decision, so give no base")
    try:
        with suppress(ValueError):  # some callables do not tell their signature
            inspect.signature(policy).bind("step")
    except TypeError:
        raise StrategyError(
            f"strategy {strategy}: policy must be a function of (step), not {quoted(policy)}"
        ) from None
    return policy


def _checked(strategy: str, decision: str, value: object) -> Decision:
    known = dict.fromkeys(each for name in RULES for each in game_named(name).decisions)
    if decision not in known:
        raise unknown("decision", decision, known)
    function = as_function(value)
    if function is None or len(inspect.signature(function).parameters) != 2:
        raise StrategyError(f"strategy {strategy}: {decision} must be a function of (view, params)")
    return function
