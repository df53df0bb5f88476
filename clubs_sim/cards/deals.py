"""A written deal, seat by seat."""

import re
from collections.abc import Set
from typing import NamedTuple

from clubs_sim.cards.grammar import is_pbn
from clubs_sim.cards.notation import as_list, as_text
from clubs_sim.inputs.errors import InputError, quoted


class SeatCards(NamedTuple):
    typed: str

    @property
    def is_partial(self) -> bool:
        return "?" in self.typed

    @property
    def named(self) -> str:
        """Without the `?` that stands for the rest. Between dots, it leaves the word whole."""
        return re.sub(r"(?<=\.)\?+|\?+(?=\.)", "", self.typed).replace("?", " ")


def split_seats(deal: object) -> list[SeatCards]:
    """From text, or from a list with each seat's cards in any form."""
    if isinstance(deal, str):
        return [SeatCards(cards) for cards in _split_text(deal)]
    seats: list[object] | None = None if isinstance(deal, Set) else as_list(deal)
    if getattr(deal, "ndim", 1) == 2 and hasattr(deal, "tolist"):
        seats = deal.tolist()
    if seats is None:
        raise InputError(
            f"a deal is text such as 'JH JD ? / ? / ?', or a list of hands, not {quoted(deal)}"
        )
    return [SeatCards(as_text(cards)) for cards in seats]


def _split_text(deal: str) -> list[str]:
    if "/" in deal:
        return deal.split("/")
    for mark in "|\n;":
        if mark in deal.strip():
            return deal.strip().split(mark)
    hands = deal.replace(",", " ").split()
    is_pbn_deal = any(map(is_pbn, hands)) and all(is_pbn(h) or h in ("?", "-") for h in hands)
    return hands if is_pbn_deal and len(hands) > 2 else [deal]  # one hand may end in `?`
