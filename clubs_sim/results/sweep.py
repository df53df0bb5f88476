"""The result of `sweep`, and its plot."""

import shlex
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

from clubs_sim.display.page import Page, Plot, rows_of
from clubs_sim.display.sweeps import SweepWords, value_text
from clubs_sim.inputs.errors import InputError, one_of, require
from clubs_sim.inputs.files import FILE_FORMATS, PICTURE_KINDS
from clubs_sim.model.options import Rules, describe_rules, rule_text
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
    _file_kinds = (*FILE_FORMATS, *PICTURE_KINDS)

    @cached_property
    def _settings(self) -> list[Rules]:
        return settings_of(self.rules, self._varied)[1]

    @cached_property
    def _words(self) -> SweepWords:
        wording = self._game.figures.wording
        return SweepWords(self.tables, list(self._varied), self._game.scoring.sign, wording.digits)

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
            partial=self.partial,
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

    def _stopped(self) -> str:
        done, asked = len(self.tables["games"]), len(self._settings)
        return f"after {done} of {asked} settings" if done < asked else ""

    def _page(self) -> Page:
        rules, subtitle = self._caption()
        varied = "; ".join(rule_text(self.rules, *each) for each in self._varied.items())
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
        raise InputError(f"this plot needs a sweep, not {plotting.described(result)}")
    one_of("kind of plot", kind, _KINDS)
    from clubs_sim.display.sweep_charts import draw_sweep

    rules, played = result._caption()
    caption = [rules, played.rpartition(";")[0], *result._notices()]
    return draw_sweep(plotting.axes_of(ax), result._words, kind, caption)
