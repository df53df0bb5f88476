"""`simulate`: many single hands, tallied."""

from collections.abc import Callable
from functools import partial

from clubs_sim.advice.start import Start
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.inputs.files import PathLike
from clubs_sim.inputs.numbers import parse_count
from clubs_sim.model.deal_text import DealLike, MovesLike, parse_deal
from clubs_sim.model.options import Rules
from clubs_sim.results.checkpoints import Plan, as_one_run, run_plans
from clubs_sim.results.run import Run
from clubs_sim.runs.chunks import ExecutorLike, Work, Workers
from clubs_sim.runs.progress import ProgressLike
from clubs_sim.runs.simulation import Chunk, Simulation
from clubs_sim.strategies.lookup import lineup_of, players_for
from clubs_sim.strategies.strategy import DEFAULT, Strategies


def simulation_plan(
    start: Start, hands: object, strategies: Strategies, first_hand: object, recording: bool
) -> Plan[Run]:
    game, rules = start.hand.game, start.hand.rules
    count, first = parse_count(hands, "hands"), parse_count(first_hand, "the first hand", low=0)
    players = players_for(game, rules, strategies)
    lineup, asked = lineup_of(players, strategies), [(first, first + count)]

    def plan(seed: int) -> tuple[Run, Callable[[], Work[Chunk]]]:
        def make_work() -> Work[Chunk]:
            engine = Engine(game, rules, players)
            simulation = Simulation(engine, start.source(engine, seed), start.hand.moves)
            return partial(simulation.tally, recording=recording)

        run = Run(rules=rules, seed=seed, _lineup=lineup, _start=start.options, _asked=asked)
        return run, make_work

    return plan


def simulate(
    rules: Rules,
    hands: int | float | str = 10**6,
    *,
    seed: int | None = None,
    strategies: Strategies = DEFAULT,
    deal: DealLike | None = None,
    upcard: str | None = None,
    moves: MovesLike | None = None,
    first_hand: int = 0,
    threads: int | None = None,
    executor: ExecutorLike | None = None,
    records: PathLike | None = None,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: ProgressLike = None,
) -> Run:
    """Play `hands` hands and tally them. The result depends on neither `threads` nor `executor`."""
    start = Start.of(parse_deal(game_of(rules), rules, deal, upcard), moves)
    plan = simulation_plan(start, hands, strategies, first_hand, records is not None)
    workers = Workers.of(threads, executor)
    with as_one_run():
        return run_plans([plan], seed, workers, progress, out, resume, overwrite, records)[0]
