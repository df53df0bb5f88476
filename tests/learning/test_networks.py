"""A network rates every legal move, and its three forms agree: plain, in training and in play."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.special import softmax
from scipy.stats import chisquare

import clubs_sim as cs
from clubs_sim import testing
from clubs_sim.cards.sets import JOKERS, TWOS
from clubs_sim.clubs.play.state import DECK, NATURALS
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.games import RULES, game_of
from clubs_sim.learning.gradients import FIT, IMPROVE, network_pass
from clubs_sim.learning.lessons import Decisions, Describer
from clubs_sim.learning.network import Network
from clubs_sim.model.learning import LEVELS, MOST_MOVES
from clubs_sim.model.views import view_from
from clubs_sim.players.trained import NetworkPlayer
from clubs_sim.players.weights import Shape, Weights, shape_of


def read(hand):
    """The moves, the table's facts and each move's, worked out in Python from the view alone."""
    learning, view = hand.game.learning, view_from(hand.game, hand.state)
    senses, moves = learning.senses[hand.phase.flag], [0] * MOST_MOVES
    moves = [int(move) for move in moves[: senses.list_moves(view, moves)]]
    table = learning.rule_facts(hand.rules) + senses.table_facts(view)
    return moves, table, [senses.move_facts(senses.notes(view), move) for move in moves]


def plain_ratings(weights, table, facts):
    def summed(first, facts):
        return weights[first + LEVELS * np.arange(len(facts)) + np.array(facts, int)].sum(axis=0)

    mixed = np.maximum(summed(0, table), 0) @ weights[-1 - weights.shape[1] : -1]
    units = [np.maximum(mixed + summed(LEVELS * len(table), each), 0) for each in facts]
    return np.array(units) @ weights[-1]


def up_to_suits(move):
    return move & ~DECK, *((move & cards).bit_count() for cards in (NATURALS, TWOS, JOKERS))


@pytest.mark.parametrize("game", RULES)
def test_every_legal_move_is_rated_and_every_fact_has_its_row(game):
    @settings(max_examples=120)
    @given(testing.positions(game))
    def check(position):
        hand = position._hand
        (moves, table, facts), legal = read(hand), hand.legal_moves()
        assert set(moves) <= set(legal)
        if hand.phase.decision == "meld":
            assert sorted(map(up_to_suits, moves)) == sorted(set(map(up_to_suits, legal)))
        elif len(legal) < 400:  # of the bids of Clubs, it rates a list
            assert sorted(moves) == sorted(legal)
        assert all(0 <= fact < LEVELS for each in (table, *facts) for fact in each)

    check()


def choices(rules, count):
    """Hands at a real choice, part of the way through a game."""
    game, chance = game_of(rules), random.Random(1)
    for index in range(count):
        hand = cs.deal(rules, seed=1, index=index)._hand
        progress = [chance.randrange(game.scoring.goal(rules) // 2) for _ in range(rules.players)]
        hand.set_totals(game.totals_at(rules, np.array(progress)).tolist())
        while not hand.over and len(hand.moves) < 25:
            if len(legal := hand.legal_moves()) > 1:
                yield hand
            hand.make(chance.choice(legal))


@pytest.mark.parametrize("rules", [cs.DirtyClubs(no_trick_penalty=5), cs.Clubs(partners=True)])
def test_compiled_code_reads_and_rates_as_plain_python_does(rules):
    game = game_of(rules)
    matrices = game.strong.weights_for(game.layout, rules).matrices
    player = NetworkPlayer("sure", game.learning, Weights(matrices, sharpness=16))
    engine, describe = Engine(game, rules, [player] * rules.players), Describer(game, rules)
    phases = set()
    for hand in choices(rules, 6):
        (moves, table, facts), senses = read(hand), game.learning.senses[hand.phase.flag]
        batch = Batch.of_each(game.layout, [hand.state])
        _, found, listed = describe(hand.phase.flag, batch, np.zeros(1, np.int64))
        assert (listed.tolist(), found.table.tolist()) == (moves, [list(table)])
        assert found.move_facts.tolist() == [list(each) for each in facts]

        shape = shape_of(senses, game.layout, game.learning.rule_facts(rules), 32)
        expected = plain_ratings(shape.unrounded(matrices[senses.name]), table, facts)
        network = Network(shape, np.random.default_rng(1), matrices[senses.name])
        assert network.ratings(Decisions.joined([found])) == pytest.approx(expected, abs=1e-3)
        # The noise spans 8, which at this sharpness is half a point of rating.
        assert expected[moves.index(engine.usual_move(hand.state))] > expected.max() - 0.6
        ranked = player.ranked_moves(game.layout, rules, hand.state)
        assert np.diff(expected[[moves.index(move) for move in ranked]]).max(initial=0) < 0.1
        phases.add(hand.phase.flag)
    assert phases == set(game.learning.senses)


def test_moves_are_drawn_by_their_ratings():
    rules = cs.DirtyClubs()
    game, hand = game_of(rules), next(h for h in choices(rules, 9) if h.phase.decision == "bid")
    matrices = game.strong.weights_for(game.layout, rules).matrices
    shape = shape_of(game.learning.senses[2], game.layout, game.learning.rule_facts(rules), 32)
    mild = matrices["bid"].copy()
    mild[-1] //= 6
    player = NetworkPlayer("unsure", game.learning, Weights({**matrices, "bid": mild}))
    batch = Batch.of(game.layout, hand.state, 4000)
    engine = Engine(game, rules, [player] * 4)
    engine.refresh(batch)
    engine.ask(batch, hand.phase)
    (moves, table, facts), made = read(hand), Counter(batch["move"].tolist())
    chances = softmax(plain_ratings(shape.unrounded(mild).astype(float), table, facts))
    assert 0.005 < chances.min() < chances.max() / 3
    assert chisquare([made[move] for move in moves], 4000 * chances).pvalue > 0.001


@pytest.mark.parametrize(("job", "moves"), [(FIT, 1), (IMPROVE, 4)])
def test_the_slopes_are_those_of_the_aim(job, moves):
    chance, shape = np.random.default_rng(1), Shape(3, 2, 32)
    weights = chance.normal(0, 0.3, (shape.rows, 32)).astype(np.float32)
    table, facts = (chance.integers(LEVELS, size=n).astype(np.uint8) for n in [(1, 3), (moves, 2)])
    values, slopes = chance.normal(size=moves).astype(np.float32), np.zeros_like(weights)
    turned, first = np.ascontiguousarray(weights[-33:-1].T), np.zeros(1, np.int64)
    network_pass(32)(
        job, weights, turned, slopes, table, first, first + moves, facts, values, first, 0.5
    )

    def aim(weights):
        ratings = plain_ratings(weights, table[0], facts)
        if job == FIT:
            return -((ratings[0] - values[0]) ** 2) / 2
        p = softmax(ratings)
        return p @ values + 0.5 * (-p @ np.log(p) + 0.3 * np.log(p).mean())

    for _ in range(5):
        step = 1e-6 * chance.normal(size=weights.shape)
        change = (aim(weights + step) - aim(weights - step)) / 2
        assert (slopes * step).sum() == pytest.approx(change, rel=1e-3)


def test_a_widened_network_begins_by_playing_as_before():
    chance, narrow = np.random.default_rng(1), Shape(3, 2, 32)
    start = Network(narrow, chance, None).rounded()
    wide = narrow._replace(width=128)
    widened = wide.unrounded(Network(wide, chance, start).rounded())
    before = plain_ratings(narrow.unrounded(start), [1, 5, 9], [[0, 1], [7, 2]])
    assert plain_ratings(widened, [1, 5, 9], [[0, 1], [7, 2]]) == pytest.approx(before, abs=1e-5)
    assert before[0] != before[1]
    assert widened.size >= 4 * start.size
