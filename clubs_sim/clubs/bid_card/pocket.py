"""The pocket card of Clubs: one bid for each of a few classes of hand, in any seat.

`FIGURES` finds what each row earns, and what its best exact bid gives up.
"""

import numpy as np
import pandas as pd

from clubs_sim.cards.bits import where
from clubs_sim.cards.sets import JOKERS, count
from clubs_sim.clubs.advice import BIDS, WIDE
from clubs_sim.clubs.bid_card.bidding import FEATURES, KINDS, features_of, labels, moves, place_of
from clubs_sim.clubs.play.bids import bid_of, melds_bid, pairs_bid
from clubs_sim.clubs.play.state import BID, View
from clubs_sim.clubs.rules import MOST_SEATS, Clubs
from clubs_sim.clubs.tables import contract
from clubs_sim.engine.batch import Batch
from clubs_sim.model.arrays import Ints, Params
from clubs_sim.model.bid_card import CardSeat, Study
from clubs_sim.players.scalar import looked_up
from clubs_sim.stats.intervals import Z, plain_mean, share
from clubs_sim.stats.tables import Tables

USUAL, AFTER_SMALL_BID, BOTH_JOKERS = range(3)
SMALL_BID = 3  # melds, at most

# The classes: jokers held, whether a small bid came first, and the rest in words.
CLASSES = pd.DataFrame(
    [
        (0, False, "four of a kind"),
        (0, False, "a triple"),
        (0, False, "anything else"),
        (1, False, "four of a kind"),
        (1, False, "a triple and a 2"),
        (1, False, "a triple"),
        (1, False, "a 2"),
        (1, False, "anything else"),
        (1, True, "four of a kind"),
        (1, True, "a 2"),
        (1, True, "anything else"),
        (2, False, "four of a kind"),
        (2, False, "a triple"),
        (2, False, "anything else"),
    ],
    columns=["jokers", "after_small_bid", "holding"],
)

_WIDE = BIDS.index(WIDE)
_NUMBERS = {label: number for number, label in enumerate(labels(np.arange(len(BIDS))))}
MAKEABLE = 0.05  # the least chance of a bid that can be made
_WORTH_A_BID = 6.0  # points a hand: what earns a row a second bid for casual opponents


def context(view: View, params: Params) -> int:
    """Among good players a small bid shows a joker, which makes one's own worth much less."""
    is_late = False
    for seat in range(1, MOST_SEATS + 1):
        is_late |= (view.bids[seat] != 0) & (melds_bid(view.bids[seat]) <= SMALL_BID)
    jokers = count(view.hand & JOKERS)
    return where(jokers == 2, BOTH_JOKERS, where((jokers == 1) & is_late, AFTER_SMALL_BID, USUAL))


def bid(view: View, params: Params) -> int:
    return looked_up(params, context(view, params) * view.players * KINDS + place_of(view))


def class_of(rows: pd.DataFrame) -> Ints:
    """For each row, the first of `CLASSES` that it fits."""
    fours, threes, _, wilds, joker, case = rows[[*FEATURES, "context"]].to_numpy().T
    jokers, twos = joker * (1 + (case == BOTH_JOKERS)), wilds > joker
    after = (jokers == 1) & (case == AFTER_SMALL_BID)
    holds = {"four of a kind": fours > 0, "a triple": threes > 0, "a 2": twos}
    holds |= {"a triple and a 2": (threes > 0) & twos, "anything else": True}
    fits = [(jokers == j) & (after == a) & holds[h] for j, a, h in CLASSES.itertuples(index=False)]
    return np.asarray(np.argmax(fits, axis=0))


def _means(trials: pd.DataFrame) -> pd.DataFrame:
    """A row for each class, and columns of (figure, candidate)."""
    weight = trials["weight"]
    parts = (
        trials[["gap", "made"]].mul(weight, axis=0).assign(error=(weight * trials["error"]) ** 2)
    )
    sums = parts.assign(weight=weight).groupby([class_of(trials), trials["candidate"]]).sum()
    means = sums.assign(error=sums["error"] ** 0.5).div(sums["weight"], axis=0)
    table = pd.DataFrame(means.assign(weight=sums["weight"]).unstack())
    return table.reindex(CLASSES.index, fill_value=0)


def fit(rules: Clubs, trials: pd.DataFrame, among_casual: pd.DataFrame) -> Tables:
    ours, theirs, every = _means(trials), _means(among_casual), np.arange(len(CLASSES))
    made = ours["made"].to_numpy()
    makeable = made >= np.minimum(MAKEABLE, made.max(axis=1, keepdims=True))
    makeable[:, _WIDE] = False
    best, other = _best(ours), _best(theirs)
    exact = np.where(makeable, ours["gap"], -np.inf).argmax(axis=1)
    gaps, errors = theirs["gap"].to_numpy(), theirs["error"].to_numpy()
    noise = Z * np.hypot(errors[every, other], errors[every, best])
    is_costly = gaps[every, other] - gaps[every, best] > np.maximum(_WORTH_A_BID, noise)
    pocket = CLASSES.assign(
        share=ours["weight"].to_numpy()[:, 0] / rules.players,
        bid=labels(best),
        exact_bid=labels(np.where(makeable[every, best], best, exact)),
        casual_bid=labels(np.where(is_costly, other, best)),
    )
    return {"pocket": pocket}


def _best(means: pd.DataFrame) -> Ints:
    """A bid that is hardly ever made is a wide one in all but name, and must be clearly better."""
    is_futile = (means["made"].to_numpy() < MAKEABLE) & (np.arange(len(BIDS)) != _WIDE)
    return np.asarray((means["gap"] - 2 * Z * means["error"] * is_futile).to_numpy().argmax(axis=1))


def bids_in(pocket: pd.DataFrame, rows: pd.DataFrame, column: str) -> Ints:
    return np.asarray(pocket[column].map(_NUMBERS).to_numpy()[class_of(rows)])


def candidates(rules: Clubs, tables: Tables, rows: pd.DataFrame, boldness: int) -> Ints:
    """A bolder card never bids wide, and adds a pair if that gives one of `BIDS`.

    A timid one drops a pair, or goes wide.
    """
    bids = bids_in(tables["pocket"], rows, "bid")
    if not boldness:
        return bids
    moved = [
        bid + boldness * bid_of(1, 0, 0) if pairs_bid(bid) or boldness > 0 else WIDE for bid in BIDS
    ]
    numbers = [BIDS.index(bid) if bid in BIDS else number for number, bid in enumerate(moved)]
    exact = bids_in(tables["pocket"], rows, "exact_bid")
    return np.where((bids == _WIDE) & (boldness > 0), exact, np.array(numbers)[bids])


def _figure_hands(rules: Clubs) -> int:
    return 24_000


def _figure_rows(
    rules: Clubs, tables: Tables, seat: CardSeat[Batch], first: int, deals: int
) -> pd.DataFrame:
    hands, pocket = seat.at_turn(BID, first, deals), tables["pocket"]
    dealt = hands["dealt", seat.number]
    rows = pd.DataFrame(map(features_of, dealt.tolist()), columns=FEATURES)
    rows["context"] = seat.contexts(hands)
    bids, exact = (bids_in(pocket, rows, column) for column in ("bid", "exact_bid"))
    results = np.zeros((2, 3, hands.size))
    for which, lanes in enumerate([np.arange(hands.size), np.flatnonzero(exact != bids)]):
        ended, _, win = seat.play(hands, lanes, moves(dealt[lanes], (bids, exact)[which][lanes]))
        _, is_made = contract(ended, seat.number)
        results[which:, :, lanes] = is_made, ended["points", seat.number], win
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
