"""The places that cards are dealt to."""

from typing import NamedTuple

from clubs_sim.model.state import HandState


class Pile(NamedTuple):
    """Somewhere that cards are dealt to: a by-seat field's entry, or with seat 0 a plain field."""

    field: str
    seat: int
    size: int


def pile_cards(state: HandState, pile: Pile) -> int:
    value = getattr(state, pile.field)
    return int(value[pile.seat] if pile.seat else value)
