"""A network weighs every legal move, and its forward pass in play agrees with that in training."""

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
from clubs_sim.learning.network import Inputs, Network, Objective, logits_of, passes
from clubs_sim.learning.rollouts import Describer
from clubs_sim.model.learning import LEVELS, MOST_MOVES
from clubs_sim.model.views import view_from
from clubs_sim.players.trained import NetworkPlayer
from clubs_sim.players.weights import OUTPUT_BITS, UNIT_BITS, Shape, Weights, shape_of


def read(hand):
    """The moves, the table's features and each move's, worked out in Python from the view alone."""
    learning, view = hand.game.learning, view_from(hand.game, hand.state)
    feature_set, moves = learning.feature_sets[hand.phase.flag], [0] * MOST_MOVES
    moves = [int(move) for move in moves[: feature_set.list_moves(view, moves)]]
    table = learning.rule_features(hand.rules) + feature_set.table_features(view)
    return (
        moves,
        table,
        [feature_set.move_features(feature_set.context(view), move) for move in moves],
    )


def inputs_of(table, features):
    """One decision."""
    moves = np.array(features, np.uint8)
    return Inputs.of(np.array([table], np.uint8), moves, np.array([len(moves)]))


def plain_logits(weights, table, features):
    return logits_of(weights, inputs_of(table, features)).astype(float)


def up_to_suits(move):
    return move & ~DECK, *((move & cards).bit_count() for cards in (NATURALS, TWOS, JOKERS))


@pytest.mark.parametrize("game", RULES)
def test_every_legal_move_is_listed_and_every_feature_has_its_row(game):
    @settings(max_examples=120)
    @given(testing.positions(game))
    def check(position):
        hand = position._hand
        (moves, table, features), legal = read(hand), hand.legal_moves()
        assert set(moves) <= set(legal)
        if hand.phase.decision == "meld":
            assert sorted(map(up_to_suits, moves)) == sorted(set(map(up_to_suits, legal)))
        elif len(legal) < 400:  # of the bids of Clubs, it has a short list
            assert sorted(moves) == sorted(legal)
        assert all(0 <= feature < LEVELS for each in (table, *features) for feature in each)

    check()


def choices(rules, count):
    """Hands at a real choice, part of the way through a game."""
    game, rng = game_of(rules), random.Random(1)
    for index in range(count):
        hand = cs.deal(rules, seed=1, index=index)._hand
        progress = [rng.randrange(game.scoring.goal(rules) // 2) for _ in range(rules.players)]
        hand.set_totals(game.totals_at(rules, np.array(progress)).tolist())
        while not hand.over and len(hand.moves) < 25:
            if len(legal := hand.legal_moves()) > 1:
                yield hand
            hand.make(rng.choice(legal))


@pytest.mark.parametrize("rules", [cs.DirtyClubs(no_trick_penalty=5), cs.Clubs(partners=True)])
def test_compiled_code_reads_and_weighs_as_plain_python_does(rules):
    game = game_of(rules)
    matrices = game.strong.weights_for(game.layout, rules).matrices
    player = NetworkPlayer("sure", game.learning, Weights(matrices, sharpness=16))
    engine, describe = Engine(game, rules, [player] * rules.players), Describer(game, rules)
    phases = set()
    for hand in choices(rules, 6):
        (moves, table, features), feature_set = (
            read(hand),
            game.learning.feature_sets[hand.phase.flag],
        )
        batch = Batch.of_each(game.layout, [hand.state])
        _, found, listed = describe(hand.phase.flag, batch, np.zeros(1, np.int64))
        assert (listed.tolist(), found.table.tolist()) == (moves, [list(table)])
        assert found.move_features.tolist() == [list(each) for each in features]

        shape = shape_of(feature_set, game.layout, game.learning.rule_features(rules), 32)
        expected = plain_logits(shape.unrounded(matrices[feature_set.name]), table, features)
        network = Network(shape, np.random.default_rng(1), matrices[feature_set.name])
        assert network.logits(found.for_policy()) == pytest.approx(expected, abs=1e-3)
        in_play = player.logits(game.layout, rules, hand.state)
        assert list(in_play) == moves
        quick = np.array(list(in_play.values())) / 2 ** (UNIT_BITS + OUTPUT_BITS)
        assert len(moves) == 1 or quick == pytest.approx(expected, abs=0.1)
        # The noise spans 8, which at this sharpness is half a logit.
        assert expected[moves.index(engine.usual_move(hand.state))] > expected.max() - 0.6
        ranked = player.ranked_moves(game.layout, rules, hand.state)
        assert np.diff(expected[[moves.index(move) for move in ranked]]).max(initial=0) < 0.1
        phases.add(hand.phase.flag)
    assert phases == set(game.learning.feature_sets)


def test_moves_are_sampled_by_their_logits():
    rules = cs.DirtyClubs()
    game, hand = game_of(rules), next(h for h in choices(rules, 9) if h.phase.decision == "bid")
    matrices = game.strong.weights_for(game.layout, rules).matrices
    shape = shape_of(
        game.learning.feature_sets[2], game.layout, game.learning.rule_features(rules), 32
    )
    mild = matrices["bid"].copy()
    mild[-1] //= 6
    player = NetworkPlayer("unsure", game.learning, Weights({**matrices, "bid": mild}))
    batch = Batch.of(game.layout, hand.state, 4000)
    engine = Engine(game, rules, [player] * 4)
    engine.refresh(batch)
    engine.ask(batch, hand.phase)
    (moves, table, features), made = read(hand), Counter(batch["move"].tolist())
    chances = softmax(plain_logits(shape.unrounded(mild), table, features))
    assert 0.005 < chances.min() < chances.max() / 3
    assert chisquare([made[move] for move in moves], 4000 * chances).pvalue > 0.001


@pytest.mark.parametrize(("is_critic", "moves"), [(True, 1), (False, 4)])
def test_the_gradient_is_that_of_the_objective(is_critic, moves):
    rng, shape = np.random.default_rng(1), Shape(3, 2, 32)
    weights = rng.normal(0, 0.3, (shape.rows, 32)).astype(np.float32)
    table, features = rng.integers(LEVELS, size=3), rng.integers(LEVELS, size=(moves, 2))
    targets, gradient = rng.normal(size=moves).astype(np.float32), np.zeros_like(weights)
    inputs, only = inputs_of(table, features), np.zeros(1, np.int64)
    passes(32).add_gradient(weights, inputs, Objective(targets, 0.5, is_critic), only, gradient)

    def objective(weights):
        logits = plain_logits(weights, table, features)
        if is_critic:
            return -((logits[0] - targets[0]) ** 2) / 2
        p = softmax(logits)
        return p @ targets + 0.5 * (-p @ np.log(p) + 0.3 * np.log(p).mean())

    for _ in range(5):
        # Large enough for float32, and small enough to switch no unit on or off.
        step = 3e-4 * rng.normal(size=weights.shape).astype(np.float32)
        change = (objective(weights + step) - objective(weights - step)) / 2
        assert (gradient * step).sum() == pytest.approx(change, rel=1e-3, abs=3e-7)


def test_a_widened_network_begins_by_playing_as_before():
    rng, narrow = np.random.default_rng(1), Shape(3, 2, 32)
    start = Network(narrow, rng, None).rounded()
    wide = narrow._replace(width=128)
    widened = wide.unrounded(Network(wide, rng, start).rounded())
    before = plain_logits(narrow.unrounded(start), [1, 5, 9], [[0, 1], [7, 2]])
    assert plain_logits(widened, [1, 5, 9], [[0, 1], [7, 2]]) == pytest.approx(before, abs=1e-5)
    assert before[0] != before[1]
    assert widened.size >= 4 * start.size
