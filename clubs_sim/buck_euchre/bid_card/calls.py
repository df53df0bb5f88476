"""The bid card of Buck Euchre: its kinds of hand, its candidates, and a player that follows it.

A hand is described for the upcard's suit in the first round, and for its best other suit in the
second. The candidates are to pass, to call that suit, and to name no trump.
"""

from functools import cache

import numpy as np
import pandas as pd

from clubs_sim.buck_euchre.kit import View, calling, suit_of, where, with_upcard
from clubs_sim.buck_euchre.players.plain import top_cards
from clubs_sim.buck_euchre.rules import DECK, TO_MAKE, BuckEuchre
from clubs_sim.buck_euchre.state import NAMED, NO_TRUMP, ORDER
from clubs_sim.cards.sets import Cards, deck_of
from clubs_sim.dirty_clubs.bid_card import bidding
from clubs_sim.dirty_clubs.bid_card.bidding import KINDS, kind_features, rating
from clubs_sim.dirty_clubs.play.state import BID, NO_SUIT, PASS
from clubs_sim.engine.routines import kernel
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.model.arrays import Flags, Ints, Params
from clubs_sim.model.bid_card import Rounds
from clubs_sim.players.scalar import looked_up

FEATURES = ["round", "top_cards", *bidding.FEATURES]  # the second is 1 with three or more
LABELS = ["pass", "call", "no trump"]
CALL, WITHOUT = 1, 2
CODES = 3 * KINDS  # the first round, the second, and the second with top cards
_ANY_CARD, _SECOND, _DEALER = deck_of(DECK), 2 * DECK, 2 * DECK + 1


def _described(hand: Cards, upcard: Cards, is_second: int, is_dealer: int) -> tuple[int, int]:
    """The code of its kind, and its suit."""
    up = suit_of(upcard)
    first = rating(where(is_dealer, with_upcard(hand, upcard), hand), up)
    second = max(rating(hand, up ^ 1), rating(hand, up ^ 2), rating(hand, up ^ 3))
    rated, part = (
        where(is_second, second, first),
        where(is_second, 1 + (top_cards(hand) >= TO_MAKE), 0),
    )
    return part * KINDS + (rated >> 6), rated & 3


def _unpacked(packed: int) -> tuple[int, int]:
    hand, upcard = packed & _ANY_CARD, packed >> DECK & _ANY_CARD
    return _described(hand, upcard, packed >> _SECOND & 1, packed >> _DEALER)


def _packed(cards: Ints, upcards: Ints, rounds: Ints, is_dealer: Flags) -> Ints:
    return np.asarray(cards | upcards << DECK | rounds // 2 << _SECOND | 1 * is_dealer << _DEALER)


@kernel
def _describe_all(hands: Ints, found: Ints) -> None:
    for number in range(len(hands)):
        found[0, number], found[1, number] = _unpacked(hands[number])


def _described_all(hands: Ints) -> Ints:
    _describe_all(hands, found := np.empty((2, len(hands)), np.int64))
    return found


@cache
def _hands_by_kind(is_dealer: bool) -> dict[int, Ints]:
    upcards = 1 << np.arange(DECK)
    every = np.meshgrid(bidding.every_hand(DECK), upcards[bidding.is_held(upcards)], [1, 2])
    cards, upcards, rounds = (each[every[0] & every[1] == 0] for each in every)
    hands = _packed(cards, upcards, rounds, np.full(len(cards), is_dealer))
    codes = _described_all(hands)[0]
    return {code: hands[codes == code] for code in np.unique(codes).tolist()}


def _features(code: int) -> tuple[int, ...]:
    return 1 + (code >= KINDS), code // (2 * KINDS), *kind_features(code % KINDS)


def features_of(packed: int) -> tuple[int, ...]:
    return _features(_unpacked(packed)[0])


def kinds(rules: BuckEuchre, seat: int) -> pd.DataFrame:
    """Each round has half of the `share`."""
    by_kind = _hands_by_kind(seat == rules.players)
    rows = [(*_features(code), len(hands)) for code, hands in by_kind.items()]
    table = pd.DataFrame(rows, columns=[*FEATURES, "share"])
    return table.assign(share=table["share"] / table["share"].sum())


def draw(rules: BuckEuchre, seat: int, kind: int, lanes: Ints, rng: np.random.Generator) -> Ints:
    return rng.choice(list(_hands_by_kind(seat == rules.players).values())[kind], len(lanes))


def allowed(rules: BuckEuchre, seat: int, round: int) -> Flags:
    is_stuck = rules.stick_the_dealer and seat == rules.players and round == 2
    return np.array([[not is_stuck, True, rules.no_trump and round == 2]])


def moves(hands: Ints, candidates: Ints) -> dict[int, Ints]:
    call = np.where(hands >> _SECOND & 1, NAMED + _described_all(hands)[1], ORDER)
    return {BID: np.choose(candidates, [PASS + 0 * call, call, NO_TRUMP + 0 * call])}


def labels(candidates: Ints) -> list[str]:
    return [LABELS[candidate] for candidate in candidates]


def parse_bid(rules: BuckEuchre, key: tuple[int, ...], text: str) -> str:
    """A call as a spreadsheet holds it, checked against its row."""
    seat, kind = key[0], key[1:]
    if kind not in map(_features, _hands_by_kind(seat == rules.players)):
        raise InputError("no hand is of this kind; leave this row out")
    legal = labels(np.flatnonzero(allowed(rules, seat, kind[0])))
    if (word := " ".join(text.lower().split())) not in legal:
        raise InputError(f"{quoted(text)} is not allowed in this row; write {' or '.join(legal)}")
    return word


def as_params(rules: BuckEuchre, card: pd.DataFrame, column: str) -> Params:
    calls = np.zeros((rules.players, CODES))
    codes = (card["round"] - 1 + card["top_cards"]) * KINDS + bidding.codes_of(card)
    calls[card["seat"] - 1, codes] = list(map(LABELS.index, card[column]))
    return calls.ravel()


def call_from(view: View, params: Params, first: int) -> int:
    """By the card whose params begin at `first`."""
    is_dealer = view.seat == view.players
    code, suit = _described(view.hand, view.upcard, view.turned_down, is_dealer)
    candidate = looked_up(params, first + (view.seat - 1) * CODES + code)
    return where(candidate, calling(view, where(candidate == CALL, suit, NO_SUIT)), PASS)


def bid(view: View, params: Params) -> int:
    return call_from(view, params, 0)


ROUNDS: Rounds[BuckEuchre] = Rounds(
    packed=_packed,
    piles=lambda hands: (hands & _ANY_CARD, hands >> DECK & _ANY_CARD),
    allowed=allowed,
    is_held=bidding.is_held,
    suit=lambda packed: _unpacked(packed)[1],
)
