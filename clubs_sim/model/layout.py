"""Where a state's fields lie in a block of hands.

A block is a matrix with one row per field and one column, or lane, per hand. Row 0 holds the
shared fields. The outcome rows come last, so that a hand in play can be moved without them.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic

from clubs_sim.model.options import Rules, options_of
from clubs_sim.model.state import Field, S, SeatView, fields_of

LANES = 256
STRIP = 32  # loops run over whole strips, so that none needs a scalar tail
ROW_LENGTH = LANES + 16  # padded: at a power of two, a lane's words would share one cache set


def whole_strips(lanes: int) -> int:
    """`lanes` rounded up, in a form that tells the compiler how large it can be."""
    return (lanes + STRIP - 1) & (2 * LANES - STRIP)


@dataclass(frozen=True)
class Layout(Generic[S]):
    state: type[S]
    view: type[SeatView]
    word_bits: int
    seats: int
    usual_rules: Rules | None = None  # those that most hands are played by
    constants: tuple[tuple[str, int], ...] = ()  # shared fields that compiled code takes as given

    def for_rules(self, rules: Rules) -> "Layout[S]":
        """The same, but with the table's size and the switches as constants if they are the usual.

        That makes the code shorter. Other rules share one version, to spare compiling.
        """
        is_usual = all(getattr(rules, name) == value for name, value in self._usual.constants)
        return self._usual if is_usual else self

    @cached_property
    def _usual(self) -> "Layout[S]":
        options = options_of(self.usual_rules) if self.usual_rules else {}
        given = [(k, int(v)) for k, v in options.items() if k == "players" or isinstance(v, bool)]
        return replace(self, constants=tuple(given)) if given else self

    @cached_property
    def fields(self) -> dict[str, Field]:
        return fields_of(self.state)

    def rows_of(self, field: Field) -> int:
        return self.seats if field.by_seat and not field.bits else 1

    @cached_property
    def places(self) -> dict[str, int]:
        """A shared field's column in row 0, and any other field's first row."""
        shared = [name for name, field in self.fields.items() if field.shared]
        places, row = {name: column for column, name in enumerate(shared)}, 1
        for name, field in sorted(self.fields.items(), key=lambda item: item[1].outcome):
            if not field.shared:
                places[name] = row
                row += self.rows_of(field)
        return places

    @cached_property
    def rows(self) -> int:
        return 1 + sum(self.rows_of(field) for field in self.fields.values() if not field.shared)

    @cached_property
    def block_bytes(self) -> int:
        return self.rows * ROW_LENGTH * self.word_bits // 8

    @cached_property
    def playing_rows(self) -> int:
        return min(self.places[name] for name, field in self.fields.items() if field.outcome)
