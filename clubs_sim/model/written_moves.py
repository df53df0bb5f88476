"""Making moves as people write them: one at a time, in a list, or all in one line."""

from collections.abc import Iterable, Set
from copy import copy
from itertools import islice

from clubs_sim.cards.notation import as_list
from clubs_sim.inputs.errors import IllegalMoveError, InputError, quoted
from clubs_sim.inputs.numbers import whole_number
from clubs_sim.model.hand import Hand
from clubs_sim.model.move_words import MoveWords, Reading
from clubs_sim.model.phase import Phase

MovesLike = str | Iterable[str | tuple[int, str] | list[int | str]]
Moves = str | list[tuple[int | None, str]]  # a line, or single moves with their seats if given

# Legal moves in the standard form, which means the same in every position. Records are all such.
_standard: dict[tuple[Phase, str], Reading] = {}


def checked_moves(moves: object) -> Moves:
    """Moves that are still to be read. They are empty if there are none."""
    if moves is None or isinstance(moves, str):
        return moves if moves and MoveWords(moves) else ""
    if isinstance(moves, Set) or (entries := as_list(moves)) is None:
        raise InputError(f"moves are text such as 'pass, bid 2', or a list, not {quoted(moves)}")
    return [_entry(entry) for entry in entries]


def _entry(entry: object) -> tuple[int | None, str]:
    match entry:
        case str():
            return None, entry
        case [seat, str(text)]:
            if type(seat) is int and 0 < seat < 10:  # the usual case, kept quick
                return seat, text
            return whole_number(seat, "a move's seat", -99, 99), text
    raise InputError(f'a move is written like "play JD" or [1, "play JD"], not {quoted(entry)}')


def play(hand: Hand, move: object) -> None:
    """Make one written move. A refused one leaves the hand as it was."""
    _play_one(hand, *_entry(move))


def play_all(hand: Hand, moves: Moves) -> None:
    number = 0
    try:
        if isinstance(moves, str):
            words = MoveWords(moves)
            while words:
                number += 1
                _play_next(hand, words, None)
        else:
            for seat, text in moves:
                number += 1
                _play_one(hand, seat, text, (later for _, later in islice(moves, number, None)))
    except IllegalMoveError as error:
        raise IllegalMoveError(f"move {number}: {error}") from None


def _play_one(hand: Hand, seat: int | None, text: str, later: Iterable[str] = ()) -> None:
    mover = hand.state.seat
    phase = None if hand.over or seat not in (None, mover) else hand.phase
    if phase and (known := _standard.get((phase, text))):
        try:
            hand.attempt(known)
        except IllegalMoveError as error:
            raise _refusal(mover, text, error) from None
        return
    reading = _play_next(hand, MoveWords(text, True, later), seat)
    if phase and reading and phase.text(reading.move) == text:
        _standard[phase, text] = reading


def _play_next(hand: Hand, words: MoveWords, seat: int | None) -> Reading | None:
    """Make the move at the front of `words`. None if it only repeats one that was promised."""
    words.begin_move()
    if hand.over:
        raise IllegalMoveError(f"{quoted(words.this_move())} comes after the hand is over")
    mover, phase = hand.state.seat, hand.phase
    try:
        seats = {seat, words.seat(hand.rules.players)} - {None}
        # Those who did not see a discard may leave it out.
        if phase.is_secret and not phase.read(copy(words), hand.state) and hand.discard_unseen():
            mover, phase = hand.state.seat, hand.phase
        if _repeats_promise(hand, words, seats):
            return None
        if not seats - {mover}:
            if (reading := phase.read(words, hand.state)) is None:
                raise InputError(f"it must {phase.expected}")
            _require_end(words)
            hand.attempt(reading)
            return reading
    except _BrokenPromiseError as error:
        raise IllegalMoveError(str(error)) from None
    except InputError as error:
        raise _refusal(mover, words.this_move(), error) from None
    raise IllegalMoveError(
        f"seat {(seats - {mover}).pop()} moves out of turn with {quoted(words.this_move())}: "
        f"it is for seat {mover} to {phase.expected}"
    )


class _BrokenPromiseError(Exception):
    """Its seat is not the one to move."""


def _repeats_promise(hand: Hand, words: MoveWords, seats: set[int | None]) -> bool:
    """A move that was made by itself, as promised, may still be written out in its place."""
    kept = hand.promise_kept
    if not kept or seats - {kept.seat} or not (reading := kept.phase.read(words, hand.state)):
        return False
    if reading.move != kept.move:
        raise _BrokenPromiseError(
            f"seat {kept.seat} cannot {quoted(words.this_move())}: "
            f"its bid already said {quoted(kept.phase.text(kept.move))}"
        )
    _require_end(words)
    hand.promise_kept = None
    return True


def _require_end(words: MoveWords) -> None:
    if words.is_one_move and words:
        raise InputError(f"{quoted(words.take())} is left over; give one move at a time")


def _refusal(seat: int, text: str, reason: InputError) -> IllegalMoveError:
    return IllegalMoveError(f"seat {seat} cannot {quoted(text)}: {reason}")
