"""The settings of a sweep, its result, and its plot."""

import shlex
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from clubs_sim.cards.notation import as_list
from clubs_sim.display.page import Page, Plot, Row, rows_of
from clubs_sim.inputs.errors import InputError, one_of, quoted, require
from clubs_sim.inputs.files import FILE_FORMATS, PICTURE_KINDS
from clubs_sim.inputs.names import option_name
from clubs_sim.model.options import Rules, changed_options, describe_rules, plain_rules, rule_text
from clubs_sim.simulation import plots
from clubs_sim.simulation.games import DEFAULT_MAX_HANDS
from clubs_sim.simulation.sweep_page import SweepWords, value_text
from clubs_sim.stats.tables import Tables
from clubs_sim.storage.played import OfPlayers, Played
from clubs_sim.storage.result import Result
from clubs_sim.storage.shapes import (
    Chance,
    Count,
    Figure,
    Seat,
    TableShape,
    estimates,
)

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


if TYPE_CHECKING:
    from matplotlib.axes import Axes

_KINDS = ("length", "seats", "bids", "points")


class SweepHeading(OfPlayers, kw_only=True, tag="sweep"):
    """Its `rules` are those of a setting from which the others can be made."""

    vary: Varied
    hands: Count
    max_hands: Count


@dataclass(eq=False, repr=False)
class Sweep(Played):
    _heading: SweepHeading
    _file_kinds = (*FILE_FORMATS, *PICTURE_KINDS)

    @staticmethod
    def _shapes(_heading: SweepHeading) -> dict[str, TableShape]:
        by_seat = {"seat": Seat, "samples": Count}
        return {
            "bid_success": {"bid": Count | str, "samples": Count, **estimates(Chance, "p_made")},
            "seats": {**by_seat, **estimates(Figure, "points")},
            "starting_seats": {**by_seat, "count": Count, **estimates(Chance, "p_win")},
            "games": {"games": Count, "unfinished": Count, **estimates(Figure, "hands")},
        }

    def _derived(self) -> Row:
        return {"games": self._games, "partial": self.partial}

    @cached_property
    def _settings(self) -> list[Rules]:
        return settings_of(self.rules, self._heading.vary)[1]

    @cached_property
    def _words(self) -> SweepWords:
        digits = self._game.presentation.digits
        return SweepWords(self.tables, list(self._heading.vary), self._game.scoring.sign, digits)

    @property
    def _games(self) -> int:
        return int(self.tables["games"]["games"].max())

    def _check(self) -> None:
        super()._check()
        played = rows_of(self.tables["games"][list(self._heading.vary)])
        asked = [
            {name: getattr(rules, name) for name in self._heading.vary} for rules in self._settings
        ]
        require(played and played == asked[: len(played)], "its games are not of its settings")

    def _commands_to_play(self) -> list[str]:
        limit = None if self._heading.max_hands == DEFAULT_MAX_HANDS else self._heading.max_hands
        sizes = {"hands": self._heading.hands, "games": self._games, "max-hands": limit}
        words = [
            word
            for name, values in self._heading.vary.items()
            for word in ("--vary", f"{name}={','.join(map(value_text, values))}")
        ]
        return [f"{self._command('sweep', sizes)} {shlex.join(words)}"]

    def _caption(self) -> list[str]:
        played = f"{self._heading.hands:,} hands and {self._games:,} games for each setting"
        return [
            describe_rules(self.rules, apart_from=self._heading.vary),
            f"{played}; {self._played_by()}",
        ]

    def _stopped(self) -> str:
        done, asked = len(self.tables["games"]), len(self._settings)
        return f"after {done} of {asked} settings" if done < asked else ""

    def _page(self) -> Page:
        rules, subtitle = self._caption()
        varied = "; ".join(rule_text(self.rules, *each) for each in self._heading.vary.items())
        return Page(f"{rules}: {varied}", subtitle, self._words.findings(), self._words.sections())

    def _plots(self) -> dict[str, Plot]:
        return {kind: partial(sweep, self, kind) for kind in _KINDS}

    def _own_file(self, kind: str) -> bytes:
        from clubs_sim.display.figures import figure_of, picture_content

        return picture_content(figure_of(list(self._plots().items())), kind)


def sweep(result: Result, kind: str = "length", *, ax: "Axes | None" = None) -> "Axes":
    """Plot one figure of a sweep against the options that were varied.

    Parameters
    ----------
    result : Result
        What `cs.sweep` gave.
    kind : {"length", "seats", "bids", "points"}, default "length"
        What to show: the hands in a game, the games won from each starting seat, how often bids are
        made, or a seat's points in a hand.
    ax : matplotlib Axes, optional
        Where to draw. Without it, a new pyplot figure is made.

    Returns
    -------
    matplotlib Axes
        The plot, which you can go on to restyle or save.

    Examples
    --------
    >>> result = cs.sweep(cs.DirtyClubs(), {"min_bid": [1, 2]}, 100, games=20, strategies="basic")
    >>> cs.plots.sweep(result, "bids").get_xlabel()
    'min_bid'
    """
    if not isinstance(result, Sweep):
        raise InputError(f"this plot needs a sweep, not {plots.described(result)}")
    one_of("kind of plot", kind, _KINDS)
    from clubs_sim.simulation.sweep_chart import draw_sweep

    rules, played = result._caption()
    caption = [rules, played.rpartition(";")[0], *result._notices()]
    return draw_sweep(plots.axes_of(ax), result._words, kind, caption)
