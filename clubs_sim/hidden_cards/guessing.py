"""Guessing hidden cards, in one way for every purpose: propose deals, weigh them, and keep some.

A `Guesser` proposes deals that the rules allow. `likelihood` weighs each by how well it explains
the moves so far, as a negative log-likelihood, or *misfit*. A guess is kept with a chance in
proportion to its likelihood: when `misfit + luck` is within a tolerance.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clubs_sim.cards.sets import deck_of
from clubs_sim.engine.batch import Batch, gather
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine, stages_of
from clubs_sim.hidden_cards.deal_sampling import complete_piles, deal_hidden
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.parts import pile_cards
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

    def __init__(self, engine: Engine, states: Sequence[HandState]) -> None:
        game, self._engine = engine.game, engine
        self._piles = piles = game.deck.piles(engine.rules)
        self._batch = Batch.of_each(game.layout, states)
        self._known = np.array([[pile_cards(state, pile) for pile in piles] for state in states])
        self.missing = [pile.size for pile in piles] - np.bitwise_count(self._known).astype(int)
        self._hidden = deck_of(game.deck.size(engine.rules)) & ~self._known.sum(axis=1)
        barred = np.array(
            [[game.inference.cannot_hold(state, pile) for pile in piles] for state in states]
        )
        self._barred = barred & self._hidden[:, None] * (self.missing > 0)
        self._fresh = game.fresh_state(engine.rules)
        for name, field in game.layout.fields.items():
            if field.shared:
                setattr(self._fresh, name, getattr(states[0], name))
        twins, self._dealer = game.deck.twins.cards if game.deck.twins else 0, None
        self._twins, self._has_one_twin = twins, np.bitwise_count(self._known & twins) == 1
        self._has_one_twin &= (self.missing > 0) & (self._hidden[:, None] & twins != 0)
        if not (self._barred[:, : engine.rules.players].any() or self._has_one_twin.any()):
            known = game.layout.state().copied_from(self._fresh)
            for name in {"totals", *(pile.field for pile in piles)}:
                setattr(known, name, getattr(states[0], name))
            self._dealer = Dealer(game, engine.rules, known)

    def proposed(
        self, which: Ints, indexes: Ints, attempts: Ints, leaning: Doubles | None = None
    ) -> Guesses:
        """One guess for each position, index and attempt."""
        hands = Batch.of(self._batch.layout, self._fresh, len(which))
        hands.indexes, hands["round"] = indexes, _GUESS_ROUNDS + attempts
        cards, unknown = self._known.take(which, axis=0), (self._hidden, self.missing, self._barred)
        if (luck := deal_hidden(hands, which, *unknown, cards, leaning)) is None:
            raise InputError(
                "this position cannot occur: the cards left cannot be shared out among the seats, "
                "given the suits that they have failed to follow"
            )
        self._fill(hands, cards)
        if self._fresh.in_game:
            hands["totals"] = self._batch["totals"][which]
        if self._has_one_twin.any():
            # Where a seat is known to hold "a joker", a deal that gives the other to someone else
            # stands for two, with the jokers either way round. One that gives it both does not.
            has_both = self._has_one_twin[which] & (cards & self._twins == self._twins)
            luck *= 1 + has_both.any(axis=1)
        return Guesses(hands, np.log(luck))

    def shuffled(self, indexes: Ints, attempts: Ints) -> tuple[Batch, Flags]:
        """Guesses for a single position, and which of them are ruled out whatever the moves.

        Unless a seat is known to lack some cards, the engine's own shuffle serves, which is far
        quicker. Of its deals, those with an upcard that does not fit are over at once.
        """
        if self._dealer is None:
            hands, luck = self.proposed(np.zeros_like(indexes), indexes, attempts)
            return hands, luck > 0
        hands, is_out = self._dealer.undealt(0, len(indexes)), np.zeros(len(indexes), bool)
        hands.indexes, hands["round"] = indexes, _GUESS_ROUNDS + attempts
        self._dealer.deal_into(hands)
        for pile, barred in zip(self._piles, self._barred[0], strict=True):
            if barred:
                is_out |= hands[pile.field, pile.seat] & barred != 0
                hands["phase"] = np.where(is_out, OVER, hands["phase"])
        return hands, is_out

    def cards_in(self, hands: Batch) -> Ints:
        """[hand, pile]."""
        return np.column_stack([hands[pile.field, pile.seat] for pile in self._piles])

    def _fill(self, batch: Batch, cards: Ints) -> None:
        for column, pile in enumerate(self._piles):
            batch[pile.field, pile.seat] = cards[:, column]

    def completed(self, which: Ints, cards: Ints, indexes: Ints) -> Batch:
        """The positions with guessed cards, ready to play on."""
        batch = self._batch.take(which)
        batch.indexes = indexes
        self._fill(batch, cards)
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
