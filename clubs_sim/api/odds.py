"""`odds`: who wins from a score pad."""

import numpy as np

from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import keeping
from clubs_sim.inputs.numbers import parse_count, parse_seed
from clubs_sim.model.deal_text import TotalsLike, parse_totals
from clubs_sim.model.options import Rules
from clubs_sim.results.odds import Odds
from clubs_sim.results.result import Result
from clubs_sim.runs.chunks import Workers
from clubs_sim.runs.games import DEFAULT_GAMES, DEFAULT_MAX_HANDS, MAX_GAME_HANDS, tally_games
from clubs_sim.runs.progress import ProgressLike, reporting
from clubs_sim.stats.matches import starting_tables
from clubs_sim.stats.tallies import Tallies
from clubs_sim.strategies.seating import lineup_of, players_for
from clubs_sim.strategies.strategy import DEFAULT, Strategies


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
    rules : DirtyClubs or Clubs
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
    lineup, tallies = lineup_of(rules, players, strategies), Tallies()

    def result() -> Odds:
        table = starting_tables(tallies, rules.players)["starting_seats"]
        table.insert(1, "total", pad)
        return Odds(
            rules=rules,
            seed=seed,
            _lineup=lineup,
            _max_hands=limit,
            _is_partial=bool(table["samples"].max() < count),
            _stored={"odds": table},
        )

    with keeping(lambda: result() if tallies else None), reporting(progress, "playing") as report:
        engine, dealer = Engine(game, rules, players), Dealer.fresh(game, rules, seed)
        tally_games(engine, dealer, start, count, limit, workers, report, tallies)
    return result()
