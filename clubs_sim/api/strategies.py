"""Users' strategies, and finding players by name."""

import inspect
import os
from collections.abc import Callable, Sequence
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clubs_sim.advice.search import SearchPlayer
from clubs_sim.api.results import Result
from clubs_sim.api.table_players import table_player
from clubs_sim.api.user_files import load_from_file
from clubs_sim.core.errors import InputError, StrategyError, quoted, unknown
from clubs_sim.core.game import Game
from clubs_sim.core.options import Rules
from clubs_sim.core.policy import Player, ScalarPlayer
from clubs_sim.core.reach import as_function

Decision = Callable[[Any, Any], int]

DEFAULT = "strong"
_DECISIONS = ("bid", "trump", "stay", "play", "meld")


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


def _as_params(params: Any) -> Any:
    try:
        return np.array(params, np.float64).ravel()
    except (TypeError, ValueError):
        raise StrategyError(f"params must be a list of numbers, not {quoted(params)}") from None


def _checked(strategy: str, decision: str, value: Any) -> Any:
    if decision not in _DECISIONS:
        raise unknown("decision", decision, _DECISIONS)
    function = as_function(value)
    if function is None or len(inspect.signature(function).parameters) != 2:
        raise StrategyError(f"strategy {strategy}: {decision} must be a function of (view, params)")
    return function


def player_for(game: Game, rules: Rules, strategy: StrategyLike) -> Player:
    if isinstance(strategy, Strategy):
        for decision in strategy._functions.keys() - game.decisions:
            raise StrategyError(
                f"strategy {strategy.name} has {decision}, which is no decision of {rules.title}"
            )
        base = player_for(game, rules, strategy.base)
        # With no functions of its own, it tunes its base: `basic` has a parameter.
        if not strategy._functions and len(strategy.params):
            tunable = base is game.players["basic"] or isinstance(strategy.base, Strategy)
            if not tunable or not isinstance(base, ScalarPlayer):
                raise StrategyError(
                    f"strategy {strategy.name} has params but no function to read them, and "
                    f"{base.name} takes none"
                )
            return ScalarPlayer(
                strategy.name, base.functions, strategy.params, base.base, base.edition
            )
        return ScalarPlayer(strategy.name, strategy._functions, strategy.params, base)
    if isinstance(strategy, Result):
        return table_player(game, rules, strategy, "bid table")
    if not isinstance(strategy, str | os.PathLike):
        raise InputError(f"a strategy is a name, a file or a cs.Strategy, not {quoted(strategy)}")
    text = os.fspath(strategy).strip()
    file, _, name = text.rpartition(":")
    if text.lower() in game.players:
        return game.players[text.lower()]
    if text.lower() == "search":
        return SearchPlayer("search", game.players[DEFAULT])
    if file.endswith(".py") or text.endswith(".py"):
        return player_for(
            game, rules, _from_file(*((text, "") if text.endswith(".py") else (file, name)))
        )
    if Path(text).suffix.lower() in (".csv", ".tsv", ".txt", ".json"):
        return table_player(game, rules, text, Path(text).name)
    raise unknown("strategy", text, [*game.players, "search", "FILE.py:NAME", "TABLE.csv"])


def _from_file(file: str, name: str) -> Strategy:
    found = {k: v for k, v in load_from_file(file).items() if isinstance(v, Strategy)}
    if not found:
        raise StrategyError(f"{file} defines no strategy; add NAME = cs.Strategy(...)")
    if not name and len(found) == 1:
        return next(iter(found.values()))
    by_name = {strategy.name: strategy for strategy in found.values()} | found
    if name not in by_name:
        raise unknown(f"strategy in {file}", name, found)
    return by_name[name]


def players_for(game: Game, rules: Rules, strategies: Strategies) -> list[Player]:
    """One player for each seat. Seats with the same strategy share one, and so one call."""
    if isinstance(strategies, str):
        strategies = [name.strip() for name in strategies.split(",")]
    listed = list(strategies) if isinstance(strategies, Sequence) else [strategies]
    if len(listed) not in (1, rules.players):
        raise InputError(
            f"give one strategy, or one for each of the {rules.players} seats, not {len(listed)}"
        )
    keys = [each if isinstance(each, str) else id(each) for each in listed]
    found = {
        key: player_for(game, rules, each)
        for key, each in dict(zip(keys, listed, strict=True)).items()
    }
    return [found[key] for key in keys] * (rules.players // len(listed))


def quick_players_for(game: Game, rules: Rules, strategies: Strategies) -> list[Player]:
    """For work that plays out each choice thousands of times."""
    players = players_for(game, rules, strategies)
    for player in players:
        base: Player | None = player
        while isinstance(base, ScalarPlayer):
            base = base.base
        if isinstance(base, SearchPlayer):
            raise InputError(
                "search is too slow to be assumed in rollouts; use strong in its place"
            )
    return players


def strategy_facts(players: list[Player], strategies: Strategies) -> dict[str, Any]:
    """What a saved result says of its players: their versions, and how to name them again."""
    facts: dict[str, Any] = {"strategy_versions": [player.version for player in players]}
    if isinstance(strategies, str) and ("." in strategies):
        facts["strategy_sources"] = [name.strip() for name in strategies.split(",")]
    return facts
