"""Advice from the table as it stands: its guesses fit all that was told, and clashes are named."""

import numpy as np
import pytest
from command_line import printed, refusal, results
from hypothesis import given, settings
from hypothesis import strategies as st

import clubs_sim as cs
from clubs_sim.advice.situation import facts_of
from clubs_sim.engine.engine import Engine
from clubs_sim.games import RULES, game_of
from clubs_sim.hidden_cards.situation_deals import SituationDeals
from clubs_sim.jobs.chunks import Workers

DIRTY, CLUBS = cs.DirtyClubs(), cs.Clubs()
TABLES = [kind() for kind in RULES.values()]
TABLES += [cs.load_rules("euchre-deck"), cs.DirtyClubs(players=3), cs.Clubs(partners=True)]
TABLES += [cs.BuckEuchre(players=3)]
MID_HAND = {
    "seat": 3, "holding": "JH 9H AD", "bids": "pass, 3, pass, pass", "trump": "H", "dropped": [4],
    "tricks": [1, 1, 0, 0], "gone": "JD AH 7C", "trick": "KS 7S", "totals": [9, 4, 12, 7],
}  # fmt: skip
MELDING = {
    "seat": 1, "holding": "AC AD AH AS 9C 5D 4S 3H 2D JO", "bids": "0P0T1C, 4P4T5C, ?, 0P1T1C",
    "melds": "- / K K, 8 8 2 / Q Q / 7 7", "sizes": [10, 12, 11, 12], "known": "? / 6H 6S / ? / ?",
    "turn": "lead",
}  # fmt: skip


def guessed(situation, count=100):
    game = game_of(situation.rules)
    engine = Engine(game, situation.rules, [game.players["basic"]] * situation.rules.players)
    deals = SituationDeals(engine, situation._hand, 1, Workers(1), pilot=128)
    return engine, deals.hands(*deals.take(count))


@settings(max_examples=170)
@given(st.sampled_from(TABLES), st.integers(0, 999), st.floats(0, 1), st.randoms())
def test_no_guess_contradicts_the_situation(rules, index, share, rng):
    position, stops = cs.deal(rules, seed=1, index=index), []
    while not position.over:
        stops.append(position._hand.copy())
        position.apply(position.suggest(rng.choice(["casual", "random"])))
    whole = stops[int(share * (min(len(stops), 60) - 1))]
    facts, true = facts_of(whole), whole.state
    facts["gone"] = [card for card in facts.get("gone", "").split() if rng.random() < 0.6] or None
    facts["discard"] = facts.get("discard") if rng.random() < 0.5 else None
    for name in "known", "void":
        if rng.random() < 0.4:
            facts[name] = facts["void"] = None
    situation = cs.Situation(rules, **facts)
    assert set(situation.legal_moves()) == set(map(whole.phase.text, whole.legal_moves()))
    engine, hands = guessed(situation)
    for field in "phase", "seat", "leader", "winner", "tricks":
        truth = getattr(true, field)
        assert (
            hands[field] == (truth[1 : rules.players + 1] if field == "tricks" else truth)
        ).all()
    jokers = cs.cards.parse("JO JO")
    assert set(cs.cards.text(hands["hand"])) == {cs.cards.text(true.hand)}
    assert set(cs.cards.text(hands["trick"])) == {cs.cards.text(true.trick)}
    held, sizes = hands["dealt"], whole.per_seat("dealt")
    held[:, -1] = (held[:, -1] | hands["picked_up"]) & ~hands["laid_away"]
    sizes[-1] = (sizes[-1] | true.picked_up) & ~true.laid_away
    held, sizes = held & ~hands["seen"][:, None], [cards & ~true.seen for cards in sizes]
    if facts.get("discard"):
        assert (hands["laid_away"] == true.laid_away).all()
    for seat, pile in enumerate(engine.game.deck.piles(rules)[: rules.players]):
        if facts.get("void"):
            assert not (held[:, seat] & engine.game.inference.cannot_hold(true, pile)).any()
    if rules.game == "clubs":
        held, sizes = held | hands["known"], whole.per_seat("sizes")
        assert (hands["melds"] == whole.per_seat("melds")).all()
        assert (hands["bids"] == whole.per_seat("bids")).all()
        assert (held.sum(axis=1) + hands["melded"] + hands["trick"] == 2**54 - 1).all()
        if facts["known"]:
            known = np.array(whole.per_seat("known")) & ~jokers
            assert (held & known == known).all()
    else:
        sizes = np.bitwise_count(sizes)
        assert cs.cards.holds(hands["seen"], facts["gone"] or []).all()
        assert (np.bitwise_count(hands["seen"]) == true.seen.bit_count()).all()
        assert (hands["staying"] == true.staying).all() and (hands["trump"] == true.trump).all()
    assert (np.bitwise_count(held) == sizes).all()
    assert (held.sum(axis=1) == np.bitwise_or.reduce(held, axis=1)).all()
    engine.finish(hands)


def test_the_guesses_go_by_the_bids_and_by_the_tricks_won():
    def trumps_of_seat_2(**facts):
        told = {"seat": 4, "holding": "7C 8D 9S", "trump": "H", "trick": "KC QC 9C", **facts}
        hands = guessed(cs.Situation(DIRTY, **told), 1500)[1]
        return np.bitwise_count(hands["dealt", 2] & hands["trumps"]).mean()

    bidder = trumps_of_seat_2(bids="pass 2 pass pass", tricks=[1, 1, 0, 0])
    winner = trumps_of_seat_2(bids="2 pass pass pass", tricks=[1, 1, 0, 0])
    assert bidder > winner + 0.5
    assert winner > trumps_of_seat_2(bids="2 pass pass pass", tricks=[2, 0, 0, 0]) + 0.1


def test_a_forgotten_bid_is_guessed():
    bids = guessed(cs.Situation(CLUBS, **MELDING), 500)[1]["bids"]
    assert len(set(bids[:, 2])) > 1 and len(set(bids[:, 3])) == 1


def test_before_any_trick_it_agrees_with_the_whole_history():
    how = {"seed": 1, "samples": 4000}
    now = cs.Situation(DIRTY, 2, "JH 9H 8H AS 7C", bids="2H ? p p", trick="AC", upcard="9D")
    whole = cs.advise(DIRTY, "JH 9H 8H AS 7C", 2, upcard="9D", moves="2H p p p in in in AC", **how)
    ours, theirs = (each.tables["moves"] for each in (cs.advise(now, **how), whole))
    assert ours.move.tolist() == theirs.move.tolist()
    assert ours.points.tolist() == pytest.approx(theirs.points.tolist(), abs=0.08)


@pytest.mark.parametrize(
    ("facts", "decision"),
    [
        ({"seat": 3}, "bid"),
        ({"seat": 1, "bids": "2 p p p"}, "trump"),
        ({"seat": 3, "bids": "2 p p p", "trump": "S"}, "stay"),
        ({"seat": 1, "bids": "p 2 p p", "trump": "S"}, "play"),
        ({"seat": 1, "bids": "p 2 p p", "trump": "S", "turn": "stay"}, "stay"),
        ({"seat": 1, "upcard": "9C"}, "play"),
        ({"seat": 2, "trump": "C", "trick": "AD"}, "play"),
    ],
)
def test_the_turn_is_worked_out(facts, decision):
    assert cs.Situation(DIRTY, holding="JH 9H 8H AS 7C", **facts)._hand.phase.decision == decision


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"gone": "JH"}, "`holding` and `gone` clash: both have JH"),
        ({"gone": "KS"}, "`trick` and `gone` clash: both have KS"),
        ({"gone": "AC KC QC JC TC 9C 8C"}, "`gone` and `holding` clash: after 2 tricks, 6 cards"),
        ({"tricks": [1, 0, 0, 0]}, "`tricks` and `holding` clash"),
        ({"tricks": [0, 2, 0, 0]}, "`tricks` and `trick` clash: seat 1 leads this trick"),
        ({"tricks": [1, 0, 0, 1]}, "`tricks` and `dropped` clash"),
        ({"tricks": None}, "say who won them with `tricks`"),
        ({"dropped": [2]}, "`dropped` and `bids` clash: seat 2 won the auction"),
        ({"dropped": [3]}, "`dropped` and `seat` clash"),
        ({"void": "2:S"}, "`void` and `trick` clash: seat 2 has shown out, yet has 7S"),
        ({"void": "3:D"}, "`void` and `holding` clash"),
        ({"void": "1:H C D, 2:H C D", "gone": "AS QS JS TS"}, "`void` and `gone` clash: seat"),
        ({"upcard": "9C"}, "`upcard` and `bids` clash"),
        ({"trump": None}, "seat 2 has won the auction; give `trump`"),
        ({"bids": "pass, 3"}, "`bids` and `trump` clash: the auction is not over"),
        ({"bids": "3, 2, pass, pass"}, "`bids`, move 2: .* must beat"),
        ({"trick": "KS 7S 8S"}, "`trick` and `dropped` clash"),
        ({"melds": "K K / - / - / -"}, "Dirty Clubs has no use for `melds`"),
        ({"sizes": [10, 12, 11, 11], "clubs": 1}, "`sizes` and `melds` clash: .* 53 cards"),
        ({"sizes": [11, 12, 11, 11], "clubs": 1}, "`sizes` and `holding` clash"),
        ({"melds": "- / A A, 8 8 2 / Q Q / 7 7", "clubs": 1}, "`melds` and `holding` clash"),
        ({"melds": "- / K 2, 8 8 2 / Q Q / 7 7", "clubs": 1}, "'K 2' cannot be laid"),
        ({"known": "? / AS / ? / ?", "clubs": 1}, "`holding` and `known` clash: both have AS"),
        ({"turn": "meld", "winner": 1, "clubs": 1}, "`winner` and `turn` clash"),
        ({"turn": None, "clubs": 1}, "say whether you are to lead or to meld"),
        ({"bids": "? ? ? ?", "clubs": 1}, "advice needs your own bid"),
    ],
)
def test_what_cannot_arise_is_refused_with_the_facts_that_clash(changes, message):
    rules, facts = (CLUBS, MELDING) if changes.pop("clubs", 0) else (DIRTY, MID_HAND)
    with pytest.raises(cs.InputError, match=message):
        cs.Situation(rules, **facts | changes)


@pytest.mark.parametrize(("rules", "facts"), [(DIRTY, MID_HAND), (CLUBS, MELDING)])
def test_its_command_gives_the_same_advice_on_any_threads(rules, facts, tmp_path):
    advice = cs.advise(cs.Situation(rules, **facts), seed=1, samples=100, threads=1)
    [command] = advice._commands()
    assert results(command.removeprefix("clubs-sim ")) == [advice.to_dict()]
    advice.save(tmp_path / "advice.json")
    assert str(cs.load(tmp_path / "advice.json")) == str(advice)


def test_the_flags_go_with_holding():
    assert "give --holding too" in refusal("advise --game dirty-clubs --seat 1 --trump H")
    line = 'advise --game dirty-clubs --seat 1 --holding "JH 9H 8H AS 7C" --samples 50'
    assert "--holding and --gone clash" in refusal(f"{line} --gone JH")
    assert "Best: " in printed(line)
