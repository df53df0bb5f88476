"""The bid card of Clubs: its kinds of hand, its candidates, and a player that follows it."""

from functools import cache, lru_cache
from itertools import product
from math import comb, factorial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clubs_sim.cards.sets import FIRST_JOKER, JOKERS, count
from clubs_sim.clubs.advice import BIDS, has_natural_club
from clubs_sim.clubs.play import notation
from clubs_sim.clubs.play.bids import bid_foul, hand_size
from clubs_sim.clubs.play.state import BID, View
from clubs_sim.clubs.rules import DECK_SIZE, Clubs
from clubs_sim.clubs.tables import contract
from clubs_sim.clubs.tallies import HOLDINGS, holdings
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.model.arrays import Flags, Hands, Ints, Params
from clubs_sim.model.move_words import MoveWords
from clubs_sim.players.scalar import looked_up

FEATURES = [*HOLDINGS, "jokers"]  # jokers are among the wilds, but they also win tricks

_RANKS = 12
KINDS = 2 * 3 * 4 * 3 * 2
_SUIT_SETS = [[bits for bits in range(16) if bits.bit_count() == size] * 12 for size in range(5)]
_SUIT_CHOICES = np.array([sets[:12] for sets in _SUIT_SETS])  # 12 is a multiple of 1, 4 and 6


def kind_of(fours: int, threes: int, pairs: int, wilds: int, jokers: int) -> tuple[int, ...]:
    """The row for some counts. Each of its numbers stands for those up to the next row's."""
    has_four = fours > 0
    threes = min(threes, 2 - has_four)
    many = 3 - (has_four | (threes == 2))
    # Pairs come in two classes, few and many, and the stronger hands have room for fewer.
    return int(has_four), threes, many * (pairs >= many), min(wilds, 2), min(jokers, 1)


@cache
def _shapes(size: int) -> dict[tuple[int, ...], tuple[Ints, NDArray[np.float64]]]:
    """For each kind: its exact (fours, threes, pairs, singles, twos, jokers), and their chances."""
    found: dict[tuple[int, ...], list[tuple[tuple[int, ...], float]]] = {}
    for fours, threes, pairs, twos, jokers in product(*map(range, (5, 7, 10, 5, 3))):
        wilds = twos + jokers
        singles = size - wilds - 4 * fours - 3 * threes - 2 * pairs
        absent = _RANKS - fours - threes - pairs - singles
        if singles >= 0 and absent >= 0:
            ranks = factorial(_RANKS)
            for group in (fours, threes, pairs, singles, absent):
                ranks //= factorial(group)
            hands = ranks * 4**threes * 6**pairs * 4**singles * comb(4, twos) * comb(2, jokers)
            shape = (fours, threes, pairs, singles, twos, jokers), hands / comb(DECK_SIZE, size)
            found.setdefault(kind_of(fours, threes, pairs, wilds, jokers), []).append(shape)
    return {
        k: (np.array([s for s, _ in v]), np.array([p for _, p in v]))
        for k, v in sorted(found.items())
    }


def _kinds_at(players: int) -> list[tuple[int, ...]]:
    """Those that the biggest hand at the table can be of."""
    return list(_shapes(hand_size(players, 1)))


def kinds(rules: Clubs, seat: int) -> pd.DataFrame:
    """Every hand is of exactly one kind. `share` is how many of them are."""
    shapes = _shapes(hand_size(rules.players, seat))
    rows = [(*k, shapes[k][1].sum() if k in shapes else 0.0) for k in _kinds_at(rules.players)]
    return pd.DataFrame(rows, columns=[*FEATURES, "share"])


def draw(rules: Clubs, seat: int, kind: int, lanes: Ints, rng: np.random.Generator) -> Ints:
    """Hands of one kind, each as likely as in a real deal."""
    shapes, chances = _shapes(hand_size(rules.players, seat))[_kinds_at(rules.players)[kind]]
    drawn = shapes[rng.choice(len(shapes), len(lanes), p=chances / chances.sum())]
    order = rng.random((len(lanes), _RANKS)).argsort(axis=1)
    held = (order[:, :, None] < drawn[:, None, :4].cumsum(axis=2)).sum(axis=2)
    held = np.column_stack([held, drawn[:, 4]])  # the twos follow the threes in a card set
    digits = _SUIT_CHOICES[held, rng.integers(12, size=held.shape)]
    jokers = np.array([0, FIRST_JOKER, JOKERS])[drawn[:, 5]]
    return np.asarray((digits << 4 * np.arange(_RANKS + 1)).sum(axis=1) | jokers)


def allowed(rules: Clubs, seat: int) -> Flags:
    return np.ones((1, len(BIDS)), bool)


def moves(hands: Ints, candidates: Ints) -> dict[int, Ints]:
    return {BID: np.array(BIDS)[candidates]}


def outcome(batch: Hands, seat: int) -> tuple[Flags, Flags, Flags]:
    return *contract(batch, seat), has_natural_club(batch, seat)


def labels(candidates: Ints) -> list[str]:
    return [notation.bid_name(BIDS[candidate]) for candidate in candidates]


@lru_cache(maxsize=64)  # a card has hundreds of cells, but few different bids
def _code(text: str) -> int | None:
    words = MoveWords(text.rstrip("?"), is_one_move=True)
    reading = notation.read_bid(words)
    return None if reading is None or words else reading.move


def parse_bid(rules: Clubs, key: tuple[int, ...], text: str) -> str:
    """A bid as a spreadsheet holds it, checked against its row."""
    if (kind := kind_of(*key[1:])) != key[1:]:
        counts = zip(FEATURES, key[1:], kind, strict=True)
        typed, meant = next((f"{n} {a}", f"{n} {b}") for n, a, b in counts if a != b)
        raise InputError(
            f"a card has no such row with {typed}; these hands go by the one with {meant}, so "
            "change that"
        )
    if (code := _code(text)) is None:
        raise InputError(f"{quoted(text)} is not a bid; write it like 1P0T1C")
    if reason := bid_foul(None, code):
        raise InputError(f"{quoted(text)} is not allowed: {reason}")
    return notation.bid_name(code)


def _place(seat: int, fours: int, threes: int, pairs: int, wilds: int, jokers: int) -> int:
    return (seat - 1) * KINDS + (((fours * 3 + threes) * 4 + pairs) * 3 + wilds) * 2 + jokers


def as_params(rules: Clubs, card: pd.DataFrame, column: str) -> Params:
    bids = np.zeros(rules.players * KINDS)
    for *key, text in card[["seat", *FEATURES, column]].itertuples(index=False):
        bids[_place(*key)] = _code(text)
    return bids


def features_of(hand: int) -> tuple[int, ...]:
    fours, threes, pairs, wilds = holdings(hand)
    return kind_of(count(fours), count(threes), count(pairs), count(wilds), count(hand & JOKERS))


def place_of(view: View) -> int:
    fours, threes, pairs, wilds, jokers = features_of(view.hand)
    return _place(view.seat, fours, threes, pairs, wilds, jokers)


def bid(view: View, params: Params) -> int:
    return looked_up(params, place_of(view))
