"""Clubs as `Env` has it: its actions and observations, which are public and permanent.

A meld action says how many natural cards, twos and jokers it takes, and not of which suits.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from clubs_sim.cards.bits import first_nonempty, where
from clubs_sim.cards.notation import rank_text
from clubs_sim.cards.sets import (
    ACE,
    EACH_RANK,
    FIRST_JOKER,
    JOKERS,
    SECOND_JOKER,
    TWOS,
    Cards,
    count,
    highest,
    is_single,
    rank_cards,
    rank_of,
    rank_shift,
)
from clubs_sim.clubs.kit import of_a_kind
from clubs_sim.clubs.play.bids import LEGAL_BIDS
from clubs_sim.clubs.play.melds import (
    ADD,
    CLUB,
    GIVE,
    NEW,
    PAIR,
    SKIP,
    meld_foul,
    meld_move,
    unfinished,
)
from clubs_sim.clubs.play.notation import bid_text, play_text
from clubs_sim.clubs.play.phases import PHASES
from clubs_sim.clubs.play.state import BID, FOLLOW, LEAD, MELD, NATURALS, State, partner_of
from clubs_sim.clubs.play.tricks import naming, play_foul
from clubs_sim.clubs.rules import DECK_SIZE, MOST_SEATS
from clubs_sim.model.arrays import Flags
from clubs_sim.model.encoding import Bit, Feature, Form, cards, decision, labelled, suits
from clubs_sim.model.state import INVALID


class _Meld(NamedTuple):
    kind: int
    rank: int
    naturals: int
    twos: int
    jokers: int

    @property
    def name(self) -> str:
        rank = rank_text(self.rank)
        verb = {NEW: "meld", ADD: f"add {rank}", GIVE: f"give {rank}"}[self.kind]
        return " ".join([verb, *[rank] * self.naturals, *["2"] * self.twos, *["JO"] * self.jokers])


def _melds() -> Iterator[_Meld]:
    """Those of one kind and rank lie together."""
    for kind, rank in product((NEW, ADD, GIVE), range(ACE, 2, -1)):
        for naturals, twos, jokers in product(range(CLUB + 1), range(3), range(3)):
            size = naturals + twos + jokers
            if (naturals >= PAIR and size <= CLUB) if kind == NEW else 1 <= size <= 2:
                yield _Meld(kind, rank, naturals, twos, jokers)
    yield _Meld(NEW, 2, 0, CLUB, 0)  # C10


_JOKER, _LED_JOKERS, _BIDS = 52, 53, 57  # where each kind begins
_SKIP = _BIDS + len(LEGAL_BIDS)
_MELDS = _SKIP + 1

NAMES = (
    *(play_text(1 << bit) for bit in range(_LED_JOKERS)),
    *(play_text(naming(FIRST_JOKER, suit)) for suit in range(4)),
    *map(bid_text, LEGAL_BIDS),
    "skip",
    *(meld.name for meld in _melds()),
)

_BID_MOVES = np.array(LEGAL_BIDS)
_SHAPES = np.array(list(_melds()))
_SPANS = np.zeros((GIVE + 1, ACE + 1, 2), np.int64)  # [kind, rank]: the range of its actions
for _action, _meld in enumerate(_melds(), _MELDS):
    _span = _SPANS[_meld.kind, _meld.rank]
    _span[:] = _span[0] or _action, _action + 1


def _first(cards: Cards, few: int) -> Cards:
    """In the order clubs, diamonds, hearts, spades."""
    rest = cards
    for _ in range(few):
        rest &= rest - 1
    return cards ^ rest


def _play_for(state: State, action: int) -> int:
    joker = highest(state.hand & JOKERS)
    if action < _LED_JOKERS:
        move = where(action == _JOKER, joker, 1 << action)
    else:
        move = naming(joker, action - _LED_JOKERS)
    return where(bool(play_foul(state, move)), INVALID, move)


def _meld_for(state: State, action: int) -> int:
    line, hand = action - _MELDS, state.hand
    kind, rank = _SHAPES[line, 0], _SHAPES[line, 1]
    naturals, twos, jokers = _SHAPES[line, 2], _SHAPES[line, 3], _SHAPES[line, 4]
    held = hand & rank_cards(rank)
    if (count(held) < naturals) | (count(hand & TWOS) < twos) | (count(hand & JOKERS) < jokers):
        return INVALID
    cards = _first(held, naturals) | _first(hand & TWOS, twos) | _first(hand & JOKERS, jokers)
    move = meld_move(kind, rank, cards)
    return where(bool(meld_foul(state, move)), INVALID, move)


def move_for(state: State, action: int) -> int:
    if action < _BIDS:
        return _play_for(state, action) if state.phase & (LEAD | FOLLOW) else INVALID
    if action < _SKIP:
        return int(_BID_MOVES[action - _BIDS]) if state.phase == BID else INVALID
    if state.phase != MELD:
        return INVALID
    return SKIP if action == _SKIP else _meld_for(state, action)


def _mark_melds(state: State, kind: int, ranks: Cards, mask: Flags) -> None:
    marks = ranks & EACH_RANK
    while marks:
        rank = rank_of(marks)
        for action in range(_SPANS[kind, rank, 0], _SPANS[kind, rank, 1]):
            mask[action] = _meld_for(state, action) != INVALID
        marks &= marks - 1


def mark_legal(state: State, mask: Flags) -> None:
    if state.phase == BID:
        for action in range(_BIDS, _SKIP):
            mask[action] = True
    elif state.phase == MELD:
        mask[_SKIP] = True
        twos = where(state.hand & TWOS == TWOS, TWOS, 0)
        _mark_melds(state, NEW, of_a_kind(state.hand, PAIR) | twos, mask)
        _mark_melds(state, ADD, unfinished(state.melds[state.seat]), mask)
        _mark_melds(state, GIVE, unfinished(state.melds[partner_of(state, state.seat)]), mask)
    else:
        cards = state.legal & (NATURALS | TWOS)
        while cards:
            mask[count(highest(cards) - 1)] = True
            cards &= cards - 1
        for action in range(_JOKER, _BIDS):
            mask[action] = _play_for(state, action) != INVALID


def _number(label: str, shift: int, bits: int) -> dict[int, Bit]:
    """A number that lies in some bits of a field."""
    return {shift + bit: Bit(f"{label}/4", 2**bit / 4) for bit in range(bits)}


_BID = _number("pairs", 8, 4) | _number("tresses", 4, 4) | _number("clubs", 0, 4)
_MELD_BITS: dict[int, Bit] = {}
for _rank in range(ACE, 1, -1):
    _MELD_BITS |= _number(rank_text(_rank), rank_shift(_rank), 3)
    _MELD_BITS[rank_shift(_rank) + 3] = Bit(f"{rank_text(_rank)} wild")

FEATURES = (
    cards("hand", DECK_SIZE),
    cards("trick", DECK_SIZE),
    cards("beating", DECK_SIZE),
    cards("melded", DECK_SIZE),
    cards("known", DECK_SIZE),
    cards("dealt", DECK_SIZE),
    Feature("melds", Form.BITS, _MELD_BITS),
    Feature("bids", Form.BITS, _BID),
    decision(PHASES),
    labelled("seat", Form.ONE_OF, "12345", first=1),
    suits("led"),
    suits("shown_out"),
    Feature("joker_led"),
    Feature("leader", Form.SEAT),
    Feature("winner", Form.SEAT),
    Feature("out", Form.SEAT),
    Feature("sizes", unit=16),
    Feature("tricks", unit=16),
    Feature("tricks_played", unit=32),
    Feature("totals", unit=512),
    Feature("players", unit=4),
    Feature("partners"),
    Feature("target", unit=512),
    Feature("out_bonus", unit=128),
    Feature("contract_bonus", unit=128),
    Feature("no_club_penalty", unit=128),
    Feature("shortfall_penalty", unit=16),
    Feature("natural_club_first"),
    Feature("second_joker_wins"),
    Feature("max_tricks", unit=256),
)


def _lone_joker(held: Cards) -> Cards:
    return where(is_single(held & JOKERS), held & JOKERS, 0)


def _swapped(held: Cards, swaps: bool) -> Cards:
    return held ^ where(swaps & is_single(held & JOKERS), JOKERS, 0)


def disguise(state: State) -> None:
    """Swap the jokers throughout, so that the first field with just one has the first joker.

    Otherwise, to see the second joker played would hint that its player lacks the first.
    """
    lone = first_nonempty(_lone_joker(state.seen), _lone_joker(state.hand))
    lone = first_nonempty(first_nonempty(lone, _lone_joker(state.trick)), _lone_joker(state.melded))
    for seat in range(1, MOST_SEATS + 1):
        lone = first_nonempty(lone, _lone_joker(state.known[seat]))
    for seat in range(1, MOST_SEATS + 1):
        lone = first_nonempty(lone, _lone_joker(state.dealt[seat]))
    swaps = lone == SECOND_JOKER
    state.seen, state.melded = _swapped(state.seen, swaps), _swapped(state.melded, swaps)
    state.hand, state.legal = _swapped(state.hand, swaps), _swapped(state.legal, swaps)
    state.trick = _swapped(state.trick, swaps)
    for seat in range(1, MOST_SEATS + 1):
        state.known[seat] = _swapped(state.known[seat], swaps)
        state.dealt[seat] = _swapped(state.dealt[seat], swaps)
