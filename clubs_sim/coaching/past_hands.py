"""Recorded hands as a review needs them: checked, joined into games, and ready to step through."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from clubs_sim.cards.notation import as_list
from clubs_sim.display.page import Row
from clubs_sim.inputs.errors import IllegalMoveError, InputError
from clubs_sim.model.deal_text import set_totals
from clubs_sim.model.hand import Hand
from clubs_sim.model.written_moves import Moves, play
from clubs_sim.records.reading import FindGame, as_dealt, fields_of, numbered, verdict

PERSON = "person"  # among a record's strategies


@dataclass(frozen=True)
class PastHand:
    line: int  # blank ones are not counted
    dealt: Hand  # not begun, with the cards that were given
    played: Hand  # after its moves
    game_number: int
    player_at: list[int]  # from seat 1. A player's number is its seat in the game's first hand.
    strategies: list[str]  # by seat, if the record names them
    gap: str = ""  # how it fails to follow from the hand before, though that game was not over

    @property
    def person(self) -> int | None:
        """The player that the record calls a person."""
        is_named = self.strategies.count(PERSON) == 1
        return self.player_at[self.strategies.index(PERSON)] if is_named else None

    def turns(self) -> Iterator[tuple[int, Hand, Hand]]:
        """Each move's number, and the hand before and after it."""
        hand = _begun(self.dealt, list(self.played.moves))
        for number, move in enumerate(self.played.moves, 1):
            before = hand.copy()
            play(hand, move)
            yield number, before, hand.copy()

    def seats_of(self, player: int | None) -> list[int]:
        """That player's seat, or without one, all seats."""
        return [seat for seat, each in enumerate(self.player_at, 1) if player in (None, each)]

    def record(self) -> Row:
        given = self.dealt.record()
        cards = {key: given[key] for key in ("deal", "upcard") if key in given}
        names = {"strategies": self.strategies} if self.strategies else {}
        return self.played.record() | cards | names


def past_hand(line: int, record: object, find_game: FindGame, earlier: PastHand | None) -> PastHand:
    record = fields_of(record)
    dealt, moves, claims = as_dealt(record, find_game)
    if dealt.state.in_game:
        set_totals(dealt, dealt.per_seat("totals"))  # refuses a game that is won
    played = _begun(dealt, moves)
    if foul := verdict(played, moves, claims)["foul"]:
        raise IllegalMoveError(foul)
    named, seats = as_list(record.get("strategies")) or [], list(range(1, dealt.rules.players + 1))
    strategies = list(map(str, named)) if len(named) == len(seats) else []
    hand = PastHand(
        line, dealt, played, earlier.game_number + 1 if earlier else 1, seats, strategies
    )
    # A simulation numbers its deals, and they only follow on from each other by chance.
    if not earlier or "index" in record or len(earlier.player_at) != len(seats):
        return hand
    follows, gap = _follows(earlier.played, dealt), _gap(earlier.played, dealt)
    if hand.person and earlier.person:  # then the person keeps their number, whatever the totals
        shift, is_same_game = earlier.person - hand.person, follows or bool(gap)
    else:
        shift, is_same_game = earlier.player_at[0] if follows else 0, follows
    return replace(
        hand,
        game_number=hand.game_number - is_same_game,
        player_at=[(seat - 1 + shift) % len(seats) + 1 for seat in seats],
        gap="" if follows else gap,
    )


def past_hands(records: object, find_game: FindGame) -> list[PastHand]:
    hands: list[PastHand] = []
    lines, unit = numbered(records)
    for line, record in lines:
        try:
            hands.append(past_hand(len(hands) + 1, record, find_game, hands[-1] if hands else None))
        except InputError as error:
            is_alone = isinstance(records, Mapping)
            raise type(error)((f"{unit} {line}: " if not is_alone else "") + str(error)) from None
    return hands


def totals_after(hand: Hand) -> list[int]:
    """Of a finished hand, by its own seats."""
    return list(map(int.__add__, hand.per_seat("totals"), hand.per_seat("score")))


def _begun(dealt: Hand, moves: Moves) -> Hand:
    hand = dealt.copy()
    hand.begin(moves if isinstance(moves, str) else moves[0][1] if moves else "")
    return hand


def _gap(earlier: Hand, later: Hand) -> str:
    """The totals of both, unless the earlier game had ended or the later one is just beginning."""
    game, rules, totals = later.game, later.rules, later.per_seat("totals")
    if earlier.rules != rules or not earlier.over:
        return ""
    left = totals_after(earlier)
    before, after = game.progress_at(rules, np.array([left, totals]))
    if game.winners(rules, before[None]).any() or not after.any():
        return ""
    stated, expected = (", ".join(map(str, pad)) for pad in (totals, [*left[1:], left[0]]))
    return f"it starts from totals of {stated}, but the hand before left {expected}"


def _follows(earlier: Hand, later: Hand) -> bool:
    """Whether its totals are those that the earlier hand left, once the deal has moved on."""
    if earlier.rules != later.rules or not (earlier.over and later.state.in_game):
        return False
    left, sides = totals_after(earlier), later.game.side_matrix(later.rules)
    return bool((([*left[1:], left[0]] @ sides) == later.per_seat("totals") @ sides).all())
