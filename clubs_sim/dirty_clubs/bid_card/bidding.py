"""The bid card of Dirty Clubs: its kinds of hand, its candidates, and a player that follows it.

A candidate is a bid from 0 (pass) to 5 in the best suit, or 5 more for the second-best suit.
"""

import re
from functools import cache, lru_cache, partial
from itertools import combinations

import numpy as np
import pandas as pd

from clubs_sim.cards.bits import where
from clubs_sim.cards.sets import ACES, CLUBS, DIAMONDS, HEARTS, JACKS, SPADES, Cards, rank_of
from clubs_sim.dirty_clubs.play.auction import bid_foul
from clubs_sim.dirty_clubs.play.notation import read_bid
from clubs_sim.dirty_clubs.play.ranking import count, right_bauer, suit_cards, trump_cards
from clubs_sim.dirty_clubs.play.state import BID, PASS, TRUMP, View
from clubs_sim.dirty_clubs.rules import DECKS, HAND_SIZE, DirtyClubs
from clubs_sim.dirty_clubs.tables import contract
from clubs_sim.engine.routines import kernel
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.model.arrays import Flags, Hands, Ints, Params
from clubs_sim.model.bid_card import Draw
from clubs_sim.model.move_words import MoveWords
from clubs_sim.model.options import options_of
from clubs_sim.players.scalar import looked_up

FEATURES = ["trumps", "bauers", "right_bauer", "side_aces"]

BIDS = HAND_SIZE + 1
KINDS = BIDS * 4 * 4  # by trumps, which bauers, and side aces


def rating(hand: Cards, suit: int) -> int:
    """Most trumps, then the better bauers, more side aces, and the higher top card."""
    trumps = hand & trump_cards(suit)
    bauers = count(trumps & JACKS) + where(trumps & right_bauer(suit), 1, 0)
    kind = (count(trumps) * 4 + bauers) * 4 + count(hand & ACES & ~trumps)
    return (kind * 16 + where(trumps & ~JACKS, rank_of(trumps & ~JACKS), 0)) * 4 + suit


def ranked_suits(hand: Cards) -> tuple[int, int, int]:
    """The kind of hand, its best suit, and its second best."""
    clubs, diamonds = rating(hand, CLUBS), rating(hand, DIAMONDS)
    hearts, spades = rating(hand, HEARTS), rating(hand, SPADES)
    black, red = max(clubs, spades), max(diamonds, hearts)
    second = max(min(black, red), min(clubs, spades), min(diamonds, hearts))
    return max(black, red) >> 6, max(black, red) & 3, second & 3


@kernel
def _rank_all(hands: Ints, ranked: Ints) -> None:
    for number in range(len(hands)):
        ranked[0, number], ranked[1, number], ranked[2, number] = ranked_suits(hands[number])


def rank_all(hands: Ints) -> Ints:
    _rank_all(hands, ranked := np.empty((3, len(hands)), np.int64))
    return ranked


@cache
def every_hand(deck: int) -> Ints:
    hands = map(sum, combinations([1 << card for card in range(deck)], HAND_SIZE))
    return np.sort(np.fromiter(hands, np.int64))


@cache
def _hands_by_kind(deck: int) -> dict[int, Ints]:
    hands = every_hand(deck)
    codes = rank_all(hands)[0]
    return {code: hands[codes == code] for code in np.unique(codes).tolist()}


def kind_features(code: int) -> tuple[int, int, int, int]:
    return code // 16, (0, 1, 1, 2)[code // 4 % 4], code // 8 % 2, code % 4


def codes_of(rows: pd.DataFrame) -> "pd.Series[int]":
    return (rows["trumps"] * 4 + rows["bauers"] + rows["right_bauer"]) * 4 + rows["side_aces"]


def features_in_bulk(hands: Ints) -> pd.DataFrame:
    features = np.array([kind_features(code) for code in range(KINDS)])
    return pd.DataFrame(features[rank_all(hands)[0]], columns=FEATURES)


def kinds(rules: DirtyClubs, seat: int) -> pd.DataFrame:
    """Every hand is of exactly one kind. `share` is how many of them are."""
    rows = [
        (*kind_features(code), len(hands)) for code, hands in _hands_by_kind(rules.deck).items()
    ]
    table = pd.DataFrame(rows, columns=[*FEATURES, "share"])
    return table.assign(share=table["share"] / table["share"].sum())


def draw(rules: DirtyClubs, seat: int, kind: int, lanes: Ints, rng: np.random.Generator) -> Ints:
    return rng.choice(list(_hands_by_kind(rules.deck).values())[kind], len(lanes))


def variants(rules: DirtyClubs) -> list[Draw]:
    """Where nobody may drop in clubs, hands of the other suits are tried apart from those."""
    is_apart = rules.called_clubs_dirty and rules.drop_out
    return [partial(_draw_by_suit, False), partial(_draw_by_suit, True)] if is_apart else []


def _draw_by_suit(
    is_clubs: bool, rules: DirtyClubs, seat: int, kind: int, lanes: Ints, rng: np.random.Generator
) -> Ints:
    hands = list(_hands_by_kind(rules.deck).values())[kind]
    fitting = hands[(rank_all(hands)[1] == CLUBS) == is_clubs]
    return rng.choice(fitting if len(fitting) else hands, len(lanes))


def deals_for(quota: Ints, seat: int) -> Ints:
    """A quarter of the deals are dirty, and the rest spread over the bids to beat."""
    return quota * 4 // 3 if seat == 1 else quota * 5


def is_held(upcards: Ints) -> Flags:
    return np.asarray(upcards & suit_cards(CLUBS) == 0)


def to_beat(batch: Hands) -> Ints:
    return batch["high_bid"]


def timid(rules: DirtyClubs, bids: Ints) -> Ints:
    """The same bids from a player who passes rather than make the lowest."""
    return np.where(bids == rules.min_bid, PASS, bids)


@cache
def allowed(rules: DirtyClubs, seat: int) -> Flags:
    """[bid to beat, bid]. A line is empty if it cannot occur, or leaves nothing to decide."""
    view, legal = View(), np.zeros((BIDS, BIDS), bool)
    vars(view).update(options_of(rules), seat=seat)
    for view.high_bid in [PASS, *range(rules.min_bid, BIDS if seat > 1 else 0)]:
        legal[view.high_bid] = [not bid_foul(view, bid) for bid in range(BIDS)]
    return legal & legal[:, 1:].any(axis=1, keepdims=True)


def moves(hands: Ints, candidates: Ints) -> dict[int, Ints]:
    _, best, second = rank_all(hands)
    other = candidates > HAND_SIZE
    return {BID: candidates - HAND_SIZE * other, TRUMP: np.where(other, second, best)}


def outcome(batch: Hands, seat: int) -> tuple[Flags, Flags, Flags]:
    return *contract(batch, seat), batch["bidder"] == seat


def labels(candidates: Ints) -> Ints:
    return candidates


@cache
def _kinds_of_any_deck() -> set[tuple[int, ...]]:
    return set(map(kind_features, _hands_by_kind(max(DECKS))))


def parse_bid(rules: DirtyClubs, key: tuple[int, ...], text: str) -> int:
    """A bid as a spreadsheet holds it, checked against its row."""
    if (kind := key[2:]) and kind not in _kinds_of_any_deck():
        counts = ", ".join(f"{name} {held}" for name, held in zip(FEATURES, kind, strict=True))
        raise InputError(f"no hand has {counts} in its best suit; leave this row out")
    number = _bid_in_cell(text)
    legal = np.flatnonzero(allowed(rules, key[0])[key[1]]).tolist()
    if number is None or number not in legal:
        choices = ", ".join(str(bid or "pass") for bid in legal)
        raise InputError(
            f"the bid {quoted(text)} is not allowed in this row; write one of {choices}"
        )
    return number


@lru_cache(maxsize=64)  # a full table has over a million cells
def _bid_in_cell(text: str) -> int | None:
    """A spreadsheet adds decimals, and has 0 for a pass. A suit has no place in this column."""
    cell = re.sub(r"[.,]00?$", "", text.lower().removeprefix("bid").strip().rstrip("?"))
    words = MoveWords("pass" if cell in ("0", "-") else cell, is_one_move=True)
    reading = read_bid(words)
    return None if reading is None or reading.promised or words else reading.move


def as_params(rules: DirtyClubs, card: pd.DataFrame, column: str) -> Params:
    bids = np.zeros((rules.players, BIDS, KINDS))
    bids[card["seat"] - 1, card["to_beat"], codes_of(card)] = card[column]
    return bids.ravel()


def place_of(view: View) -> int:
    return ((view.seat - 1) * BIDS + view.high_bid) * KINDS + ranked_suits(view.hand)[0]


def bid(view: View, params: Params) -> int:
    return looked_up(params, place_of(view))


def trump(view: View, params: Params) -> int:
    return best_suit(view.hand)


def best_suit(hand: Cards) -> int:
    return ranked_suits(hand)[1]


def features_of(hand: Cards) -> tuple[int, ...]:
    return kind_features(ranked_suits(hand)[0])
