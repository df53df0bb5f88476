"""From a name, a file or a `Strategy` to a player."""

import importlib
import linecache
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from clubs_sim.engine.user_errors import place, raised_at, users_line
from clubs_sim.games import built_in_players
from clubs_sim.inputs.errors import InputError, StrategyError, unknown
from clubs_sim.inputs.files import WEIGHTS_KIND, parse_path, read_text
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player
from clubs_sim.players.bid_cards import rows_of_sheet, table_player
from clubs_sim.players.policy import PolicyPlayer
from clubs_sim.players.scalar import ScalarPlayer
from clubs_sim.players.trained import NetworkPlayer
from clubs_sim.players.weights import load_weights
from clubs_sim.storage.result import Result
from clubs_sim.storage.saved import load_all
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


MAX_STRATEGY_BYTES = 10_000_000


def load_from_file(file: str) -> dict[str, object]:
    """The file's globals. It may import modules and packages that lie beside it."""
    file = str(parse_path(file))
    source, folder = read_text(file, MAX_STRATEGY_BYTES), Path(file).resolve().parent
    module = ModuleType("clubs_strategy")
    module.__file__ = file
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    linecache.checkcache()
    importlib.invalidate_caches()
    sys.path.insert(0, str(folder))
    sys.modules[module.__name__] = module  # dataclasses look their module up there
    sys.dont_write_bytecode = True  # cached bytecode misses an edit made within a second
    try:
        exec(compile(source, file, "exec"), vars(module))
    except SyntaxError as error:
        raise StrategyError(
            f"{place(error.filename or file, error.lineno or 1)}: {error.msg}"
        ) from error
    except InputError as error:
        raise StrategyError(f"{users_line(error) or file}: {error}") from error
    except (Exception, SystemExit) as error:
        raise StrategyError(f"{file} raised {raised_at(error)}") from error
    finally:
        helpers = [name for name in set(sys.modules) - before if _lies_in(folder, name)]
        for name in (module.__name__, *helpers):  # so that they are read afresh too
            sys.modules.pop(name, None)
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_bytecode
    return vars(module)


def _lies_in(folder: Path, name: str) -> bool:
    """Whether a module was found through `folder`, and not in a virtual environment below it."""
    top = name.partition(".")[0]
    module = sys.modules.get(top)
    places = [getattr(module, "__file__", None), *getattr(module, "__path__", ())]
    return top != "clubs_sim" and any(Path(each).parent == folder for each in places if each)
