"""`match`: players compared on the same cards, over whole games or single hands."""

from collections.abc import Callable

import numpy as np

from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError, argument, one_of
from clubs_sim.inputs.files import PathLike
from clubs_sim.inputs.numbers import parse_count
from clubs_sim.jobs.chunks import BULK_HANDS, Bounded, ExecutorLike, Work, Workers
from clubs_sim.jobs.progress import ProgressLike
from clubs_sim.matches.duplicate import Duplicate
from clubs_sim.matches.result import Match, MatchHeading
from clubs_sim.model.deal_text import TotalsLike, parse_totals
from clubs_sim.model.options import Rules
from clubs_sim.simulation.games import DEFAULT_GAMES, DEFAULT_MAX_HANDS, MAX_GAME_HANDS
from clubs_sim.stats.tallies import Chunk
from clubs_sim.storage.checkpoints import Planner, as_one_run, run_plans
from clubs_sim.storage.played import lineup_of
from clubs_sim.strategies.seating import players_for, sources_of
from clubs_sim.strategies.strategy import DEFAULT, Strategies

SEATINGS = "mixed", "given"


def match_plan(
    rules: Rules,
    strategies: Strategies,
    games: object,
    hands: object,
    max_hands: object,
    first_hand: object,
    totals: TotalsLike | None,
    seating: object,
) -> Planner[Match]:
    if games is not None and hands is not None:
        raise InputError(f"a match is of {argument('games')} or of {argument('hands')}, not both")
    game, first = game_of(rules), parse_count(first_hand, "the first hand", low=0)
    limit = parse_count(max_hands, "max_hands", high=MAX_GAME_HANDS)
    if hands is None:
        count = parse_count(DEFAULT_GAMES if games is None else games, "games")
    else:
        count, limit = parse_count(hands, "hands"), 0
    pad = parse_totals(game, rules, totals)
    progress = game.progress_at(rules, np.array(pad)) if pad else None
    order = one_of("seating", seating.lower() if isinstance(seating, str) else seating, SEATINGS)
    players = players_for(game, rules, strategies)
    lineup = lineup_of(rules, players, sources_of(strategies))
    asked = [(first, first - (-count // rules.players))]

    def plan(seed: int) -> tuple[Match, Callable[[], Work[Chunk]]]:
        def make_work() -> Work[Chunk]:
            engine = Engine(game, rules, players)
            dealer = Dealer.fresh(game, rules, seed)
            work = Duplicate(engine, dealer, limit, progress, order == "mixed").tally
            return Bounded(work, BULK_HANDS // rules.players) if engine.wants_bulk else work

        heading = MatchHeading(
            **lineup, seed=seed, deals=[], max_hands=limit, totals=pad, seating=order
        )
        return Match(heading, _asked=asked), make_work

    return plan


def match(
    rules: Rules,
    strategies: Strategies = DEFAULT,
    *,
    games: int | float | str | None = None,
    hands: int | float | str | None = None,
    totals: TotalsLike | None = None,
    seating: str = "mixed",
    max_hands: int = DEFAULT_MAX_HANDS,
    seed: int | None = None,
    first_hand: int = 0,
    threads: int | None = None,
    executor: ExecutorLike | None = None,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: ProgressLike = None,
) -> Match:
    """Compare strategies, by letting them play each other on the same cards.

    Each set of cards is played once for each seat, with the players moved one place round, so that
    luck largely cancels. The count is therefore rounded up to a multiple of the number of players.

    Parameters
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game and its options.
    strategies : strategy or list of them, default "strong"
        One for each player, or one for all. A strategy is "random", "basic", "casual", "strong",
        "search", a `Strategy`, a `BidTable`, or a file such as "mine.py:counter" or "card.csv".
    games : int, float or str, optional
        How many whole games to play; 10,000 unless `hands` is given.
    hands : int, float or str, optional
        How many single hands to play, in place of whole games.
    totals : list of int, optional
        Each player's total on the score pad before the first hand, in the order of `strategies`.
        A player takes its total along as it moves through the seats.
    seating : "mixed" or "given", default "mixed"
        It matters who sits next to whom, so that is drawn anew for each set of cards, with partners
        kept opposite. "given" keeps the players clockwise in the order of `strategies`.
    max_hands : int, default 500
        A game that nobody has won after this many hands is stopped, and counted as unfinished.
    seed : int, optional
        The same seed gives the same result. Without one, a fresh seed is drawn and reported.
    first_hand : int, default 0
        The number of the first set of cards. Matches with one seed and different sets can be added
        up with `merge`.
    threads : int, optional
        How many processor cores to use; by default, all. It does not change the result.
    executor : concurrent.futures.Executor or Dask Client, optional
        Other processes or machines to do the work. It does not change the result.
    out : str or path, optional
        A .json file to which the result is saved every few seconds, and at the end.
    resume : bool, default False
        Carry on from what `out` holds. Give the same arguments as before, or a larger count.
    overwrite : bool, default False
        Allow a file that holds something else to be replaced.
    progress : bool or function, optional
        True shows a progress bar. A function is called as `progress(done, total)` from time to
        time.

    Returns
    -------
    Match
        Its table `standings` says how each player did, and `differences` whether a lead is more
        than luck.

    Raises
    ------
    Interrupted
        On Ctrl-C. Its `partial` is the result so far.

    Examples
    --------
    >>> players = ["basic", "random", "random", "random"]
    >>> result = cs.match(cs.DirtyClubs(), players, hands=400, seed=1)
    >>> result.tables["standings"][["player", "strategy", "points"]].round(1)
       player strategy  points
    0       1    basic     2.0
    1       2   random    -0.3
    2       3   random    -0.4
    3       4   random    -0.6
    """
    plan = match_plan(rules, strategies, games, hands, max_hands, first_hand, totals, seating)
    workers = Workers.of(threads, executor)
    with as_one_run():
        return run_plans([plan], seed, workers, progress, out, resume, overwrite)[0]
