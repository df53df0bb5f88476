"""Bringing the entries that earlier releases saved up to date."""

from dataclasses import asdict

from clubs_sim.games import rules_from
from clubs_sim.storage.shapes import Heading, OfGame, RunHeading

# An earlier release saved no value for these. At their defaults, the game is the one it played.
_LATER_OPTIONS = ("shortfall_penalty",)


def migrate(heading: Heading) -> None:
    if isinstance(heading, OfGame):
        defaults = asdict(rules_from({"game": heading.game}))
        heading.rules = {n: defaults[n] for n in _LATER_OPTIONS if n in defaults} | heading.rules
    if isinstance(heading, RunHeading) and heading.start and heading.start.moves:
        heading.fit = heading.fit or "near"
