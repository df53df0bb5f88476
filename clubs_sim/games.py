"""The games on offer, and their rules from a name, a preset or a file."""

import os
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING

from clubs_sim import registry
from clubs_sim.buck_euchre import rules as buck_euchre
from clubs_sim.clubs import rules as clubs
from clubs_sim.dirty_clubs import rules as dirty_clubs
from clubs_sim.inputs.errors import InputError, argument, plain_text, quoted, unknown
from clubs_sim.inputs.files import PathLike, parse_path, read_rule_file
from clubs_sim.inputs.names import option_name
from clubs_sim.model.options import Rules, options_of

if TYPE_CHECKING:
    from clubs_sim.model.game import Game
    from clubs_sim.model.player import Player

RULES: dict[str, type[Rules]] = {
    kind.game: kind for kind in (dirty_clubs.DirtyClubs, clubs.Clubs, buck_euchre.BuckEuchre)
}
USUAL = ["dirty-clubs", "clubs"]  # those that are played when none is named
PRESETS: dict[str, dict[str, object]] = {
    name: {"game": game, **options}
    for game, module in (("dirty-clubs", dirty_clubs), ("clubs", clubs))
    for name, options in module.PRESETS.items()
}


def rules_class(game: object) -> type[Rules]:
    name = "-".join(plain_text(game).lower().replace("_", " ").split())
    if name not in RULES:
        raise unknown("game", game, RULES)
    return RULES[name]


def game_named(name: str) -> "Game":
    """GAME, in the `game.py` beside its `rules.py`, or else in the one file with its rules."""
    game: Game = import_module(rules_class(name).__module__.replace(".rules", ".game")).GAME
    return game


def built_in_players(game: "Game") -> "dict[str, Player]":
    """The game's own; and `search`, which starts from the moves that a network rates best."""
    players = {**game.players, "strong": game.strong}
    if game.learning:
        players["search"] = registry.imported(registry.SEARCH)("search", game)
    return players


def game_of(rules: object) -> "Game":
    if not isinstance(rules, Rules):
        raise InputError(
            f"rules must be such as cs.DirtyClubs() or cs.Clubs(), not {quoted(rules)}"
        )
    return game_named(rules.game)


def rules_from(options: Mapping[str, object]) -> Rules:
    """Rules from `game` and options, forgiving letter case and hyphens in their names."""
    named = {option_name(str(name)): value for name, value in options.items()}
    if "game" not in named:
        raise InputError(
            f"name the game: {' or '.join(RULES)} (with {argument('game')}, or in a rule file)"
        )
    kind: Callable[..., Rules] = rules_class(named.pop("game"))  # it checks the values itself
    return kind(**named)


def game_and_rules(options: Mapping[str, object]) -> tuple["Game", Rules]:
    rules = rules_from(options)
    return game_of(rules), rules


def load_rules(
    source: PathLike | Mapping[str, object] | Rules | None = None, **options: object
) -> Rules:
    """Get rules from a game's name, a preset, a file or a dict.

    Parameters
    ----------
    source : str, path, dict or rules, optional
        A game, such as "dirty-clubs"; a preset, such as "euchre-deck"; a TOML file with
        lines such as `game = "clubs"` and `players = 5`; a dict of the same; or rules to start
        from.
    **options : int, bool or str
        Options of the game, which override those of `source`. If `source` names no
        game, give `game` here.

    Returns
    -------
    DirtyClubs, BuckEuchre or Clubs
        The rules, checked.

    Examples
    --------
    >>> cs.load_rules("euchre-deck", start_score=21).deck
    24
    >>> cs.load_rules({"game": "clubs", "players": 5}) == cs.Clubs(players=5)
    True
    """
    found = {} if source is None else _options_in(source)
    if (
        "game" in found
        and "game" in options
        and rules_class(found["game"]) != rules_class(options["game"])
    ):
        named = source if isinstance(source, str | os.PathLike) else "given"
        raise InputError(f"the rules {named} are for {found['game']}, not for {options['game']}")
    return rules_from(found | _options_in(options))


def _options_in(source: object) -> dict[str, object]:
    if isinstance(source, Rules):
        return {"game": source.game, **options_of(source)}
    if isinstance(source, Mapping):
        return {option_name(plain_text(name)): value for name, value in source.items()}
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"rules come from a game's name, a preset, a file or a dict, not {quoted(source)}"
        )
    path, text = parse_path(source, "source"), os.fsdecode(source)
    name = option_name(text).replace("_", "-")
    if name in PRESETS or name in RULES:
        return PRESETS.get(name, {"game": name})
    if not (path.suffix or path.exists()):
        raise unknown("preset", text, [*PRESETS, *RULES])
    return read_rule_file(path)
