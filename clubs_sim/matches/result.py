"""The result of `match`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from clubs_sim.display.page import Page, Plot, Row, rows_of
from clubs_sim.inputs.errors import argument
from clubs_sim.matches.duplicate import check_tallies
from clubs_sim.matches.page import match_findings, match_sections
from clubs_sim.model.deal_text import parse_totals, totals_text
from clubs_sim.simulation import plots
from clubs_sim.simulation.games import DEFAULT_MAX_HANDS
from clubs_sim.stats.matches import match_tables
from clubs_sim.stats.tables import Tables
from clubs_sim.storage.shapes import MatchHeading
from clubs_sim.storage.tallied import Tallied

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(eq=False, repr=False, kw_only=True)
class Match(Tallied):
    """What `match` gives back: a `Result` that compares players.

    Players are numbered from 1, in the order in which their strategies were given. The table
    `standings` says how each did, and `differences` how far each is ahead of each other one. A
    match of whole games adds `games` (how many were finished), `lengths` (the hands in a game) and
    `totals` (at the end of a game). A match of single hands adds `scores`.

    Attributes
    ----------
    rules : DirtyClubs or Clubs
        The game and its options.
    seed : int
        Give it again to get the same result.

    Examples
    --------
    >>> players = ["basic", "random", "random", "random"]
    >>> games = cs.match(cs.DirtyClubs(), players, games=40, seed=1)
    >>> games.tables["standings"][["player", "strategy", "p_win"]]
       player strategy  p_win
    0       1    basic    1.0
    1       2   random    0.0
    2       3   random    0.0
    3       4   random    0.0
    """

    _max_hands: int  # of a game; 0 for single hands
    _totals: list[int] = field(default_factory=list)  # each player's at the start
    _seating: str = "mixed"

    def _extent(self) -> tuple[int, str]:
        return self._done * self.rules.players, "games" if self._max_hands else "hands"

    def _heading(self) -> MatchHeading:
        played = self._extent()[0]
        return MatchHeading(
            **self._players_fields(),
            deals=self._covered,
            partial=self.partial,
            max_hands=self._max_hands,
            totals=self._totals,
            seating=self._seating,
            games=played if self._max_hands else None,
            hands=None if self._max_hands else played,
        )

    def _command_for(self, first: int, deals: int, out: str | None) -> str:
        limit = None if self._max_hands in (0, DEFAULT_MAX_HANDS) else self._max_hands
        size: dict[str, int | str | None] = {
            self._extent()[1]: deals * self.rules.players,
            "max-hands": limit,
        }
        size |= {"totals": ",".join(map(str, self._totals))} if self._totals else {}
        size |= {"seating": self._seating} if self._seating == "given" else {}
        return self._command("match", {**size, "first-hand": first or None, "out": out})

    def _check(self) -> None:
        super()._check()
        parse_totals(self._game, self.rules, self._totals or None)
        check_tallies(self._game, self.rules, self._tallies, self._done, self._max_hands)

    def _make_tables(self) -> Tables:
        return match_tables(self._tallies, self.strategies, bool(self._max_hands))

    def _page(self) -> Page:
        wording, sides = self._game.figures.wording, self._game.scoring.sides(self.rules)
        played, unit = self._extent()
        order = "a fresh order" if self._seating == "mixed" else "the order given"
        subtitle = (
            f"{played:,} {unit}: {self._done:,} sets of cards, each with the players rotated "
            f"through the seats in {order}; {self._seed_text()}; ± is a 95% interval"
        )
        findings = match_findings(self.tables, sides, wording.digits + 1, not self._totals)
        sections = match_sections(self.tables, sides, wording.digits + 1, self._game.scoring.sign)
        if any(row["unfinished"] == row["games"] for row in self._games()):
            unwon = f"No game was won in the hands allowed ({self._max_hands:,})."
            findings = [f"{unwon} {self._to_finish_games()}", *findings]
        if self._totals:
            start = totals_text(self._game, self.rules, self._totals).replace("seats", "players")
            findings = [f"The players start from totals of {start}.", *findings]
        return Page(self._title("match"), subtitle, findings, sections)

    def _to_finish_games(self) -> str:
        return (
            f"Allow more with {argument('max_hands')}, or compare single hands with "
            f"{argument('hands')}."
        )

    def _games(self) -> list[Row]:
        return rows_of(self.tables["games"]) if self._max_hands else []

    def _plots(self) -> dict[str, Plot]:
        if not self._max_hands:
            return {"scores": self.plot_scores}
        return {"totals": self.plot_totals, "lengths": self.plot_lengths}

    def plot_scores(self, *, ax: "Axes | None" = None) -> "Axes":
        """Plot how often each player gets each score, in a match of single hands.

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
        >>> hands = cs.match(cs.DirtyClubs(), "basic", hands=400, seed=1)
        >>> hands.plot_scores().get_xlabel()
        'score for one hand, in points (lower is better)'
        """
        return plots.scores(self, by="strategy", ax=ax)

    def plot_totals(self, *, ax: "Axes | None" = None) -> "Axes":
        """Plot each player's total at the end of a game; with partners, the side's.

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
        >>> games = cs.match(cs.DirtyClubs(), "basic", games=40, seed=1)
        >>> games.plot_totals().get_xlabel()
        'total when the game ends, in points (lower is better)'
        """
        return plots.totals(self, ax=ax)

    def plot_lengths(self, *, ax: "Axes | None" = None) -> "Axes":
        """Plot how many hands a game lasts.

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
        >>> games = cs.match(cs.DirtyClubs(), "basic", games=40, seed=1)
        >>> games.plot_lengths().get_xlabel()
        'hands in a game'
        """
        return plots.lengths(self, ax=ax)
