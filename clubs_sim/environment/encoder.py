"""From hands to the step that a model is shown, and from its actions back to moves.

A step is made from a copy that never held a hidden card, so no part of it can show one.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from clubs_sim.engine.batch import Batch, blocks_in, lanes_in
from clubs_sim.engine.kernel import kernel
from clubs_sim.environment.observations import Floats, Observer
from clubs_sim.environment.step import Step, Views
from clubs_sim.inputs.errors import IllegalMoveError, InputError, quoted
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.blocks import Block, block_at, view_of
from clubs_sim.model.game import Game
from clubs_sim.model.layout import LANES, whole_strips
from clubs_sim.model.state import INVALID, HandState, fields_of

_NAMED_CHOICES = 4


class _Kernels(NamedTuple):
    turn: Callable[[Batch, Ints], None]
    show: Callable[[Batch, Batch, int], None]
    mark: Callable[[Batch, Flags], None]
    translate: Callable[[Batch, Ints, Ints], None]


class Encoder:
    def __init__(self, game: Game, players: int) -> None:
        layout = game.layout
        self._game, self._players, self._kernels = game, players, _kernels_of(game)
        self._observer = Observer(layout, game.encoding.features, players)
        self.features, self.action_names = self._observer.names, tuple(game.encoding.action_names)
        public = [*fields_of(layout.view).keys() - {"dealt"}, "phase", "player_at"]
        self._options = [layout.places[name] for name in public if layout.fields[name].shared]
        self._rows = np.array(
            [
                layout.places[name] + offset
                for name in public
                if not layout.fields[name].shared
                for offset in range(layout.rows_of(layout.fields[name]))
            ]
        )

    def __reduce__(self) -> tuple[object, ...]:
        return encoder_of, (self._game, self._players)

    def step(self, hands: Batch) -> Step:
        """For hands that each wait for a decision. It says that nothing has ended."""
        size, players, shown = hands.size, hands.players, self._shown(hands)
        mask = np.zeros((size, len(self.action_names)), np.bool_)
        self._kernels.mark(shown, mask)
        return Step(
            observation=self._observer.observe(shown),
            mask=mask,
            view=Views(shown),
            seat=shown["seat"],
            player=shown.movers,
            hand_over=np.zeros(size, np.bool_),
            points=np.zeros((size, players), np.int64),
            game_over=np.zeros(size, np.bool_),
            won=np.zeros((size, players), np.bool_),
        )

    def seen_by(self, hands: Batch, players: Ints) -> Floats:
        """One player's observation of each hand, which may be over or wait for another."""
        turned = hands.take(np.arange(hands.size))
        self._kernels.turn(turned, players)
        return self._observer.observe(self._shown(turned))

    def _shown(self, hands: Batch) -> Batch:
        size = hands.size
        shown = Batch(hands.layout, size, hands.players, cleared=True)
        shown.words[:, 0, self._options] = hands.words[:, 0, self._options]
        shown.words[:, self._rows, :LANES] = hands.words[:, self._rows, :LANES]
        self._kernels.show(hands, shown, size)
        shown.words[-1, 1:, lanes_in(len(shown.words) - 1, size) :] = 0  # lanes without a hand
        return shown

    def moves(self, hands: Batch, actions: object) -> Ints:
        """The moves that the actions stand for, if all are legal."""
        numbers, moves = self._numbers(actions, hands.size), np.empty(hands.size, np.int64)
        self._kernels.translate(hands, numbers, moves)
        if len(wrong := np.flatnonzero(moves == INVALID)):
            raise IllegalMoveError(self._refusal(hands, numbers, wrong))
        return moves

    def _numbers(self, actions: object, size: int) -> Ints:
        try:
            numbers = np.asarray(actions)
        except (TypeError, ValueError, RuntimeError):  # ragged, or a tensor that numpy cannot read
            numbers = np.asarray(None)
        if numbers.shape != (size,) or numbers.dtype.kind not in "iu":
            given = f"{numbers.dtype} of shape {numbers.shape}" if numbers.ndim else quoted(actions)
            raise InputError(f"the actions must be {size} integers, one for each row, not {given}")
        last = len(self.action_names) - 1
        if numbers.min() < 0 or numbers.max() > last:
            row = np.argmax((numbers < 0) | (numbers > last))
            raise IllegalMoveError(
                f"row {row} has action {numbers[row]}, but the actions are 0 to {last}"
            )
        return numbers.astype(np.int64)

    def _refusal(self, hands: Batch, actions: Ints, wrong: Ints) -> str:
        row, names = wrong[0], self.action_names
        step = self.step(hands.take([row]))
        legal = [f"{action} ('{names[action]}')" for action in np.flatnonzero(step.mask[0])]
        more = f" and {len(legal) - _NAMED_CHOICES} more" * (len(legal) > _NAMED_CHOICES)
        others = f"; {len(wrong)} rows have an illegal action" * (len(wrong) > 1)
        return (
            f"action {actions[row]} ('{names[actions[row]]}') is illegal in row {row}, where "
            f"step.mask allows seat {step.seat[0]} only {', '.join(legal[:_NAMED_CHOICES])}"
            f"{more}{others}"
        )


@cache
def encoder_of(game: Game, players: int) -> Encoder:
    return Encoder(game, players)


def _copy_what_is_known(hands: Block[HandState], shown: Block[HandState], lanes: int) -> None:
    for seat in range(1, hands[0].players + 1):
        for lane in range(whole_strips(lanes)):
            shown[lane].dealt[seat] = view_of(hands[lane]).dealt[seat]
    for lane in range(whole_strips(lanes)):
        shown[lane].move = view_of(hands[lane]).random


@cache
def _kernels_of(game: Game) -> _Kernels:
    encoding, begin_turn = game.encoding, game.begin_turn
    disguise, mark_legal, move_for = encoding.disguise, encoding.mark_legal, encoding.move_for

    def turn(hands: Batch, players: Ints) -> None:
        for row in range(len(players)):
            state: HandState = block_at(hands, row // LANES)[row % LANES]
            for seat in range(1, state.players + 1):
                if state.player_at[seat] == players[row]:
                    state.seat = seat
            begin_turn(state)

    def show(hands: Batch, shown: Batch, size: int) -> None:
        for number in range(blocks_in(size)):
            block: Block[HandState] = block_at(shown, number)
            _copy_what_is_known(block_at(hands, number), block, lanes_in(number, size))
            for lane in range(whole_strips(lanes_in(number, size))):
                disguise(block[lane])

    def mark(shown: Batch, mask: Flags) -> None:
        for row in range(len(mask)):
            mark_legal(block_at(shown, row // LANES)[row % LANES], mask[row])

    def translate(hands: Batch, actions: Ints, moves: Ints) -> None:
        for row in range(len(actions)):
            moves[row] = move_for(block_at(hands, row // LANES)[row % LANES], actions[row])

    return _Kernels(kernel(turn), kernel(show), kernel(mark), kernel(translate))
