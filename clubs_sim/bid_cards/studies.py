"""Running a game's studies for its pocket card, in all seats."""

from functools import partial

import pandas as pd

from clubs_sim.bid_cards.chairs import Chair
from clubs_sim.engine.batch import BATCH_HANDS, batches
from clubs_sim.jobs.chunks import Workers
from clubs_sim.model.bid_card import Study
from clubs_sim.stats.tables import Tables

_FEWEST_HANDS, _MOST_EFFORT = 1000, 16  # a study's rows must fit in memory


def studied(chairs: list[Chair], tables: Tables, effort: float, workers: Workers) -> Tables:
    """`tables`, with what the studies add to them."""
    game, rules = chairs[0].engine.game, chairs[0].engine.rules
    for study in game.bid_card.pocket.studies:
        if usual := study.hands(rules):
            hands = max(_FEWEST_HANDS, int(usual * min(effort, _MOST_EFFORT)))
            tasks = 2 * rules.players * (hands // (2 * rules.players * BATCH_HANDS) + 1)
            size = hands // tasks
            parts = workers.map(
                partial(_rows, study, chairs, tables), batches(0, tasks * size, size)
            )
            tables = tables | study.tables(rules, tables, pd.concat(parts, ignore_index=True))
    return tables


def _rows(
    study: Study, chairs: list[Chair], tables: Tables, first: int, hands: int
) -> pd.DataFrame:
    chair = chairs[first // hands % len(chairs)]
    return study.rows(chair.engine.rules, tables, chair, first, hands)
