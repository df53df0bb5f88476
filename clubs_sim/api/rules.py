"""Rules from a game's name, a preset or a file."""

import os
from pathlib import Path

from clubs_sim.games import PRESETS, RULES, rules_class, rules_from
from clubs_sim.inputs.errors import InputError, unknown
from clubs_sim.inputs.files import PathLike
from clubs_sim.inputs.names import option_name
from clubs_sim.inputs.rule_files import read_rule_file
from clubs_sim.model.options import Rules


def load_rules(source: PathLike | None = None, **options: object) -> Rules:
    """The rules of a game, a preset or a TOML file. `options` override them."""
    found = {} if source is None else _options_in(source)
    if (
        "game" in found
        and "game" in options
        and rules_class(found["game"]) != rules_class(options["game"])
    ):
        raise InputError(f"the rules {source} are for {found['game']}, not for {options['game']}")
    return rules_from(found | {option_name(name): value for name, value in options.items()})


def _options_in(source: PathLike) -> dict[str, object]:
    text = os.fspath(source)
    name = option_name(text).replace("_", "-")
    if name in PRESETS or name in RULES:
        return PRESETS.get(name, {"game": name})
    if not (Path(text).suffix or Path(text).exists()):
        raise unknown("preset", text, [*PRESETS, *RULES])
    return read_rule_file(source)
