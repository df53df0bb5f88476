"""The compiled search behind `solver`: alpha-beta that only asks "this many tricks or not?"."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from clubs_sim.cards.bits import prefer, where
from clubs_sim.cards.seats import first_from, has_seat, seat_bit, seats_between
from clubs_sim.cards.sets import Cards
from clubs_sim.dirty_clubs.play.ranking import (
    cards_beating,
    count,
    highest,
    strongest,
    suit_with,
    trump_cards,
    weakest,
)
from clubs_sim.dirty_clubs.play.tricks import legal_cards
from clubs_sim.engine.kernel import kernel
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
