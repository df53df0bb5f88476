"""`sweep`: what does a rule change?"""

import warnings
from collections.abc import Iterable, Mapping
from functools import partial

import numpy as np

from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError, keeping
from clubs_sim.inputs.numbers import parse_count, parse_seed
from clubs_sim.jobs.chunks import ExecutorLike, Workers
from clubs_sim.jobs.progress import ProgressLike, reporting
from clubs_sim.model.deal_text import parse_deal
from clubs_sim.model.options import Rules, most_changed
from clubs_sim.model.player import rule_notes
from clubs_sim.simulation.games import DEFAULT_GAMES, DEFAULT_MAX_HANDS, MAX_GAME_HANDS, tally_games
from clubs_sim.simulation.simulate import simulation_plan
from clubs_sim.simulation.start import Start
from clubs_sim.simulation.sweep_result import Sweep, SweepHeading, settings_of, with_settings
from clubs_sim.stats.matches import starting_tables
from clubs_sim.stats.tables import Tables
from clubs_sim.stats.tallies import Tallies
from clubs_sim.storage.checkpoints import run_plans
from clubs_sim.storage.played import lineup_of
from clubs_sim.storage.result import Result
from clubs_sim.strategies.seating import players_for, sources_of
from clubs_sim.strategies.strategy import DEFAULT, Strategies

DEFAULT_HANDS = 100_000


def sweep(
    rules: Rules,
    vary: Mapping[str, Iterable[int | bool | str] | str],
    hands: int | float | str | None = None,
    *,
    games: int | float | str | None = None,
    max_hands: int | str = DEFAULT_MAX_HANDS,
    seed: int | str | None = None,
    strategies: Strategies = DEFAULT,
    threads: int | str | None = None,
    executor: ExecutorLike | None = None,
    progress: ProgressLike = None,
) -> Result:
    """Vary one or two options of the rules, and play the same deals under each setting.

    Each setting gets single hands, as from `simulate`, and also whole games.

    Parameters
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game, and the options that stay as they are. A `deck` that is the default follows the
        players, if those are varied. To hold it, vary it too, with one value.
    vary : dict
        One or two options, each with a list of its values. With two, every pair is played.
    hands : int, float or str, optional
        How many single hands to play for each setting; 100,000 by default.
    games : int, float or str, optional
        How many whole games to play for each setting; 10,000 by default.
    max_hands : int, default 500
        A game that nobody has won after this many hands is stopped, and counted as unfinished.
    seed : int, optional
        The same seed gives the same result. Without one, a fresh seed is drawn and reported.
    strategies : strategy or list of them, default "strong"
        One for all seats, or one for each seat, as for `simulate`.
    threads : int, optional
        How many processor cores to use; by default, all. It does not change the result.
    executor : concurrent.futures.Executor or Dask Client, optional
        Other processes or machines to do the work. It does not change the result.
    progress : bool or function, optional
        True shows a progress bar. A function is called as `progress(done, total)` from time to
        time.

    Returns
    -------
    Result
        It has each table of a `Run`, with a column for each varied option. Its table
        `starting_seats` has the share of games won from each seat of the first hand, and `games`
        how many hands a game lasts. `cs.plots.sweep` draws it.

    Raises
    ------
    Interrupted
        On Ctrl-C. Its `partial` has the settings that were finished.

    Examples
    --------
    >>> result = cs.sweep(cs.DirtyClubs(), {"start_score": [5, 15]}, 1000, games=200, seed=1,
    ...                   strategies="basic")
    >>> result.tables["games"][["start_score", "hands"]].round()
       start_score  hands
    0            5    3.0
    1           15    9.0
    """
    game, workers, seed = game_of(rules), Workers.of(threads, executor), parse_seed(seed)
    if "bid" not in game.decisions:
        raise InputError(f"sweep compares bids, and {rules.title} has no table of bids")
    varied, settings = settings_of(rules, vary)
    each = parse_count(DEFAULT_HANDS if hands is None else hands, "hands")
    count = parse_count(DEFAULT_GAMES if games is None else games, "games")
    limit = parse_count(max_hands, "max_hands", high=MAX_GAME_HANDS)
    players = {setting: players_for(game, setting, strategies) for setting in settings}
    notes = list(dict.fromkeys(n for each in settings for n in rule_notes(players[each], each)))
    played: dict[Rules, Tables] = {}

    def result() -> Sweep:
        typical = most_changed(settings)
        lineup = lineup_of(typical, players[typical], sources_of(strategies))
        lineup["strategy_notes"] = notes
        heading = SweepHeading(**lineup, seed=seed, vary=varied, hands=each, max_hands=limit)
        return Sweep(heading, with_settings(varied, played))

    with keeping(lambda: result() if played else None), reporting(progress, "playing") as report:

        def advance(before: int, done: int, _total: int) -> None:
            report(len(played) * (each + count) + before + done, len(settings) * (each + count))

        for setting in settings:
            plan = simulation_plan(Start.of(parse_deal(game, setting)), each, strategies, 0, False)
            [run] = run_plans([plan], seed, workers, partial(advance, 0))
            table = Engine(game, setting, players[setting]), Dealer.fresh(game, setting, seed)
            level, tallies = np.zeros(setting.players, np.int64), Tallies()
            tally_games(*table, level, count, limit, workers, partial(advance, each), tallies)
            played[setting] = run.tables | starting_tables(tallies, setting.players)
    return result()


def table_names(rules: Rules) -> list[str]:
    with warnings.catch_warnings(action="ignore"):  # the figures of no hands are 0 / 0
        of_a_run = game_of(rules).tabulation.tables(rules, Tallies(), 0)
        return [*of_a_run, *starting_tables(Tallies(), rules.players)]
