"""How a game declares the state of one hand.

A state class is a list of integer fields. In plain Python an instance holds one hand. In compiled
code the same attribute names read and write one lane of a block, so that each rule is written
once and runs in both places. A plain integer in a field's place is a constant, which takes no room:
so games can share a rule though only one of them has all its fields.
"""

from dataclasses import dataclass, fields
from functools import cache
from typing import Self, cast

from typing_extensions import TypeVar

from clubs_sim.cards.sets import Cards
from clubs_sim.model.options import Rules

BySeat = list[int]  # indexed by seat number; seat 0 is nobody, and reads as 0
MAX_SEATS = 6

# Phases are flags, so that the phases of a whole block can be gathered in one word.
OVER = 0
FOUL = 1 << 15

# What `move` holds before a strategy has answered. None is a legal move in any game.
UNDECIDED, ASKED, INVALID = 0x7FFFFFF1, 0x7FFFFFF3, 0x7FFFFFF5
FACE_DOWN = 3 << 29  # a discard that was made, but not seen


@dataclass(frozen=True)
class Field:
    shared: bool = False  # one value for a whole batch
    by_seat: bool = False
    bits: int = 0  # if set, all seats' values are packed in one word
    signed: bool = False
    outcome: bool = False  # written only once the hand is over


# Like `dataclasses.field`, each of these is typed as the value that an instance will hold.
def shared() -> int:
    return cast(int, Field(shared=True))


def row() -> int:
    return cast(int, Field())


def by_seat(bits: int = 0, signed: bool = False) -> BySeat:
    return cast(BySeat, Field(by_seat=True, bits=bits, signed=signed))


def outcome(bits: int = 0, signed: bool = False) -> BySeat:
    return cast(BySeat, Field(by_seat=True, bits=bits, signed=signed, outcome=True))


def option_fields(rules: type[Rules]) -> type:
    """A base class that gives a view a shared field for each option of `rules`."""
    return type("Options", (), {option.name: shared() for option in fields(rules)})


def fields_of(cls: type) -> dict[str, Field]:
    return _fields_of(cls)


@cache
def _fields_of(cls: type) -> dict[str, Field]:
    return {name: field for name, field in _declared(cls).items() if isinstance(field, Field)}


def constants_of(cls: type) -> dict[str, int]:
    return {k: int(v) for k, v in _declared(cls).items() if isinstance(v, int) and k[0] != "_"}


def _declared(cls: type) -> dict[str, object]:
    return {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}


class Fields:
    def __init__(self) -> None:
        for name, field in fields_of(type(self)).items():
            setattr(self, name, [0] * (MAX_SEATS + 1) if field.by_seat else 0)

    def copied_from(self, other: "Fields") -> Self:
        """Take over every field that the two have in common."""
        for name in vars(self).keys() & vars(other).keys():
            value = getattr(other, name)
            setattr(self, name, value.copy() if isinstance(value, list) else value)
        return self

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v}' for k, v in vars(self).items())})"


class SeatView(Fields):
    """What the seat to move may know, in any game."""

    random: int  # 32 fresh bits, drawn only if a strategy reads them

    players: int = shared()
    in_game: int = shared()
    seat: int = row()
    hand: Cards = row()
    legal: Cards = row()
    seen: Cards = row()
    dealt: BySeat = by_seat()  # a view shows only the cards that are seen or its own
    totals: BySeat = by_seat(signed=True)
    trick: Cards = row()
    led: Cards = row()
    beating: Cards = row()
    leader: int = row()
    winner: int = row()
    shown_out: BySeat = by_seat(bits=4)

    # Fields only in a game whose dealer may take the upcard, and lay a card away unseen.
    picked_up: Cards = 0
    discard: Cards = 0  # the mover's own


class HandState(SeatView):
    """A view, and the engine's own fields, which no strategy can reach."""

    zero: int = shared()  # always 0, which the compiler must not know
    seed_low: int = shared()
    seed_high: int = shared()
    purpose: int = shared()
    index_low: int = row()
    index_high: int = row()
    round: int = row()  # the hand of a game, or the attempt of a sampler
    player_at: BySeat = by_seat(bits=4)
    phase: int = row()
    move: int = row()
    moves_made: int = row()
    score: BySeat = outcome(signed=True)
    points: BySeat = outcome(signed=True)

    tricks: BySeat
    laid_away: Cards = 0  # the dealer's discard, whoever is to move


S = TypeVar("S", bound=HandState, default=HandState)  # one game's state
