"""The options of Clubs."""

from dataclasses import dataclass
from typing import ClassVar

from clubs_sim.inputs.errors import InputError
from clubs_sim.model.options import Rules, documented, number, switch

DECK_SIZE = 54
MOST_SEATS = 5
MAX_BONUS = 1000
MAX_SHORTFALL_PENALTY = 100
MAX_TRICKS = 1000

PRESETS: dict[str, dict[str, int]] = {"honest-bids": {"shortfall_penalty": 10}}


@documented
@dataclass(frozen=True, kw_only=True)
class Clubs(Rules):
    """The rules of Clubs, a game of bids, tricks and melds in which a high score is good.

    A meld is two to four cards of one rank, laid on the table: a pair, a tres or a club. Twos and
    jokers are wild, and a club without one is natural. A seat goes out when it has no cards left.

    Give options by name. They are checked at once, and cannot be changed afterwards. Partners need
    four players.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    game : str
        "clubs", as files and `load_rules` name it.
    title : str
        "Clubs", as results print it.

    Examples
    --------
    >>> rules = cs.Clubs(partners=True, target=1000)
    >>> rules.players, rules.target
    (4, 1000)
    """

    game: ClassVar[str] = "clubs"
    title: ClassVar[str] = "Clubs"

    players: int = number(4, 3, MOST_SEATS, "seats at the table", "{} players")
    partners: bool = switch(
        False, "seats 1 and 3 play against 2 and 4", "partners sit opposite each other"
    )
    target: int = number(500, 1, 100_000, "the total that wins a game", "the game is to {}")
    out_bonus: int = number(50, 0, MAX_BONUS, "points for going out", "going out earns {}")
    contract_bonus: int = number(
        100, 0, MAX_BONUS, "points for making the bid", "making the bid earns {}"
    )
    no_club_penalty: int = number(
        50,
        0,
        MAX_BONUS,
        "points lost for having no natural club",
        "having no natural club costs {}",
    )
    shortfall_penalty: int = number(
        0,
        0,
        MAX_SHORTFALL_PENALTY,
        "points lost for each meld bid and not laid",
        "each meld bid and not laid costs {}",
    )
    natural_club_first: bool = switch(
        False, "no wild club before a natural one", "a natural club must come before a wild one"
    )
    second_joker_wins: bool = switch(
        False, "of two jokers in a trick, the second wins", "the second joker in a trick wins it"
    )
    max_tricks: int = number(
        200,
        1,
        MAX_TRICKS,
        "tricks after which a hand is stopped as stalled",
        "a hand stops after {} tricks",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.partners and self.players != 4:
            raise InputError(f"partners needs 4 players, not {self.players}")
