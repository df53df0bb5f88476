"""`simulate`: many single hands, tallied."""

from collections.abc import Callable
from functools import partial

from clubs_sim.engine.conveyor import expect_counting
from clubs_sim.engine.engine import expect_play
from clubs_sim.games import game_of
from clubs_sim.hidden_cards.conditions import WhereLike
from clubs_sim.inputs.files import PathLike
from clubs_sim.inputs.numbers import parse_count
from clubs_sim.jobs.chunks import BULK_HANDS, Bounded, ExecutorLike, Work, Workers
from clubs_sim.jobs.progress import ProgressLike
from clubs_sim.model.deal_text import DealLike, parse_deal
from clubs_sim.model.options import Rules
from clubs_sim.model.written_moves import MovesLike
from clubs_sim.simulation.deal_reading import DealsLike
from clubs_sim.simulation.hands import RECORDED_HANDS
from clubs_sim.simulation.result import Run, RunHeading
from clubs_sim.simulation.start import Start, StartOptions
from clubs_sim.stats.tallies import Chunk
from clubs_sim.storage.checkpoints import Planner, as_one_run, run_plans
from clubs_sim.storage.played import lineup_of
from clubs_sim.strategies.seating import players_for, sources_of
from clubs_sim.strategies.strategy import DEFAULT, Strategies

DEFAULT_HANDS = 10**6


def simulation_plan(
    start: Start, hands: object, strategies: Strategies, first_hand: object, recording: bool
) -> Planner[Run]:
    game, rules = start.hand.game, start.hand.rules
    first = parse_count(first_hand, "the first hand", low=0)
    count = start.hands(hands, first, DEFAULT_HANDS)
    players = players_for(game, rules, strategies)
    lineup, asked = lineup_of(rules, players, sources_of(strategies)), [(first, first + count)]
    fit = "exact" if start.is_guessed else None

    def plan(seed: int) -> tuple[Run, Callable[[], Work[Chunk]]]:
        def make_work() -> Work[Chunk]:
            simulation = start.simulation(players, seed, count)
            work = partial(simulation.tally, recording=recording)
            least = BULK_HANDS if simulation.engine.wants_bulk else 1
            return Bounded(work, least, RECORDED_HANDS if recording else count)

        expect_play(game, rules, players)  # now, so that one game's wait is the next one's too
        expect_counting(game)
        given = start.options if start.options != StartOptions() else None
        run = Run(RunHeading(**lineup, seed=seed, deals=[], start=given, fit=fit), _asked=asked)
        return run, make_work

    return plan


def simulate(
    rules: Rules,
    hands: int | float | str | None = None,
    *,
    seed: int | None = None,
    strategies: Strategies = DEFAULT,
    deal: DealLike | None = None,
    upcard: str | None = None,
    moves: MovesLike | None = None,
    impose: MovesLike | None = None,
    where: WhereLike | None = None,
    deals: DealsLike | None = None,
    repeats: int | float | str = 1,
    first_hand: int = 0,
    threads: int | None = None,
    executor: ExecutorLike | None = None,
    records: PathLike | None = None,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: ProgressLike = None,
) -> Run:
    """Play many single hands, and count how they turn out.

    Each hand is dealt afresh and played by itself, not as part of a game. For whole games, see
    `match`; for a row about each hand, see `sample`.

    Parameters
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game and its options.
    hands : int, float or str, optional
        How many hands to play, such as 5000, 1e7 or "10M". By default a million, or all `deals`.
    seed : int, optional
        The same seed gives the same result. Without one, a fresh seed is drawn and reported.
    strategies : strategy or list of them, default "strong"
        One for all seats, or one for each seat from seat 1. A strategy is "random", "basic",
        "casual", "strong", "search", a `Strategy`, a `BidTable`, or a file such as
        "mine.py:counter" or "card.csv".
    deal : str or list, optional
        Cards that every deal must have, seat by seat with / between. A ? stands for the rest of a
        seat's cards, which are dealt at random: "JH JD ? / ? / ? / ?".
    upcard : str, optional
        The card turned up, such as "9D". Without it, any may be; moves in Buck Euchre need it.
    moves : str or list of str, optional
        Only the hands in which these players would have begun so, such as "pass, bid 2". A seat
        whose cards are all given may do anything. Moves that they hardly ever make are refused.
    impose : str or list of str, optional
        Moves that are made whatever the cards, after any `moves`. They tell nothing about the
        cards, except that they were legal.
    where : str or function, optional
        Only the hands whose deal passes. Text has a seat and comparisons of its dealt columns:
        "1: fours >= 1, jokers = 0; 2: jokers = 2". A function gets a frame of deals, with card sets
        in `cards_1`, `cards_2`, ... and `upcard`, and gives True or False for each row.
    deals : DataFrame, list of str, or path, optional
        The deals to play: such a frame, the rows of a `sample`, texts as for `deal`, or a file. Any
        whose given cards rule out `where` or the moves are left out.
    repeats : int, default 1
        How often each of the `deals` is played. Cards that are not given are dealt afresh.
    first_hand : int, default 0
        The number of the first deal. Runs with one seed and different deals can be added up with
        `merge`.
    threads : int, optional
        How many processor cores to use; by default, all. It does not change the result.
    executor : concurrent.futures.Executor or Dask Client, optional
        Other processes or machines to do the work. It does not change the result.
    records : str or path, optional
        A .jsonl file that gets one line for each hand, with its cards and moves. `replay` reads it.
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
    Run
        Its `tables` have the scores, how often each bid is made, and more.

    Raises
    ------
    Interrupted
        On Ctrl-C. Its `partial` is the result so far.

    Examples
    --------
    >>> run = cs.simulate(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
    >>> run.tables["seats"][["seat", "points"]]
       seat  points
    0     1   1.346
    1     2   1.169
    2     3   1.187
    3     4   1.061

    How does seat 1 fare with the five best hearts?

    >>> best = "JH JD AH KH QH / ? / ? / ?"
    >>> run = cs.simulate(cs.DirtyClubs(), 100, deal=best, upcard="9D", seed=1, strategies="basic")
    >>> run.tables["seats"].points.tolist()[0]
    5.0

    How often is it dealt all four jacks?

    >>> run = cs.simulate(cs.DirtyClubs(), 1000, where="1: jacks = 4", seed=1, strategies="basic")
    >>> float(run.tables["condition"].p[0].round(5))
    0.00014
    """
    known = parse_deal(game_of(rules), rules, deal, upcard)
    start = Start.of(known, moves, None, impose, where, deals, repeats)
    plan = simulation_plan(start, hands, strategies, first_hand, records is not None)
    workers = Workers.of(threads, executor)
    with as_one_run():
        return run_plans([plan], seed, workers, progress, out, resume, overwrite, records)[0]
