"""Buck Euchre's own rules, its moves as people write them, and its tables."""

import json

import numpy as np
import pytest
from command_line import printed, refusal, results

import clubs_sim as cs
from clubs_sim.buck_euchre import kit

RULES = cs.BuckEuchre(players=3)
DEAL = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
ROUND = "pass, pass, pass, "


def after(moves, rules=RULES):
    return cs.Position(rules, DEAL, upcard="9H", moves=moves)


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        ("order it up", "order"),
        ("p, p, pick it up, 9h", "discard 9H"),
        ("order, dealer discards ten of diamonds", "discard TD"),
        (ROUND + "spades", "trump S"),
        (ROUND + "no trump", "trump NT"),
        (ROUND + "calls NT", "trump NT"),
    ],
)
def test_moves_are_read_as_people_say_them(typed, move):
    assert after(typed).record()["moves"][-1][1] == move


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        ("spades", "only order or pass"),
        (ROUND + "hearts", "has been turned down"),
        ("order, discard AS", "one of the dealer's six cards"),
        ("order, discard ?", "name the one that it discards"),
        ("order, stay", "must lay a card away"),
    ],
)
def test_a_foul_says_why(moves, words):
    with pytest.raises(cs.IllegalMoveError, match=words):
        after(moves)


def test_if_all_pass_twice_there_are_no_bauers_and_nobody_drops():
    position = after(ROUND * 2 + "JD, TC", cs.BuckEuchre(players=3, no_trump=False))
    assert position.legal_moves() == ["play QD", "play TD"]
    position.apply("QD")
    assert position.tricks == [0, 0, 1]


def test_the_tables_agree_with_the_rows():
    tables = cs.simulate(cs.BuckEuchre(), 4000, seed=1, strategies="random").tables
    rows = cs.sample(cs.BuckEuchre(), 4000, seed=1, strategies="random")
    makers = rows[rows.role == "bidder"].astype({"bid": str})
    made = makers.groupby(["bid", "trumps", "seat"]).made.mean()
    table = tables["bid_success_by_trumps"].set_index(["bid", "trumps", "seat"]).p_made
    assert table.to_dict() == pytest.approx(made.to_dict())
    assert (makers["round"] == 1).equals(makers.bid == "order")
    assert (makers.trump == "NT").equals(makers.bid == "no trump")
    outcomes = tables["outcomes"].set_index("outcome")["count"]
    assert outcomes["all pass"] == (rows.role == "all pass").sum() / 4
    with_trumps = rows[(rows.trump != "NT") & (rows.role != "dropped")]
    assert tables["trick_odds"]["count"].sum() == len(with_trumps)
    discards = rows.discard[rows.discard != 0]
    assert len(discards) == (makers.bid == "order").sum() and (rows.seat[discards.index] == 4).all()


def test_without_trumps_every_card_is_a_side_card():
    plays = cs.sample(cs.BuckEuchre(), 300, seed=1, strategies="basic", per="play")
    kinds = plays[plays.trump == "NT"].groupby("kind", observed=True).card.first()
    assert len(kinds) == 6 and kinds["side jack"][0] == "J"


def test_the_solver_takes_no_trump():
    deal = "JH 9S / AH TS / 9H AS"
    solved = {
        t: cs.solve(RULES, deal, trump=t).tables["tricks"].tricks.tolist() for t in ("H", "NT")
    }
    assert solved == {"H": [1, 0, 1], "NT": [0, 1, 1]}
    assert "no trump" in printed(f"solve --game buck-euchre --deal '{deal}' --trump nt")
    assert "not a suit" in refusal(f"solve --set deck=24 --deal '{deal}' --trump NT")


def test_it_is_played_only_when_it_is_named():
    def games(line):
        return [result["game"] for result in results(line)]

    assert games("--hands 10 --strategy basic") == ["dirty-clubs", "clubs"]
    assert games("--hands 10 --strategy basic --set start_score=9") == ["dirty-clubs"]
    assert games("--hands 10 --strategy basic --set no_trump=false") == ["buck-euchre"]
    assert games("rules") == ["dirty-clubs", "clubs", "buck-euchre"]
    assert "give --upcard" in refusal("advise --game buck-euchre --hand 'JH JD AH KH QH' --seat 1")


def eager(view, params):
    first = kit.calling(view, kit.suit_of(view.upcard))
    return kit.first_nonempty(first, kit.calling(view, kit.NO_SUIT))


def best_card(view, params):
    return kit.strongest(view.hand, view.trump)


def test_a_users_strategy_calls_and_discards(tmp_path):
    mine = cs.Strategy("mine", base="basic", bid=eager, discard=best_card)
    assert after("", RULES).suggest(mine) == "order"
    assert after(ROUND).suggest(mine) == "trump NT"
    assert after("order").suggest(mine) == "discard 9H"
    cs.simulate(RULES, 50, seed=1, strategies=mine, records=tmp_path / "hands.jsonl")
    records = map(json.loads, (tmp_path / "hands.jsonl").read_text().splitlines())
    assert {r["moves"][0][1] for r in records if r["upcard"][1] != "C"} == {"order"}


def test_a_forced_pass_leaves_the_second_round_free():
    advice = cs.advise(cs.BuckEuchre(), "JS JC AS KS QS", 1, upcard="9H", seed=1, samples=500)
    best = advice.tables["moves"].iloc[0]
    assert best.move == "pass" and best.p_bidder > 0.1 and np.isclose(best.p_made, 1)
