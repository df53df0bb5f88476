"""What Dirty Clubs finds out for its pocket card, besides the bids.

`STAYING`: when to stay in and when to drop, under rules that punish staying in for no trick.
`UPCARD`: what it is worth to a bidder that a bauer of its suit was turned up.
"""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from clubs_sim.cards.bits import where
from clubs_sim.cards.sets import ACES, JACKS, Cards
from clubs_sim.dirty_clubs.bid_card import pocket
from clubs_sim.dirty_clubs.bid_card.bidding import features_in_bulk, moves
from clubs_sim.dirty_clubs.play.ranking import count, right_bauer, trump_cards
from clubs_sim.dirty_clubs.play.scoring import points_range
from clubs_sim.dirty_clubs.play.state import BID, STAY, View
from clubs_sim.dirty_clubs.rules import DirtyClubs, TrickRules
from clubs_sim.dirty_clubs.tables import contract
from clubs_sim.engine.batch import Batch
from clubs_sim.model.arrays import Params
from clubs_sim.model.bid_card import CardSeat, Study
from clubs_sim.model.player import Decision
from clubs_sim.players.scalar import looked_up
from clubs_sim.stats.intervals import effects
from clubs_sim.stats.tables import Tables, means, with_moments

HIGH_BID = 3
NEVER = 3  # as the side aces that it takes to stay

HOLDINGS = (
    "0 trumps",
    "1 trump, no bauer",
    "the left bauer alone",
    "2 trumps, no bauer",
    "the left bauer and 1 more",
    "3 or more trumps",
    "any with the right bauer",
)

_HOLDING = ["trumps", "bauers", "side_aces"]
_KEYS = [*_HOLDING, "high_bid"]


def _holding(trumps: Cards, trump: int) -> int:
    """Its place in `HOLDINGS`."""
    without_right = min(max(2 * count(trumps) - 1, 0) + (trumps & JACKS != 0), 5)
    return where(trumps & right_bauer(trump), 6, without_right)


def _stay_hands(rules: TrickRules) -> int:
    return 120_000 if rules.drop_out and rules.no_trick_penalty else 0


def _stay_rows(
    rules: TrickRules, tables: Tables, seat: CardSeat[Batch], first: int, deals: int
) -> pd.DataFrame:
    hands = seat.at_turn(STAY, first, deals)
    hands = hands.take(np.flatnonzero(hands["trumps"]))
    lanes, dealt, trumps = np.arange(hands.size), hands["hand"], hands["trumps"]
    dropped, stayed = (seat.play(hands, lanes, {STAY: 0 * lanes + stays}) for stays in (0, 1))
    held = dealt & trumps, dealt & trumps & JACKS, dealt & ACES & ~trumps
    return pd.DataFrame(np.bitwise_count(held).astype(np.int64).T, columns=_HOLDING).assign(
        high_bid=hands["high_bid"] >= HIGH_BID,
        holding=list(map(_holding, held[0].tolist(), hands["trump"].tolist())),
        gain=stayed.value - dropped.value,
        points=stayed.hands["points", seat.number],
        blank=stayed.hands["tricks", seat.number] == 0,
        count=1,
    )


def _stay_tables(rules: TrickRules, tables: Tables, rows: pd.DataFrame) -> Tables:
    """`stay` is by single holdings. `stay_grid` has the side aces that a class of them needs."""
    counts = with_moments(rows[[*_KEYS, "count", "blank"]], rows["points"])
    stay = means(counts, _KEYS, points_range(rules), {"p_no_trick": "blank"})
    gains = rows.groupby(_KEYS)["gain"].agg(["mean", "sem"]).reset_index(drop=True)
    stay.insert(len(_KEYS), "stay", gains["mean"] > 0)
    grid = []
    for (number, holding), high_bid in product(enumerate(HOLDINGS), (False, True)):
        alike = rows[rows["holding"] == number]
        some = alike[alike["high_bid"] == high_bid]
        some = some if len(some) >= 100 else alike
        aces = some["side_aces"].clip(upper=NEVER - 1)
        needed = np.argmax([some["gain"][aces >= least].sum() for least in range(NEVER + 1)])
        grid.append({"holding": holding, "high_bid": high_bid, "side_aces": needed})
    is_clear = gains["mean"].abs() > 2 * gains["sem"]
    return {"stay": stay.assign(close=~is_clear), "stay_grid": pd.DataFrame(grid)}


def stay(view: View, params: Params) -> bool:
    trumps = view.hand & view.trumps
    needed = looked_up(params, _holding(trumps, view.trump) * 2 + (view.high_bid >= HIGH_BID))
    return min(count(view.hand & ACES & ~trumps), NEVER - 1) >= needed


def habits(rules: DirtyClubs, tables: Tables) -> tuple[Mapping[str, Decision], Params]:
    """Without a grid, the holder always stays."""
    needed = tables["stay_grid"]["side_aces"] if "stay_grid" in tables else [0, 0] * len(HOLDINGS)
    return {"stay": stay}, np.array(needed, float)


STAYING: Study[Any] = Study(_stay_hands, _stay_rows, _stay_tables, ("stay", "stay_grid"))


def _upcard_hands(rules: DirtyClubs) -> int:
    return 100_000


def _upcard_rows(
    rules: DirtyClubs, tables: Tables, seat: CardSeat[Batch], first: int, count: int
) -> pd.DataFrame:
    hands = seat.at_turn(BID, first, count)
    dealt = hands["dealt", seat.number]
    rows = features_in_bulk(dealt).assign(seat=seat.number, to_beat=hands["high_bid"], context=0)
    rows = rows.assign(bid=pocket.candidates(rules, tables, rows, 0)).query(
        "bid > 0 and bauers < 2"
    )
    lanes = rows.index.to_numpy()
    ended = seat.play(hands, lanes, moves(dealt[lanes], rows["bid"].to_numpy())).hands
    bauers = np.array([trump_cards(suit) & JACKS for suit in range(4)])[ended["trump"]]
    (has_bid, made), points = contract(ended, seat.number), ended["points", seat.number]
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
