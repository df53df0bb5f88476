"""What the moves so far say about hidden cards."""

import numpy as np
import pytest

import clubs_sim as cs
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.hidden_cards.likelihood import move_chances
from clubs_sim.hidden_cards.likely_deals import LikelyDeals
from clubs_sim.hidden_cards.sampler import Sampler
from clubs_sim.jobs.chunks import Workers
from clubs_sim.model.deal_text import parse_deal
from clubs_sim.simulation.start import Start

DIRTY, CLUBS = cs.DirtyClubs(), cs.Clubs()


def strong_table(rules):
    return Engine(game_of(rules), rules, [game_of(rules).players["strong"]] * rules.players)


def played(rules, index, moves):
    position = cs.deal(rules, seed=3, index=index)
    for _ in range(moves):
        if not position.over:
            position.apply(position.suggest())
    return position


@pytest.mark.parametrize(("rules", "moves"), [(DIRTY, 0), (DIRTY, 8), (CLUBS, 0), (CLUBS, 5)])
def test_the_chance_of_a_move_is_how_often_strong_makes_it(rules, moves):
    engine, hand = strong_table(rules), played(rules, 1, moves)._hand
    many, move_class = Batch.of(hand.game.layout, hand.state, 4000), hand.game.inference.move_class
    engine.ask(many, hand.phase)
    made = np.array([move_class(hand.phase.flag, move) for move in many["move"].tolist()])
    for move in set(many["move"][:20].tolist()):
        one = Batch.of(hand.game.layout, hand.state, 1)
        [chance], _ = move_chances(engine, one, hand.state.seat, hand.phase, np.array([move]))
        assert chance == pytest.approx(np.mean(made == move_class(hand.phase.flag, move)), abs=0.06)


@pytest.mark.parametrize(("rules", "moves"), [(DIRTY, 16), (CLUBS, 20)])
def test_the_play_makes_the_true_cards_likelier_than_the_bidding_alone(rules, moves):
    engine, gains = strong_table(rules), []
    for position in (played(rules, index, moves) for index in range(10)):
        if not position.over:
            known = Start.known_to_mover(position._hand).hand
            blind, phases = known.copy(), known.game.phase_by_flag
            blind.history = [made for made in known.history if not phases[made.phase].shows_cards]
            supplies = [LikelyDeals(engine, hand, 1, Workers.of()) for hand in (blind, known)]
            both = [deals.hands(*deals.take(200)) for deals in supplies]
            truth = np.array(position._hand.state.dealt[1:5]) & ~known.placed
            hits = [np.bitwise_count(guessed["dealt"] & truth).mean() for guessed in both]
            gains.append(hits[1] / hits[0])
    assert np.mean(gains) > 1.1


def test_a_rare_discard_tells_what_it_does_in_the_deals_where_strong_makes_it():
    def after(moves):
        return Start.of(
            parse_deal(game_of(DIRTY), DIRTY, None, "7C", "AH KS QS 9S 8S", 1), moves
        ).hand

    engine, clubs = strong_table(DIRTY), cs.cards.suit("C")
    deals = Sampler(engine, after("play AH").state, [], 1, 400_000).deal(0, 400_000)
    engine.ask(deals, after("play AH").phase)
    real = deals["dealt", 2][deals["move"] == cs.cards.parse("7D")]
    guessed, _ = LikelyDeals(engine, after("play AH, play 7D"), 1, Workers.of()).take(4000)
    shares = [
        np.bincount(cs.cards.count(c, clubs), minlength=5) / len(c) for c in (real, guessed[:, 1])
    ]
    assert shares[1] == pytest.approx(shares[0], abs=0.05)
    assert shares[1][0] > 0.15  # by the void in hearts alone, 9% would hold no trump


@pytest.mark.parametrize(
    ("rules", "moves"),
    [
        (DIRTY, "pass, pass, pass"),
        (DIRTY, "bid 3, bid 4, bid 5"),
        (CLUBS, "bid 2P1T1C, bid 1P1T1C, bid 2P0T1C"),
    ],
)
def test_a_human_auction_gives_no_warning_and_as_many_different_deals_as_asked(rules, moves):
    cards = cs.deal(rules, seed=1).hands[3]
    advice = cs.advise(rules, cards, 4, moves=moves, seed=1, samples=300)
    assert "seldom" not in str(advice)
    assert advice.tables["moves"]["samples"].max() == 300
    start = Start.of(parse_deal(game_of(rules), rules, hand=cards, seat=4), moves)
    deals, _ = LikelyDeals(strong_table(rules), start.hand, 1, Workers.of()).take(500)
    assert len(np.unique(deals, axis=0)) == 500
