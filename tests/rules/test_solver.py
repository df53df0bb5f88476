"""The open-card solver agrees with a plain minimax that shares no code with it."""

import random
from functools import cache

import numpy as np
import pytest

from clubs_sim.cards.notation import cards_text, parse_cards
from clubs_sim.dirty_clubs.solver import best_line, forced_tricks
from clubs_sim.inputs.errors import InputError

RANKS, SUITS = "AKQJT987", "CDHS"
SAME_COLOUR = {"C": "S", "S": "C", "D": "H", "H": "D"}


class BruteForce:
    """A position is (hands, seat to play, the trick so far as (seat, card) pairs)."""

    def __init__(self, hands, trump, leader, side):
        self.hands, self.trump, self.leader, self.side = hands, trump, leader, side
        self.bauers = ["J" + trump, "J" + SAME_COLOUR[trump]]
        self.staying = [seat for seat, hand in enumerate(hands, 1) if hand]
        self.start = hands, self.next_in(leader), ()
        self.tricks = cache(self._tricks)

    def arguments(self):
        side = sum(1 << seat for seat in self.side)
        return list(map(parse_cards, self.hands)), SUITS.index(self.trump), self.leader, side

    def next_in(self, seat):
        return next((each for each in self.staying if each >= seat), self.staying[0])

    def suit(self, card):
        return self.trump if card in self.bauers else card[1]

    def power(self, card, led):
        suit = self.suit(card)
        bauer = card == self.bauers[0], card == self.bauers[1]
        return bauer, suit == self.trump, suit == led, -RANKS.index(card[0])

    def legal(self, position):
        hands, seat, trick = position
        hand = hands[seat - 1]
        return [c for c in hand if trick and self.suit(c) == self.suit(trick[0][1])] or hand

    def play(self, position, card):
        """Whether the card ends a trick that the side takes, and the next position."""
        hands, seat, trick = position
        hands = (*hands[: seat - 1], hands[seat - 1] - {card}, *hands[seat:])
        trick = (*trick, (seat, card))
        if len(trick) < len(self.staying):
            return False, (hands, self.next_in(seat + 1), trick)
        led = self.suit(trick[0][1])
        winner, _ = max(trick, key=lambda play: self.power(play[1], led))
        return winner in self.side, (hands, winner, ())

    def _tricks(self, position):
        plays = (self.play(position, card) for card in self.legal(position))
        best = max if position[1] in self.side else min
        return best((won + self.tricks(after) for won, after in plays), default=0)


def random_problems(players, staying, cards, how_many):
    rng = random.Random(f"{players} {staying} {cards}")
    seats = range(1, players + 1)
    for _ in range(how_many):
        ranks = RANKS[: rng.choice([n for n in range(5, 9) if 4 * n >= staying * cards])]
        deck = [rank + suit for rank in ranks for suit in SUITS]
        rng.shuffle(deck)
        seats_in = rng.sample(seats, staying)
        hands = tuple(frozenset(deck.pop() for _ in range(cards * (s in seats_in))) for s in seats)
        side = rng.sample(seats, rng.randint(1, players - 1))
        yield BruteForce(hands, rng.choice(SUITS), rng.choice(seats), side)


def solve_together(problems):
    return forced_tricks(*map(np.array, zip(*problems, strict=True))).tolist()


@pytest.mark.parametrize(
    ("players", "staying", "cards", "how_many"),
    [
        (3, 3, 1, 50),
        (3, 3, 3, 200),
        (3, 3, 4, 40),
        (3, 3, 5, 5),
        (4, 1, 5, 10),
        (4, 2, 5, 40),
        (4, 4, 3, 100),
        (4, 4, 4, 4),
        (5, 3, 4, 40),
        (5, 5, 3, 12),
        (6, 4, 3, 50),
        (6, 6, 2, 100),
        (6, 6, 3, 3),
    ],
)
def test_tricks_and_best_line_match_brute_force(players, staying, cards, how_many):
    problems = list(random_problems(players, staying, cards, how_many))
    expected = [problem.tricks(problem.start) for problem in problems]
    assert solve_together(problem.arguments() for problem in problems) == expected
    for problem, forced in zip(problems, expected, strict=True):
        tricks, line = best_line(*problem.arguments())
        assert (tricks, len(line)) == (forced, staying * cards)
        position, taken = problem.start, 0
        for seat, card in line:
            assert seat == position[1]
            assert cards_text(card) in problem.legal(position)
            won, position = problem.play(position, cards_text(card))
            taken += won
            assert taken + problem.tricks(position) == forced
        assert taken == forced


@pytest.mark.parametrize("players", [4, 5, 6])
def test_the_two_sides_of_a_full_deal_share_five_tricks(players):
    problems = [problem.arguments() for problem in random_problems(players, players, 5, 200)]
    everyone = (2 << players) - 2
    opposed = [(*problem[:3], everyone ^ problem[3]) for problem in problems]
    assert set(np.add(solve_together(problems), solve_together(opposed))) == {5}


@pytest.mark.parametrize("leader", [1, 2, 3])
def test_the_five_top_trumps_take_five(leader):
    hands = [parse_cards(hand) for hand in ("JH JD AH KH QH", "TH 9H 8H 7H AS", "AC KC AD KD JS")]
    assert best_line(hands, SUITS.index("H"), leader, 1 << 1)[0] == 5


def test_an_empty_batch_has_an_empty_answer():
    nothing = np.empty(0, np.int64)
    assert forced_tricks(nothing.reshape(0, 4), nothing, nothing, nothing).shape == (0,)


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        (([1, 2], 0, 1, 2), "3 to 6 seats"),
        (([1, 2, 4.5], 0, 1, 2), "whole numbers"),
        (([1, 2, 1 << 32], 0, 1, 2), "seven to ace"),
        (([1, 2, 2], 0, 1, 2), "same card"),
        (([0, 0, 0], 0, 1, 2), "1 to 5 cards"),
        (([63, 63 << 6, 0], 0, 1, 2), "1 to 5 cards"),
        (([1, 2, 12], 0, 1, 2), "equally many"),
        (([1, 2, 4], 5, 1, 2), "trump"),
        (([1, 2, 4], 0, 0, 2), "leader"),
        (([1, 2, 4], 0, 1, 1), "side"),
    ],
)
def test_an_impossible_problem_is_refused(problem, message):
    with pytest.raises(InputError, match=message):
        best_line(*problem)
