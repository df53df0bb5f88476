"""The games on offer. A third one would be a folder like the other two, and a line here."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING

from clubs_sim.clubs import rules as clubs
from clubs_sim.dirty_clubs import rules as dirty_clubs
from clubs_sim.inputs.errors import InputError, argument, plain_text, quoted, unknown
from clubs_sim.inputs.names import option_name
from clubs_sim.model.options import Rules

if TYPE_CHECKING:
    from clubs_sim.model.game import Game

RULES: dict[str, type[Rules]] = {"dirty-clubs": dirty_clubs.DirtyClubs, "clubs": clubs.Clubs}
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
    """Imported on first use. It gets only its own rules and states, so it can pass as any game."""
    folder = rules_class(name).__module__.rpartition(".")[0]
    game: Game = import_module(f"{folder}.game").GAME
    return game


def game_of(rules: object) -> "Game":
    if not isinstance(rules, Rules):
        raise InputError(f"rules must be cs.DirtyClubs(...) or cs.Clubs(...), not {quoted(rules)}")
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
