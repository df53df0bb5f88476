"""Recorded hands as a review needs them: checked, joined into games, and ready to step through."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from clubs_sim.cards.notation import as_list
from clubs_sim.display.page import Row
from clubs_sim.inputs.errors import IllegalMoveError, InputError
from clubs_sim.model.deal_text import set_totals
from clubs_sim.model.hand import Hand
from clubs_sim.model.written_moves import Moves, play
from clubs_sim.runs.records import FindGame, as_dealt, fields_of, numbered, verdict


@dataclass(frozen=True)
class PastHand:
    line: int  # blank ones are not counted
    dealt: Hand  # not begun, with the cards that were given
    played: Hand  # after its moves
    game_number: int
    player_at: list[int]  # from seat 1. A player's number is its seat in the game's first hand.
    strategies: list[str]  # by seat, if the record names them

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
        return self.played.record() | {
            key: given[key] for key in ("deal", "upcard") if key in given
        }


def past_hand(line: int, record: object, find_game: FindGame, earlier: PastHand | None) -> PastHand:
    record = fields_of(record)
    dealt, moves, claims = as_dealt(record, find_game)
    if dealt.state.in_game:
        set_totals(dealt, dealt.per_seat("totals"))  # refuses a game that is won
    played = _begun(dealt, moves)
    if foul := verdict(played, moves, claims)["foul"]:
        raise IllegalMoveError(foul)
    number, player_at = (
        earlier.game_number if earlier else 0,
        list(range(1, dealt.rules.players + 1)),
    )
    # A simulation numbers its deals, and they only follow on from each other by chance.
    if earlier and "index" not in record and _follows(earlier.played, dealt):
        player_at = [*earlier.player_at[1:], earlier.player_at[0]]
    else:
        number += 1
    named = as_list(record.get("strategies")) or []
    strategies = list(map(str, named)) * (len(named) == len(player_at))
    return PastHand(line, dealt, played, number, player_at, strategies)


def past_hands(records: object, find_game: FindGame) -> list[PastHand]:
    hands: list[PastHand] = []
    lines, unit = numbered(records)
    for line, record in lines:
        try:
            hands.append(past_hand(len(hands) + 1, record, find_game, hands[-1] if hands else None))
        except InputError as error:
            is_alone = isinstance(records, Mapping)
            raise type(error)(f"{unit} {line}: " * (not is_alone) + str(error)) from None
    return hands


def totals_after(hand: Hand) -> list[int]:
    """Of a finished hand, by its own seats."""
    return list(map(int.__add__, hand.per_seat("totals"), hand.per_seat("score")))


def _begun(dealt: Hand, moves: Moves) -> Hand:
    hand = dealt.copy()
    hand.begin(moves if isinstance(moves, str) else moves[0][1] if moves else "")
    return hand


def _follows(earlier: Hand, later: Hand) -> bool:
    """Whether its totals are those that the earlier hand left, once the deal has moved on."""
    if earlier.rules != later.rules or not (earlier.over and later.state.in_game):
        return False
    left, sides = totals_after(earlier), later.game.side_matrix(later.rules)
    return bool((([*left[1:], left[0]] @ sides) == later.per_seat("totals") @ sides).all())
