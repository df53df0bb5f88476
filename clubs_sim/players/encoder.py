"""Games as arrays: observations, masks and actions.

A step is made from a copy that never held a hidden card, so no part of it can show one.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clubs_sim.cards.bits import bit_count, bottom_bit, where
from clubs_sim.engine.batch import Batch, blocks_in, lanes_in
from clubs_sim.engine.routines import kernel
from clubs_sim.inputs.errors import IllegalMoveError, InputError, quoted
from clubs_sim.model.arrays import Flags, Ints, Words
from clubs_sim.model.blocks import Block, block_at, view_of
from clubs_sim.model.encoding import Bit, Feature, Form
from clubs_sim.model.game import Game
from clubs_sim.model.layout import LANES, ROW_LENGTH, Layout, whole_strips
from clubs_sim.model.state import INVALID, HandState, fields_of
from clubs_sim.players.step import Step, Views

Floats = NDArray[np.float32]

_NUMBER, _BITS, _ONE_OF, _SEAT, _SEATS = map(int, Form)
_NOT_BY_SEAT = -1


class _Source(NamedTuple):
    """One word of a lane."""

    row: int
    form: int
    offset: int  # of its seat from the mover's
    packing: int  # the bits that each seat has, if all lie in one word
    used: int  # the bits that have a column


class Observer:
    def __init__(self, layout: Layout, features: Sequence[Feature], players: int) -> None:
        names: dict[str, int] = {}
        sources: list[_Source] = []
        tables: list[dict[int, tuple[int, float]]] = []  # by bit: its column, and its worth there
        options: list[tuple[int, int, int]] = []
        for feature in features:
            field, place = layout.fields[feature.field], layout.places[feature.field]
            for offset, bits in _named_bits(feature, field.by_seat, players):
                table = {
                    n: (names.setdefault(b.label, len(names)), b.worth) for n, b in bits.items()
                }
                if field.shared:
                    options.append((table[0][0], place, feature.unit))
                else:
                    used = sum(1 << bit for bit in table)
                    sources.append(_Source(place, feature.form, offset, field.bits, used))
                    tables.append(table)
        self.names = tuple(names)
        self._options, self._sources = np.array(options).T, np.array(sources, np.int64)
        dense = np.array([[table.get(bit, (0, 0)) for bit in range(64)] for table in tables])
        self._bits = dense[..., 0].astype(np.uint16), dense[..., 1].astype(np.float32)

    def observe(self, shown: Batch) -> Floats:
        columns, places, units = self._options
        blank = np.zeros(len(self.names), np.float32)
        blank[columns] = shown.words[0, 0, places] / units
        rows = np.empty((shown.size, len(blank)), np.float32)
        seat_row = shown.layout.places["seat"]
        _observe(shown.words, seat_row, shown.players, self._sources, *self._bits, blank, rows)
        return rows


def _named_bits(
    feature: Feature, by_seat: bool, players: int
) -> Iterator[tuple[int, Mapping[int, Bit]]]:
    """For each seat's offset, the feature's bits with their columns' full names."""
    bits = feature.bits
    if feature.form in (Form.SEAT, Form.SEATS):
        bits = {offset: Bit(f"+{offset}") for offset in range(players)}
    for offset in range(players) if by_seat else [_NOT_BY_SEAT]:
        name = (feature.name or feature.field) + (f"[+{offset}]" if by_seat else "")
        if feature.form == Form.NUMBER:
            label = f"{name}/{feature.unit}" if feature.unit > 1 else name
            yield offset, {0: Bit(label, 1 / feature.unit)}
        else:
            yield offset, {n: Bit(f"{name}:{bit.label}", bit.worth) for n, bit in bits.items()}


def _round_the_table(place: int, players: int) -> int:
    return place - where(place >= players, players, 0)


def _read(block: Words, source: Ints, seats: Ints, players: int, found: Ints) -> None:
    """One source's word in every lane."""
    row, offset, packing = source[0], source[2], source[3]
    line = block[row]
    for lane in range(LANES):
        found[lane] = line[lane]
    if offset != _NOT_BY_SEAT and packing:
        for lane in range(LANES):
            shift = packing * _round_the_table(seats[lane] - 1 + offset, players)
            found[lane] = found[lane] >> (shift & 63) & (1 << packing) - 1
    elif offset != _NOT_BY_SEAT:
        for place in range(1, players):
            line = block[row + place]
            for lane in range(LANES):
                is_it = _round_the_table(seats[lane] - 1 + offset, players) == place
                found[lane] = where(is_it, np.int64(line[lane]), found[lane])


def _turn_into_bits(form: int, seats: Ints, players: int, found: Ints) -> None:
    if form == _ONE_OF:
        for lane in range(LANES):
            found[lane] = 1 << (found[lane] & 63)
    elif form == _SEAT:
        for lane in range(LANES):
            offset = _round_the_table(found[lane] + players - seats[lane], players)
            found[lane] = where(found[lane], 1 << (offset & 63), 0)
    elif form == _SEATS:
        for lane in range(LANES):
            found[lane] = (found[lane] | found[lane] << players) >> (seats[lane] & 63)


@kernel
def _observe(
    words: Words,
    seat_row: int,
    players: int,
    sources: Ints,
    columns: NDArray[np.uint16],
    worths: Floats,
    blank: Floats,
    rows: Floats,
) -> None:
    seats, found = np.empty(LANES, np.int64), np.empty((len(sources), ROW_LENGTH), np.int64)
    for number in range(blocks_in(len(rows))):
        for lane in range(LANES):
            seats[lane] = words[number, seat_row, lane]
        for source in range(len(sources)):
            _read(words[number], sources[source], seats, players, found[source])
            _turn_into_bits(sources[source, 1], seats, players, found[source])
        for lane in range(lanes_in(number, len(rows))):
            line = rows[number * LANES + lane]
            for column in range(len(blank)):
                line[column] = blank[column]
            for source in range(len(sources)):
                word = found[source, lane]
                if sources[source, 1] == _NUMBER:  # the cut to 32 bits gives a total its sign
                    line[columns[source, 0]] = np.float32(np.int32(word)) * worths[source, 0]
                    continue
                bits = word & sources[source, 4]
                while bits:
                    bit = bit_count(bottom_bit(bits) - 1) & 63
                    line[columns[source, bit]] += worths[source, bit]
                    bits &= bits - 1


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
        more = f" and {len(legal) - _NAMED_CHOICES} more" if len(legal) > _NAMED_CHOICES else ""
        others = f"; {len(wrong)} rows have an illegal action" if len(wrong) > 1 else ""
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
