"""A network weighs every move worth weighing, and plays as it was trained to."""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.special import softmax
from scipy.stats import chisquare

import clubs_sim as cs
from clubs_sim import testing
from clubs_sim.clubs.play.melds import kind_of_move, rank_of_move
from clubs_sim.clubs.play.state import DECK, WILDS
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.games import RULES, game_of
from clubs_sim.learning.experience import CHOICES, MADE, Experience, Recorded
from clubs_sim.learning.network import (
    ADVANTAGE,
    RETURN,
    SAMPLED,
    Inputs,
    Network,
    Objective,
    passes,
)
from clubs_sim.model.learning import LEVELS, WORD_BITS
from clubs_sim.model.views import view_from
from clubs_sim.players.trained import NetworkPlayer
from clubs_sim.players.weights import OUTPUT_BITS, UNIT_BITS, Shape, Weights, shape_of
from clubs_sim.strategies.lookup import player_for

ONLY = np.zeros(1, np.int64)


def read(hand, feature_set, proves=True):
    """The moves, the table's features and each move's, worked out in Python from the view alone."""
    view = view_from(hand.game, hand.state)
    words = feature_set.candidates(view)
    if proves and feature_set.is_provable(view):
        words = feature_set.best_of(view, words)
    bits = sum(word << WORD_BITS * place for place, word in enumerate(words))
    indexes = [index for index in range(bits.bit_length()) if bits >> index & 1]
    table = hand.game.learning.rule_features(hand.rules) + feature_set.table_features(view)
    return (
        [feature_set.move_at(view, index) for index in indexes],
        table,
        [feature_set.move_features(feature_set.context(view), index) for index in indexes],
    )


def inputs_of(table, features):
    """One decision."""
    moves = np.array(features, np.uint8)
    return Inputs(np.array([table], np.uint8), moves, ONLY, np.array([len(moves)]))


def plain_logits(weights, table, features):
    """In numpy, by the description in `players.weights`."""
    rows, width = LEVELS * np.arange(len(table) + len(features[0])), weights.shape[1]
    first = np.maximum(weights[rows[: len(table)] + table].sum(axis=0, dtype=float), 0)
    second = first @ weights[-1 - width : -1] + weights[rows[len(table) :] + features].sum(axis=1)
    return np.maximum(second, 0) @ weights[-1]


def outcome(move):
    return kind_of_move(move), rank_of_move(move), (move & DECK).bit_count()


@pytest.mark.parametrize("game", RULES)
def test_the_candidates_are_legal_and_every_feature_has_its_row(game):
    @settings(max_examples=120)
    @given(testing.positions(game))
    def check(position):
        hand = position._hand
        legal = hand.legal_moves()
        for edition in hand.game.learning.editions.values():
            moves, table, features = read(hand, edition[hand.phase.flag], proves=False)
            assert moves and set(moves) <= set(legal) and len(set(moves)) == len(moves)
            if hand.phase.decision == "meld":
                assert set(map(outcome, moves)) == set(map(outcome, legal))
                natural = [{outcome(m) for m in each if not m & WILDS} for each in (moves, legal)]
                assert natural[0] == natural[1]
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


@pytest.mark.parametrize(
    ("rules", "name"),
    [
        (cs.DirtyClubs(no_trick_penalty=5), "strong"),
        (cs.BuckEuchre(), "strong"),
        (cs.Clubs(partners=True), "strong"),
        (cs.Clubs(), Path(__file__).parents[1] / "saved/extended/trained-clubs.npz"),
    ],
)
def test_compiled_code_reads_and_weighs_as_plain_python_does(rules, name):
    game = game_of(rules)
    usual = player_for(game, rules, name).weights_for(game.layout, rules)
    player = NetworkPlayer("sure", game.learning, Weights(usual.matrices, usual.edition, 16))
    engine, sets = (
        Engine(game, rules, [player] * rules.players),
        game.learning.editions[usual.edition],
    )
    phases = set()
    for hand in choices(rules, 6):
        feature_set = sets[hand.phase.flag]
        moves, table, features = read(hand, feature_set)
        shape = shape_of(feature_set, game.layout, game.learning.rule_features(rules), usual.width)
        expected = plain_logits(shape.unrounded(usual.matrices[feature_set.name]), table, features)
        in_play = player.logits(game.layout, rules, hand.state)
        assert list(in_play) == moves
        quick = np.array(list(in_play.values())) / 2 ** (UNIT_BITS + OUTPUT_BITS)
        assert quick == pytest.approx(expected, abs=0.1)
        # The noise spans 8, which at this sharpness is half a logit.
        assert expected[moves.index(engine.usual_move(hand.state))] > expected.max() - 0.6
        ranked = player.ranked_moves(game.layout, rules, hand.state)
        assert np.diff(expected[[moves.index(move) for move in ranked]]).max(initial=0) < 0.1
        phases.add(hand.phase.flag)
    assert phases == set(sets)


@pytest.mark.parametrize("rules", [cs.DirtyClubs(), cs.Clubs(), cs.BuckEuchre()])
def test_training_learns_from_what_the_player_read(rules):
    game, heard = game_of(rules), 0
    weights = game.strong.weights_for(game.layout, rules)
    learner, experience = (
        NetworkPlayer("learner", game.learning, weights),
        Experience(game, rules, 1),
    )
    engine = Engine(game, rules, [Recorded("learner", learner, game, experience)] * rules.players)
    for hand in choices(rules, 3):
        feature_set = game.learning.editions[weights.edition][hand.phase.flag]
        moves, table, features = read(hand, feature_set)
        experience.clear(Batch.of(game.layout, hand.state, 1))
        move = engine.usual_move(hand.state)
        assert experience[CHOICES].tolist() == ([len(moves)] if len(moves) > 1 else [])
        if len(moves) > 1:
            assert (experience.moves.tolist(), moves[experience[MADE][0]]) == (moves, move)
            shape = shape_of(
                feature_set, game.layout, game.learning.rule_features(rules), weights.width
            )
            matrix, logits = weights.matrices[feature_set.name], np.empty(len(moves), np.float32)
            network = Network(shape, np.random.default_rng(1), matrix)
            network.write_logits(experience.for_policy(), ONLY, logits)
            expected = plain_logits(shape.unrounded(matrix), table, features)
            assert logits == pytest.approx(expected, abs=1e-3)
            heard += 1
    assert heard > 10


def test_moves_are_sampled_by_their_logits():
    rules = cs.DirtyClubs()
    game, hand = game_of(rules), next(h for h in choices(rules, 9) if h.phase.decision == "bid")
    usual = game.strong.weights_for(game.layout, rules)
    feature_set = game.learning.editions[usual.edition][hand.phase.flag]
    shape = shape_of(feature_set, game.layout, game.learning.rule_features(rules), usual.width)
    mild = usual.matrices["bid"].copy()
    mild[-1] //= 6
    weights = Weights({**usual.matrices, "bid": mild}, usual.edition)
    batch = Batch.of(game.layout, hand.state, 20_000)
    engine = Engine(game, rules, [NetworkPlayer("unsure", game.learning, weights)] * 4)
    engine.refresh(batch)
    engine.ask(batch, hand.phase)
    (moves, table, features), made = read(hand, feature_set), Counter(batch["move"].tolist())
    chances = softmax(plain_logits(shape.unrounded(mild), table, features))
    assert 0.005 < chances.min() < chances.max() / 3
    assert chisquare([made[move] for move in moves], 20_000 * chances).pvalue > 0.001


@pytest.mark.parametrize(("kind", "moves"), [(RETURN, 1), (ADVANTAGE, 4), (SAMPLED, 4)])
def test_the_gradient_is_that_of_the_objective(kind, moves):
    rng, shape = np.random.default_rng(1), Shape(3, 2, 16)
    weights = rng.normal(0, 0.3, (shape.rows, 16)).astype(np.float32)
    table, features = rng.integers(LEVELS, size=3), rng.integers(LEVELS, size=(moves, 2))
    targets, gradient = rng.normal(size=moves).astype(np.float32), np.zeros_like(weights)
    inputs = inputs_of(table, features)
    passes(16).add_gradient(weights, shape, inputs, Objective(kind, targets, 0.5), ONLY, gradient)

    def objective(weights):
        logits = plain_logits(weights, table, features)
        if kind == RETURN:
            return -((logits[0] - targets[0]) ** 2) / 2
        p = softmax(logits)
        gain = (np.log(p) if kind == SAMPLED else p) @ targets
        return gain + 0.5 * (-p @ np.log(p) + 0.3 * np.log(p).mean())

    for _ in range(5):
        # Large enough for float32, and small enough to switch no unit on or off.
        step = 3e-4 * rng.normal(size=weights.shape).astype(np.float32)
        change = (objective(weights + step) - objective(weights - step)) / 2
        assert (gradient * step).sum() == pytest.approx(change, rel=1e-3, abs=3e-7)


def two_moves_each(count, level):
    """Alike decisions whose logits are both about `level`, and that level's gradient."""
    shape = Shape(1, 1, 16)
    weights = np.zeros((shape.rows, 16), np.float32)
    weights[shape.first_move_row : shape.first_mix_row], weights[-1] = (
        abs(level),
        np.sign(level) / 16,
    )
    moves, starts = np.tile([[0], [1]], (count, 1)).astype(np.uint8), 2 * np.arange(count)
    inputs = Inputs(np.zeros((count, 1), np.uint8), moves, starts, np.full(count, 2))
    slight, gradient = np.tile([1e-3, 0], count).astype(np.float32), np.zeros_like(weights)
    objective = Objective(ADVANTAGE, slight)
    passes(16).add_gradient(weights, shape, inputs, objective, np.arange(count), gradient)
    return np.sign(level) * gradient[shape.first_move_row :][:2, 0] * 16


def test_training_does_not_let_all_logits_drift_until_they_overflow():
    assert two_moves_each(64, 1) == pytest.approx([0.016, -0.016], rel=1e-3)
    assert two_moves_each(64, 100).sum() < -1 < 1 < two_moves_each(64, -100).sum()


def test_a_widened_network_begins_by_playing_as_before():
    rng, narrow = np.random.default_rng(1), Shape(3, 2, 16)
    start = Network(narrow, rng, None).rounded()
    wide = narrow._replace(width=128)
    widened = wide.unrounded(Network(wide, rng, start).rounded())
    before = plain_logits(narrow.unrounded(start), [1, 5, 9], np.array([[0, 1], [7, 2]]))
    assert plain_logits(widened, [1, 5, 9], np.array([[0, 1], [7, 2]])) == pytest.approx(
        before, abs=1e-5
    )
    assert before[0] != before[1]
    assert widened.size >= 4 * start.size
