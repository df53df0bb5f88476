"""From a name, a file or a `Strategy` to a player."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from clubs_sim.games import built_in_players
from clubs_sim.inputs.errors import InputError, StrategyError, unknown
from clubs_sim.inputs.files import WEIGHTS_KIND
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player
from clubs_sim.players.bid_cards import rows_of_sheet, table_player
from clubs_sim.players.policy import PolicyPlayer
from clubs_sim.players.scalar import ScalarPlayer
from clubs_sim.players.trained import NetworkPlayer
from clubs_sim.players.weights_file import load_weights
from clubs_sim.storage.result import Result
from clubs_sim.storage.saved import load_all
from clubs_sim.strategies.python_files import load_from_file
from clubs_sim.strategies.strategy import Strategy, StrategyLike, as_strategy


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
            while isinstance(base, ScalarPlayer) and base.base and not base.functions:
                base = base.base
            if not isinstance(base, ScalarPlayer) or not _reads_params(game, base):
                raise StrategyError(
                    f"strategy {strategy.name} has params but no function to read them, and "
                    f"{base.name} takes none"
                )
            return replace(base, name=strategy.name, params=strategy.params)
        return ScalarPlayer(strategy.name, strategy._functions, strategy.params, base)
    if isinstance(strategy, Result):
        return strategy._as_player(game, rules, None)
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
        return load_all(text)[0]._as_player(game, rules, path.name)
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        return table_player(game, rules, rows_of_sheet(game, text), path.name)
    raise unknown("strategy", text, [*built_in, "FILE.py:NAME", "TABLE.csv", "TRAINED.npz"])


def _reads_params(game: Game, player: ScalarPlayer) -> bool:
    """A user's functions may. Of our own, which have an edition, only those of `basic` do."""
    basic = game.players.get("basic")
    return not player.edition or (
        isinstance(basic, ScalarPlayer) and player.functions == basic.functions
    )


def _from_file(file: str, name: str) -> Strategy:
    found = {k: v for k, v in load_from_file(file).items() if isinstance(v, Strategy)}
    if not found:
        raise StrategyError(f"{file} defines no strategy; add NAME = cs.Strategy(...)")
    if not name and len(found) == 1:
        return next(iter(found.values()))
    if not name:
        raise InputError(f"{file} defines {', '.join(found)}; pick one, as in {file}:{min(found)}")
    by_name = {strategy.name: strategy for strategy in found.values()} | found
    if name not in by_name:
        raise unknown(f"strategy in {file}", name, found)
    return by_name[name]
