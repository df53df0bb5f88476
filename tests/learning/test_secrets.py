"""A step is the same whatever the hidden cards are."""

import numpy as np
import pytest
from models import any_legal, first_legal

import clubs_sim as cs
from clubs_sim.cards.notation import each_card
from clubs_sim.cards.sets import JOKERS
from clubs_sim.engine.batch import Batch
from clubs_sim.games import game_of

each_game = pytest.mark.parametrize(
    "rules", [cs.DirtyClubs(), cs.Clubs(max_tricks=15), cs.BuckEuchre()]
)


def contents(step):
    """All that can be reached from a step, even through its private parts."""
    arrays = [value for value in vars(step).values() if isinstance(value, np.ndarray)]
    return [array.tobytes() for array in (*arrays, step.view._shown.words)]


def reshuffled(rules, state, rng):
    """The same hand to its mover, with the cards that it has not seen dealt anew."""
    twin = type(state)().copied_from(state)
    known = state.seen | state.hand | getattr(state, "upcard", 0) | state.discard
    cards = list(each_card((1 << game_of(rules).deck.size(rules)) - 1 & ~known))
    rng.shuffle(cards)
    for seat, held in enumerate(state.dealt):
        twin.dealt[seat] = held & known | sum(cards.pop() for _ in each_card(held & ~known))
    if state.laid_away and not state.discard:
        twin.laid_away = rng.choice(
            list(each_card((twin.dealt[state.players] | state.upcard) & ~state.seen))
        )
    return twin


def with_jokers_swapped(state):
    def swapped(cards):
        return cards ^ JOKERS if (cards & JOKERS).bit_count() == 1 else cards

    for name in {"hand", "legal", "seen", "trick", "melded", "known", "dealt"} & vars(state).keys():
        value = getattr(state, name)
        setattr(state, name, [*map(swapped, value)] if isinstance(value, list) else swapped(value))
    return state


def midway(rules):
    env = cs.Env(rules, 300, seed=0x1234567_89ABCDEF, opponents="random")
    step = env.reset()
    for _ in range(17):
        step = env.step(any_legal(step))
    return env, [env._standing.hands.state(row) for row in range(env.size)]


@each_game
def test_a_step_holds_no_hidden_card_nor_which_joker_is_which(rules):
    (env, states), rng = midway(rules), np.random.default_rng(1)
    twins = [with_jokers_swapped(reshuffled(rules, state, rng)) for state in states]
    assert sum(a.dealt != b.dealt for a, b in zip(states, twins, strict=True)) > 250
    ours, theirs = (
        env._encoder.step(Batch.of_each(game_of(rules).layout, each)) for each in (states, twins)
    )
    assert contents(ours) == contents(theirs)


@each_game
def test_a_player_who_is_not_to_move_sees_no_hidden_card(rules):
    (env, states), rng, game = midway(rules), np.random.default_rng(1), game_of(rules)
    twins, players = [], []
    for state in states:
        own = type(state)().copied_from(state)
        own.seat = state.seat % rules.players + 1
        game.begin_turn(own)
        twin = reshuffled(rules, own, rng)
        twin.seat = state.seat
        game.begin_turn(twin)
        twins.append(with_jokers_swapped(twin))
        players.append(state.player_at[own.seat])
    assert sum(a.hand != b.hand for a, b in zip(states, twins, strict=True)) > 250
    ours, theirs = (
        env._encoder.seen_by(Batch.of_each(game.layout, each), np.array(players))
        for each in (states, twins)
    )
    assert (ours == theirs).all()


@each_game
def test_a_step_does_not_hold_the_seed(rules):
    env, _ = midway(rules)
    words, halves = env.reset().view._shown.words, [0x1234567, 0x89ABCDEF]
    assert np.isin(halves, env._standing.hands.words[0, 0]).all()
    assert not np.isin(halves, words).any()


@each_game
def test_a_policy_is_shown_the_same_whatever_the_others_hold(rules):
    shown = []
    spy = cs.Strategy("spy", policy=lambda step: shown.append(contents(step)) or first_legal(step))
    position = cs.deal(rules, seed=1)
    for _ in range(2):
        position.apply(position.suggest("basic"))
    twin = position.copy()
    twin._hand.state = reshuffled(rules, twin._hand.state, np.random.default_rng(1))
    assert twin.hands != position.hands
    assert position.suggest(spy) == twin.suggest(spy)
    assert shown[0] == shown[1]
