"""`Strategy`: a user's own player."""

import inspect
import os
from collections.abc import Sequence
from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from clubs_sim.engine.compiler.code_scan import as_function
from clubs_sim.games import RULES, game_named
from clubs_sim.inputs.errors import StrategyError, quoted, unknown
from clubs_sim.model.arrays import Params
from clubs_sim.model.player import Decision
from clubs_sim.results.result import Result

DEFAULT = "strong"


class Strategy:
    """Plain functions of `(view, params)`, one for each decision. `base` makes the others.

    The decisions are `bid`, `trump`, `stay` and `play` in Dirty Clubs, and `bid`, `play` and `meld`
    in Clubs. `params` reaches the functions as an array of floats, and never causes a compile.
    """

    def __init__(
        self,
        name: str,
        *,
        base: "StrategyLike" = DEFAULT,
        params: ArrayLike = (),
        **decisions: Decision,
    ) -> None:
        self.name, self.base, self.params = str(name), base, _as_params(params)
        self._functions = {key: _checked(name, key, value) for key, value in decisions.items()}

    def with_params(self, params: ArrayLike, name: str | None = None) -> "Strategy":
        """The same functions with other parameters."""
        twin = copy(self)
        twin.params, twin.name = _as_params(params), name or self.name
        return twin

    def __repr__(self) -> str:
        return f"Strategy({self.name!r}, base={self.base!r}, params={self.params.tolist()})"


StrategyLike = str | os.PathLike[str] | Strategy | Result
Strategies = StrategyLike | Sequence[StrategyLike]


def _as_params(params: ArrayLike) -> Params:
    try:
        return np.array(params, np.float64).ravel()
    except (TypeError, ValueError):
        raise StrategyError(f"params must be a list of numbers, not {quoted(params)}") from None


def _checked(strategy: str, decision: str, value: object) -> Decision:
    known = dict.fromkeys(each for name in RULES for each in game_named(name).decisions)
    if decision not in known:
        raise unknown("decision", decision, known)
    function = as_function(value)
    if function is None or len(inspect.signature(function).parameters) != 2:
        raise StrategyError(f"strategy {strategy}: {decision} must be a function of (view, params)")
    return function
