"""One hand in plain Python, played move by move through the engine's own rules.

Cards may be unknown. An unknown card joins a seat's hand at the moment that the seat shows it.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Final, NamedTuple, Self

from clubs_sim.cards.notation import card_names, cards_text, parse_cards
from clubs_sim.cards.sets import Cards, count, deck_of
from clubs_sim.display.page import Row
from clubs_sim.inputs.errors import IllegalMoveError, InputError, quoted
from clubs_sim.inputs.numbers import whole_number
from clubs_sim.model.game import Game
from clubs_sim.model.move_words import Reading
from clubs_sim.model.options import Rules, changed_options
from clubs_sim.model.parts import pile_cards
from clubs_sim.model.phase import Made, Phase
from clubs_sim.model.state import FACE_DOWN, OVER, HandState

Record = Mapping[str, Any]  # one line of a records file

RECORD_FORMAT: Final = 1
_MAX_TOTAL = 10**6
_ANY_CARD = deck_of(54)


class KeptPromise(NamedTuple):
    seat: int
    phase: Phase
    move: int


class Hand:
    def __init__(self, game: Game, rules: Rules, state: HandState) -> None:
        self.game, self.rules, self.state = game, rules, state
        self.moves: list[tuple[int, str]] = []
        self.history: list[Made] = []  # the same moves, as the engine has them
        self.promised: dict[tuple[int, int], int] = {}  # moves said ahead, by seat and phase
        self.promise_kept: KeptPromise | None = None  # if the last move was one of those

    @classmethod
    def dealt(
        cls, game: Game, rules: Rules, seats: Sequence[object], upcard: object = None
    ) -> Self:
        """A hand that has not begun, with some or all of each seat's cards."""
        hand = cls(game, rules, game.fresh_state(rules))
        deck, piles = game.deck.size(rules), game.deck.piles(rules)
        for pile, cards in zip(piles, seats, strict=False):
            hand.state.dealt[pile.seat] = held = parse_cards(cards, hand.placed, deck)
            if count(held) > pile.size:
                raise InputError(f"seat {pile.seat} is dealt {pile.size} cards, not {count(held)}")
        if upcard is not None:
            if len(piles) == rules.players:
                raise InputError(f"{rules.title} has no upcard; leave it out")
            card = parse_cards(upcard, deck=deck)
            if count(card) != 1:
                raise InputError(f"the upcard is one card, not {quoted(upcard)}")
            if card & hand.placed:
                raise InputError(f"the upcard {cards_text(card)} is also in a hand")
            setattr(hand.state, piles[-1].field, card)
        return hand

    def copy(self) -> "Hand":
        twin = Hand(self.game, self.rules, self.game.layout.state().copied_from(self.state))
        twin.moves, twin.history = self.moves.copy(), self.history.copy()
        twin.promised, twin.promise_kept = self.promised.copy(), self.promise_kept
        return twin

    @property
    def placed(self) -> Cards:
        """The cards whose pile is known."""
        return sum(pile_cards(self.state, pile) for pile in self.game.deck.piles(self.rules))

    def unknown_in(self, seat: int) -> int:
        return self.game.deck.piles(self.rules)[seat - 1].size - count(self.state.dealt[seat])

    @property
    def over(self) -> bool:
        return bool(self.state.phase == OVER)

    @property
    def phase(self) -> Phase:
        return self.game.phase_by_flag[self.state.phase]

    def per_seat(self, field: str) -> list[int]:
        return [int(value) for value in getattr(self.state, field)[1 : self.rules.players + 1]]

    def held_by(self, seat: int) -> Cards:
        state = self.game.layout.state().copied_from(self.state)
        state.seat = seat
        self.game.begin_turn(state)
        return int(state.hand)

    def last_move_of(self, seat: int) -> int:
        """Its place in `history`."""
        return max(place for place, made in enumerate(self.history) if made.seat == seat)

    def hide_secrets_from(self, seat: int) -> None:
        """In the lists of moves."""
        seen = [(self.game.phase_by_flag[made.phase], made) for made in self.history]
        self.history = [m._replace(move=phase.as_seen(m.move, m.seat == seat)) for phase, m in seen]
        self.moves = [(s, self.game.phase_by_flag[flag].text(m)) for flag, s, m in self.history]

    def require_all_cards(self) -> None:
        for pile in self.game.deck.piles(self.rules):
            if (held := count(pile_cards(self.state, pile))) < pile.size:
                whose = f"seat {pile.seat} needs {pile.size} cards, but has {held}"
                raise InputError(whose if pile.seat else f"the {pile.field} is missing; name it")

    def set_totals(self, totals: Sequence[object]) -> None:
        """Make this a hand of a game that stands at `totals`: the seats' own, or the sides'."""
        players, sides = self.rules.players, self.game.scoring.sides(self.rules)
        if len(totals) not in (players, len(sides)):
            by_side = f", or {len(sides)} for the sides" if len(sides) < players else ""
            raise InputError(f"totals needs {players} numbers{by_side}, not {len(totals)}")
        numbers = [whole_number(total, "a total", -_MAX_TOTAL, _MAX_TOTAL) for total in totals]
        # Only a side's sum matters, so its first seat may as well have made it all.
        seats = range(1, players + 1) if len(totals) == players else [side[0] for side in sides]
        by_seat = dict(zip(seats, numbers, strict=True))
        self.state.in_game = 1
        for seat in range(1, players + 1):
            self.state.totals[seat] = by_seat.get(seat, 0)

    def begin(self, first_move: str = "") -> None:
        """Go on from the deal to the first decision."""
        if infer := self.game.inference.from_first_move:
            infer(self.state, first_move)
        self._settle()

    def legal_moves(self) -> list[int]:
        return [] if self.over else self.phase.legal_moves(self.state)

    def attempt(self, reading: Reading) -> None:
        """Make a move if it is legal. A refused one leaves the hand as it was."""
        phase, move, state = self.phase, reading.move, self.state
        if phase.is_secret and move == FACE_DOWN:
            if not self.discard_unseen():
                raise IllegalMoveError("all its cards are given, so name the one that it discards")
            return
        if phase.shows_cards and move & _ANY_CARD & ~state.hand:
            move, state = self._revealing(move)
        state = self._showing_discard(state, move)
        if reason := phase.foul(state, move):
            raise IllegalMoveError(reason.format_map(vars(state)))
        self.state = state
        for flag, later_move in reading.promised.items():
            self.promised[state.seat, flag] = later_move
        self.make(move)

    def make(self, move: int) -> None:
        """Make a move that is known to be legal, and then any that was promised for next."""
        state, phase = self.state, self.phase
        self.moves.append((int(state.seat), phase.text(move)))
        self.history.append(Made(phase.flag, int(state.seat), int(move)))
        self.promise_kept = None
        state.moves_made += 1
        phase.apply(state, move)
        self._settle()
        if self.promised and (turn := (state.seat, state.phase)) in self.promised:
            kept = KeptPromise(state.seat, self.phase, self.promised.pop(turn))
            self.make(kept.move)
            self.promise_kept = kept

    def discard_unseen(self) -> bool:
        """If a dealer whose cards are not all known is to discard, let it do so face down."""
        if (
            is_due := not self.over
            and self.phase.is_secret
            and self.unknown_in(self.state.seat) > 0
        ):
            self.make(FACE_DOWN)
        return is_due

    def _showing_discard(self, state: HandState, card: Cards) -> HandState:
        """A dealer who fails to follow with its one known card of a suit has laid that away."""
        missed = state.hand & state.led
        if state.discard == FACE_DOWN and count(missed) == 1 and not card & state.led:
            state = self.game.layout.state().copied_from(state)
            state.laid_away = missed
            self.game.begin_turn(state)
        return state

    def _revealing(self, move: int) -> tuple[int, HandState]:
        """The move with the right twin, and a state in which the mover holds its unknown cards."""
        state, seat = self.state, self.state.seat
        unplaced = deck_of(self.game.deck.size(self.rules)) & ~self.placed
        if twins := self.game.deck.twins:
            move = twins.meant(state, move, unplaced)
        shown = move & unplaced
        if not shown or count(shown) > self.unknown_in(seat):
            return move, state
        if denied := shown & self.game.inference.cannot_hold(
            state, self.game.deck.piles(self.rules)[seat - 1]
        ):
            raise IllegalMoveError(f"it failed to follow suit, so cannot hold {cards_text(denied)}")
        state = self.copy().state
        state.dealt[seat] |= shown
        self.game.begin_turn(state)
        return move, state

    def _settle(self) -> None:
        state = self.state
        while not self.over and not self.phase.decision:
            self.phase.apply(state, 0)
        if self.over:
            for rule in (self.game.scoring.score_seat, self.game.scoring.note_outcome):
                for seat in range(1, self.rules.players + 1):
                    rule(state, seat)
        elif twins := self.game.deck.twins:
            twins.disguise(state)

    def record(self) -> Row:
        rules, state = self.rules, self.state
        seats = slice(1, rules.players + 1)
        record: Row = {"format": RECORD_FORMAT, "game": rules.game, "rules": changed_options(rules)}
        record["deal"] = [card_names(cards) for cards in state.dealt[seats]]
        for pile in self.game.deck.piles(rules)[rules.players :]:
            record[pile.field] = cards_text(pile_cards(state, pile))
        record["moves"] = [list(move) for move in self.moves]
        if state.in_game:
            record["totals"] = state.totals[seats]
        if self.over:
            record |= {"tricks": state.tricks[seats], "score": state.score[seats]}
        return record
