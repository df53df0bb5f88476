"""Writes a game's features as rows of floats, for any game, from a table of where each lies."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clubs_sim.cards.bits import bit_count, bottom_bit, where
from clubs_sim.engine.batch import Batch, blocks_in, lanes_in
from clubs_sim.engine.kernel import kernel
from clubs_sim.model.arrays import Ints, Words
from clubs_sim.model.encoding import Bit, Feature, Form
from clubs_sim.model.layout import LANES, ROW_LENGTH, Layout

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
        name = (feature.name or feature.field) + f"[+{offset}]" * by_seat
        if feature.form == Form.NUMBER:
            yield offset, {0: Bit(name + f"/{feature.unit}" * (feature.unit > 1), 1 / feature.unit)}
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
