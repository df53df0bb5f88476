"""What it is worth to a bidder that a bauer of its suit was turned up."""

import numpy as np
import pandas as pd

from clubs_sim.cards.sets import JACKS
from clubs_sim.dirty_clubs.bid_card import pocket
from clubs_sim.dirty_clubs.bid_card.bidding import features_in_bulk, moves
from clubs_sim.dirty_clubs.play.ranking import trump_cards
from clubs_sim.dirty_clubs.play.state import BID
from clubs_sim.dirty_clubs.rules import DirtyClubs
from clubs_sim.dirty_clubs.tables.columns import contract
from clubs_sim.engine.batch import Batch
from clubs_sim.model.bid_card import Chair, Study
from clubs_sim.stats.intervals import effects
from clubs_sim.stats.tables import Tables

_HOLDING = ["trumps", "bauers", "side_aces"]


def _rows_for(hands: Batch, seat: int) -> pd.DataFrame:
    return features_in_bulk(hands["dealt", seat]).assign(
        seat=seat, to_beat=hands["high_bid"], context=0
    )


def _upcard_hands(rules: DirtyClubs) -> int:
    return 100_000


def _upcard_rows(
    rules: DirtyClubs, tables: Tables, chair: Chair[Batch], first: int, count: int
) -> pd.DataFrame:
    hands, seat = chair.at_turn(BID, first, count), chair.seat
    rows = _rows_for(hands, seat)
    rows = rows.assign(bid=pocket.candidates(rules, tables, rows, 0)).query(
        "bid > 0 and bauers < 2"
    )
    lanes = rows.index.to_numpy()
    ended = chair.play(
        hands, lanes, moves(hands["dealt", seat][lanes], rows["bid"].to_numpy())
    ).hands
    bauers = np.array([trump_cards(suit) & JACKS for suit in range(4)])[ended["trump"]]
    (has_bid, made), points = contract(ended, seat), ended["points", seat]
    rows = rows.assign(up=ended["upcard"] & bauers != 0, n=1, points=points, squares=points**2)
    return rows.assign(made=made)[has_bid]


def _upcard_table(rules: DirtyClubs, tables: Tables, rows: pd.DataFrame) -> Tables:
    """Bidders with a bauer of their suit turned up, beside those with the same hand and bid."""
    names = ["n", "points", "squares", "made"]
    sums = rows.groupby([*_HOLDING, "bid", "up"], as_index=False)[names].sum()
    alike = sums.groupby([*_HOLDING, "bid"]).ngroup().to_numpy()
    design = np.column_stack([sums["up"], np.eye(alike.max(initial=0) + 1)[alike]])
    n, total, squares, made = sums[names].to_numpy(float).T
    columns = effects(design, n, total, squares, 1).columns("points")
    columns |= effects(design, n, made, made, 1).columns("p_made")
    first = {name: column[:1] for name, column in columns.items()}
    return {"upcard": pd.DataFrame({"upcard": ["bauer"]} | first)}


UPCARD = Study(_upcard_hands, _upcard_rows, _upcard_table, ("upcard",))
