"""Rules from a game's name, a preset or a file."""

import os
from collections.abc import Mapping

from clubs_sim.games import PRESETS, RULES, rules_class, rules_from
from clubs_sim.inputs.errors import InputError, plain_text, quoted, unknown
from clubs_sim.inputs.files import PathLike, parse_path
from clubs_sim.inputs.names import option_name
from clubs_sim.inputs.rule_files import read_rule_file
from clubs_sim.model.options import Rules, options_of


def load_rules(
    source: PathLike | Mapping[str, object] | Rules | None = None, **options: object
) -> Rules:
    """Get rules from a game's name, a preset, a file or a dict.

    Parameters
    ----------
    source : str, path, dict or rules, optional
        "dirty-clubs" or "clubs"; a preset, such as "euchre-deck" or "honest-bids"; a TOML file with
        lines such as `game = "clubs"` and `players = 5`; a dict of the same; or rules to start
        from.
    **options : int, bool or str
        Options of `DirtyClubs` or `Clubs`, which override those of `source`. If `source` names no
        game, give `game` here.

    Returns
    -------
    DirtyClubs or Clubs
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
