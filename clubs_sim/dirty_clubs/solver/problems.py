"""Perfect play with all cards open: the tricks that a side can force against all other seats."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from clubs_sim.cards.notation import each_card
from clubs_sim.cards.seats import all_seats, first_from, seat_bit
from clubs_sim.cards.sets import SPADES, Cards, deck_of
from clubs_sim.dirty_clubs.play.ranking import count, strongest, suit_with, trump_cards
from clubs_sim.dirty_clubs.play.tricks import legal_cards
from clubs_sim.dirty_clubs.rules import DECKS, HAND_SIZE
from clubs_sim.dirty_clubs.solver.search import search
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.arrays import Ints


def forced_tricks(hands: Ints, trumps: Ints, leaders: Ints, sides: Ints) -> Ints:
    """For each problem, the tricks that its side takes however the other seats combine.

    `hands` has a row of card sets for each problem, in seat order. A seat without cards has
    dropped out, and its lead passes to the next seat still in (D10). A side is a set of seats.
    """
    return search(*_checked(hands, trumps, leaders, sides), np.empty(0, np.int64))


def best_line(
    hands: Sequence[Cards], trump: int, leader: int, side: int
) -> tuple[int, list[tuple[int, Cards]]]:
    """The tricks that `side` can force, and a line of (seat, card) in which nobody errs."""
    problem = _checked([hands], [trump], [leader], [side])
    held = {seat: int(hand) for seat, hand in enumerate(hands, 1) if hand}
    staying, trump = sum(map(seat_bit, held)), int(trump)
    trumps = trump_cards(trump)
    line: list[tuple[int, Cards]] = []

    def tricks_after(*cards: Cards) -> int:
        opening = np.array([*(card for _, card in line), *cards], np.int64)
        return int(search(*problem, opening)[0])

    tricks, seat = tricks_after(), first_from(staying, int(leader))
    for _ in range(count(held[seat])):
        led, played_by = 0, {}
        for _ in held:
            legal = each_card(legal_cards(held[seat], led))
            card = next(card for card in reversed(list(legal)) if tricks_after(card) == tricks)
            line.append((seat, card))
            held[seat] ^= card
            played_by[card] = seat
            led = led or suit_with(card, trumps)
            seat = first_from(staying, seat + 1)
        seat = played_by[strongest(sum(played_by) & (led | trumps), trump)]
    return tricks, line


def _checked(
    hands: ArrayLike, trumps: ArrayLike, leaders: ArrayLike, sides: ArrayLike
) -> tuple[Ints, Ints, Ints, Ints]:
    """The problems as the search takes them: it would run off its arrays on a bad one."""
    hands, trumps, leaders, sides = map(_integers, (hands, trumps, leaders, sides))
    if hands.ndim != 2 or not 3 <= hands.shape[1] <= 6:
        raise InputError("each problem needs a hand for each of 3 to 6 seats")
    problems, players = hands.shape
    if not trumps.shape == leaders.shape == sides.shape == (problems,):
        raise InputError("each problem needs one trump, one leader and one side")
    sizes = np.bitwise_count(hands)
    longest = sizes.max(axis=1, keepdims=True)
    distinct = np.bitwise_count(np.bitwise_or.reduce(hands, axis=1))
    for wrong, message in (
        (hands & ~deck_of(max(DECKS)), "the cards must run from seven to ace"),
        (distinct != sizes.sum(axis=1), "two seats hold the same card"),
        ((longest < 1) | (longest > HAND_SIZE), f"a hand must have 1 to {HAND_SIZE} cards"),
        ((sizes != 0) & (sizes != longest), "the seats that are in must hold equally many cards"),
        ((trumps < 0) | (trumps > SPADES), f"trump must be a suit from 0 to {SPADES}"),
        ((leaders < 1) | (leaders > players), f"the leader must be a seat from 1 to {players}"),
        (sides & ~all_seats(players), f"a side must be a set of the seats from 1 to {players}"),
    ):
        if wrong.any():
            raise InputError(message)
    return hands, trumps, leaders, sides


def _integers(values: ArrayLike) -> Ints:
    array = np.asarray(values)
    if array.dtype.kind not in "iu":
        raise InputError("hands, trumps, leaders and sides must be whole numbers")
    return np.array(array, np.int64, order="C")  # one kind of array, so one compiled kernel
