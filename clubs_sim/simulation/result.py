"""The result of `simulate`."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated

import pandas as pd
from msgspec import Meta

from clubs_sim.display.page import Page, Plot, Row, percent, rows_of
from clubs_sim.inputs.errors import require
from clubs_sim.simulation import plots
from clubs_sim.simulation.hands import CONDITION
from clubs_sim.simulation.plots import ColourLike
from clubs_sim.simulation.start import StartOptions
from clubs_sim.stats.tables import Tables, shares
from clubs_sim.storage.tallied import OfDeals, Tallied

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class RunHeading(OfDeals, kw_only=True, tag="simulation"):
    start: StartOptions | None = None
    # With moves, or a joker in a part of a hand: whether its deals fit those exactly, or nearly.
    fit: Annotated[str, Meta(pattern="^(exact|near)$")] | None = None


def _how_rare(row: Row) -> str:
    if row["p"] >= 0.01:
        return f"{percent(row, 'p')} of deals pass it."
    if not row["p"]:
        return f"under {row['p_high']:.1%} of deals pass it."
    one_in = (float(f"{1 / row[name]:.3g}") for name in ("p", "p_high", "p_low"))
    return "one deal in {:,.0f} passes it (between {:,.0f} and {:,.0f}).".format(*one_in)


@dataclass(eq=False, repr=False)
class Run(Tallied):
    """What `simulate` gives back: a `Result` about many single hands.

    Both games have the tables `seats` (each seat's averages), `scores` and `scores_by_bid` (the
    chance of each score), `bid_success` and `bid_success_by_seat` (how often each bid is made), and
    `outcomes` (how often a hand is dirty, void, a walkover or stalled). With `where`, `condition`
    has the share of deals that pass.

    Buck Euchre adds `bid_success_by_trumps`, and has the tables of Dirty Clubs.
    Dirty Clubs adds `trick_odds`, `trick_odds_by_bauers` and `trick_odds_by_seat`: the chance of
    each number of tricks; and `card_odds`: the chance that each card takes one. Clubs adds
    `wide_bids` (those of five melds or more, all together), `meld_values` and `meld_kinds` (what
    melds earn), `holdings` and `holding_values` (what the cards dealt are worth), and `lengths`
    (the tricks in a hand).

    Attributes
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game and its options.
    seed : int
        Give it again to get the same result.

    Examples
    --------
    >>> run = cs.simulate(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
    >>> run.tables["bid_success"][["bid", "p_made"]].round(2)
       bid  p_made
    0    1    0.94
    1    2    0.95
    2    3    0.97
    """

    _heading: RunHeading

    @property
    def hands(self) -> int:
        """How many hands were played.

        Returns
        -------
        int
            Fewer than were asked for, if the run is `partial`.

        Examples
        --------
        >>> cs.simulate(cs.DirtyClubs(), "2.5k", strategies="basic").hands
        2500
        """
        return self._done

    @property
    def _start(self) -> StartOptions:
        return self._heading.start or StartOptions()

    def _extent(self) -> tuple[int, str]:
        return self.hands, "hands"

    def _setting(self) -> dict[str, str]:
        return self._start.shown(self._game, self.rules)

    def _can_be_played_again(self) -> bool:
        is_typed = not (self._start.deals or self._start.where_version)
        return is_typed and self._heading.fit != "near" and super()._can_be_played_again()

    def _command_for(self, first: int, deals: int, out: str | None) -> str:
        options = {"hands": deals, "first-hand": first or None, **self._start.texts(), "out": out}
        return self._command("", options)

    def _check(self) -> None:
        super()._check()
        tabulation = self._game.tabulation
        self._tallies.check_cells({**tabulation.axes, CONDITION: {"passed": 2}})
        tested = self._tallies.get(CONDITION, Counter())
        least = self.hands if self._start.where and not self._start.deals else 0
        is_sound = tested[1,] >= least and min(tested.values(), default=1) > 0
        require(is_sound and (self._start.where or not tested), "its condition does not add up")
        tabulation.check(self.rules, self._tallies, self.hands)

    def _make_tables(self) -> Tables:
        tables = self._game.tabulation.tables(self.rules, self._tallies, self.hands)
        return tables | ({CONDITION: self._condition()} if self._start.where else {})

    def _condition(self) -> pd.DataFrame:
        tested, listed = self._tallies.get(CONDITION, Counter()), self._start.deals
        # Of a list, the deals that could never pass were not even tested.
        samples = tested.total() * listed.legal // listed.played if listed else tested.total()
        return shares(CONDITION, {self._start.where: tested[1,]}, samples)

    def _title(self, what: str = "") -> str:
        return super()._title(what or (self._start.where and f"where {self._start.where}"))

    def _page(self) -> Page:
        subtitle = f"{self.hands:,} hands; {self._played_by()}"
        if not self.hands:
            return Page(self._title(), subtitle)
        tabulation = self._game.tabulation
        setting = self._setting()
        if setting.pop("where", None):
            setting[CONDITION] = _how_rare(*rows_of(self.tables[CONDITION]))
        given = [f"{name.capitalize()}: {text}" for name, text in setting.items()]
        if self._heading.fit == "near":
            given.append("Its deals nearly fit these moves, and need not do so exactly.")
        findings = [*given, *tabulation.findings(self.tables)]
        return Page(self._title(), subtitle, findings, tabulation.sections(self.tables))

    def _plots(self) -> dict[str, Plot]:
        offered: dict[str, Plot] = {"scores": self.plot_scores}
        if "bid_success" in self.tables:
            offered["scores-by-bid"] = partial(self.plot_scores, by="bid")
            offered["bid-success"] = self.plot_bid_success
        if "trick_odds" in self.tables:
            offered["trick-odds"] = self.plot_trick_odds
        if len(self.tables.get("card_odds", ())):
            offered["card-odds"] = partial(plots.card_odds, self)
            offered["card-odds-led"] = partial(plots.card_odds, self, led=True)
        if "meld_values" in self.tables:
            offered["meld-values"] = self.plot_meld_values
        return offered

    def plot_scores(
        self,
        *,
        by: str = "seat",
        seat: int | str | None = None,
        color: ColourLike | None = None,
        label: str | None = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Plot how often each score comes up in a hand.

        Parameters
        ----------
        by : {"seat", "bid", "strategy"}, default "seat"
            What gets a histogram of its own. By bid, the five most common bids are shown.
        seat : int or "dealer", optional
            Only that seat's.
        color : matplotlib colour, optional
            Its colour. Where it has several series, they get shades of that.
        label : str, optional
            Its name in the legend. Plots of one kind on the same Axes stand together.
        ax : matplotlib Axes, optional
            Where to draw. Without it, a new pyplot figure is made.

        Returns
        -------
        matplotlib Axes
            The plot, which you can go on to restyle or save.

        Examples
        --------
        >>> run = cs.simulate(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
        >>> run.plot_scores(by="bid").get_xlabel()
        'score for one hand, in points (lower is better)'
        """
        return plots.scores(self, by=by, seat=seat, color=color, label=label, ax=ax)

    def plot_bid_success(
        self,
        *,
        seat: int | str | None = None,
        color: ColourLike | None = None,
        label: str | None = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Plot how often each bid is made.

        Parameters
        ----------
        seat : int or "dealer", optional
            Only that seat's.
        color : matplotlib colour, optional
            Its colour. Where it has several series, they get shades of that.
        label : str, optional
            Its name in the legend. Plots of one kind on the same Axes stand together.
        ax : matplotlib Axes, optional
            Where to draw. Without it, a new pyplot figure is made.

        Returns
        -------
        matplotlib Axes
            The plot, which you can go on to restyle or save.

        Examples
        --------
        >>> run = cs.simulate(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
        >>> run.plot_bid_success().figure.savefig("bids.png")
        """
        return plots.bid_success(self, seat=seat, color=color, label=label, ax=ax)

    def plot_trick_odds(
        self,
        *,
        role: str = "bidder",
        seat: int | str | None = None,
        color: ColourLike | None = None,
        label: str | None = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Plot the chance of each number of tricks in Dirty Clubs, by the trumps held.

        Parameters
        ----------
        role : {"bidder", "defender", "dirty"}, default "bidder"
            Whose tricks: the seat that won the auction, a seat that stayed in against it, or any
            seat in a dirty hand (one with a club turned up, and so no auction).
        seat : int or "dealer", optional
            Only that seat's.
        color : matplotlib colour, optional
            Its colour. Where it has several series, they get shades of that.
        label : str, optional
            Its name in the legend. Plots of one kind on the same Axes stand together.
        ax : matplotlib Axes, optional
            Where to draw. Without it, a new pyplot figure is made.

        Returns
        -------
        matplotlib Axes
            The plot, which you can go on to restyle or save.

        Examples
        --------
        >>> run = cs.simulate(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
        >>> run.plot_trick_odds(role="defender").get_xlabel()
        'trumps held'
        """
        return plots.trick_odds(self, role=role, seat=seat, color=color, label=label, ax=ax)

    def plot_meld_values(
        self, *, color: ColourLike | None = None, label: str | None = None, ax: "Axes | None" = None
    ) -> "Axes":
        """Plot what a meld earns in Clubs, by its rank and size.

        Parameters
        ----------
        color : matplotlib colour, optional
            Its colour. Where it has several series, they get shades of that.
        label : str, optional
            Its name in the legend. Plots of one kind on the same Axes stand together.
        ax : matplotlib Axes, optional
            Where to draw. Without it, a new pyplot figure is made.

        Returns
        -------
        matplotlib Axes
            The plot, which you can go on to restyle or save.

        Examples
        --------
        >>> run = cs.simulate(cs.Clubs(), 200, seed=1, strategies="basic")
        >>> run.plot_meld_values().get_xlabel()
        'rank'
        """
        return plots.meld_values(self, color=color, label=label, ax=ax)
