"""The base of both games' rules: a frozen, checked set of options."""

from dataclasses import asdict, dataclass, field, fields
from typing import ClassVar, Self, cast

from typing_extensions import TypeVar

from clubs_sim.inputs.errors import InputError, quoted, unknown
from clubs_sim.inputs.numbers import whole_number

_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "1": True}
_SWITCH_WORDS |= {"false": False, "no": False, "off": False, "0": False}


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

    def __new__(cls, *_args: object, **options: object) -> Self:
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
            elif (value := _SWITCH_WORDS.get(str(value).strip().lower())) is None:
                given = quoted(getattr(self, option.name))
                raise InputError(f"{option.name} must be true or false, not {given}")
            object.__setattr__(self, option.name, value)


R = TypeVar("R", bound=Rules, default=Rules)  # one game's rules


def changed_options(rules: Rules) -> dict[str, int]:
    """The player count, and every option that is not at its default for that count."""
    defaults = asdict(type(rules)(players=rules.players))
    changed = {name: value for name, value in asdict(rules).items() if value != defaults[name]}
    return {"players": rules.players, **changed}


def describe_rules(rules: Rules) -> str:
    options = changed_options(rules)
    house_rules = [f"{name}={str(value).lower()}" for name, value in options.items()][1:]
    return f"{rules.title}, {rules.players} players, {', '.join(house_rules) or 'standard rules'}"
