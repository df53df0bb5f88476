"""The options of Buck Euchre."""

from dataclasses import dataclass
from typing import ClassVar

from clubs_sim.dirty_clubs.rules import MAX_PENALTY
from clubs_sim.model.options import Rules, documented, number, switch

DECK = 24
TO_MAKE = 3  # tricks


@documented
@dataclass(frozen=True, kw_only=True)
class BuckEuchre(Rules):
    """The rules of Buck Euchre, which many tables also call Dirty Clubs.

    It is played and scored as `DirtyClubs` is, but nobody bids a number. A seat orders up the
    upcard's suit, or in a second round names another or no trump, and must then take three tricks.

    Give options by name. They are checked at once, and cannot be changed afterwards.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    game : str
        "buck-euchre", as files and `load_rules` name it.
    title : str
        "Buck Euchre", as results print it.

    Examples
    --------
    >>> cs.BuckEuchre(stick_the_dealer=True).start_score
    25
    """

    game: ClassVar[str] = "buck-euchre"
    title: ClassVar[str] = "Buck Euchre"
    # Options of Dirty Clubs that are settled here.
    drop_out: ClassVar[bool] = True
    set_costs_bid: ClassVar[bool] = False

    players: int = number(4, 3, 4, "seats at the table", "{} players")
    start_score: int = number(
        25, 1, 100, "everyone's total when a game starts", "everyone starts on {}"
    )
    set_penalty: int = number(
        5, 0, MAX_PENALTY, "points added for a maker who is set", "being set costs {}"
    )
    no_trick_penalty: int = number(
        5,
        0,
        MAX_PENALTY,
        "points added for staying in with no trick",
        "staying in for no trick costs {}",
    )
    no_trump: bool = switch(
        True, "the second round allows a call of no-trump", "nobody may name no trump"
    )
    stick_the_dealer: bool = switch(False, "the dealer may not pass in the second round")
    called_clubs_dirty: bool = switch(False, "nobody may drop out when clubs are named")
