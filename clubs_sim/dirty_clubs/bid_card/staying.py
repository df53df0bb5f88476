"""When to stay in and when to drop, under rules that punish staying in for no trick."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import pandas as pd

from clubs_sim.cards.bits import where
from clubs_sim.cards.sets import ACES, JACKS, Cards
from clubs_sim.dirty_clubs.play.ranking import count, right_bauer
from clubs_sim.dirty_clubs.play.scoring import points_range
from clubs_sim.dirty_clubs.play.state import STAY, View
from clubs_sim.dirty_clubs.rules import DirtyClubs
from clubs_sim.engine.batch import Batch
from clubs_sim.model.arrays import Params
from clubs_sim.model.bid_card import Chair, Study
from clubs_sim.model.player import Decision
from clubs_sim.players.scalar import looked_up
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

_KEYS = ["trumps", "bauers", "side_aces", "high_bid"]


def _holding(trumps: Cards, trump: int) -> int:
    """Its place in `HOLDINGS`."""
    without_right = min(max(2 * count(trumps) - 1, 0) + (trumps & JACKS != 0), 5)
    return where(trumps & right_bauer(trump), 6, without_right)


def _hands(rules: DirtyClubs) -> int:
    return 120_000 if rules.drop_out and rules.no_trick_penalty else 0


def _rows(
    rules: DirtyClubs, tables: Tables, chair: Chair[Batch], first: int, deals: int
) -> pd.DataFrame:
    hands, seat = chair.at_turn(STAY, first, deals), chair.seat
    lanes, dealt, trumps = np.arange(hands.size), hands["dealt", seat], hands["trumps"]
    dropped, stayed = (chair.play(hands, lanes, {STAY: 0 * lanes + stays}) for stays in (0, 1))
    held = dealt & trumps, dealt & trumps & JACKS, dealt & ACES & ~trumps
    return pd.DataFrame(np.bitwise_count(held).astype(np.int64).T, columns=_KEYS[:3]).assign(
        high_bid=hands["high_bid"] >= HIGH_BID,
        holding=list(map(_holding, held[0].tolist(), hands["trump"].tolist())),
        gain=stayed.value - dropped.value,
        points=stayed.hands["points", seat],
        blank=stayed.hands["tricks", seat] == 0,
        count=1,
    )


def _tables(rules: DirtyClubs, tables: Tables, rows: pd.DataFrame) -> Tables:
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


STAYING = Study(_hands, _rows, _tables, ("stay", "stay_grid"))
