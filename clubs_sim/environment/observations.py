"""Writes a game's features as rows of floats, for any game, from a table of where each lies."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clubs_sim.cards.bits import bit_count, bottom_bit
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.kernel import kernel
from clubs_sim.model.arrays import Ints, Words
from clubs_sim.model.encoding import Bit, Feature, Form
from clubs_sim.model.layout import LANES, Layout

Floats = NDArray[np.float32]

_NUMBER, _BITS, _ONE_OF, _SEAT, _SEATS = map(int, Form)
_NOT_BY_SEAT = -1
_ROWS_AT_ONCE = 8  # so few that they stay in the nearest cache while each field is added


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
        self._bits = dense[..., 0].astype(np.int64), dense[..., 1].astype(np.float32)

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
        name = (feature.name or feature.field) + f"[+{offset}]" * by_seat
        if feature.form == Form.NUMBER:
            yield offset, {0: Bit(name + f"/{feature.unit}" * (feature.unit > 1), 1 / feature.unit)}
        else:
            yield offset, {n: Bit(f"{name}:{bit.label}", bit.worth) for n, bit in bits.items()}


def _round_the_table(place: int, players: int) -> int:
    return place - players if place >= players else place


def _as_bits(word: int, form: int, seat: int, players: int) -> int:
    if form == _ONE_OF:
        return 1 << word
    if form == _SEAT:
        return int(word != 0) << _round_the_table(word + players - seat, players)
    if form == _SEATS:
        return (word | word << players) >> seat
    return word


@kernel
def _observe(
    words: Words,
    seat_row: int,
    players: int,
    sources: Ints,
    columns: Ints,
    worths: Floats,
    blank: Floats,
    rows: Floats,
) -> None:
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        block, start = words[first // LANES], first % LANES
        some = rows[first : first + _ROWS_AT_ONCE]
        for number in range(len(some)):
            line = some[number]
            for column in range(len(blank)):
                line[column] = blank[column]
        for source in range(len(sources)):
            row, form, offset = sources[source, 0], sources[source, 1], sources[source, 2]
            packing, used = sources[source, 3], sources[source, 4]
            for number in range(len(some)):
                lane = start + number
                seat = int(np.int64(block[seat_row, lane]))
                other = 0 if offset < 0 else _round_the_table(seat - 1 + offset, players)
                if packing:
                    word = np.int64(block[row, lane]) >> packing * other & (1 << packing) - 1
                else:
                    word = np.int64(block[row + other, lane])
                if form == _NUMBER:  # the cut to 32 bits gives a total its sign
                    some[number, columns[source, 0]] = np.int32(word) * worths[source, 0]
                    continue
                bits = _as_bits(int(word), form, seat, players) & used
                while bits:
                    bit = bit_count(bottom_bit(bits) - 1)
                    some[number, columns[source, bit]] += worths[source, bit]
                    bits &= bits - 1
