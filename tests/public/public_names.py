"""Every public function, class and member, found by looking."""

import inspect
from functools import cached_property
from importlib import import_module

import clubs_sim as cs

KITS = ["clubs_sim.clubs.kit", "clubs_sim.dirty_clubs.kit", "clubs_sim.buck_euchre.kit"]
MODULES = ["clubs_sim", "clubs_sim.cards", "clubs_sim.plots", "clubs_sim.testing", *KITS]
MODULES += ["clubs_sim.gymnasium", "clubs_sim.pettingzoo"]


def is_ours(value):
    return callable(value) and value.__module__.startswith("clubs_sim")


def members(cls):
    """Its methods and properties, each as a plain function."""
    for name in dir(cls):
        member = inspect.getattr_static(cls, name)
        if isinstance(member, cached_property):
            member = member.func
        member = (
            member.fget if isinstance(member, property) else getattr(member, "__func__", member)
        )
        if not name.startswith("_") and inspect.isfunction(member):
            yield name, member


def public(modules=MODULES):
    """By full name. What a result inherits from `Result` is listed once, under `Result`."""
    found = {}
    for module in map(import_module, modules):
        for name in module.__all__:
            value = getattr(module, name)
            is_borrowed = module.__name__ == KITS[-1] and value in found.values()
            if is_ours(value) and not is_borrowed:
                found[f"{module.__name__}.{name}"] = value
            if inspect.isclass(value) and module is cs:
                inherited = value is not cs.Result and issubclass(value, cs.Result)
                for member, function in members(value):
                    if not (inherited and hasattr(cs.Result, member)):
                        found[f"clubs_sim.{name}.{member}"] = function
    return found


def is_result(value):
    """Results are handed out, and never made by a user."""
    return inspect.isclass(value) and issubclass(value, cs.Result)
