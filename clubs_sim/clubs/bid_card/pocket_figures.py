"""What each row of the pocket card of Clubs earns, and what its best exact bid gives up."""

import numpy as np
import pandas as pd

from clubs_sim.clubs.bid_card.bidding import FEATURES, features_of, moves
from clubs_sim.clubs.bid_card.pocket import bids_in, class_of
from clubs_sim.clubs.play.state import BID
from clubs_sim.clubs.rules import Clubs
from clubs_sim.clubs.tables.columns import contract
from clubs_sim.engine.batch import Batch
from clubs_sim.model.bid_card import Chair, Study
from clubs_sim.stats.intervals import plain_mean, share
from clubs_sim.stats.tables import Tables


def _figure_hands(rules: Clubs) -> int:
    return 24_000


def _figure_rows(
    rules: Clubs, tables: Tables, chair: Chair[Batch], first: int, deals: int
) -> pd.DataFrame:
    hands, seat, pocket = chair.at_turn(BID, first, deals), chair.seat, tables["pocket"]
    dealt = hands["dealt", seat]
    rows = pd.DataFrame(map(features_of, dealt.tolist()), columns=FEATURES)
    rows["context"] = chair.contexts(hands)
    bids, exact = (bids_in(pocket, rows, column) for column in ("bid", "exact_bid"))
    results = np.zeros((2, 3, hands.size))
    for which, lanes in enumerate([np.arange(hands.size), np.flatnonzero(exact != bids)]):
        ended, _, win = chair.play(hands, lanes, moves(dealt[lanes], (bids, exact)[which][lanes]))
        results[which:, :, lanes] = contract(ended, seat)[1], ended["points", seat], win
    (made, points, win), (exact_made, exact_points, exact_win) = results
    return pd.DataFrame(
        {
            "class": class_of(rows),
            "p_made": made,
            "p_exact_made": exact_made,
            "points": points,
            "exact_loss": points - exact_points,
            "p_win_exact_loss": win - exact_win,
        }
    )


def _with_figures(rules: Clubs, tables: Tables, rows: pd.DataFrame) -> Tables:
    keys, pocket = "class", tables["pocket"]
    values, index = rows.set_index(keys), pocket.index
    n = values.groupby(keys).size().reindex(index, fill_value=0).to_numpy()
    totals, squares = ((values**power).groupby(keys).sum().reindex(index) for power in (1, 2))
    for name in map(str, values):
        is_share = name.endswith("made")
        figure = share(totals[name], n) if is_share else plain_mean(n, totals[name], squares[name])
        pocket = pocket.assign(**figure.columns(name))
    return {"pocket": pocket.assign(samples=n)}


FIGURES = Study(_figure_hands, _figure_rows, _with_figures)
