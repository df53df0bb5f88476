"""The settings of a sweep, and their tables joined."""

from collections.abc import Callable, Mapping, Set
from itertools import product

import numpy as np
import pandas as pd

from clubs_sim.cards.notation import as_list
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.inputs.names import option_name
from clubs_sim.model.options import Rules, changed_options, plain_rules
from clubs_sim.stats.tables import Tables

Varied = dict[str, list[bool | int]]

MOST_SETTINGS = 100


def settings_of(rules: Rules, vary: object) -> tuple[Varied, list[Rules]]:
    """The values in their standard form, and the rules for each combination of them."""
    if not isinstance(vary, Mapping) or len(vary) not in (1, 2):
        raise InputError(
            "vary one or two options, each with its values, as in {'set_penalty': [2, 5, 10]}; "
            f"not {quoted(vary)}"
        )
    given = {option_name(str(name)): values_of(name, values) for name, values in vary.items()}
    if len(given) < len(vary):
        raise InputError(f"{next(iter(given))} is varied twice; list its values once")
    if (count := np.prod(list(map(len, given.values())))) > MOST_SETTINGS:
        raise InputError(f"that makes {count:,} settings, and a sweep has {MOST_SETTINGS} at most")
    # From the changed options alone, so that a default which goes by the players still does.
    kind: Callable[..., Rules] = type(plain_rules(rules))  # it checks the values itself
    kept = changed_options(rules)
    settings = [
        kind(**kept | dict(zip(given, values, strict=True))) for values in product(*given.values())
    ]
    varied = {name: list(dict.fromkeys(getattr(s, name) for s in settings)) for name in given}
    for name, values in varied.items():
        if len(values) < len(given[name]):
            raise InputError(f"a value of {name} is given twice")
    return varied, settings


def values_of(name: object, values: object) -> list[object]:
    listed = values.replace(",", " ").split() if isinstance(values, str) else as_list(values)
    if not listed or isinstance(values, Set):
        raise InputError(f"{quoted(name)} needs a list of values, not {quoted(values)}")
    return list(listed)


def with_settings(varied: Varied, played: Mapping[Rules, Tables]) -> Tables:
    """Each table for all the settings, with the varied options as its first columns."""
    parts: dict[str, list[pd.DataFrame]] = {}
    for rules, tables in played.items():
        setting = {option: getattr(rules, option) for option in varied}
        for name, table in tables.items():
            parts.setdefault(name, []).append(table.assign(**setting)[[*setting, *table]])
    return {
        name: pd.concat([table for table in some if len(table)] or some, ignore_index=True)
        for name, some in parts.items()
    }
