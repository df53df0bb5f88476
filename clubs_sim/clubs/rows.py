"""The columns of `sample` in Clubs, and those that a condition may name."""

import numpy as np

from clubs_sim.cards.notation import rank_text
from clubs_sim.cards.sets import ACE, EACH_RANK, JOKERS, TWOS, count
from clubs_sim.cards.words import RANK_NAMES
from clubs_sim.clubs.play.bids import BID_PLACES, LEGAL_BIDS
from clubs_sim.clubs.play.melds import (
    GIVE,
    NEW,
    SKIP,
    clubs_laid,
    kind_of_move,
    natural_clubs,
    pairs_laid,
    rank_of_move,
    ranks_laid,
    tresses_laid,
)
from clubs_sim.clubs.play.notation import bid_name
from clubs_sim.clubs.play.scoring import score_parts
from clubs_sim.clubs.play.state import WILDS, State
from clubs_sim.clubs.rules import MOST_SEATS
from clubs_sim.clubs.tables import KINDS, contract, kinds_and_worths
from clubs_sim.clubs.tallies import holdings
from clubs_sim.engine.dealt_columns import seat_columns
from clubs_sim.model.arrays import Columns, Hands, Ints, elementwise
from clubs_sim.model.tabulation import Dealt, DealtColumn, MoveRows

CATEGORIES = {"bid": [bid_name(bid) for bid in LEGAL_BIDS], "kind": [*RANK_NAMES, "joker"]}

_LAID = {
    "melds": ranks_laid,
    "pairs_laid": pairs_laid,
    "tresses_laid": tresses_laid,
    "clubs_laid": clubs_laid,
}


def _dealt(state: State, seat: int) -> tuple[int, ...]:
    fours, threes, pairs, wilds = holdings(state.dealt[seat])
    twos, jokers = count(wilds & TWOS), count(wilds & JOKERS)
    return count(fours), count(threes), count(pairs), twos + jokers, twos, jokers


_MOST_DEALT = {"fours": 4, "threes": 6, "pairs": 9, "wilds": 6, "twos": 4, "jokers": 2}
DEALT = Dealt({name: DealtColumn(most) for name, most in _MOST_DEALT.items()}, _dealt)

_PARTS = ("meld_points", "out_bonus", "contract_bonus", "penalty")


def _parts(state: State, seat: int) -> tuple[int, ...]:
    melds, made, out, no_club, short = score_parts(state, seat, state.melds[seat])
    return melds, out, made, no_club + short


def columns(batch: Hands, seat: int) -> Columns:
    melds = batch["melds", seat]
    ranks = {name: elementwise(laid)(melds) & EACH_RANK for name, laid in _LAID.items()}
    return {
        "bid": BID_PLACES[batch["bids", seat]],
        **{name: np.bitwise_count(bits).astype(np.int8) for name, bits in ranks.items()},
        "natural_club": elementwise(natural_clubs)(melds) != 0,
        "out": batch["out"] == seat,
        "contract": contract(batch, seat)[1],
        "stalled": batch["out"] == 0,
        **seat_columns(_parts, _PARTS, batch, seat),
    }


def _melds(hands: Hands, moves: dict[str, Ints]) -> Columns:
    """Those of one seat come in the order in which they were laid."""
    lanes, seats, made, tricks = (column[moves["move"] != SKIP] for column in moves.values())
    kinds, ranks = elementwise(kind_of_move)(made), elementwise(rank_of_move)(made)
    owners = np.where(kinds == GIVE, (seats + 1) % 4 + 1, seats)
    wilds = np.zeros((hands.size, MOST_SEATS + 1, ACE + 1), np.int8)
    np.add.at(wilds, (lanes, owners, ranks), np.bitwise_count(made & WILDS).astype(np.int8))
    new = np.flatnonzero(kinds == NEW)
    new = new[np.lexsort((seats[new], lanes[new]))]
    lanes, seats, ranks, shifts = lanes[new], seats[new], ranks[new], 4 * (ACE - ranks[new])
    digits, counts = (hands[name][lanes, seats - 1] >> shifts for name in ("melds", "counted"))
    named = kinds_and_worths(digits & 15, ranks)
    return {
        "lane": lanes,
        "seat": seats.astype(np.int8),
        "rank": (ranks - 2).astype(np.int8),
        "kind": named["kind"].astype(np.int8),
        "size": (digits & 7).astype(np.int8),
        "wilds": wilds[lanes, seats, ranks],
        "trick": tricks[new].astype(np.int16),
        "worth": named["worth"].astype(np.int32),
        "value": (named["worth"] * (counts & 1)).astype(np.int32),
    }


_MELD_CATEGORIES = {"rank": [rank_text(rank) for rank in range(2, ACE + 1)], "kind": list(KINDS)}
MELDS = MoveRows("meld", ("tricks_played",), _melds, _MELD_CATEGORIES)


def play_columns(_batch: Hands, _lanes: Ints, _seats: Ints, cards: Ints) -> Columns:
    return {"kind": (cards // 4).astype(np.int8)}
