"""Playing a list of deals, each so many times."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from msgspec import Struct

from clubs_sim.engine.batch import Batch, batches
from clubs_sim.engine.engine import Engine
from clubs_sim.hidden_cards.conditions import Condition
from clubs_sim.hidden_cards.evidence import Line
from clubs_sim.hidden_cards.sampler import Sampler, Tested
from clubs_sim.inputs.errors import InputError, argument
from clubs_sim.inputs.names import counted
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.chance import seeded
from clubs_sim.model.hand import Hand
from clubs_sim.model.player import digest
from clubs_sim.simulation.deal_reading import Deals, is_impossible, with_cards_of
from clubs_sim.storage.shapes import Count


class ListSummary(Struct, kw_only=True):
    """What a saved run keeps of its list."""

    given: Count
    legal: Count  # those in which its moves could be made
    played: Count  # and that could pass its condition as well
    repeats: Count
    digest: str

    def __str__(self) -> str:
        left_out = f" of the {self.given:,} given" if self.played < self.given else " given"
        times = f", each played {self.repeats:,} times" if self.repeats > 1 else ""
        return f"{self.played:,}{left_out}{times}"


@dataclass(frozen=True)
class DealList:
    """Those of a user's deals that their own cards do not rule out."""

    deals: Deals
    places: Ints  # in the user's list
    cards: Ints  # [deal, pile], with those that the moves have shown
    summary: ListSummary

    @classmethod
    def of(cls, deals: Deals, repeats: int, hand: Hand, condition: Condition | None) -> "DealList":
        """`hand` stands after the moves."""
        game, rules, cards, places = hand.game, hand.rules, deals.cards, np.arange(len(deals.cards))
        if hand.moves:
            cards = with_cards_of(hand, cards)
            barred = [game.inference.cannot_hold(hand.state, p) for p in game.deck.piles(rules)]
            is_barred = (cards & barred & ~hand.state.seen).any(axis=1)
            places = np.flatnonzero(~is_barred & ~is_impossible(game, rules, cards))
            if not len(places):
                raise InputError(f"these moves are legal in none of the {argument('deals')}")
        legal = len(places)
        if condition:
            places = places[_may_pass(hand, condition, cards[places])]
            if not len(places):
                raise InputError(f"none of the {argument('deals')} passes '{condition.text}'")
        version = digest(np.ascontiguousarray(deals.cards.T))
        summary = ListSummary(
            given=len(cards), legal=legal, played=len(places), repeats=repeats, digest=version
        )
        return cls(deals, places, cards if len(places) == len(cards) else cards[places], summary)

    def hands(self, asked: int | None, first: int) -> int:
        """How many to play from the `first` on: all, or as many as are asked for."""
        left = (total := self.summary.played * self.summary.repeats) - first
        if left <= 0 or (asked or 0) > left:
            raise InputError(
                f"the {argument('deals')} make only {counted(total, 'hand')}; "
                f"to play each more often, give {argument('repeats')}"
            )
        return asked or left


def _is_known(hand: Hand, cards: Ints) -> Flags:
    sizes = np.array([pile.size for pile in hand.game.deck.piles(hand.rules)], np.uint8)
    return np.asarray(np.bitwise_count(cards) == sizes)


def _holding(hand: Hand, cards: Ints, seed: int = 0) -> Batch:
    batch = Batch.of(hand.game.layout, seeded(hand.state, seed), len(cards))
    for pile, held in zip(hand.game.deck.piles(hand.rules), cards.T, strict=True):
        batch[pile.field, pile.seat] = held
    return batch


def _may_pass(hand: Hand, condition: Condition, cards: Ints) -> Flags:
    parts = (cards[first : first + size] for first, size in batches(0, len(cards)))
    return np.concatenate([condition.passes(_holding(hand, c), _is_known(hand, c)) for c in parts])


def _name(deals: Deals, places: Ints, row: int) -> str:
    return deals.name_of(places[row])


class ListSource:
    """A hand's index is its place among all the repeats of all the deals, left out or not."""

    def __init__(
        self,
        engine: Engine,
        hand: Hand,
        lines: Sequence[Line],
        seed: int,
        condition: Condition | None,
        listed: DealList,
    ) -> None:
        self._engine, self._hand, self._seed, self._listed = engine, hand, seed, listed
        self.repeats, cards = listed.summary.repeats, listed.cards
        # Deals with equally many cards in each pile share a sampler. Whole ones need none.
        self._samplers: list[Sampler] = []
        self._groups, self._rows = np.full(len(cards), -1), np.zeros(len(cards), np.int64)
        given = listed.deals.cards[listed.places] if hand.moves else cards
        is_given = _is_known(hand, given)
        kinds = np.zeros((len(cards), 8), np.uint8)
        kinds[:, : cards.shape[1]] = 2 * np.bitwise_count(cards) + is_given
        codes = pd.factorize(kinds.view(np.int64).ravel())[0]
        order, ends = codes.argsort(stable=True), np.bincount(codes).cumsum()
        for rows in np.split(order, ends[:-1]):
            if _is_known(hand, cards[rows[:1]]).all():
                continue
            self._groups[rows], self._rows[rows] = len(self._samplers), np.arange(len(rows))
            is_whole, own = is_given[rows[0]], cards if len(rows) == len(cards) else cards[rows]
            told = [
                Line(
                    moves, [t and not is_whole[m.seat - 1] for m, t in zip(moves, ts, strict=True)]
                )
                for moves, ts in lines
            ]
            name_of = partial(_name, listed.deals, listed.places[rows])
            hands = len(rows) * self.repeats
            self._samplers.append(
                Sampler(engine, hand.state, told, seed, hands, condition, own, name_of)
            )

    def deal(self, first: int, hands: int) -> Batch:
        return self.tested(first, hands)[0]

    def tested(self, first: int, hands: int) -> tuple[Batch, Tested]:
        deals, repeats = np.divmod(np.arange(first, first + hands), self.repeats)
        indexes = self._listed.places[deals] * self.repeats + repeats
        cards, groups = self._listed.cards[deals], self._groups[deals]
        whole = int(np.count_nonzero(groups < 0))
        counts = [Tested(whole, whole)]
        for group in np.flatnonzero(np.bincount(groups + 1)[1:]):
            lanes = np.flatnonzero(groups == group)
            cards[lanes], more = self._samplers[group].drawn(
                self._rows[deals[lanes]], indexes[lanes]
            )
            counts.append(more)
        batch = _holding(self._hand, cards, self._seed)
        batch.indexes = indexes
        self._engine.refresh(batch)
        return batch, Tested(*map(sum, zip(*counts, strict=True)))
