"""The rules, in plain Python and compiled, agree with the twin under every option."""

import json
from contextlib import suppress
from dataclasses import asdict
from random import Random

import numpy as np
import pytest
import twin
from hypothesis import given, settings
from hypothesis import strategies as st
from twin.clubs import rank_of_new_meld

import clubs_sim as cs
from clubs_sim import testing
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.model.state import FOUL

GAMES = ["dirty-clubs", "clubs", "buck-euchre"]
SEEDS = st.integers(0, 2**64 - 1)


def twin_of(record):
    hand = twin.start(record["game"], record["rules"], record["deal"], record.get("upcard"))
    for seat, move in record["moves"]:
        assert hand.seat == seat
        hand.apply(move)
    return hand


def cards_in(piles):
    return sorted(card for pile in piles for card in pile)


def assert_invariants(record, plain):
    if record["game"] == "clubs":
        melds = [(rank, meld) for owned in plain.melds for rank, meld in owned.items()]
        assert all(rank_of_new_meld(meld) == rank for rank, meld in melds)
        assert cards_in(plain.hands + [meld for _, meld in melds]) == cards_in(record["deal"])
    else:
        assert sum(record["tricks"]) == (0 if plain.void else 5)


@pytest.mark.parametrize(
    ("game", "examples"), [("dirty-clubs", 300), ("clubs", 40), ("buck-euchre", 300)]
)
def test_position_agrees_at_every_step(game, examples):
    @settings(max_examples=examples)
    @given(testing.deals(game), SEEDS.map(Random))
    def play(position, rng):
        plain = twin_of(position.record())
        while not plain.over:
            moves = position.legal_moves()
            assert (position.seat, position.score) == (plain.seat, None)
            assert sorted(map(twin.normal, moves)) == sorted(plain.legal_moves())
            move = rng.choice(moves)
            position.apply(move)
            plain.apply(move)
            assert position.tricks == plain.tricks
            assert list(map(sorted, position.hands)) == list(map(sorted, plain.hands))
        assert (position.score, position.legal_moves()) == (plain.score, [])
        assert_invariants(position.record(), plain)

    play()


@pytest.mark.parametrize("strategy", ["random", "basic", "strong"])
@pytest.mark.parametrize(
    ("game", "hands"), [("dirty-clubs", 60), ("clubs", 6), ("buck-euchre", 60)]
)
def test_compiled_hands_replay_in_the_twin(game, hands, strategy, tmp_path):
    path = tmp_path / "hands.jsonl"

    @settings(max_examples=20)
    @given(testing.rules(game), SEEDS)
    def play(rules, seed):
        cs.simulate(rules, hands, seed=seed, strategies=strategy, records=path, overwrite=True)
        records = [json.loads(line) for line in path.read_text().splitlines()]
        assert len(records) == hands
        for record in records:
            plain = twin_of(record | {"rules": asdict(rules)})
            assert (record["tricks"], record["score"]) == (plain.tricks, plain.score)
            assert_invariants(record, plain)

    play()


def moves_to_try(hand):
    """Legal and illegal moves alike, as numbers."""
    moves = list(hand.phase.candidates(hand.state))
    if hand.phase.decision in ("play", "discard"):
        return moves + [1 << bit for bit in range(min(hand.game.deck.size(hand.rules), 52))]
    if hand.phase.decision == "meld":
        return moves
    return list(range(4096 if hand.rules.game == "clubs" else 8))


@pytest.mark.parametrize("game", GAMES)
def test_the_compiled_check_refuses_just_the_illegal_moves(game):
    @settings(max_examples=50)
    @given(testing.positions(game))
    def check(position):
        hand, moves = position._hand, moves_to_try(position._hand)
        engine = Engine(hand.game, hand.rules, [hand.game.players["random"]] * hand.rules.players)
        batch = Batch.of_each(hand.game.layout, [hand.state] * len(moves))
        batch["move"] = np.array(moves)
        with suppress(cs.StrategyError):
            engine.step(batch, hand.phase)
        accepted = np.array(moves)[batch["phase"] & FOUL == 0].tolist()
        texts = {twin.normal(hand.phase.text(move)) for move in accepted}
        assert texts == set(twin_of(position.record()).legal_moves())

    check()


def reshuffled(position, rng):
    """The same moves, with the cards that the seat to move has not seen dealt again."""
    record = position.record()
    held = [list(cards) for cards in record["deal"]]
    taken = [[] for _ in held]  # cards from tricks, which everybody has seen
    plain = twin_of(record | {"moves": []})
    for seat, move in record["moves"]:
        for card in (word for word in move.split()[1:] if len(word) == 2):
            (taken if card in taken[seat - 1] else held)[seat - 1].remove(card)
        trick, before = [card for _, card in plain.trick], plain.tricks.copy()
        plain.apply(move)
        if record["game"] == "clubs" and plain.tricks != before:
            taken[plain.leader - 1] += [*trick, move.split()[1]]
    held[position.seat - 1] = []
    hidden = cards_in(held)
    rng.shuffle(hidden)
    for cards, unseen in zip(record["deal"], held, strict=True):
        for card in unseen:
            cards.remove(card)
        cards += [hidden.pop() for _ in unseen]
    return record


def fields_seen(record):
    return vars(cs.Position.from_record(record).view())


@pytest.mark.parametrize("game", GAMES[:2])  # the third has a test of its own, for the discard
def test_a_view_is_unchanged_when_hidden_cards_are_reshuffled(game):
    compared = 0
    for index in range(150):
        rng = Random(index)
        position = cs.deal(cs.load_rules(game, players=3 + index % 3), 1, index)
        for _ in range(index % 25):
            if not position.over:
                position.apply(rng.choice(position.legal_moves()))
        if not position.over:
            record, other = position.record(), reshuffled(position, rng)
            with suppress(cs.IllegalMoveError):  # a seat was given a suit that it had not followed
                assert fields_seen(other) == fields_seen(record)
                compared += cards_in(other["deal"][:1]) != cards_in(record["deal"][:1])
    assert compared > 30


def test_a_view_does_not_tell_where_the_other_joker_is():
    rest = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]
    mine, short, long = ["JO", *rest[:17]], ["JO", *rest[17:34]], rest[34:]
    views = [
        vars(cs.Position(cs.Clubs(players=3), deal, moves=["bid 0P0T1C"]).view())
        for deal in ([short, mine, long], [long, mine, short])
    ]
    assert views[0] == views[1]
