"""The options of Dirty Clubs."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.numbers import whole_number
from clubs_sim.model.options import Rules, documented, number, switch

HAND_SIZE = 5
DECKS = (20, 24, 28, 32)
MAX_PENALTY = 100

PRESETS = {"euchre-deck": {"deck": 24, "min_bid": 2, "bidder_leads": True, "no_trick_penalty": 5}}


class TrickRules(Protocol):
    """What the code that Buck Euchre shares reads of either game's rules."""

    @property
    def players(self) -> int: ...
    @property
    def set_penalty(self) -> int: ...
    @property
    def set_costs_bid(self) -> bool: ...
    @property
    def no_trick_penalty(self) -> int: ...
    @property
    def drop_out(self) -> bool: ...


@documented
@dataclass(frozen=True, kw_only=True)
class DirtyClubs(Rules):
    """The rules of Dirty Clubs, a relative of Euchre in which a low score is good.

    Each seat gets five cards and bids for tricks, and the highest bidder names trump. Each trick
    takes a point off a seat's total, and the first to reach zero wins. If the card turned up is a
    club, the hand is dirty: clubs are trump, and nobody bids or drops out.

    Give options by name. They are checked at once, and cannot be changed afterwards.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    game : str
        "dirty-clubs", as files and `load_rules` name it.
    title : str
        "Dirty Clubs", as results print it.

    Examples
    --------
    >>> rules = cs.DirtyClubs(players=3, no_trick_penalty=5)
    >>> rules.deck, rules.start_score
    (20, 15)
    """

    game: ClassVar[str] = "dirty-clubs"
    title: ClassVar[str] = "Dirty Clubs"

    players: int = number(4, 3, 6, "seats at the table", "{} players")
    deck: int = number(
        None,
        20,
        32,
        "cards in the deck: 20, 24, 28 or 32 (usually 32, or 20 for three players)",
        "a deck of {} cards",
    )
    start_score: int = number(
        15, 1, 100, "everyone's total when a game starts", "everyone starts on {}"
    )
    set_penalty: int = number(
        5, 0, MAX_PENALTY, "points added for a failed bid", "a failed bid costs {}"
    )
    set_costs_bid: bool = switch(
        False, "a failed bid costs the number bid instead", "a failed bid costs the number bid"
    )
    no_trick_penalty: int = number(
        0,
        0,
        MAX_PENALTY,
        "points added for staying in with no trick",
        "staying in for no trick costs {}",
    )
    min_bid: int = number(1, 1, HAND_SIZE, "the lowest bid", "the lowest bid is {}")
    dealer_may_match: bool = switch(
        False,
        "the dealer may take the auction with an equal bid",
        "the dealer may match the highest bid",
    )
    stick_the_dealer: bool = switch(
        False, "the dealer must bid when all others pass", "the dealer must bid if all others pass"
    )
    bidder_leads: bool = switch(False, "the bidder, not seat 1, leads first", "the bidder leads")
    drop_out: bool = switch(True, "players may drop out once trump is named", "nobody may drop out")
    called_clubs_dirty: bool = switch(
        False,
        "nobody may drop out when the bidder names clubs",
        "nobody may drop out when clubs are named",
    )

    def __post_init__(self) -> None:
        players = whole_number(self.players, "players", 3, 6)
        if self.deck is None:
            object.__setattr__(self, "deck", 20 if players == 3 else 32)
        super().__post_init__()
        decks = [size for size in DECKS if size > HAND_SIZE * players]
        if self.deck not in decks:
            choices = " or ".join(map(str, decks))
            raise InputError(f"deck must be {choices} for {players} players, not {self.deck}")
