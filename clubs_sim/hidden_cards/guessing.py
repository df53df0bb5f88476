"""Guessing hidden cards, in one way for every purpose: propose deals, weigh them, and keep some.

A `Guesser` proposes deals that the rules allow. `likelihood` weighs each by how well it explains
the moves so far, as a negative log-likelihood, or *misfit*. A guess is kept with a chance in
proportion to its likelihood: when `misfit + luck` is within a tolerance.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from clubs_sim.cards.sets import deck_of
from clubs_sim.engine.batch import Batch, gather
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.dealt_columns import sifted
from clubs_sim.engine.engine import Engine, stages_of
from clubs_sim.hidden_cards.deal_sampling import complete_piles, deal_hidden
from clubs_sim.hidden_cards.discards import PILE as DISCARD_PILE
from clubs_sim.hidden_cards.discards import Discards
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.parts import pile_cards, set_pile
from clubs_sim.model.state import OVER, HandState
from clubs_sim.stats.intervals import Doubles

_GUESS_ROUNDS = 1 << 30  # apart from the rounds that number the hands of a game
_FAITHFUL = 0.99  # the share of the guesses' weight that must be left once the best are levelled


def expect_guessing(game: Game, rules: Rules) -> None:
    layout, refresh = game.layout, stages_of(game, rules).refresh
    for routine in (complete_piles.of(layout), gather.of(layout), refresh):
        routine.expect(layout)


class Guesses(NamedTuple):
    hands: Batch  # before the first move
    luck: Doubles  # the logarithm of a random number between 0 and 1


class Guesser:
    """For some states that share their rules and their stream, with only their known cards."""

    def __init__(
        self,
        engine: Engine,
        states: Sequence[HandState],
        known: Ints | None = None,
        sizes: Sequence[int] = (),
    ) -> None:
        """With `known` [position, pile], the positions are one state with each of those cards.

        They must then be equally many in each position. `sizes` are those of the seats' piles, if
        they are no longer as dealt.
        """
        game, self._engine = engine.game, engine
        self._piles = piles = game.deck.piles(engine.rules)
        self._batch = Batch.of_each(game.layout, states)
        has_discards = known is None and any(state.laid_away for state in states)
        if known is None:
            known = np.array([[pile_cards(state, pile) for pile in piles] for state in states])
        self.known = known
        held = np.bitwise_count(known[: len(states)]).astype(int)
        self.missing = np.broadcast_to(
            [*sizes, *(pile.size for pile in piles[len(sizes) :])] - held, known.shape
        )
        self._hidden = deck_of(game.deck.size(engine.rules)) & ~known.sum(axis=1)
        self._hidden &= ~np.array([state.seen for state in states])
        barred = np.array(
            [[game.inference.cannot_hold(state, pile) for pile in piles] for state in states]
        )
        self._barred = np.broadcast_to(np.int64(0), known.shape)  # a long list must not cost memory
        if barred.any():
            self._barred = barred & self._hidden[:, None] * (self.missing > 0)
        self._discards, self._to_deal = None, self.missing
        if has_discards:
            dealer = engine.rules.players - 1
            self._discards = Discards(
                states, self.missing[:, dealer], barred[:, dealer], bool(sizes)
            )
            self._piles, one_more = [*piles, DISCARD_PILE], ((0, 0), (0, 1))
            self.known, self._barred = np.pad(known, one_more), np.pad(self._barred, one_more)
            self._to_deal = self._discards.to_deal(np.pad(self.missing, one_more))
        self._fresh = game.fresh_state(engine.rules)
        for name, field in game.layout.fields.items():
            if field.shared:
                setattr(self._fresh, name, getattr(states[0], name))
        twins, self._dealer = game.deck.twins.cards if game.deck.twins else 0, None
        self._twins, self._has_one_twin = twins, np.zeros(known.shape, bool)
        for column in np.flatnonzero(self.missing.any(axis=0) & bool(twins)):
            has_one = (np.bitwise_count(known[:, column] & twins) == 1) & (
                self._hidden & twins != 0
            )
            self._has_one_twin[:, column] = has_one & (self.missing[:, column] > 0)
        is_barred = self._barred[:, : engine.rules.players].any()
        if not (sizes or is_barred or has_discards or self._has_one_twin.any()):
            like = game.layout.state().copied_from(self._fresh)
            like.totals = states[0].totals
            for pile, cards in zip(piles, known[0].tolist(), strict=True):
                set_pile(like, pile, cards)
            self._dealer = Dealer(game, engine.rules, like)

    def proposed(
        self, which: Ints, indexes: Ints, attempts: Ints, leaning: Doubles | None = None
    ) -> Guesses:
        """One guess for each position, index and attempt."""
        hands = Batch.of(self._batch.layout, self._fresh, len(which))
        hands.indexes, hands["round"] = indexes, _GUESS_ROUNDS + attempts
        cards, used = self.known.take(which, axis=0), slice(which.min(), which.max() + 1)
        unknown = self._hidden[used], self._to_deal[used], self._barred[used]
        if self._discards and leaning is not None:
            leaning = self._discards.leaning(leaning)
        if (luck := deal_hidden(hands, which - used.start, *unknown, cards, leaning)) is None:
            raise InputError(
                "this position cannot occur: the cards left cannot be shared out among the seats, "
                "given the suits that they have failed to follow"
            )
        if self._discards:
            luck = self._discards.choose(which, cards, luck)
        self.fill(hands, cards)
        if self._fresh.in_game:
            hands["totals"] = self._batch["totals"][which % self._batch.size]
        if self._has_one_twin.any():
            # Where a seat is known to hold "a joker", a deal that gives the other to someone else
            # stands for two, with the jokers either way round. One that gives it both does not.
            has_both = self._has_one_twin[which] & (cards & self._twins == self._twins)
            luck *= 1 + has_both.any(axis=1)
        return Guesses(hands, np.log(luck))

    def shuffled(self, which: Ints, indexes: Ints, attempts: Ints) -> tuple[Batch, Flags]:
        """Guesses, and which of them are ruled out whatever the moves.

        The positions must have equally many cards known. Unless a seat is known to lack some, the
        engine's own shuffle serves, which is far quicker. Of its deals, those with an upcard that
        does not fit are over at once.
        """
        if self._dealer is None:
            hands, luck = self.proposed(which, indexes, attempts)
            return hands, luck > 0
        hands, is_out = self._dealer.undealt(0, len(indexes)), np.zeros(len(indexes), bool)
        hands.indexes, hands["round"] = indexes, _GUESS_ROUNDS + attempts
        if len(self.known) > 1:
            self.fill(hands, self.known[which])
        self._dealer.deal_into(hands)
        for column, pile in enumerate(self._piles):
            if not pile.seat and (barred := self._barred[which, column]).any():
                is_out |= hands[pile.field] & barred != 0
                hands["phase"] = np.where(is_out, OVER, hands["phase"])
        return hands, is_out

    @property
    def can_sift(self) -> bool:
        return self._dealer is not None

    def sifted(
        self,
        allowed: Mapping[int, Sequence[int]],
        which: Ints,
        indexes: Ints,
        attempts: Ints,
        tries: int,
    ) -> Ints:
        """Of so many `shuffled` guesses for each index, the places of those that are allowed."""
        assert self._dealer is not None
        given = indexes, _GUESS_ROUNDS + attempts, self.known[which]
        return sifted(self._engine.game, self._dealer, allowed, *given, tries)

    def before_first_move(self, cards: Ints, indexes: Ints) -> Batch:
        """Whole deals, on the score pad of the first position."""
        hands = Batch.of(self._batch.layout, self._fresh, len(cards))
        hands.indexes, hands["totals"] = indexes, self._batch["totals"][0]
        self.fill(hands, cards)
        return hands

    def cards_in(self, hands: Batch) -> Ints:
        """[hand, pile]."""
        return np.column_stack([hands[pile.field, pile.seat] for pile in self._piles])

    def fill(self, batch: Batch, cards: Ints) -> None:
        for column, pile in enumerate(self._piles):
            batch[pile.field, pile.seat] = cards[:, column]

    def completed(self, which: Ints, cards: Ints, indexes: Ints) -> Batch:
        """The positions with guessed cards, ready to play on."""
        batch = self._batch.take(which % self._batch.size)
        batch.indexes = indexes
        self.fill(batch, cards)
        self._engine.refresh(batch)
        return batch


def tolerance_for(misfits: Doubles, least_kept: float) -> tuple[float, float]:
    """The misfit up to which every guess is kept, and the share of all that then are.

    Where too few would be kept otherwise, the best guesses count as equally good.
    """
    ordered = np.sort(misfits)
    weights = np.exp(np.maximum(ordered[0] - ordered, -600))
    levelled = np.arange(len(weights)) * weights + weights[::-1].cumsum()[::-1]
    kept = levelled / weights / len(weights)
    place = np.flatnonzero((levelled < _FAITHFUL * levelled[0]) & (kept >= least_kept))
    last = place[0] if len(place) else len(weights) - 1
    return float(ordered[last]), min(float(kept[last]), 1.0)
