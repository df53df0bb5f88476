"""Rules from a game's name, a preset or a file."""

import os
import tomllib
from pathlib import Path
from typing import Any

from clubs_sim.games import PRESETS, RULES, rules_class, rules_from
from clubs_sim.inputs.errors import InputError, unknown
from clubs_sim.inputs.files import PathLike, read_text
from clubs_sim.model.options import Rules, option_name

MAX_RULE_FILE_BYTES = 100_000


def load_rules(source: PathLike | None = None, **options: Any) -> Rules:
    """The rules of a game, a preset or a TOML file. `options` override them."""
    found = {} if source is None else _options_in(source)
    if (
        "game" in found
        and "game" in options
        and rules_class(found["game"]) != rules_class(options["game"])
    ):
        raise InputError(f"the rules {source} are for {found['game']}, not for {options['game']}")
    return rules_from(found | {option_name(name): value for name, value in options.items()})


def _options_in(source: PathLike) -> dict[str, Any]:
    text = os.fspath(source)
    name = option_name(text).replace("_", "-")
    if name in PRESETS or name in RULES:
        return PRESETS.get(name, {"game": name})
    if not (Path(text).suffix or Path(text).exists()):
        raise unknown("preset", text, [*PRESETS, *RULES])
    content = read_text(source, MAX_RULE_FILE_BYTES)
    try:
        # Every name and value means the same in lower case, and TOML knows only `true`.
        options = tomllib.loads(content.lower().translate(_PLAIN_TEXT))
    except (ValueError, RecursionError) as error:
        ending = f"line {len(content.splitlines())}"
        cause = str(error).replace("end of document", ending)
        raise InputError(
            f"{source} is not valid TOML: {cause}; write lines like players = 5"
        ) from None
    named = {option_name(name): value for name, value in options.items()}
    if len(named) < len(options):
        raise InputError(f"{source} gives an option twice; keep one")
    return named


_PLAIN_TEXT = str.maketrans("“”‘’\xa0", "\"\"'' ")  # what word processors make of it
