"""The result of `match`, and its page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from clubs_sim.display.page import (
    Page,
    Plot,
    Row,
    Section,
    estimate,
    percent,
    rows_of,
    score_words,
    signed,
    text_table,
)
from clubs_sim.inputs.errors import argument
from clubs_sim.matches.duplicate import check_tallies
from clubs_sim.model.deal_text import parse_totals, totals_text
from clubs_sim.simulation import plots
from clubs_sim.simulation.games import DEFAULT_MAX_HANDS
from clubs_sim.simulation.plots import ColourLike
from clubs_sim.stats.matches import match_tables
from clubs_sim.stats.tables import Tables
from clubs_sim.storage.shapes import Count
from clubs_sim.storage.tallied import OfDeals, Tallied

Sides = Sequence[tuple[int, ...]]


def _names(tables: Tables, sides: Sides) -> dict[int, str]:
    """A name for each side, under its first player."""
    strategies = list(tables["standings"]["strategy"])
    names = {}
    for side in sides:
        playing = "+".join(dict.fromkeys(strategies[player - 1] for player in side))
        names[side[0]] = f"{'+'.join(map(str, side))} ({playing})"
    return names


def _gaps(tables: Tables, names: Mapping[int, str]) -> list[Row]:
    return [
        r for r in rows_of(tables["differences"]) if r["player"] in names and r["against"] in names
    ]


def _verdict(row: Row, measure: str, names: Mapping[int, str], digits: int) -> str:
    ahead, behind = names[row["player"]], names[row["against"]]
    if row[measure] < 0:
        ahead, behind = behind, ahead
        row = signed(row, measure, -1)
    what = "games won" if measure == "p_win" else "points a hand"
    gap = percent(row, measure) if measure == "p_win" else estimate(row, measure, digits)
    if row[f"{measure}_settled"]:
        return f"In {what}, player {ahead} is ahead of player {behind} by {gap}: that is settled."
    return f"In {what}, players {ahead} and {behind} differ by {gap}: that is not settled."


def match_findings(tables: Tables, sides: Sides, digits: int, is_level: bool) -> list[str]:
    """Player 1 against the first side that plays otherwise: a pair chosen before the results."""
    names = _names(tables, sides)
    gaps = _gaps(tables, names)
    unlike = (
        r
        for r in gaps
        if names[r["player"]].split(" ", 1)[1] != names[r["against"]].split(" ", 1)[1]
    )
    row = next(unlike, gaps[0])
    found = [
        _verdict(row, measure, names, digits) for measure in ("p_win", "points") if measure in row
    ]
    for games in rows_of(tables["games"]) if "games" in tables else []:
        found.append(
            f"A game lasts {estimate(games, 'hands', 1)} hands; {games['unfinished']:,} were "
            f"unfinished." + (f" A fair share of wins is {1 / len(sides):.1%}." if is_level else "")
        )
    return found


def match_sections(tables: Tables, sides: Sides, digits: int, sign: int) -> list[Section]:
    names, per_hand = _names(tables, sides), "score a hand"
    standings = [
        {"player": names[row["player"]]}
        | ({"games won": percent(row, "p_win")} if "p_win" in row else {})
        | {per_hand: estimate(signed(row, "points", sign), "points", digits)}
        for row in rows_of(tables["standings"])
        if row["player"] in names
    ]

    def marked(row: Row, measure: str, text: str) -> str:
        return f"{text} {'settled' if row[f'{measure}_settled'] else '   open'}"

    gaps = [
        {"players": f"{row['player']} - {row['against']}"}
        | (
            {"games won": marked(row, "p_win", percent(row, "p_win", 1, "+"))}
            if "p_win" in row
            else {}
        )
        | {
            per_hand: marked(
                row, "points", estimate(signed(row, "points", sign), "points", digits, "+")
            )
        }
        for row in _gaps(tables, names)
    ]
    note = "A gap is settled if it is larger than its ±. Luck alone does that one time in twenty."
    return [
        Section("Standings", text_table(standings), f"In scores, {score_words(sign)}."),
        Section("Differences", text_table(gaps), note),
    ]


if TYPE_CHECKING:
    from matplotlib.axes import Axes


class MatchHeading(OfDeals, kw_only=True, tag="match"):
    max_hands: Count  # of a game; 0 for single hands
    totals: list[int] = []  # each player's at the start
    seating: Annotated[str, Meta(pattern="^(mixed|given)$")] = "given"


@dataclass(eq=False, repr=False)
class Match(Tallied):
    """What `match` gives back: a `Result` that compares players.

    Players are numbered from 1, in the order in which their strategies were given. The table
    `standings` says how each did, and `differences` how far each is ahead of each other one. A
    match of whole games adds `games` (how many were finished), `lengths` (the hands in a game) and
    `totals` (at the end of a game). A match of single hands adds `scores`.

    Attributes
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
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

    _heading: MatchHeading

    def _extent(self) -> tuple[int, str]:
        return self._done * self.rules.players, "games" if self._heading.max_hands else "hands"

    def _command_for(self, first: int, deals: int, out: str | None) -> str:
        limit = (
            None if self._heading.max_hands in (0, DEFAULT_MAX_HANDS) else self._heading.max_hands
        )
        size: dict[str, int | str | None] = {
            self._extent()[1]: deals * self.rules.players,
            "max-hands": limit,
        }
        size |= {"totals": ",".join(map(str, self._heading.totals))} if self._heading.totals else {}
        size |= {"seating": self._heading.seating} if self._heading.seating == "given" else {}
        return self._command("match", {**size, "first-hand": first or None, "out": out})

    def _check(self) -> None:
        super()._check()
        parse_totals(self._game, self.rules, self._heading.totals or None)
        check_tallies(self._game, self.rules, self._tallies, self._done, self._heading.max_hands)

    def _make_tables(self) -> Tables:
        return match_tables(self._tallies, self.strategies, bool(self._heading.max_hands))

    def _page(self) -> Page:
        digits, sides = self._game.presentation.digits + 1, self._game.scoring.sides(self.rules)
        played, unit = self._extent()
        order = "a fresh order" if self._heading.seating == "mixed" else "the order given"
        subtitle = (
            f"{played:,} {unit}: {self._done:,} sets of cards, each with the players rotated "
            f"through the seats in {order}; {self._seed_text()}; ± is a 95% interval"
        )
        findings = match_findings(self.tables, sides, digits, not self._heading.totals)
        sections = match_sections(self.tables, sides, digits, self._game.scoring.sign)
        if any(row["unfinished"] == row["games"] for row in self._games()):
            unwon = f"No game was won in the hands allowed ({self._heading.max_hands:,})."
            findings = [f"{unwon} {self._to_finish_games()}", *findings]
        if self._heading.totals:
            start = totals_text(self._game, self.rules, self._heading.totals).replace(
                "seats", "players"
            )
            findings = [f"The players start from totals of {start}.", *findings]
        return Page(self._title("match"), subtitle, findings, sections)

    def _to_finish_games(self) -> str:
        return (
            f"Allow more with {argument('max_hands')}, or compare single hands with "
            f"{argument('hands')}."
        )

    def _games(self) -> list[Row]:
        return rows_of(self.tables["games"]) if self._heading.max_hands else []

    def _plots(self) -> dict[str, Plot]:
        if not self._heading.max_hands:
            return {"scores": self.plot_scores}
        return {"totals": self.plot_totals, "lengths": self.plot_lengths}

    def plot_scores(
        self, *, color: ColourLike | None = None, label: str | None = None, ax: "Axes | None" = None
    ) -> "Axes":
        """Plot how often each player gets each score, in a match of single hands.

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
        >>> hands = cs.match(cs.DirtyClubs(), "basic", hands=400, seed=1)
        >>> hands.plot_scores().get_xlabel()
        'score for one hand, in points (lower is better)'
        """
        return plots.scores(self, by="strategy", color=color, label=label, ax=ax)

    def plot_totals(
        self, *, color: ColourLike | None = None, label: str | None = None, ax: "Axes | None" = None
    ) -> "Axes":
        """Plot each player's total at the end of a game; with partners, the side's.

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
        >>> games = cs.match(cs.DirtyClubs(), "basic", games=40, seed=1)
        >>> games.plot_totals().get_xlabel()
        'total when the game ends, in points (lower is better)'
        """
        return plots.totals(self, color=color, label=label, ax=ax)

    def plot_lengths(
        self, *, color: ColourLike | None = None, label: str | None = None, ax: "Axes | None" = None
    ) -> "Axes":
        """Plot how many hands a game lasts.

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
        >>> games = cs.match(cs.DirtyClubs(), "basic", games=40, seed=1)
        >>> games.plot_lengths().get_xlabel()
        'hands in a game'
        """
        return plots.lengths(self, color=color, label=label, ax=ax)
