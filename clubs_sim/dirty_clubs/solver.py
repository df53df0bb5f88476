"""The tricks that a side can force in Dirty Clubs, with all cards face up."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clubs_sim.cards.bits import prefer, where
from clubs_sim.cards.notation import each_card
from clubs_sim.cards.seats import all_seats, first_from, has_seat, seat_bit, seats_between
from clubs_sim.cards.sets import Cards, deck_of
from clubs_sim.dirty_clubs.play.ranking import (
    cards_beating,
    count,
    highest,
    strongest,
    suit_with,
    trump_cards,
    weakest,
)
from clubs_sim.dirty_clubs.play.state import NO_SUIT
from clubs_sim.dirty_clubs.play.tricks import legal_cards
from clubs_sim.dirty_clubs.rules import DECKS, HAND_SIZE
from clubs_sim.engine.routines import kernel
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.arrays import Ints

Record = Any
Records = NDArray[np.void]

_MOST_SEATS, _MOST_PLAYS = 6, 30
_FAILS, _MAKES, _OPEN = range(3)
_TABLE_SIZE = 4093  # a prime, so that every card has a say in a position's slot


def _record(names: str) -> list[tuple[Any, ...]]:
    return [(name, np.int64) for name in names.split()]


# `hands` is indexed by seat and never changes: a seat holds its part of a node's `unplayed`.
_PROBLEM = np.dtype(
    [*_record("number players staying side trump trumps"), ("hands", np.int64, _MOST_SEATS + 1)]
)
# The position before one card. `need` is how many of the `tricks_left` the side must yet take.
_NODE = np.dtype(
    _record("unplayed tricks_left need leader seat led winner winning beating untried promising")
)
# What is proved about the side's tricks from the start of some trick.
_BOUNDS = np.dtype(_record("key least most"))


def search(hands: Ints, trumps: Ints, leaders: Ints, sides: Ints, opening: Ints) -> Ints:
    """Each side's tricks when play starts with the cards of `opening`. Nothing is checked."""
    tricks = np.empty(len(hands), np.int64)
    problem, stack = np.zeros(1, _PROBLEM), np.zeros(_MOST_PLAYS + 1, _NODE)
    table = np.zeros(_TABLE_SIZE, _BOUNDS)
    _search(hands, trumps, leaders, sides, opening, tricks, problem, stack, table)
    return tricks


@kernel
def _search(
    hands: Ints,
    trumps: Ints,
    leaders: Ints,
    sides: Ints,
    opening: Ints,
    tricks: Ints,
    problems: Records,
    stack: Records,
    table: Records,
) -> None:
    problem: Record = problems[0]
    root: Record = stack[0]
    problem.players = hands.shape[1]
    for number in range(len(hands)):
        problem.number, problem.side = number, sides[number]
        problem.trump, problem.trumps = trumps[number], trump_cards(trumps[number])
        problem.staying = root.unplayed = 0
        for seat in range(1, problem.players + 1):
            problem.hands[seat] = hand = hands[number, seat - 1]
            problem.staying |= where(hand, seat_bit(seat), 0)
            root.unplayed |= hand
        root.seat = root.leader = first_from(problem.staying, leaders[number])
        root.tricks_left = count(problem.hands[root.seat])
        root.need = 1
        while _makes(problem, stack, table, opening):
            root.need += 1
        tricks[number] = root.need - 1


def _makes(problem: Record, stack: Records, table: Records, opening: Ints) -> bool:
    """Whether the side can take the tricks that it needs at the bottom of the stack."""
    depth = 0
    while True:
        node: Record = stack[depth]
        verdict = _OPEN
        if depth < len(opening):
            node.untried = opening[depth]
        else:
            if node.led == 0:
                verdict = _foregone(problem, node, table[_key(problem, node) % _TABLE_SIZE])
            if verdict == _OPEN:
                _list_cards(problem, node)
        while verdict != _OPEN:
            if depth == 0:
                return verdict == _MAKES
            depth -= 1
            node = stack[depth]
            if node.untried and has_seat(problem.side, node.seat) != (verdict == _MAKES):
                verdict = _OPEN
            elif node.led == 0 and depth >= len(opening):
                _remember(problem, node, table[_key(problem, node) % _TABLE_SIZE], verdict)
        _play(problem, node, _next_card(problem, node), stack[depth + 1])
        depth += 1


def _key(problem: Record, node: Record) -> int:
    """Problems share the table, and their numbers spare us clearing it."""
    return int(problem.number << 35 | node.leader << 32 | node.unplayed)


def _remember(problem: Record, node: Record, bounds: Record, verdict: int) -> None:
    key = _key(problem, node)
    if bounds.key != key:
        bounds.key, bounds.least, bounds.most = key, 0, node.tricks_left
    if verdict == _MAKES:
        bounds.least = node.need
    else:
        bounds.most = node.need - 1


def _foregone(problem: Record, node: Record, bounds: Record) -> int:
    """The verdict at the start of a trick, where it takes no search."""
    if node.need <= 0:
        return _MAKES
    if node.need > node.tricks_left:
        return _FAILS
    if bounds.key == _key(problem, node):
        if node.need <= bounds.least:
            return _MAKES
        if node.need > bounds.most:
            return _FAILS
    trumps = node.unplayed & problem.trumps
    ours = 0
    for seat in range(1, problem.players + 1):
        ours |= where(has_seat(problem.side, seat), problem.hands[seat], 0)
    for seat in range(1, problem.players + 1):
        held = problem.hands[seat] & trumps
        if has_seat(problem.side, seat):
            if _sure_tricks(problem, held, trumps & ~ours) >= node.need:
                return _MAKES
        elif _sure_tricks(problem, held, trumps & ours) > node.tricks_left - node.need:
            return _FAILS
    return _OPEN


def _sure_tricks(problem: Record, held: Cards, hostile: Cards) -> int:
    """Each trump `held` wins its trick for the team, unless a `hostile` one is spent on it."""
    sure, rest = 0, held
    while rest:
        card = highest(rest)
        rest ^= card
        higher = cards_beating(card, problem.trumps, problem.trump, problem.trumps)
        sure = max(sure, 1 + count(held & higher) - count(hostile & higher))
    return sure


def _list_cards(problem: Record, node: Record) -> None:
    node.untried = legal = legal_cards(problem.hands[node.seat] & node.unplayed, node.led)
    node.promising = 0
    rest = where(count(legal) > 1, legal, 0)
    while rest:
        suit = node.led or suit_with(highest(rest), problem.trumps)
        cards = where(node.led, rest, rest & suit)
        node.promising |= cards & _winning_plays(problem, node, suit)
        rest ^= cards


def _winning_plays(problem: Record, node: Record, suit: Cards) -> Cards:
    """The cards after which the mover's team can take this trick, of which `suit` is led."""
    team = where(has_seat(problem.side, node.seat), problem.side, ~problem.side)
    later = seats_between(node.seat, node.leader, problem.players)
    friendly = where(has_seat(team, node.winner), node.winning, 0)
    hostile = node.winning ^ friendly
    for seat in range(1, problem.players + 1):
        cards = legal_cards(problem.hands[seat] & node.unplayed, suit)
        friendly |= where(has_seat(later & team, seat), cards, 0)
        hostile |= where(has_seat(later & ~team, seat), cards, 0)
    contenders = suit | problem.trumps
    threat = strongest(hostile & contenders, problem.trump)
    safe = where(threat, cards_beating(threat, suit, problem.trump, problem.trumps), contenders)
    return where(friendly & safe, node.untried, safe)


def _next_card(problem: Record, node: Record) -> Cards:
    """Take a card off the untried ones, with those that no other live card tells from it."""
    card = weakest(prefer(node.untried, node.promising), problem.trump)
    node.untried ^= card
    suit = suit_with(card, problem.trumps)
    rivals = suit & (node.unplayed & ~problem.hands[node.seat] | node.winning)
    higher = cards_beating(card, suit, problem.trump, problem.trumps)
    rest = node.untried & suit
    while rest:
        other = highest(rest)
        rest ^= other
        between = higher ^ cards_beating(other, suit, problem.trump, problem.trumps)
        node.untried ^= where(between & rivals, 0, other)
    return card


def _play(problem: Record, node: Record, card: Cards, after: Record) -> None:
    after.unplayed, after.leader = node.unplayed ^ card, node.leader
    after.tricks_left, after.need = node.tricks_left, node.need
    after.led = led = node.led or suit_with(card, problem.trumps)
    wins = (node.led == 0) | (card & node.beating != 0)
    after.winner = where(wins, node.seat, node.winner)
    after.winning = where(wins, card, node.winning)
    after.beating = cards_beating(after.winning, led, problem.trump, problem.trumps)
    after.seat = first_from(problem.staying, node.seat + 1)
    if after.seat == after.leader:
        after.seat = after.leader = after.winner
        after.tricks_left -= 1
        after.need -= has_seat(problem.side, after.winner)
        after.led = after.winning = 0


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
        ((trumps < 0) | (trumps > NO_SUIT), f"trump must be a suit from 0, or {NO_SUIT} for none"),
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
