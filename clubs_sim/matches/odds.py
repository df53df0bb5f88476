"""`odds`: who wins from a score pad."""

from dataclasses import dataclass

import numpy as np

from clubs_sim.cards.seats import seat_name
from clubs_sim.display.page import Page, Row, Section, percent, rows_of, text_table
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import argument, keeping, require
from clubs_sim.inputs.numbers import parse_count, parse_seed
from clubs_sim.jobs.chunks import Workers
from clubs_sim.jobs.progress import ProgressLike, reporting
from clubs_sim.model.deal_text import TotalsLike, parse_totals
from clubs_sim.model.options import Rules
from clubs_sim.simulation.games import DEFAULT_GAMES, DEFAULT_MAX_HANDS, MAX_GAME_HANDS, tally_games
from clubs_sim.stats.matches import starting_tables
from clubs_sim.stats.tallies import Tallies
from clubs_sim.storage.played import OfPlayers, Played, lineup_of
from clubs_sim.storage.result import Result
from clubs_sim.storage.shapes import (
    Chance,
    Count,
    Seat,
    TableShape,
    estimates,
)
from clubs_sim.strategies.seating import players_for, sources_of
from clubs_sim.strategies.strategy import DEFAULT, Strategies


class OddsHeading(OfPlayers, kw_only=True, tag="odds"):
    max_hands: Count
    partial: bool = False


@dataclass(eq=False, repr=False)
class Odds(Played):
    _heading: OddsHeading

    @staticmethod
    def _shapes(_heading: OddsHeading) -> dict[str, TableShape]:
        counts = {"seat": Seat, "total": int, "count": Count, "samples": Count}
        return {"odds": {**counts, **estimates(Chance, "p_win")}}

    def _derived(self) -> Row:
        return {"games": self._games, "unfinished": self._unfinished}

    @property
    def _games(self) -> int:
        return int(self.tables["odds"]["samples"].max())

    @property
    def _unfinished(self) -> int:
        partners = len(self._game.scoring.sides(self.rules)[0])
        return self._games - int(self.tables["odds"]["count"].sum()) // partners

    def _stopped(self) -> str:
        return f"after {self._games:,} games" if self._heading.partial else ""

    def _check(self) -> None:
        super()._check()
        seats = self.tables["odds"]["seat"].tolist()
        require(seats == list(range(1, self.rules.players + 1)), "it needs a row for each seat")

    def _commands_to_play(self) -> list[str]:
        limit = None if self._heading.max_hands == DEFAULT_MAX_HANDS else self._heading.max_hands
        totals = self.tables["odds"]["total"].tolist()
        return [self._command("odds", {"totals": totals, "games": self._games, "max-hands": limit})]

    def _page(self) -> Page:
        seats, sides = rows_of(self.tables["odds"]), self._game.scoring.sides(self.rules)
        rows = [
            {
                "who": " and ".join(seat_name(seat, self.rules.players) for seat in side),
                "total": sum(seats[seat - 1]["total"] for seat in side),
                "wins the game": percent(seats[side[0] - 1], "p_win"),
            }
            for side in sides
        ]
        note = "Seats are as in the next hand, with seat 1 on the dealer's left."
        unfinished = (
            f"{self._unfinished:,} games had no winner after {self._heading.max_hands:,} hands, "
            f"and count for nobody. Allow more with {argument('max_hands')}."
        )
        return Page(
            self._title("who wins from here"),
            f"{self._games:,} games played out; {self._played_by()}",
            [unfinished] if self._unfinished else [],
            [Section("Chance of winning", text_table(rows), note)],
        )


def odds(
    rules: Rules,
    totals: TotalsLike | None = None,
    *,
    strategies: Strategies = DEFAULT,
    games: int | float | str | None = None,
    max_hands: int | str = DEFAULT_MAX_HANDS,
    seed: int | str | None = None,
    threads: int | str | None = None,
    progress: ProgressLike = None,
) -> Result:
    """Find each seat's chance of winning the game from a score pad, by playing games out.

    Parameters
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game and its options.
    totals : list of int, optional
        Each seat's total before the next hand, from seat 1 on the dealer's left; or with partners,
        the two sides' totals. Without them, the game is about to begin.
    strategies : strategy or list of them, default "strong"
        One for each seat, or one for all, as for `simulate`.
    games : int, float or str, optional
        How many games to play out; 10,000 by default.
    max_hands : int, default 500
        A game that nobody has won after this many more hands is stopped, and counts for nobody.
    seed : int, optional
        The same seed gives the same result. Without one, a fresh seed is drawn and reported.
    threads : int, optional
        How many processor cores to use; by default, all. It does not change the result.
    progress : bool or function, optional
        True shows a progress bar. A function is called as `progress(done, total)` from time to
        time.

    Returns
    -------
    Result
        Its table `odds` has each seat's `total` and `p_win`. Partners share one chance.

    Raises
    ------
    Interrupted
        On Ctrl-C. Its `partial` is the result so far.

    Examples
    --------
    >>> result = cs.odds(cs.DirtyClubs(), [3, 7, 12, 1], games=1000, seed=1, strategies="basic")
    >>> int(result.tables["odds"].set_index("seat")["p_win"].idxmax())
    4
    """
    game, workers, seed = game_of(rules), Workers.of(threads), parse_seed(seed)
    pad = parse_totals(game, rules, totals) or [game.scoring.first_total(rules)] * rules.players
    count = parse_count(DEFAULT_GAMES if games is None else games, "games")
    limit = parse_count(max_hands, "max_hands", high=MAX_GAME_HANDS)
    players = players_for(game, rules, strategies)
    start = game.progress_at(rules, np.array(pad))
    lineup, tallies = lineup_of(rules, players, sources_of(strategies)), Tallies()

    def result() -> Odds:
        table = starting_tables(tallies, rules.players)["starting_seats"]
        table.insert(1, "total", pad)
        is_partial = bool(table["samples"].max() < count)
        heading = OddsHeading(**lineup, seed=seed, max_hands=limit, partial=is_partial)
        return Odds(heading, {"odds": table})

    with keeping(lambda: result() if tallies else None), reporting(progress, "playing") as report:
        engine, dealer = Engine(game, rules, players), Dealer.fresh(game, rules, seed)
        tally_games(engine, dealer, start, count, limit, workers, report, tallies)
    return result()
