"""The part of a `Game` that a model meets: numbered actions, and a view as a row of numbers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Generic, NamedTuple

from clubs_sim.cards.notation import CARD_NAMES
from clubs_sim.cards.words import SUIT_LETTERS
from clubs_sim.model.arrays import Flags
from clubs_sim.model.phase import Phase
from clubs_sim.model.state import S


class Form(IntEnum):
    """How a field becomes columns."""

    NUMBER = 0  # one column, with its value
    BITS = 1  # each set bit adds to a column
    ONE_OF = 2  # the same, for the bit that its value numbers
    SEAT = 3  # a column for each seat from the mover's on, and 1 for the seat that it names
    SEATS = 4  # the same, for a set of seats


class Bit(NamedTuple):
    label: str  # of the column that it adds to
    worth: float = 1


class Feature(NamedTuple):
    """The columns of one field. A by-seat field has them for each seat, from the mover's on."""

    field: str
    form: Form = Form.NUMBER
    bits: Mapping[int, Bit] = {}
    unit: int = 1  # divides a number; a power of two, so that float32 holds the result exactly
    name: str = ""  # if not the field's


@dataclass(frozen=True, eq=False, kw_only=True)
class Encoding(Generic[S]):
    """Its functions are compiled, and `mark_legal` gets a hand without the hidden cards."""

    action_names: Sequence[str]
    move_for: Callable[[S, int], int]  # the move that an action stands for, or INVALID if illegal
    mark_legal: Callable[[S, Flags], None]  # sets the legal actions in a cleared row
    features: Sequence[Feature]
    disguise: Callable[[S], None]  # makes two hands the same if they differ only in twin cards


def labelled(field: str, form: Form, labels: Iterable[str], first: int = 0) -> Feature:
    return Feature(field, form, {bit: Bit(label) for bit, label in enumerate(labels, first)})


def cards(field: str, deck: int) -> Feature:
    """A column for each card. Cards of one name share a column, which counts them."""
    return labelled(field, Form.BITS, CARD_NAMES[:deck])


def suits(field: str) -> Feature:
    """For a field that has a suit's bit, which is its ace."""
    return labelled(field, Form.BITS, SUIT_LETTERS)


def decision(phases: Iterable[Phase[S]]) -> Feature:
    bits = {each.flag.bit_length() - 1: Bit(each.decision) for each in phases if each.decision}
    return Feature("phase", Form.BITS, bits, name="decision")
