"""The dealer's discard is told to no other seat, and is guessed as often as it is made."""

import io
import json
import re
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest
from command_line import printed
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

import clubs_sim as cs
from clubs_sim.advice.situation import facts_of
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.hidden_cards.sampler import Sampler
from clubs_sim.model.deal_text import parse_deal
from clubs_sim.players.encoder import encoder_of
from clubs_sim.simulation.start import Start

RULES = cs.BuckEuchre()
GAME = game_of(RULES)


def shown_to_mover(position):
    hand, seat = position._hand, position.seat
    step = encoder_of(GAME, 4).step(Batch.of_each(GAME.layout, [hand.state]))
    told = cs.review(position, seat=seat, seed=1, opponents="basic", threads=1)
    return (
        vars(position.view()),
        step.observation.tobytes(),
        step.view._shown.words.tobytes(),
        facts_of(hand),
        position.suggest("search"),
        cs.advise(position, seed=1, samples=20, strategies="casual", threads=1).to_dict(),
        told._words.stories,
        told.tables["decisions"].to_csv(),
    )


@settings(max_examples=12)
@given(st.integers(0, 999), st.integers(0, 18), st.randoms())
def test_another_discard_changes_nothing_for_another_seat(index, length, rng):
    position = cs.deal(RULES, seed=1, index=index)
    assume("order" in position.legal_moves())
    position.apply("order")
    both = [position.copy(), position.copy()]
    for each, discard in zip(both, rng.sample(position.legal_moves(), 2), strict=True):
        each.apply(discard)
    while len(both[0].record()["moves"]) < 2 + length or both[0].seat == 4:
        moves = sorted(set(both[0].legal_moves()) & set(both[1].legal_moves()) - {"drop"})
        assume(moves)
        move = rng.choice(moves)
        for each in both:
            each.apply(move)
    assert shown_to_mover(both[0]) == shown_to_mover(both[1])


@pytest.mark.usefixtures("in_empty_folder")
def test_the_screen_shows_only_ones_own(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("order\n1\n" * 60))
    options = "--opponents basic --no-tutor --seed 2 --records game.jsonl --out game.txt"
    text = re.sub("as in .*", "", printed(f"play --game buck-euchre {options}")).split("\nHand ")
    told, whose = Path("game.txt").read_text().split("\nHand ")[1:], Counter()
    for number, line in enumerate(Path("game.jsonl").read_text().splitlines(), 1):
        record = json.loads(line)
        screen = next(part for part in text if part.startswith(f"{number}. "))
        story = next(part for part in told if part.startswith(f"{number}\n"))
        for card in [move[-2:] for _, move in record["moves"] if move.startswith("discard")]:
            whose[is_own := record["strategies"][-1] == "person"] += 1
            assert (card in screen) == (card in story) == (is_own or card == record["upcard"])
            assert is_own or "laid a card away" in screen
    assert whose[True] and whose[False]


def guesses(moves, hands=6000):
    """With the moves imposed on the guesses, so that only the rules weigh them."""
    deal = "AS KS QS TS 9S / AC KC QC TC 9C / AD KD QD TD 9D / ?"
    hand = Start.of(parse_deal(GAME, RULES, deal, "9H"), moves).hand
    batch = Sampler(Engine(GAME, RULES, []), hand.state, [], 1, hands).deal(0, hands)
    cards = (cs.cards.text(batch[key]) for key in [("dealt", 4), "laid_away"])
    return Counter((frozenset(dealt.split()), card) for dealt, card in zip(*cards, strict=True))


@pytest.mark.parametrize(
    "tricks", ["", "AS 9C 9D JC", "AS 9C 9D 9H", "AS 9C 9D JS KS TC TD KH JC", "AS 9C 9D JH JC"]
)
def test_each_deal_and_discard_that_the_rules_allow_is_as_likely(tricks):
    moves = f"order, discard ?, stay, stay, stay, {tricks}"
    hidden, legal = ["AH", "KH", "QH", "JH", "TH", "JC", "JD", "JS"], set()
    for dealt in combinations(hidden, 5):
        for card in (*dealt, "9H"):
            deal = f"AS KS QS TS 9S / AC KC QC TC 9C / AD KD QD TD 9D / {' '.join(dealt)}"
            record = {"game": RULES.game, "deal": deal, "upcard": "9H"}
            verdict = cs.replay(record | {"moves": moves.replace("?", card)}).tables["records"]
            if verdict.foul.isna().all():
                legal.add((frozenset(dealt), card))
    counts = guesses(moves)
    assert set(counts) == legal
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_a_run_from_an_unseen_discard_is_a_filter_of_a_plain_run(tmp_path):
    how = {"upcard": "TH", "strategies": "basic", "seed": 1}
    plain = cs.sample(RULES, 60_000, **how)
    kept = plain[plain.deal.isin(plain.query("seat == 2 and bid == 'order'").deal)]
    kept = kept[kept.deal.isin(kept.query("seat == 1 and role == 'dropped'").deal)]
    given = cs.sample(RULES, 4000, moves="pass, order, drop", **how)
    for rows in kept, given:
        rows["low"] = rows.discard & cs.cards.parse("9C 9D 9S") != 0
    means = [rows.query("seat == 4")[["points", "trumps", "low"]].mean() for rows in (kept, given)]
    assert means[0].tolist() == pytest.approx(means[1].tolist(), rel=0.08, abs=0.04)
    path = tmp_path / "hands.jsonl"
    cs.simulate(RULES, 30, moves="order, stay", records=path, **how)
    assert cs.replay(path).tables["records"].foul.isna().all()
    assert len(cs.sample(RULES, 5, moves="order, stay", per="play", **how))
    with pytest.raises(cs.InputError, match="name the dealer's discard"):
        cs.sample(RULES, 5, impose="order, stay", **how)


def test_a_dealer_who_shows_out_of_trumps_has_laid_the_upcard_away():
    moves = "order, stay, stay, stay, JH TH QH 9C"
    advice = cs.advise(RULES, "JH JD AH KH AS", 1, upcard="9H", moves=moves, seed=1, samples=50)
    assert advice.to_dict()["start"]["moves"][1] == "discard ?"
    with pytest.raises(cs.IllegalMoveError, match="does not hold"):
        cs.advise(RULES, "JH JD AH KH AS", 1, upcard="9H", moves=f"{moves} AS 9S TS 9H")


@pytest.mark.parametrize(
    ("facts", "words"),
    [
        ({"seat": 2, "holding": "9H AS KS QS TS", "bids": "order"}, "`upcard` and `holding`"),
        ({"seat": 2, "bids": "order", "discard": "9C"}, "`discard` and `seat`"),
        ({"seat": 2, "bids": "p p p p spades", "trump": "NT"}, "`bids` and `trump`"),
        ({"seat": 4, "bids": "p p p", "holding": "AS KS QS TS 9S 9C"}, "`holding` and `bids`"),
        ({"seat": 2, "bids": "order", "trick": "9H"}, "`upcard` and `trick`"),
    ],
)
def test_a_situation_that_cannot_arise_is_refused(facts, words):
    with pytest.raises(cs.InputError, match=words):
        cs.Situation(RULES, **{"holding": "AS KS QS TS 9S", "upcard": "9H"} | facts)
