"""The result of `simulate`."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from clubs_sim.display.page import Page, Plot
from clubs_sim.simulation import plots
from clubs_sim.simulation.start import StartOptions
from clubs_sim.stats.tables import Tables
from clubs_sim.storage.tallied import OfDeals, Tallied

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class RunHeading(OfDeals, kw_only=True, tag="simulation"):
    start: StartOptions | None = None
    # With moves, or a joker in a part of a hand: whether its deals fit those exactly, or nearly.
    fit: Annotated[str, Meta(pattern="^(exact|near)$")] | None = None


@dataclass(eq=False, repr=False)
class Run(Tallied):
    """What `simulate` gives back: a `Result` about many single hands.

    Both games have the tables `seats` (each seat's averages), `scores` and `scores_by_bid` (the
    chance of each score), `bid_success` and `bid_success_by_seat` (how often each bid is made), and
    `outcomes` (how often a hand is dirty, void, a walkover or stalled).

    Dirty Clubs adds `trick_odds`, `trick_odds_by_bauers` and `trick_odds_by_seat`: the chance of
    each number of tricks; and `card_odds`: the chance that each card takes one. Clubs adds
    `wide_bids` (those of five melds or more, all together), `meld_values` and `meld_kinds` (what
    melds earn), `holdings` and `holding_values` (what the cards dealt are worth), and `lengths`
    (the tricks in a hand).

    Attributes
    ----------
    rules : DirtyClubs or Clubs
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
        return self._heading.fit != "near" and super()._can_be_played_again()

    def _command_for(self, first: int, deals: int, out: str | None) -> str:
        options = {"hands": deals, "first-hand": first or None, **self._start.texts(), "out": out}
        return self._command("", options)

    def _check(self) -> None:
        super()._check()
        tabulation = self._game.tabulation
        self._tallies.check_cells(tabulation.axes)
        tabulation.check(self.rules, self._tallies, self.hands)

    def _make_tables(self) -> Tables:
        return self._game.tabulation.tables(self.rules, self._tallies, self.hands)

    def _page(self) -> Page:
        subtitle = f"{self.hands:,} hands; {self._played_by()}"
        if not self.hands:
            return Page(self._title(), subtitle)
        tabulation = self._game.tabulation
        given = [f"{name.capitalize()}: {text}" for name, text in self._setting().items()]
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

    def plot_scores(self, *, by: str = "seat", ax: "Axes | None" = None) -> "Axes":
        """Plot how often each score comes up in a hand.

        Parameters
        ----------
        by : {"seat", "bid", "strategy"}, default "seat"
            What gets a histogram of its own. By bid, the five most common bids are shown.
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
        return plots.scores(self, by=by, ax=ax)

    def plot_bid_success(self, *, ax: "Axes | None" = None) -> "Axes":
        """Plot how often each bid is made.

        Parameters
        ----------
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
        return plots.bid_success(self, ax=ax)

    def plot_trick_odds(self, *, role: str = "bidder", ax: "Axes | None" = None) -> "Axes":
        """Plot the chance of each number of tricks in Dirty Clubs, by the trumps held.

        Parameters
        ----------
        role : {"bidder", "defender", "dirty"}, default "bidder"
            Whose tricks: the seat that won the auction, a seat that stayed in against it, or any
            seat in a dirty hand (one with a club turned up, and so no auction).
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
        return plots.trick_odds(self, role=role, ax=ax)

    def plot_meld_values(self, *, ax: "Axes | None" = None) -> "Axes":
        """Plot what a meld earns in Clubs, by its rank and size.

        Parameters
        ----------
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
        return plots.meld_values(self, ax=ax)
