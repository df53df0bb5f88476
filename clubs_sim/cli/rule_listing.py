"""A game's options, as a result."""

from dataclasses import asdict, dataclass, fields

import pandas as pd

from clubs_sim.display.page import Page, Section
from clubs_sim.games import PRESETS
from clubs_sim.model.options import Rules
from clubs_sim.storage.result import Result
from clubs_sim.storage.shapes import (
    OfGame,
)


class ListingHeading(OfGame, tag="rules"):
    pass


@dataclass(eq=False, repr=False)
class Listing(Result):
    _heading: ListingHeading

    def _page(self) -> Page:
        table = self.tables["options"].map(
            lambda cell: str(cell).lower() if isinstance(cell, int) else cell
        )
        presets = [
            f"Preset {name}: "
            + ", ".join(f"{k}={v}".lower() for k, v in options.items() if k != "game")
            for name, options in PRESETS.items()
            if options["game"] == self._heading.game
        ]
        shown = table.drop(columns="default").rename(columns={"value": "in force"})
        return Page(
            self._title(), sections=[Section("Change with --set NAME=VALUE", shown)], notes=presets
        )


def listing(rules: Rules) -> Listing:
    defaults = asdict(type(rules)(players=rules.players))
    defaults["players"] = rules.__dataclass_fields__["players"].default
    rows = [
        {
            "option": option.name,
            "value": getattr(rules, option.name),
            "default": defaults[option.name],
            "allowed": "{}-{}".format(*option.metadata["range"])
            if "range" in option.metadata
            else "true/false",
            "meaning": option.metadata["meaning"],
        }
        for option in fields(rules)
    ]
    return Listing(
        ListingHeading(game=rules.game, rules=asdict(rules)),
        {"options": pd.DataFrame(rows, dtype=object)},
    )
