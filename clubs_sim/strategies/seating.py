"""From the strategies that a user gives to the players in their seats."""

import os
import warnings
from collections.abc import Sequence
from typing import TypeVar

from clubs_sim.inputs.errors import InputError
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player, rule_notes
from clubs_sim.strategies.lookup import player_for
from clubs_sim.strategies.strategy import Strategies, StrategyLike, as_strategy

T = TypeVar("T")
_SLOWEST_ASSUMED = 100


def _listed(strategies: Strategies) -> list[StrategyLike]:
    if isinstance(strategies, str):
        return [name.strip() for name in strategies.split(",")]
    if isinstance(strategies, Sequence) and not isinstance(strategies, bytes):
        return list(strategies)
    return [as_strategy(strategies)]


def one_each(strategies: Strategies, count: int, of_whom: str) -> list[StrategyLike]:
    listed = _listed(strategies)
    if len(listed) not in (1, count):
        raise InputError(
            f"give one strategy, or one for each of the {count} {of_whom}, not {len(listed)}"
        )
    return listed * (count // len(listed))


def players_for(game: Game, rules: Rules, strategies: Strategies) -> list[Player]:
    """One player for each seat. Seats with the same strategy share one, and so one call."""
    return _shared_players(game, rules, one_each(strategies, rules.players, "seats"))


def opponents_for(game: Game, rules: Rules, strategies: Strategies) -> list[Player]:
    """One for each player but the first."""
    return _shared_players(game, rules, one_each(strategies, rules.players - 1, "opponents"))


def with_opponents(
    rules: Rules, strategies: Strategies, opponents: Strategies, seat: int
) -> list[StrategyLike]:
    """By seat: this one's own strategy, and the opponents clockwise from its left."""
    own = one_each(strategies, rules.players, "seats")[seat - 1]
    return around(own, one_each(opponents, rules.players - 1, "opponents"), seat)


def around(own: T, others: Sequence[T], seat: int) -> list[T]:
    """By seat: one in this seat, and the others clockwise from its left."""
    table = [own, *others]
    return table[1 - seat :] + table[: 1 - seat]


def _shared_players(game: Game, rules: Rules, listed: list[StrategyLike]) -> list[Player]:
    keys = [each if isinstance(each, str) else id(each) for each in listed]
    found = {
        key: player_for(game, rules, each)
        for key, each in dict(zip(keys, listed, strict=True)).items()
    }
    return [found[key] for key in keys]


def quick_players_for(game: Game, rules: Rules, strategies: Strategies) -> list[Player]:
    """For work that plays out each choice thousands of times."""
    return require_quick(players_for(game, rules, strategies))


def require_quick(players: list[Player]) -> list[Player]:
    if any(map(is_too_slow, players)):
        raise InputError("search is too slow to be assumed in rollouts; use strong in its place")
    return players


def is_too_slow(player: Player) -> bool:
    """For work that plays out each choice thousands of times."""
    return player.slowness > _SLOWEST_ASSUMED


def warn_of_other_rules(players: Sequence[Player], rules: Rules, depth: int = 1) -> None:
    """Where there is no result that could say so. `depth` counts our calls above this one."""
    for line in rule_notes(players, rules):
        warnings.warn(line, stacklevel=2 + depth)


def sources_of(strategies: Strategies) -> list[str] | None:
    """How a command would name them again, if that takes more than their players' names."""
    listed = _listed(strategies)
    typed = [os.fspath(each) for each in listed if isinstance(each, str | os.PathLike)]
    return typed if len(typed) == len(listed) and "." in "".join(typed) else None
