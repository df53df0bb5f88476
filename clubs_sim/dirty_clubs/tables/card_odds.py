"""How often each card takes a trick. A card is known by its place: right bauer, side ace."""

import numpy as np
import pandas as pd

from clubs_sim.cards.bits import narrow, where
from clubs_sim.cards.sets import EACH_RANK, Cards
from clubs_sim.cards.words import RANK_NAMES
from clubs_sim.dirty_clubs.play.state import BIDDER, DIRTY, ROLES, State
from clubs_sim.engine.memory import Memory, onward, scratch
from clubs_sim.model.arrays import Ints
from clubs_sim.model.blocks import Block
from clubs_sim.model.layout import LANES, whole_strips
from clubs_sim.stats.intervals import share
from clubs_sim.stats.tables import Histogram, sums

EVENTS = ("played", "took", "led", "led_and_took")
CARDS = 32
CARD_AXES = {"role": len(ROLES), "card": CARDS, "event": len(EVENTS)}

_RANKS = RANK_NAMES[: CARDS // 4]
_BAUERS = {12: "right bauer", 15: "left bauer"}  # the black jacks
_TRUMPS = [f"{rank} of trumps" for rank in _RANKS if rank != "jack"]
KINDS = [*_BAUERS.values(), *_TRUMPS, *(f"side {rank}" for rank in _RANKS)]

_EVENTS, _HALF, _CLUBS = len(EVENTS), CARDS // 2, EACH_RANK & 0xFFFFFFFF


def _kind(card: int) -> str:
    """Of the card with this number, when clubs are trump."""
    rank, suit = _RANKS[card // 4], card % 4
    return _BAUERS.get(card) or (f"side {rank}" if suit else f"{rank} of trumps")


KIND_PLACES = np.array([KINDS.index(_kind(card)) for card in range(CARDS)], np.int8)


def _as_if_clubs(cards: Cards, trump: int) -> Cards:
    """With each suit's number xor that of trump, which also keeps the colours together."""
    cards = where(trump & 1, narrow(cards << 1) & 10 * _CLUBS | cards >> 1 & 5 * _CLUBS, cards)
    return where(trump & 2, narrow(cards << 2) & 12 * _CLUBS | cards >> 2 & 3 * _CLUBS, cards)


def _played_in(state: State, role: int) -> Cards:
    bidders = state.dealt[state.bidder]
    called = where(state.dirty, 0, where(role == BIDDER, bidders, ~bidders))
    return narrow(state.seen & where(role == DIRTY, where(state.dirty, -1, 0), called))


def _add_each(cards: Memory[np.uint32], lanes: int, counts: Ints) -> None:
    """Two cards at a time are summed over all lanes, one in each half of a word."""
    for card in range(_HALF):
        both = np.uint32(0)
        for lane in range(whole_strips(lanes)):
            both = np.uint32(both + (narrow(cards[lane] >> card) & 0x10001))
        counts[card * _EVENTS] += both & 0xFFFF
        counts[(card + _HALF) * _EVENTS] += both >> 16


def count_cards(block: Block[State], lanes: int, counts: Ints) -> None:
    cards = scratch(LANES, np.uint32)
    for role in range(BIDDER, DIRTY + 1):
        for event in range(_EVENTS):
            for lane in range(whole_strips(lanes)):
                state = block[lane]
                only = where(event & 1, state.takers, -1) & where(event & 2, state.leads, -1)
                found = _as_if_clubs(_played_in(state, role) & only, state.trump)
                cards[lane] = where(lane < lanes, found, 0)
            _add_each(cards, lanes, onward(counts, role * CARDS * _EVENTS + event))


def card_odds(histogram: Histogram) -> pd.DataFrame:
    """Cards that were never played do not count: those of a walkover, or of a seat that dropped."""
    cards = sums(histogram, ["role", "card"], EVENTS)
    by_kind = cards.assign(card=KIND_PLACES[cards["card"]], company=1)
    table = by_kind.groupby(["role", "card"], as_index=False).sum()
    return pd.DataFrame(
        {
            "role": [ROLES[role] for role in table["role"]],
            "card": [KINDS[kind] for kind in table["card"]],
            "samples": table["played"].astype("int64"),
            **share(table["took"], table["played"], table["company"]).columns("p_trick"),
            "samples_led": table["led"].astype("int64"),
            **share(table["led_and_took"], table["led"], table["company"]).columns(
                "p_trick_when_led"
            ),
        }
    )
