"""`match`: players compared on the same cards, over whole games or single hands."""

from collections.abc import Callable

from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.files import PathLike
from clubs_sim.inputs.numbers import parse_count
from clubs_sim.model.options import Rules
from clubs_sim.results.checkpoints import Plan, as_one_run, run_plans
from clubs_sim.results.match import Match
from clubs_sim.runs.chunks import ExecutorLike, Work, Workers
from clubs_sim.runs.games import DEFAULT_MAX_HANDS, MAX_GAME_HANDS
from clubs_sim.runs.matches import Duplicate
from clubs_sim.runs.progress import ProgressLike
from clubs_sim.runs.simulation import Chunk
from clubs_sim.strategies.lookup import lineup_of, players_for
from clubs_sim.strategies.strategy import DEFAULT, Strategies

DEFAULT_GAMES = 10_000


def match_plan(
    rules: Rules,
    strategies: Strategies,
    games: object,
    hands: object,
    max_hands: object,
    first_hand: object,
) -> Plan[Match]:
    if games is not None and hands is not None:
        raise InputError("a match is of --games or of --hands, not both")
    game, first = game_of(rules), parse_count(first_hand, "the first hand", low=0)
    if hands is None:
        count = parse_count(DEFAULT_GAMES if games is None else games, "games")
        limit = parse_count(max_hands, "max_hands", high=MAX_GAME_HANDS)
    else:
        count, limit = parse_count(hands, "hands"), 0
    players = players_for(game, rules, strategies)
    lineup = lineup_of(players, strategies)
    asked = [(first, first - (-count // rules.players))]

    def plan(seed: int) -> tuple[Match, Callable[[], Work[Chunk]]]:
        def make_work() -> Work[Chunk]:
            dealer = Dealer.fresh(game, rules, seed)
            return Duplicate(Engine(game, rules, players), dealer, limit).tally

        empty = Match(rules=rules, seed=seed, _lineup=lineup, _max_hands=limit, _asked=asked)
        return empty, make_work

    return plan


def match(
    rules: Rules,
    strategies: Strategies = DEFAULT,
    *,
    games: int | float | str | None = None,
    hands: int | float | str | None = None,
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
    """Play `games` whole games or `hands` single hands, rounded up to whole rotations."""
    plan = match_plan(rules, strategies, games, hands, max_hands, first_hand)
    workers = Workers.of(threads, executor)
    with as_one_run():
        return run_plans([plan], seed, workers, progress, out, resume, overwrite)[0]
