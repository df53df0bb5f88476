"""The full bid table of Dirty Clubs: every hand, folded by swapping hearts and diamonds.

No other symmetry is exact, because a club as the upcard makes the hand dirty.
"""

from collections.abc import Sequence
from functools import cache
from typing import TypeVar

import numpy as np
import pandas as pd

from clubs_sim.cards.bits import where
from clubs_sim.cards.notation import cards_text
from clubs_sim.cards.sets import DIAMONDS, HEARTS, Cards, suit_cards
from clubs_sim.cards.words import SUIT_LETTERS
from clubs_sim.dirty_clubs.bid_card.bidding import BIDS, KINDS, allowed, every_hand, moves, rank_all
from clubs_sim.dirty_clubs.play.ranking import count, highest, trump_cards
from clubs_sim.dirty_clubs.play.state import BID, TRUMP, View
from clubs_sim.dirty_clubs.rules import HAND_SIZE, DirtyClubs
from clubs_sim.model.arrays import Columns, Flags, Ints, Params
from clubs_sim.model.state import MAX_SEATS
from clubs_sim.players.scalar import looked_up

Sets = TypeVar("Sets", Cards, Ints)

KEYS = ["hand", "seat", "to_beat"]


_MIRRORED_SUIT = np.array([0, 2, 1, 3])
_TRUMP_SETS = np.array([trump_cards(suit) for suit in range(4)])


def mirrored(hands: Sets) -> Sets:
    diamonds, hearts = suit_cards(DIAMONDS), suit_cards(HEARTS)
    return hands & ~(diamonds | hearts) | (hands & diamonds) << 1 | (hands & hearts) >> 1


@cache
def folded_hands(rules: DirtyClubs) -> Ints:
    hands = every_hand(rules.deck)
    return np.asarray(hands[hands <= mirrored(hands)])


def shortlist(rules: DirtyClubs, seat: int, hands: Ints, card_bids: Params) -> tuple[Flags, Ints]:
    """For [hand * bid to beat]: the candidates worth a try, and the card's own."""
    kinds, best, second = rank_all(hands)
    bids = card_bids.reshape(rules.players, BIDS, KINDS)[:, :, kinds].astype(np.int64)
    usual, boldest = bids[seat - 1].T[:, :, None], bids.max(axis=(0, 1))[:, None, None]
    level, legal = np.arange(BIDS), allowed(rules, seat)
    least = legal[:, 1:].argmax(axis=1)[:, None] + 1
    near = np.where(
        usual > 0, np.abs(level - usual) <= 1, (level == least) & (level <= boldest + 1)
    )
    tried = legal & (near | (level == 0))
    lengths = np.bitwise_count(hands & _TRUMP_SETS[[best, second]])
    other_suit = tried[:, :, 1:] & (lengths[0] == lengths[1])[:, None, None]
    return np.concatenate([tried, other_suit], axis=2).reshape(len(hands) * BIDS, -1), usual.ravel()


def from_card(rules: DirtyClubs, seat: int, hands: Ints, column: Params) -> Params:
    """For [hand * bid to beat]: what the card has in one column."""
    return np.ravel(column.reshape(rules.players, BIDS, KINDS)[seat - 1].T[rank_all(hands)[0]])


def labels(seat: int, hands: Ints, candidates: Ints) -> Columns:
    cards = hands.repeat(BIDS)
    chosen = moves(cards, candidates)
    small = {"seat": np.full(len(cards), seat), "to_beat": np.tile(np.arange(BIDS), len(hands))}
    small |= {"weight": 1 + (mirrored(cards) != cards), "trump": chosen[TRUMP], "bid": chosen[BID]}
    return {"hand": cards, **{name: column.astype(np.int8) for name, column in small.items()}}


def finished(table: pd.DataFrame) -> pd.DataFrame:
    table = table.sort_values(KEYS, ignore_index=True)
    hands, codes = np.unique(table["hand"], return_inverse=True)
    return table.assign(
        hand=pd.Categorical.from_codes(codes, pd.Index(map(cards_text, hands.tolist()))),
        trump=pd.Categorical.from_codes(table["trump"], pd.Index(list(SUIT_LETTERS))),
    )


def rows_for(table: pd.DataFrame, hands: Ints) -> pd.DataFrame:
    """Those of some hands, under their own names and suits."""
    folded = np.minimum(hands, mirrored(hands))
    names = {"hand": folded, "own": hands}
    asked = pd.DataFrame({key: list(map(cards_text, each.tolist())) for key, each in names.items()})
    rows = table[table["hand"].isin(asked["hand"])].astype({"hand": object, "trump": object})
    rows = rows.merge(asked.astype(object))
    swapped = rows["trump"].replace({"D": "H", "H": "D"})
    trump = rows["trump"].where(rows["own"] == rows["hand"], swapped)
    return rows.assign(hand=rows["own"], trump=trump)[table.columns]


def as_params(rules: DirtyClubs, rows: Ints) -> Params:
    """From rows of hand, seat, bid to beat, bid and suit. An entry is 4 * bid + suit."""
    hands, seats, beaten, bids, suits = rows.T
    entries = np.zeros((len(every_hand(rules.deck)), rules.players, BIDS))
    for cards, trumps in ((mirrored(hands), _MIRRORED_SUIT[suits]), (hands, suits)):
        entries[np.searchsorted(every_hand(rules.deck), cards), seats - 1, beaten] = (
            4 * bids + trumps
        )
    return entries.ravel()


def first_gap(rules: DirtyClubs, rows: Ints, situations: Sequence[tuple[int, ...]]) -> str | None:
    folded = np.minimum(rows[:, 0], mirrored(rows[:, 0]))
    for seat, beaten in situations:
        listed = folded[(rows[:, 1] == seat) & (rows[:, 2] == beaten)]
        for hand in np.setdiff1d(folded_hands(rules), listed)[:1].tolist():
            return f"{cards_text(hand)} in seat {seat} with {beaten} to beat"
    return None


def _place(hand: Cards) -> int:
    """Where the hand stands in `every_hand`: the sum of C(bit, n) over its nth card."""
    place = 0
    for number in range(1, HAND_SIZE + 1):
        bit, ways = count(highest(hand) - 1), 1
        for factor in range(number):
            ways = ways * (bit - factor) // (factor + 1)
        place, hand = place + ways, hand ^ highest(hand)
    return place


def _entry(view: View, params: Params) -> int:
    beaten = 0
    for seat in range(1, MAX_SEATS):
        beaten = max(beaten, where(seat < view.seat, view.bids[seat], 0))
    return looked_up(params, (_place(view.hand) * view.players + view.seat - 1) * BIDS + beaten)


def bid(view: View, params: Params) -> int:
    return _entry(view, params) >> 2


def trump(view: View, params: Params) -> int:
    return _entry(view, params) & 3
