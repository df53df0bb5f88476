"""The base of both games' rules: a frozen, checked set of options."""

import inspect
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field, fields
from typing import ClassVar, Self, cast

from typing_extensions import TypeVar

from clubs_sim.inputs.errors import InputError, unknown
from clubs_sim.inputs.numbers import parse_switch, whole_number


def number(default: int | None, low: int, high: int, meaning: str) -> int:
    """Declare an option. Flags, rule files, views and `clubs-sim rules` all follow from this."""
    return cast(int, field(default=default, metadata={"range": (low, high), "meaning": meaning}))


def switch(default: bool, meaning: str) -> bool:
    return field(default=default, metadata={"meaning": meaning})


@dataclass(frozen=True, kw_only=True)
class Rules:
    game: ClassVar[str]
    title: ClassVar[str]

    players: int

    def __new__(cls, /, *unnamed: object, **options: object) -> Self:
        if unnamed:
            raise InputError(f"give each option by name, as in cs.{cls.__name__}(players=5)")
        names = [option.name for option in fields(cls)]
        for name in options:
            if name not in names:
                raise unknown(f"{cls.title} option", name, names)
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            if "range" in option.metadata:
                value = whole_number(value, option.name, *option.metadata["range"])
            else:
                value = parse_switch(value, option.name)
            object.__setattr__(self, option.name, value)


R = TypeVar("R", bound=Rules, default=Rules)  # one game's rules


def documented(rules: type[R]) -> type[R]:
    """Describe each option in the class's docstring, in the place of `{options}`."""
    entries = []
    for option in fields(rules):
        span, meaning = option.metadata.get("range"), option.metadata["meaning"]
        kind = "int from {} to {}".format(*span) if span else "bool"
        default = "optional" if option.default is None else f"default {option.default}"
        entries.append(f"{option.name} : {kind}, {default}\n    {meaning.capitalize()}.")
    rules.__doc__ = inspect.cleandoc(rules.__doc__ or "").replace("{options}", "\n".join(entries))
    return rules


def changed_options(rules: Rules) -> dict[str, int]:
    """The player count, and every option that is not at its default for that count."""
    defaults = asdict(type(rules)(players=rules.players))
    changed = {name: value for name, value in asdict(rules).items() if value != defaults[name]}
    return {"players": rules.players, **changed}


def most_changed(several: Iterable[Rules]) -> Rules:
    """Of rules that were made from the same options, those that show the most of them."""
    return max(several, key=lambda rules: len(changed_options(rules)))


def describe_rules(rules: Rules, apart_from: Collection[str] = ()) -> str:
    options = {k: v for k, v in changed_options(rules).items() if k not in apart_from}
    table = [f"{options.pop('players')} players"] if "players" in options else []
    house_rules = [f"{name}={str(value).lower()}" for name, value in options.items()]
    standard = "otherwise " * bool(apart_from) + "standard rules"
    return ", ".join([rules.title, *table, *(house_rules or [standard])])
