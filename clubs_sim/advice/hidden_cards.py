"""Positions with hidden cards: guessing them, and how well a guess fits the bidding."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clubs_sim.advice.shuffling import complete_piles, deal_hidden
from clubs_sim.cards.sets import deck_of
from clubs_sim.engine.batch import Batch, gather
from clubs_sim.engine.engine import Engine, stages_of
from clubs_sim.engine.stopping import interruptible
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.arrays import Ints
from clubs_sim.model.game import Game
from clubs_sim.model.parts import pile_cards
from clubs_sim.model.state import OVER, UNDECIDED, HandState
from clubs_sim.stats.intervals import Doubles

_GUESS_ROUNDS = 1 << 30  # apart from the rounds that number the hands of a game


def expect_guessing(game: Game) -> None:
    layout = game.layout
    for routine in (complete_piles.of(layout), gather.of(layout), stages_of(game).refresh):
        routine.expect(layout)


class Guesses(NamedTuple):
    cards: Ints  # [guess, pile]
    hands: Batch  # with those cards, before the first move
    luck: Doubles  # a random number between 0 and 1 for each


class Positions:
    """Some states that share their rules and their stream, each with only its known cards dealt."""

    def __init__(self, engine: Engine, states: Sequence[HandState]) -> None:
        game, self.engine = engine.game, engine
        self._piles = piles = game.deck.piles(engine.rules)
        self._batch = Batch.of_each(game.layout, states)
        self._known = np.array([[pile_cards(state, pile) for pile in piles] for state in states])
        self._missing = [pile.size for pile in piles] - np.bitwise_count(self._known).astype(int)
        self._hidden = deck_of(game.deck.size(engine.rules)) & ~self._known.sum(axis=1)
        barred = np.array(
            [[game.inference.cannot_hold(state, pile) for pile in piles] for state in states]
        )
        self._barred = barred & self._hidden[:, None] * (self._missing > 0)

        said = [game.inference.said(state) for state in states]
        self._said_count = np.array([len(moves) for moves in said])
        self._said = np.zeros((len(states), self._said_count.max() + 1), np.int64)
        self._telling = np.zeros(self._said.shape, bool)  # a move from known cards tells nothing
        for position, moves in enumerate(said):
            for number, (_, seat, move) in enumerate(moves):
                self._said[position, number] = move
                self._telling[position, number] = self._missing[position, seat - 1] > 0
        self._fresh = game.fresh_state(engine.rules)
        for name, field in game.layout.fields.items():
            if field.shared:
                setattr(self._fresh, name, getattr(states[0], name))

    @property
    def hinted(self) -> NDArray[np.bool_]:
        """For each position, whether any move so far says something about hidden cards."""
        return np.asarray(self._telling.any(axis=1))

    def dealt(
        self, which: Ints, indexes: Ints, attempts: Ints, leaning: Doubles | None = None
    ) -> Guesses:
        """One guess for each index and attempt."""
        hands = Batch.of(self._batch.layout, self._fresh, len(which))
        hands.indexes, hands["round"] = indexes, _GUESS_ROUNDS + attempts
        cards, unknown = self._known[which], (self._hidden, self._missing, self._barred)
        if (luck := deal_hidden(hands, which, *unknown, cards, leaning)) is None:
            raise InputError(
                "this position cannot occur: the cards left cannot be shared out among the seats, "
                "given the suits that they have failed to follow"
            )
        self._fill(hands, cards)
        if self._fresh.in_game:
            hands["totals"] = self._batch["totals"][which]
        return Guesses(cards, hands, luck)

    @interruptible
    def guess(self, which: Ints, indexes: Ints, attempts: Ints) -> tuple[Ints, Ints]:
        """The cards of each pile, and how surprising the bidding is with them."""
        guesses, surprise = self.dealt(which, indexes, attempts), np.zeros(len(which), np.int64)
        if self.hinted.any():
            self._hear_again(guesses.hands, which, surprise)
        return guesses.cards, surprise

    def _hear_again(self, replay: Batch, which: Ints, surprise: Ints) -> None:
        """Ask the assumed players at each turn, but make the move that was really made."""
        width = self._said.shape[1]
        last_hint = (self._telling * np.arange(1, width + 1)).max(axis=1)[which]
        for phase in self.engine.turns(replay):
            turn, phases = replay["moves_made"], replay["phase"]
            going = turn < last_hint
            if not going.any():
                return
            if not going.all():
                replay["phase"] = phases = np.where(going, phases, OVER)
            cell = which * width + turn
            made, telling = self._said.take(cell), self._telling.take(cell) & (phases == phase.flag)
            if telling.any():
                self.engine.ask(replay, phase)
                surprise += telling * self.engine.game.inference.surprise(
                    phase, made, replay["move"]
                )
            replay["move"] = np.where(phases == phase.flag, made, UNDECIDED)

    def _fill(self, batch: Batch, cards: Ints) -> None:
        for column, pile in enumerate(self._piles):
            batch[pile.field, pile.seat] = cards[:, column]

    def completed(self, which: Ints, cards: Ints, indexes: Ints) -> Batch:
        """The positions with guessed cards, ready to play on."""
        batch = self._batch.take(which)
        batch.indexes = indexes
        self._fill(batch, cards)
        self.engine.refresh(batch)
        return batch
