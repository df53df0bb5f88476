"""`Position`: one hand, move by move."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from clubs_sim.cards.notation import card_names
from clubs_sim.display.page import Row
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_and_rules, game_of
from clubs_sim.inputs.errors import IllegalMoveError, InputError
from clubs_sim.inputs.numbers import parse_count, parse_seed
from clubs_sim.model.deal_text import DealLike, MovesLike, parse_deal, set_totals
from clubs_sim.model.hand import Hand, Record
from clubs_sim.model.options import Rules, describe_rules
from clubs_sim.model.views import view_from
from clubs_sim.model.written_moves import checked_moves, play, play_all
from clubs_sim.runs.records import open_record, verdict
from clubs_sim.strategies.lookup import player_for
from clubs_sim.strategies.strategy import DEFAULT, StrategyLike


class Position:
    """A hand with all its cards known. Moves are text, and lists are in seat order."""

    def __init__(
        self,
        rules: Rules,
        deal: DealLike,
        *,
        upcard: str | None = None,
        moves: MovesLike = (),
        totals: Sequence[int] | None = None,
    ) -> None:
        self._hand = hand = parse_deal(game_of(rules), rules, deal, upcard)
        hand.require_all_cards()
        set_totals(hand, totals)
        hand.begin()
        play_all(hand, checked_moves(moves))

    @classmethod
    def _of(cls, hand: Hand) -> "Position":
        position = cls.__new__(cls)
        position._hand = hand
        return position

    @classmethod
    def from_record(cls, record: Record) -> "Position":
        """The position after a record's moves."""
        hand, moves, claims = open_record(record, game_and_rules)
        if foul := verdict(hand, moves, claims)["foul"]:
            raise IllegalMoveError(foul)
        return cls._of(hand)

    @property
    def rules(self) -> Rules:
        return self._hand.rules

    @property
    def over(self) -> bool:
        return self._hand.over

    @property
    def seat(self) -> int | None:
        """The seat to move, or None once the hand is over."""
        return None if self.over else int(self._hand.state.seat)

    @property
    def hands(self) -> list[list[str]]:
        """The cards that each seat holds now."""
        hand, held = self._hand.copy(), []
        for seat in range(1, self.rules.players + 1):
            hand.state.seat = seat
            hand.game.begin_turn(hand.state)
            held.append(card_names(hand.state.hand))
        return held

    @property
    def tricks(self) -> list[int]:
        return self._hand.per_seat("tricks")

    @property
    def score(self) -> list[int] | None:
        """Each seat's own score, or None until the hand is over."""
        return self._hand.per_seat("score") if self.over else None

    def legal_moves(self) -> list[str]:
        return [self._hand.phase.text(move) for move in self._hand.legal_moves()]

    def apply(self, move: str) -> None:
        """Make a move. An illegal one raises `IllegalMoveError` and changes nothing."""
        play(self._hand, move)

    def suggest(self, strategy: StrategyLike = DEFAULT) -> str:
        """The move that a strategy would make."""
        hand = self._in_play()
        if isinstance(strategy, str) and strategy in hand.game.players:
            engine = _kept_engine(hand.rules, strategy)
        else:
            engine = _engine(hand.rules, strategy)
        return hand.phase.text(engine.usual_move(hand.state))

    def view(self) -> Any:
        """What the seat to move may know, as a strategy's functions get it."""
        return view_from(self._hand.game, self._in_play().state)

    def record(self) -> Row:
        """The hand so far, as one line of a records file."""
        return self._hand.record()

    def copy(self) -> "Position":
        return Position._of(self._hand.copy())

    __copy__ = copy

    def __deepcopy__(self, _memo: object) -> "Position":
        return self.copy()

    def _in_play(self) -> Hand:
        if self.over:
            raise InputError("the hand is over, so no seat is to move")
        return self._hand

    def __repr__(self) -> str:
        seats = " / ".join(" ".join(cards) or "-" for cards in self.hands)
        status = (
            f"over, score {self.score}"
            if self.over
            else f"seat {self.seat} to {self._hand.phase.decision}"
        )
        return f"<Position: {describe_rules(self.rules)}; {seats}; {status}>"


def _engine(rules: Rules, strategy: StrategyLike) -> Engine:
    game = game_of(rules)
    return Engine(game, rules, [player_for(game, rules, strategy)] * rules.players)


_kept_engine = lru_cache(maxsize=16)(_engine)  # a user's code may change between two calls


def deal(rules: Rules, seed: int | None = None, index: int = 0) -> Position:
    """Deal number `index` of `simulate` with this seed."""
    game = game_of(rules)
    dealer = Dealer.fresh(game, rules, parse_seed(seed))
    hand = Hand(game, rules, dealer.deal(parse_count(index, "index", low=0), 1).state(0))
    hand.begin()
    return Position._of(hand)
