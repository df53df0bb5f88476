"""A batch: many hands of one game, as blocks of lanes that kernels and numpy both can reach."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from clubs_sim.cards.bits import where
from clubs_sim.engine.memory import row_of, scratch
from clubs_sim.engine.routines import batch_routine
from clubs_sim.engine.vectors import prefer_wide_vectors
from clubs_sim.model.arrays import Hands, Ints, Words
from clubs_sim.model.blocks import Block, block_at
from clubs_sim.model.chance import WORD
from clubs_sim.model.layout import LANES, ROW_LENGTH, Layout
from clubs_sim.model.state import OVER, HandState, constants_of

BATCH_HANDS = 16_384  # large enough to hide Python's share, small enough to stay in cache
_CACHE_LINE = 64


def batches(first: int, hands: int, size: int = BATCH_HANDS) -> Iterator[tuple[int, int]]:
    """Cut a range of deals into (first, hands) pieces."""
    for start in range(first, first + hands, size):
        yield start, min(size, first + hands - start)


class Batch:
    def __init__(self, layout: Layout, size: int, players: int, cleared: bool = False) -> None:
        self.layout, self.size, self.players = layout, size, players
        blocks = max(1, blocks_in(size))
        make = np.zeros if cleared else np.empty
        memory = make(blocks * layout.block_bytes + _CACHE_LINE, np.uint8)
        start = -(address := memory.ctypes.data) % _CACHE_LINE
        self.address, shape = address + start, (blocks, layout.rows, ROW_LENGTH)
        self.words: Words = np.ndarray(shape, f"u{layout.word_bits // 8}", memory, start)

    @classmethod
    def of(cls, layout: Layout, state: HandState, size: int, first: int = 0) -> "Batch":
        """Copies of one hand, numbered from `first`."""
        batch = cls(layout, size, state.players)
        batch.fill(encode(layout, state), first)
        return batch

    @classmethod
    def of_each(cls, layout: Layout, states: Sequence[HandState]) -> "Batch":
        """Some hands that have the same shared fields."""
        batch = cls.of(layout, states[0], len(states))
        for number, state in enumerate(states):
            batch.words[number // LANES, 1:, number % LANES] = encode(layout, state)[1, 1:]
        return batch

    @classmethod
    def joined(cls, parts: "list[Batch]") -> "Batch":
        """The hands of several batches that have the same shared fields."""
        starts = np.cumsum([0] + [len(part.words) * LANES for part in parts])
        padded = cls(parts[0].layout, int(starts[-1]), parts[0].players)
        np.concatenate([part.words for part in parts], out=padded.words)
        lanes = [start + np.arange(part.size) for start, part in zip(starts, parts, strict=False)]
        return padded.take(np.concatenate(lanes))

    def __reduce__(self) -> tuple[object, ...]:
        # A copy needs an address of its own.
        return Batch, (self.layout, self.size, self.players, True), self.words

    def __setstate__(self, words: Words) -> None:
        self.words[:] = words

    def fill(self, encoded: Ints, first: int) -> None:
        fill(self, self.size, encoded, self.layout.rows, first)

    def spare_block(self) -> "Batch":
        """One block with the same shared fields, and no hand in it."""
        spare = Batch(self.layout, 0, self.players, cleared=True)
        spare.words[0, 0] = self.words[0, 0]
        return spare

    def take(self, lanes: ArrayLike) -> "Batch":
        """A new batch with copies of some hands, which may repeat."""
        chosen, layout = np.ascontiguousarray(lanes, np.int64), self.layout
        batch = Batch(layout, len(chosen), self.players)
        gather(self, chosen, len(chosen), batch, layout.playing_rows, layout.rows)
        return batch

    def put(self, lanes: Ints, hands: "Batch") -> None:
        """The reverse of `take`: write `hands` over some of these."""
        _scatter(hands, np.ascontiguousarray(lanes), len(lanes), self, self.layout.playing_rows)

    def __getitem__(self, key: str | tuple[str, int]) -> Ints:
        """A field for every hand: `batch["trick"]`, `batch["score", seat]`, `batch["score"]`."""
        name, seat = (key, 0) if isinstance(key, str) else key
        if (field := self.layout.fields.get(name)) is None:
            return np.full(self.size, constants_of(self.layout.state)[name], np.int64)
        if field.shared:
            return np.full(self.size, self.words[0, 0, self.layout.places[name]], np.int64)
        if field.by_seat and not seat:
            return np.stack([self[name, s] for s in range(1, self.players + 1)], axis=1)
        words = self._row(name, seat)
        if field.signed:
            words = words.view(f"i{words.itemsize}")
        values = words.astype(np.int64).reshape(-1)[: self.size]
        return values >> field.bits * (seat - 1) & (1 << field.bits) - 1 if field.bits else values

    def __setitem__(self, key: str | tuple[str, int], values: ArrayLike) -> None:
        name, seat = (key, 0) if isinstance(key, str) else key
        field = self.layout.fields[name]
        if field.shared:
            self.words[:, 0, self.layout.places[name]] = values
        elif field.by_seat and not seat:
            for column in range(self.players):
                self[name, column + 1] = np.asarray(values)[..., column]
        else:
            row = self._row(name, seat)
            padded = np.zeros(row.size, np.int64)
            padded[: self.size] = values
            if field.bits:
                shift = field.bits * (seat - 1)
                others = row.astype(np.int64).reshape(-1) & ~((1 << field.bits) - 1 << shift)
                padded = others | padded << shift
            row[:] = padded.reshape(row.shape)

    def _row(self, name: str, seat: int) -> Words:
        offset = 0 if self.layout.fields[name].bits else max(seat - 1, 0)
        return self.words[:, self.layout.places[name] + offset, :LANES]

    @property
    def indexes(self) -> Ints:
        return self["index_high"] << 32 | self["index_low"]

    @indexes.setter
    def indexes(self, values: Ints) -> None:
        self["index_high"], self["index_low"] = values >> 32, values & WORD

    @property
    def movers(self) -> Ints:
        """The player to move in each hand."""
        bits = self.layout.fields["player_at"].bits
        packed = self._row("player_at", 0).astype(np.int64).reshape(-1)[: self.size]
        return packed >> bits * (self["seat"] - 1) & (1 << bits) - 1

    def state(self, lane: int) -> HandState:
        """One hand as a Python object."""
        return decode(self.layout, self.words[lane // LANES], lane % LANES)


def encode(layout: Layout, state: HandState) -> Ints:
    """A hand as two lines of words: its shared fields, and its lane."""
    words = [[0] * layout.rows, [0] * layout.rows]
    for name, field in layout.fields.items():
        value, place = getattr(state, name), layout.places[name]
        if field.bits:
            words[1][place] = sum(v << field.bits * s for s, v in enumerate(value[1:]))
        elif field.by_seat:
            words[1][place : place + layout.seats] = value[1 : layout.seats + 1]
        else:
            words[not field.shared][place] = value
    return np.array(words, np.int64)


def decode(layout: Layout, block: Words, lane: int) -> HandState:
    state, words, sign = layout.state(), block[:, lane].tolist(), 1 << layout.word_bits - 1
    for name, field in layout.fields.items():
        place = layout.places[name]
        if field.bits:
            values = [
                words[place] >> field.bits * s & (1 << field.bits) - 1 for s in range(layout.seats)
            ]
            getattr(state, name)[1 : layout.seats + 1] = values
        elif field.by_seat:
            values = [
                (w ^ sign) - sign if field.signed else w
                for w in words[place : place + layout.seats]
            ]
            getattr(state, name)[1 : layout.seats + 1] = values
        else:
            setattr(state, name, int(block[0, place]) if field.shared else words[place])
    return state


def lanes_in(number: int, size: int) -> int:
    """How many hands of a batch of `size` lie in block `number`."""
    return min(LANES, size - number * LANES)


def blocks_in(size: int) -> int:
    return (size + LANES - 1) // LANES


@batch_routine(int, np.int64, int, int)
def fill(batch: Hands, size: int, encoded: Ints, rows: int, first: int) -> int:
    prefer_wide_vectors()
    for number in range(max(1, blocks_in(size))):
        block: Block[HandState] = block_at(batch, number)
        for row in range(rows):
            row_of(block, 0)[row] = encoded[row]
        for row in range(1, rows):
            word, line = encoded[rows + row], row_of(block, row)
            for lane in range(LANES):
                line[lane] = word
        for lane in range(LANES):
            state, index = block[lane], first + number * LANES + lane
            state.index_low, state.index_high = index & WORD, index >> 32
            state.phase = where(index < first + size, state.phase, OVER)
    return 0


@batch_routine(np.int64, int, Hands, int, int)
def gather(source: Hands, lanes: Ints, size: int, target: Hands, playing: int, rows: int) -> int:
    starts = scratch(LANES, np.int64)
    first: Block[HandState] = block_at(source, 0)
    for number in range(max(1, blocks_in(size))):
        block: Block[HandState] = block_at(target, number)
        used = lanes_in(number, size)
        for row in range(rows):
            row_of(block, 0)[row] = row_of(first, 0)[row]
        for cell in range((1 if used < LANES else playing) * ROW_LENGTH, rows * ROW_LENGTH):
            row_of(block, 0)[cell] = 0
        for lane in range(used):
            origin = lanes[number * LANES + lane]
            starts[lane] = origin // LANES * rows * ROW_LENGTH + origin % LANES
        for row in range(1, playing):
            line, later = row_of(block, row), row_of(first, row)
            for lane in range(used):
                line[lane] = later[starts[lane]]
    return 0


@batch_routine(np.int64, int, Hands, int)
def _scatter(source: Hands, lanes: Ints, size: int, target: Hands, rows: int) -> int:
    for lane in range(size):
        to = lanes[lane]
        copy_lane(block_at(source, lane // LANES), lane, block_at(target, to // LANES), to, rows)
    return 0


def copy_lane(
    source: Block[HandState], hand: int, target: Block[HandState], to: int, rows: int
) -> None:
    """`hand` and `to` are lanes, or the numbers of hands in their batches."""
    origin, column = row_of(source, 1), row_of(target, 1)
    for row in range(rows - 1):
        column[row * ROW_LENGTH + to % LANES] = origin[row * ROW_LENGTH + hand % LANES]
