"""The result of `sweep`, and its plot."""

import shlex
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from clubs_sim.display.page import Page, Plot, rows_of
from clubs_sim.display.sweeps import SweepWords, value_text
from clubs_sim.inputs.errors import InputError, one_of, require
from clubs_sim.inputs.files import FILE_FORMATS, PICTURE_KINDS, file_kind
from clubs_sim.model.options import Rules, describe_rules
from clubs_sim.results import plotting
from clubs_sim.results.played import Played
from clubs_sim.results.result import Result
from clubs_sim.results.saved.shapes import SweepHeading
from clubs_sim.runs.games import DEFAULT_MAX_HANDS
from clubs_sim.runs.sweeps import Varied, settings_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_KINDS = ("length", "seats", "bids", "points")


@dataclass(eq=False, repr=False, kw_only=True)
class Sweep(Played):
    """Its `rules` are those of a setting from which the others can be made."""

    _varied: Varied
    _hands: int
    _max_hands: int

    @cached_property
    def _settings(self) -> list[Rules]:
        return settings_of(self.rules, self._varied)[1]

    @cached_property
    def _words(self) -> SweepWords:
        wording = self._game.figures.wording
        return SweepWords(self.tables, list(self._varied), wording.points, wording.digits)

    @property
    def _games(self) -> int:
        return int(self.tables["games"]["games"].max())

    def _heading(self) -> SweepHeading:
        return SweepHeading(
            **self._players_fields(),
            vary=self._varied,
            hands=self._hands,
            games=self._games,
            max_hands=self._max_hands,
            partial=len(self.tables["games"]) < len(self._settings),
        )

    def _check(self) -> None:
        super()._check()
        played = rows_of(self.tables["games"][list(self._varied)])
        asked = [{name: getattr(rules, name) for name in self._varied} for rules in self._settings]
        require(played and played == asked[: len(played)], "its games are not of its settings")

    def _commands_to_play(self) -> list[str]:
        limit = None if self._max_hands == DEFAULT_MAX_HANDS else self._max_hands
        sizes = {"hands": self._hands, "games": self._games, "max-hands": limit}
        words = [
            word
            for name, values in self._varied.items()
            for word in ("--vary", f"{name}={','.join(map(value_text, values))}")
        ]
        return [f"{self._command('sweep', sizes)} {shlex.join(words)}"]

    def _caption(self) -> list[str]:
        played = f"{self._hands:,} hands and {self._games:,} games for each setting"
        return [
            describe_rules(self.rules, apart_from=self._varied),
            f"{played}; {self._played_by()}",
        ]

    def _page(self) -> Page:
        rules, subtitle = self._caption()
        done, asked = len(self.tables["games"]), len(self._settings)
        partial_note = [f"PARTIAL: stopped after {done} of {asked} settings."] * (done < asked)
        return Page(
            f"{rules}: sweep of {' and '.join(self._varied)}",
            subtitle,
            [*partial_note, *self._words.findings(), *self._unfamiliar()],
            self._words.sections(),
        )

    def _unfamiliar(self) -> list[str]:
        if not {"strong", "search"} & set(self.strategies):
            return []
        far = dict.fromkeys(
            f"{name}={getattr(rules, name)}"
            for rules in self._settings
            for name, usual in self._game.learning.familiar(rules).items()
            if getattr(rules, name) not in usual
        )
        return [
            f"Beware: strong was not trained near {', '.join(far)}, so it may play poorly there. "
            "Fit a player to such rules with `clubs-sim train`, and give it as the strategy."
        ] * bool(far)

    def _plots(self) -> dict[str, Plot]:
        return {kind: partial(sweep, self, kind) for kind in _KINDS}

    def _write(self, path: Path, table: str | None) -> None:
        if file_kind(path, [*FILE_FORMATS, *PICTURE_KINDS]) in PICTURE_KINDS:
            from clubs_sim.display.figures import figure_of, save_figure

            save_figure(figure_of(list(self._plots().items())), path)
        else:
            super()._write(path, table)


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
        raise InputError(f"this plot needs a sweep, not {plotting.described(result)}")
    one_of("kind of plot", kind, _KINDS)
    from clubs_sim.display.sweep_charts import draw_sweep

    rules, played = result._caption()
    return draw_sweep(plotting.axes_of(ax), result._words, kind, [rules, played.rpartition(";")[0]])
