"""`bid_table`: what to bid with any hand."""

from clubs_sim.bid_tables.checks import card_checks, extra_tables
from clubs_sim.bid_tables.making import bid_card, full_table
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.numbers import parse_count, parse_seed
from clubs_sim.model.options import Rules
from clubs_sim.results.bid_table import BidTable
from clubs_sim.runs.chunks import ExecutorLike, Workers
from clubs_sim.runs.progress import ProgressLike, reporting
from clubs_sim.strategies.lookup import lineup_of, quick_players_for
from clubs_sim.strategies.strategy import DEFAULT, Strategies

MAX_CARD_HANDS, MAX_FULL_HANDS = 10**9, 10**10  # beyond, one task's samples would not fit in memory


def bid_table(
    rules: Rules,
    *,
    strategies: Strategies = DEFAULT,
    full: bool = False,
    hands: int | float | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    executor: ExecutorLike | None = None,
    progress: ProgressLike = None,
) -> BidTable:
    """The best bid for each kind of hand, or with `full` each hand, against `strategies`.

    `hands` is roughly how many to play out. The bidder plays its cards as `strong` does.
    """
    game, workers, seed = game_of(rules), Workers.of(threads, executor), parse_seed(seed)
    card = game.bid_card
    if full and card.full is None:
        raise InputError(f"{rules.title} has too many hands for --full; leave it out")
    usual = (card.full if full and card.full else card).effort.hands
    budget = parse_count(
        usual if hands is None else hands, "hands", high=MAX_FULL_HANDS if full else MAX_CARD_HANDS
    )
    players = quick_players_for(game, rules, strategies)
    engine = Engine(game, rules, players)

    card_hands = min(card.effort.hands, budget) if full else budget
    with reporting(progress, "playing out bids") as report:
        tables = {"bids": bid_card(engine, seed, card_hands, workers, report)}
        effort = card_hands / card.effort.hands
        tables |= extra_tables(engine, tables["bids"], effort, seed, workers)
        tables["checks"] = card_checks(engine, tables["bids"], effort, seed, workers)
        if full:
            every = full_table(engine, seed, budget, tables["bids"], workers, report)
            tables |= {"bids": every, "card": tables["bids"]}
    lineup = lineup_of(players, strategies)
    return BidTable(rules=rules, seed=seed, _lineup=lineup, _hands=budget, _stored=tables)
