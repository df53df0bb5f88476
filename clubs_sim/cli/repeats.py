"""Options that are given twice: one that takes a list adds to it, and any other is refused."""

from copy import copy
from typing import Any

from typer.core import TyperCommand, TyperGroup

from clubs_sim.inputs.errors import InputError

# What stands between the items of each list.
_SEPARATORS = dict.fromkeys(["--strategy", "--opponents", "--totals", "--side"], ",")
_SEPARATORS |= dict.fromkeys(["--moves", "--impose"], "; ")


def _joined_lists(command: Any, context: Any, arguments: list[str]) -> dict[str, str]:
    """The parser would keep only the last of each, so a copy of it is asked for them all."""
    twin = copy(command)
    twin.params = list(map(copy, command.params))
    options = [p for p in twin.params if p.param_type_name == "option" and not p.multiple]
    for option in options:
        option.multiple = True
    given, joined = twin.make_parser(context).parse_args(list(arguments))[0], {}
    for option in options:
        if len(values := given.get(option.name) or ()) > 1:
            if (flag := option.opts[0]) not in _SEPARATORS:
                raise InputError(f"{flag} is given {len(values)} times; give it once")
            joined[option.name] = _SEPARATORS[flag].join(values)
    return joined


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        joined, rest = _joined_lists(self, ctx, args), super().parse_args(ctx, args)
        ctx.params |= joined
        return rest


class Group(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        joined, rest = _joined_lists(self, ctx, args), super().parse_args(ctx, args)
        ctx.params |= joined
        return rest
