"""The base of every game's rules: a frozen, checked set of options."""

import inspect
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import ClassVar, Self, cast

from typing_extensions import TypeVar

from clubs_sim.inputs.errors import InputError, unknown
from clubs_sim.inputs.numbers import parse_switch, whole_number


def number(default: int | None, low: int, high: int, meaning: str, rule: str) -> int:
    """Declare an option. Flags, rule files, views and `clubs-sim rules` all follow from this.

    `rule` is how a title tells of it when it is not at its default, with {} for its value.
    """
    metadata = {"range": (low, high), "meaning": meaning, "rule": rule}
    return cast(int, field(default=default, metadata=metadata))


def switch(default: bool, meaning: str, rule: str = "") -> bool:
    return field(default=default, metadata={"meaning": meaning, "rule": rule or meaning})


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
        for option in fields(_published(type(self))):
            value = getattr(self, option.name)
            if "range" in option.metadata:
                value = whole_number(value, option.name, *option.metadata["range"])
            else:
                value = parse_switch(value, option.name)
            object.__setattr__(self, option.name, value)


R = TypeVar("R", bound=Rules, default=Rules)  # one game's rules


def _published(kind: type[R]) -> type[R]:
    """The game's own class, of which a user's may be a subclass."""
    return next(base for base in kind.__mro__ if Rules in base.__bases__)


def plain_rules(rules: R) -> R:
    """The same rules without what a subclass adds, or takes for its defaults."""
    kind = _published(type(rules))
    if kind is type(rules):
        return rules
    return kind(**{option.name: getattr(rules, option.name) for option in fields(kind)})


def options_of(rules: Rules) -> dict[str, int]:
    return asdict(plain_rules(rules))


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
    defaults = asdict(_published(type(rules))(players=rules.players))
    changed = {name: value for name, value in options_of(rules).items() if value != defaults[name]}
    return {"players": rules.players, **changed}


def most_changed(several: Iterable[Rules]) -> Rules:
    """Of rules that were made from the same options, those that show the most of them."""
    return max(several, key=lambda rules: len(changed_options(rules)))


def rule_text(rules: Rules, option: str, values: Sequence[int]) -> str:
    """In the players' words, such as "a failed bid costs 2, 5 or 10"."""
    declaration = _published(type(rules)).__dataclass_fields__[option]
    declared = declaration.metadata
    if "range" not in declared:
        if list(values) == [not declaration.default]:
            return str(declared["rule"])
        return f"whether {declared['meaning']}"
    *others, last = map(str, values)
    return str(declared["rule"].format(" or ".join(filter(None, [", ".join(others), last]))))


def house_rules(rules: Rules, apart_from: Collection[str] = ()) -> list[str]:
    changed = changed_options(rules).items()
    return [
        rule_text(rules, n, [value]) for n, value in changed if n not in ("players", *apart_from)
    ]


def describe_rules(rules: Rules, apart_from: Collection[str] = ()) -> str:
    table = [] if "players" in apart_from else [f"{rules.players} players"]
    standard = "otherwise standard rules" if apart_from else "standard rules"
    return ", ".join([rules.title, *table, *(house_rules(rules, apart_from) or [standard])])
