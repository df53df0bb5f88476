"""`sample`: the hands themselves, one row for each deal and seat."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from clubs_sim.advice.start import Start
from clubs_sim.engine.batch import batches
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.numbers import parse_count, parse_seed
from clubs_sim.model.arrays import Columns
from clubs_sim.model.deal_text import DealLike, MovesLike, parse_deal
from clubs_sim.model.options import Rules
from clubs_sim.runs.chunks import Workers
from clubs_sim.runs.simulation import Simulation, as_frame
from clubs_sim.strategies.lookup import players_for
from clubs_sim.strategies.strategy import DEFAULT, Strategies

MAX_SAMPLE_HANDS = 5 * 10**7  # about 10 GB


def sample_chunks(
    rules: Rules,
    hands: int | float | str = 10**6,
    *,
    chunk_hands: int | float | str = 10**6,
    seed: int | None = None,
    strategies: Strategies = DEFAULT,
    deal: DealLike | None = None,
    upcard: str | None = None,
    moves: MovesLike | None = None,
    first_hand: int = 0,
    threads: int | None = None,
) -> Iterator[pd.DataFrame]:
    """The rows of `sample`, `chunk_hands` deals at a time."""
    game, workers, seed = game_of(rules), Workers.of(threads), parse_seed(seed)
    count, first = parse_count(hands, "hands"), parse_count(first_hand, "the first hand", low=0)
    size = parse_count(chunk_hands, "chunk_hands", high=MAX_SAMPLE_HANDS)
    start = Start.of(parse_deal(game, rules, deal, upcard), moves)
    engine = Engine(game, rules, players_for(game, rules, strategies))
    simulation = Simulation(engine, start.source(engine, seed), start.hand.moves)

    def chunk(start: int, length: int) -> pd.DataFrame:
        columns: Columns = {}
        row = 0
        for part in workers.map(simulation.rows, batches(start, length)):
            columns = columns or {
                n: np.empty(length * rules.players, v.dtype) for n, v in part.items()
            }
            for name, values in part.items():
                columns[name][row : row + len(values)] = values
            row += len(part["seat"])
        rows = as_frame(game, columns)
        rows.index += (start - first) * rules.players
        rows.attrs["seed"] = seed
        return rows

    return (chunk(*piece) for piece in batches(first, count, size))


def sample(
    rules: Rules,
    hands: int | float | str = 10**5,
    *,
    seed: int | None = None,
    strategies: Strategies = DEFAULT,
    deal: DealLike | None = None,
    upcard: str | None = None,
    moves: MovesLike | None = None,
    first_hand: int = 0,
    threads: int | None = None,
) -> pd.DataFrame:
    """The very hands that `simulate` tallies for these arguments. `attrs["seed"]` has the seed."""
    count = parse_count(hands, "hands")
    if count > MAX_SAMPLE_HANDS:
        raise InputError(f"one sample holds {MAX_SAMPLE_HANDS:,} hands at most; use sample_chunks")
    return next(
        sample_chunks(
            rules,
            count,
            chunk_hands=count,
            seed=seed,
            strategies=strategies,
            deal=deal,
            upcard=upcard,
            moves=moves,
            first_hand=first_hand,
            threads=threads,
        )
    )
