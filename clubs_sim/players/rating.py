"""The compiled heart of a network player: rate each move, and draw one by its rating."""

import numpy as np

from clubs_sim.cards.bits import bit_count, bottom_bit, where
from clubs_sim.engine.stages import BlockFunction
from clubs_sim.engine.vectors import (
    if_positive,
    loaded_like,
    prefer_wide_vectors,
    shortened,
    store_spaced,
    times_pair,
    vectors_at,
    whole_dot,
)
from clubs_sim.model.blocks import Block, scratch, view_of
from clubs_sim.model.chance import decision_bits
from clubs_sim.model.layout import STRIP, Layout, whole_strips
from clubs_sim.model.learning import LEVELS, MOST_MOVES, Facts, Senses
from clubs_sim.model.state import ASKED, HandState
from clubs_sim.players.weights import (
    MIX_BITS,
    OUTPUT_BITS,
    UNIT_BITS,
    Shape,
    Shorts,
    aligned_zeros,
    sizes_of,
)

# A rating is the logarithm of a move's odds, so the best of ratings plus Gumbel noise is a fair
# draw. The noise is rounded so coarsely that no machine's `log` gives other numbers.
_NOISE = np.rint(-16 * np.log(-np.log((np.arange(256) + 0.5) / 256))).astype(np.int32)
_NOISE <<= UNIT_BITS + OUTPUT_BITS - 4
_STIRRING = 0x5851F42D4C957F2D  # Knuth's multiplier, which makes each move's noise from the last


def packed(weights: Shorts, rule_facts: Facts) -> Shorts:
    """As `chooser` reads them: the rules' rows added in, and the mix's interleaved in twos."""
    width, playing = weights.shape[1], weights[LEVELS * len(rule_facts) :]
    rows = aligned_zeros(playing.shape, np.int16)
    rows[:] = playing
    rows[:LEVELS] += weights[LEVELS * np.arange(len(rule_facts)) + rule_facts].sum(0, np.int16)
    mix = rows[-1 - width : -1]
    mix[:] = mix.reshape(-1, 2, width).swapaxes(1, 2).reshape(mix.shape)
    return rows


def chooser(senses: Senses, layout: Layout, width: int) -> BlockFunction:
    """The block function, which takes the address of the packed weights and their sharpness."""
    list_moves, table_facts, move_facts = senses.list_moves, senses.table_facts, senses.move_facts
    take_notes, (about_table, about_move, noted) = senses.notes, sizes_of(senses, layout)
    shape, row_bytes, pairs = Shape(about_table, about_move, width), 2 * width, width // 2
    move_rows, first_pair, output = shape.first_move_row, shape.first_mix_row // 2, shape.rows - 1
    table_cells, note_cells, blank = about_table * STRIP, noted * STRIP, (0,) * noted

    def choose(block: Block[HandState], lanes: int, address: int, sharpness: int) -> int:
        prefer_wide_vectors()
        rows, mix = vectors_at(address, np.int16, width), vectors_at(address, np.int16, row_bytes)
        table, places = scratch(table_cells, np.uint32), scratch(table_cells, np.uint32)
        all_notes, chance = scratch(note_cells, np.int64), scratch(STRIP, np.int64)
        moves, facts = scratch(MOST_MOVES, np.int64), scratch(about_move, np.int64)
        units = scratch(pairs, np.int32)
        for start in range(0, whole_strips(lanes), STRIP):
            asked = _asked_in(block, start)
            if not asked:
                continue
            # What is the same for all moves is found for a whole strip of lanes at once.
            for lane in range(STRIP):
                store_spaced(table, lane, STRIP, table_facts(view_of(block[start + lane])))
            for lane in range(STRIP):  # apart, because its 64 bits would halve the lanes above
                store_spaced(all_notes, lane, STRIP, take_notes(view_of(block[start + lane])))
                chance[lane] = decision_bits(block[start + lane])
            for cell in range(table_cells):
                places[cell] = (cell // STRIP * LEVELS + (table[cell] & LEVELS - 1)) * row_bytes
            while asked:
                lane = bit_count(bottom_bit(asked) - 1)
                asked &= asked - 1
                state = block[start + lane]
                listed = list_moves(view_of(state), moves)
                state.move = moves[0]
                if listed == 1:
                    continue
                first = vectors_at(address + places[lane], np.int16, width)[0]
                for fact in range(1, about_table):
                    first += vectors_at(address + places[STRIP * fact + lane], np.int16, width)[0]
                vectors_at(units, np.int16, width)[0] = if_positive(first, first)
                mixed = times_pair(mix[first_pair], units[0]) + times_pair(
                    mix[first_pair + 1], units[1]
                )
                for pair in range(2, pairs, 2):
                    mixed += times_pair(mix[first_pair + pair], units[pair])
                    mixed += times_pair(mix[first_pair + pair + 1], units[pair + 1])
                notes, noise = loaded_like(blank, all_notes, lane, STRIP), chance[lane]
                best, chosen = -(1 << 62), 0
                for number in range(listed):
                    store_spaced(facts, 0, 1, move_facts(view_of(state), notes, moves[number]))
                    second = shortened(mixed, MIX_BITS)
                    for fact in range(about_move):
                        second += rows[move_rows + LEVELS * fact + (facts[fact] & LEVELS - 1)]
                    noise = noise * _STIRRING + 1
                    rating = whole_dot(if_positive(second, second), rows[output]) * sharpness
                    rating += _NOISE[noise >> 56 & 255]
                    best, chosen = max(best, rating), where(rating > best, moves[number], chosen)
                state.move = chosen
        return 0

    choose.__name__ = f"rate_{senses.name}"
    return choose


def _asked_in(block: Block[HandState], start: int) -> int:
    """A bit for each lane of a strip that waits for a move."""
    asked = 0
    for lane in range(STRIP + (block[0].zero & STRIP)):  # or LLVM would unroll it into scalar code
        asked |= int(block[start + lane].move == ASKED) << lane
    return asked
