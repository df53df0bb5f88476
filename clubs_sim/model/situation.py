"""The part of a `Game` that sets up a hand from the table as it stands, and what games share in it.

A game reads the `Facts` that it needs, and gives the hand as the present trick began.
"""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Generic, NamedTuple

from clubs_sim.cards.notation import as_list, cards_text, each_card, parse_cards, parse_suit
from clubs_sim.cards.sets import FIRST_JOKER, JOKERS, Cards, deck_of
from clubs_sim.inputs.errors import InputError, argument, one_of, plain_text, quoted
from clubs_sim.inputs.numbers import whole_number
from clubs_sim.model.phase import Made
from clubs_sim.model.state import HandState, S

TURNS = {"lead": "play", "follow": "play", "card": "play", "drop": "stay"}  # other words for them


def clash(first: str, second: str, how: str) -> InputError:
    return InputError(f"{argument(first)} and {argument(second)} clash: {how}")


@dataclass
class Facts:
    """What a player has told, by the names of `Situation`'s arguments."""

    players: int
    deck: int
    seat: int
    given: Mapping[str, object]
    notes: list[str] = field(default_factory=list)  # what was assumed
    named_in: dict[Cards, str] = field(default_factory=dict)  # by card: the fact that placed it

    def __contains__(self, name: str) -> bool:
        return name in self.given

    @property
    def bids(self) -> str:
        """As one line of moves."""
        if isinstance(given := self.given.get("bids", ""), str):
            return given
        if isinstance(given, Mapping) or not all(bids := list(map(plain_text, self.items("bids")))):
            raise InputError(f"{argument('bids')} is text or a list, not {quoted(given)}")
        return ", ".join(bids)

    @property
    def placed(self) -> Cards:
        return sum(self.named_in)

    def cards(self, name: str, text: object = None) -> Cards:
        """Those of a fact, or of a part of it. No other fact may have them."""
        return self.place(name, self.parsed(name, text))

    def parsed(self, name: str, text: object = None) -> Cards:
        try:
            return parse_cards(self.given.get(name, "") if text is None else text, deck=self.deck)
        except InputError as error:
            raise InputError(f"{argument(name)}: {error}") from None

    def place(self, name: str, cards: Cards) -> Cards:
        if cards & JOKERS == FIRST_JOKER and self.placed & JOKERS == FIRST_JOKER:
            cards ^= JOKERS
        for card in each_card(cards & self.placed):
            what = "there are only two jokers" if card & JOKERS else f"both have {cards_text(card)}"
            if self.named_in[card] == name:
                raise InputError(f"{argument(name)} has {cards_text(card)} too often")
            raise clash(self.named_in[card], name, what)
        self.named_in |= dict.fromkeys(each_card(cards), name)
        return cards

    def items(self, name: str, separators: str = r"[,;/\s\[\]]+") -> list[object]:
        value = self.given.get(name, "")
        if isinstance(value, str):
            return list(filter(None, map(str.strip, re.split(separators, value))))
        listed = as_list(value)
        return [value] if listed is None else listed

    def by_seat(self, name: str, separators: str) -> list[object]:
        items = self.items(name, separators)
        if len(items) != self.players or isinstance(self.given[name], Set):
            raise InputError(
                f"{argument(name)} needs one entry for each of the {self.players} seats, in order, "
                f"not {quoted(self.given[name])}"
            )
        return items

    def numbers(self, name: str, most: int) -> list[int]:
        """One for each seat, after a 0 for nobody."""
        items = self.by_seat(name, r"[,;/\s\[\]]+")
        return [0, *(whole_number(item, f"each of {argument(name)}", 0, most) for item in items)]

    def seat_in(self, name: str, seat: object) -> int:
        if isinstance(seat, str) and seat.strip().lower() == "dealer":
            return self.players
        return whole_number(seat, f"a seat in {argument(name)}", 1, self.players)

    def voids(self) -> list[int]:
        """By seat, a bit for each suit that it has shown out of."""
        masks, value = [0] * (self.players + 1), self.given.get("void")
        entries = self.items("void", r"[,;/]")
        if isinstance(value, Mapping):
            entries = [f"{seat}:{suits}" for seat, suits in value.items()]
        for entry in entries:
            if not isinstance(entry, str) or entry.count(":") != 1:
                raise InputError(
                    f"{argument('void')} is written like '2:S, 4:H D', not {quoted(entry)}"
                )
            seat, _, suits = entry.partition(":")
            for word in re.findall(r"\b[cdhsCDHS]{2,4}\b|[^\s\[\]',]+", suits):
                for suit in word if re.fullmatch("(?i)[cdhs]+", word) else [word]:
                    masks[self.seat_in("void", seat)] |= 1 << parse_suit(suit)
        return masks

    def turn(self, decisions: Sequence[str]) -> str:
        """The decision that the player says is due, if they do."""
        if (turn := self.given.get("turn")) is None:
            return ""
        word = turn.strip().lower() if isinstance(turn, str) else turn
        others = [other for other, meant in TURNS.items() if meant in decisions]
        word = one_of("turn", word, [*decisions, *others])
        return TURNS.get(word, word)

    @property
    def unplaced(self) -> Cards:
        return deck_of(self.deck) & ~self.placed


class Told(NamedTuple):
    """What all games read alike."""

    holding: Cards
    trick: list[int]  # its moves so far
    turn: str


class Layouts(NamedTuple):
    """A hand as the present trick began, in one or more ways that the facts leave open.

    In each state, `dealt` has only the cards that are known to be in a seat's hand now, and `seen`
    all that are known to be elsewhere.
    """

    states: Sequence[HandState]
    sizes: Sequence[int]  # how many cards each seat's `dealt` should have, from seat 1
    # How many cards each seat has played to tricks that have left the game.
    spent: Sequence[int] = ()
    # [state, seat]: where cards change hands, any others that the seat was probably dealt.
    also_dealt: Sequence[Sequence[Cards]] = ()


@dataclass(frozen=True, kw_only=True)
class Situating(Generic[S]):
    facts: tuple[str, ...]  # those that it takes, beside what every game does
    before_bids: Callable[[S, Facts], None] = lambda _state, _facts: None  # what tells of the deal
    # The moves between the bids and the first card, one at a time. None ends them.
    next_move: Callable[[S, Facts, Told], int | None] = lambda _state, _facts, _told: None
    lay_out: Callable[[S, Facts, Told], Layouts]  # from the state after those moves
    # The other way round: all that a seat with a perfect memory could tell, as text.
    facts_of: Callable[[S, Sequence[Made]], dict[str, str]]
    # With melds among its facts: the further ones, by rank, that a seat could have.
    more_melds: Callable[[S, Facts, int], list[str]] = lambda _state, _facts, _seat: []
    open_bids: bool = False  # whether a bid that is not remembered still matters, and is guessed
