"""From a name, a file or a `Strategy` to the players at the table."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from clubs_sim.advice.search import SearchPlayer, built_in_players
from clubs_sim.bid_tables.loading import PlacedRows, rows_of_sheet, rows_of_table, table_player
from clubs_sim.environment.policy_player import PolicyPlayer
from clubs_sim.inputs.errors import InputError, StrategyError, unknown
from clubs_sim.inputs.files import WEIGHTS_KIND
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player
from clubs_sim.players.scalar import ScalarPlayer
from clubs_sim.players.trained import NetworkPlayer
from clubs_sim.players.weights_file import load_weights
from clubs_sim.results.bid_table import BidTable
from clubs_sim.results.opening import load_all
from clubs_sim.results.played import Lineup
from clubs_sim.results.result import Result
from clubs_sim.results.training import Training
from clubs_sim.strategies.python_files import load_from_file
from clubs_sim.strategies.strategy import Strategies, Strategy, StrategyLike, as_strategy

T = TypeVar("T")


def player_for(
    game: Game, rules: Rules, strategy: StrategyLike, waiting: Sequence[StrategyLike] = ()
) -> Player:
    """`waiting` are the strategies that build on this one."""
    if as_strategy(strategy) in waiting:
        name = strategy.name if isinstance(strategy, Strategy) else strategy
        raise StrategyError(f"strategy {name} is its own base; give it another, such as strong")
    waiting = [*waiting, strategy]
    if isinstance(strategy, Strategy):
        for decision in strategy._functions.keys() - game.decisions:
            raise StrategyError(
                f"strategy {strategy.name} has {decision}, which is no decision of {rules.title}"
            )
        base: Player
        if strategy._policy is None:
            base = player_for(game, rules, strategy.base, waiting)
        else:
            base = PolicyPlayer(strategy.name, game, strategy._policy)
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
    if isinstance(strategy, Training):
        if strategy.rules.game != rules.game:
            raise InputError(
                f"this player was trained for {strategy.rules.title}, not {rules.title}"
            )
        return NetworkPlayer(strategy.strategies[0], game.learning, strategy._weights)
    if isinstance(strategy, Result):
        return table_player(game, rules, _bid_rows(strategy, "bid table"), "bid table")
    text = os.fsdecode(strategy).strip()
    file, _, name = text.rpartition(":")
    if text.lower() in (built_in := built_in_players(game)):
        return built_in[text.lower()]
    if file.endswith(".py") or text.endswith(".py"):
        found = _from_file(text, "") if text.endswith(".py") else _from_file(file, name)
        return player_for(game, rules, found, waiting)
    path = Path(text)
    if path.suffix.lower() == WEIGHTS_KIND:
        weights = load_weights(text, game.learning, game.layout, rules)
        return NetworkPlayer(path.name, game.learning, weights)
    if path.suffix.lower() == ".json":
        return table_player(game, rules, _bid_rows(load_all(text)[0], text), path.name)
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        return table_player(game, rules, rows_of_sheet(game, text), path.name)
    raise unknown("strategy", text, [*built_in, "FILE.py:NAME", "TABLE.csv", "TRAINED.npz"])


def _bid_rows(result: Result, name: str) -> PlacedRows:
    if not isinstance(result, BidTable):
        raise InputError(f"{name} is a result, but not a bid table")
    return rows_of_table(result.tables["bids"], name)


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


def _listed(strategies: Strategies) -> list[StrategyLike]:
    if isinstance(strategies, str):
        return [name.strip() for name in strategies.split(",")]
    if isinstance(strategies, Sequence) and not isinstance(strategies, bytes):
        return list(strategies)
    return [as_strategy(strategies)]


def _one_each(strategies: Strategies, count: int, of_whom: str) -> list[StrategyLike]:
    listed = _listed(strategies)
    if len(listed) not in (1, count):
        raise InputError(
            f"give one strategy, or one for each of the {count} {of_whom}, not {len(listed)}"
        )
    return listed * (count // len(listed))


def players_for(game: Game, rules: Rules, strategies: Strategies) -> list[Player]:
    """One player for each seat. Seats with the same strategy share one, and so one call."""
    return _shared_players(game, rules, _one_each(strategies, rules.players, "seats"))


def opponents_for(game: Game, rules: Rules, strategies: Strategies) -> list[Player]:
    """One for each player but the first."""
    return _shared_players(game, rules, _one_each(strategies, rules.players - 1, "opponents"))


def with_opponents(
    rules: Rules, strategies: Strategies, opponents: Strategies, seat: int
) -> list[StrategyLike]:
    """By seat: this one's own strategy, and the opponents clockwise from its left."""
    own = _one_each(strategies, rules.players, "seats")[seat - 1]
    return around(own, _one_each(opponents, rules.players - 1, "opponents"), seat)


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
    if any(map(searches, players)):
        raise InputError("search is too slow to be assumed in rollouts; use strong in its place")
    return players


def searches(player: Player | None) -> bool:
    while isinstance(player, ScalarPlayer):
        player = player.base
    return isinstance(player, SearchPlayer)


def lineup_of(players: list[Player], strategies: Strategies) -> Lineup:
    """What a result says of its players: their names and versions, and how to name them again."""
    listed = _listed(strategies)
    typed = [os.fspath(each) for each in listed if isinstance(each, str | os.PathLike)]
    sources = typed if len(typed) == len(listed) and "." in "".join(typed) else None
    names, versions = [each.name for each in players], [each.version for each in players]
    return Lineup(names, versions, sources, all(each.repeats for each in players))
